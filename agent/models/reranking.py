"""How well a text answers a query, judged by a small model that reads the two together."""

from collections.abc import Sequence
from functools import cache

from clew.agent.models.checkpoints import Checkpoint

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_LONGEST_QUERY = 96
_LONGEST_TEXT = 256


class Reranker:
    def __init__(self, model: str = RERANKER) -> None:
        self.checkpoint = Checkpoint(model)

    def scores(self, query: str, texts: Sequence[str], longest: int = _LONGEST_TEXT) -> list[float]:
        """Log odds, from about -11 to 11. Only a text's first `longest` word pieces are read."""
        model = self.checkpoint
        asked = model.pieces(query, _LONGEST_QUERY)
        return [float(model.run(asked, model.pieces(text, longest))[1].item()) for text in texts]


@cache
def reranker() -> Reranker:
    return Reranker()
