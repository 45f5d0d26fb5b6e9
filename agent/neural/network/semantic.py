"""The semantic engine: the text of each node and relationship, in the light of the question."""

import math

from torch import Tensor, nn

from clew.agent.neural.network.sequence import FAR_BELOW, NARROW, WIDE, Read


class SemanticEngine(nn.Module):
    def __init__(self, text: int, hop_text: int) -> None:
        super().__init__()
        self.names = nn.Sequential(nn.Dropout(0.3), nn.Linear(text, NARROW))
        self.hops = nn.Linear(hop_text, NARROW)
        self.keys, self.values = nn.Linear(2 * WIDE, NARROW), nn.Linear(2 * WIDE, NARROW)
        self.likeness = nn.Linear(1, 1, bias=False)
        nn.init.constant_(self.likeness.weight, 4.0)

    def forward(self, names: Tensor, hops: Tensor, read: Read) -> tuple[Tensor, Tensor]:
        """[question, node, NARROW] and [question, hop, NARROW]."""
        keys, values = self.keys(read.states), self.values(read.states)

        def conditioned(texts: Tensor) -> Tensor:
            scores = texts @ keys.transpose(1, 2) / math.sqrt(NARROW)
            heard: Tensor = (
                scores.masked_fill(read.padding[:, None], FAR_BELOW).softmax(dim=2) @ values
            )
            return texts + heard + texts * heard

        return conditioned(self.names(names)), conditioned(self.hops(hops)[None])

    def alignment(self, words: Tensor, hops: Tensor, read: Read) -> Tensor:
        """[question, place, hop]: how near the words pointed at are to each type's own words."""
        cosines = read.pointers @ words @ hops[:, : words.shape[2]].T
        aligned: Tensor = self.likeness(cosines[..., None])[..., 0]
        return aligned
