"""The memory's model: the documents' reader, with a small adapter and heads of its own."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.models.checkpoints import Checkpoint
from clew.agent.models.reading import READER, WORDS

ADAPTER = Path(__file__).parent / "model" / "adapter.npz"
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Pair:
    """Two texts as the model takes them. Piece 0 stands for nothing, or for the whole."""

    text: str
    """Both, one after the other."""
    second: int
    """The character at which the second begins."""
    ids: list[int]
    places: list[tuple[int, int]]
    """The characters of each piece."""

    def edges(self, end: bool) -> NDArray[np.bool_]:
        """Whether each piece can open, or close, a stretch of whole words."""
        cuts = ((a < b, b if end else a) for a, b in self.places)
        text = f"{self.text} "
        return np.array([is_real and not text[at - 1 : at + 1].isalnum() for is_real, at in cuts])

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.places[first][0], self.places[last][1]


class Network:
    def __init__(self, adapter: Path = ADAPTER) -> None:
        self._adapter, self.checkpoint = adapter, Checkpoint(READER, adapter, WORDS)

    def read(self, first: str, second: str) -> tuple[Pair, Floats]:
        """A row for each piece."""
        tokenizer, session = self.checkpoint.open()
        pair = paired(tokenizer, first, second)
        ids = np.array([pair.ids], np.int64)
        return pair, session.run(None, {"ids": ids, "types": ids * 0})[0][0]

    def size(self, text: str) -> int:
        return len(self.checkpoint.open()[0].encode(f" {text}", add_special_tokens=False))

    def head(self, name: str, states: Floats) -> Floats:
        scores: Floats = states @ self._heads[f"{name}.weight"].T + self._heads[f"{name}.bias"]
        return scores

    @cached_property
    def _heads(self) -> dict[str, Floats]:
        with np.load(self._adapter) as stored:
            return {k: stored[k].astype(np.float32) for k in stored if k.count(".") == 1}


def paired(tokenizer: Any, first: str, second: str) -> Pair:
    one, other = (
        tokenizer.encode(f" {each}", add_special_tokens=False) for each in (first, second)
    )
    one.truncate(96, direction="left")
    other.truncate(400)
    shift, edge = len(first) + 1, (0, 0)
    places = [
        edge,
        *one.offsets,
        edge,
        edge,
        *((a + shift, b + shift) for a, b in other.offsets),
        edge,
    ]
    return Pair(f" {first} {second}", shift + 1, tokenizer.post_process(one, other).ids, places)


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


@cache
def network() -> Network:
    return Network()
