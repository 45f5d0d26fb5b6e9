"""The sequence ranker: it reads the question, and points at the words for one hop after another."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from clew.agent.neural.arrays import BUCKETS
from clew.agent.neural.network.batching import Batched

WIDE = 64
NARROW = 32
"""The sizes of a word's state and of a node's."""
FAR_BELOW = -1e4
"""Stands for the log of 0, whose gradient is not a number."""
_DROPOUT = 0.25
_WORD_DROPOUT = 0.15


@dataclass(frozen=True)
class Read:
    states: Tensor
    """[question, word, 2 * WIDE]"""
    padding: Tensor
    gist: Tensor
    """[question, NARROW]"""
    pointers: Tensor
    """[question, place, word]: which words speak of each hop of the walk."""
    wanted: Tensor
    """[question, place, WIDE]"""


def hash_table(width: int) -> nn.Embedding:
    """Starts near 0, so that a hash that training never met says next to nothing."""
    table = nn.Embedding(BUCKETS, width)
    nn.init.normal_(table.weight, std=0.02)
    return table


class SequenceRanker(nn.Module):
    def __init__(self, text: int, depth: int) -> None:
        super().__init__()
        self.depth = depth
        self.vectors, self.spelling = nn.Linear(text, WIDE), hash_table(WIDE)
        self.onwards, self.backwards = (nn.LSTM(WIDE, WIDE, batch_first=True) for _ in range(2))
        self.pointer = nn.GRUCell(2 * WIDE, 2 * WIDE)
        self.query = nn.Linear(2 * WIDE, 2 * WIDE)
        self.wanted = nn.Linear(5 * WIDE, WIDE)
        self.gist = nn.Linear(2 * WIDE, NARROW)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, batch: Batched) -> Read:
        spelt = self.spelling(batch.spelling).sum(dim=2)
        spelt = nn.functional.dropout1d(spelt, _WORD_DROPOUT, self.training)
        words = self.dropout(self.vectors(batch.words * 4) + spelt)
        states, padding = self.dropout(self._both_ways(words, batch.padding)), batch.padding
        state = summary = states.masked_fill(padding[..., None], -1).amax(dim=1)
        pointers, wanted = [], []
        for _ in range(self.depth + 1):
            scores = (states @ self.query(state)[..., None])[..., 0] / math.sqrt(WIDE)
            pointers.append(scores.masked_fill(padding, FAR_BELOW).softmax(dim=1))
            context, word = ((pointers[-1][:, None] @ each)[:, 0] for each in (states, words))
            state = self.pointer(context, state)
            wanted.append(self.wanted(torch.cat([context, word, self.dropout(state)], dim=1)))
        gist = self.gist(summary)
        return Read(states, padding, gist, torch.stack(pointers, 1), torch.stack(wanted, 1))

    def _both_ways(self, words: Tensor, padding: Tensor) -> Tensor:
        """Each question is turned round by hand: on a CPU, packed sequences are far slower."""
        lengths = (~padding).sum(dim=1, keepdim=True)
        turned = (lengths - 1 - torch.arange(words.shape[1], device=words.device)).clamp(min=0)
        turned = turned[..., None].expand_as(words)
        back = self.backwards(words.gather(1, turned))[0].gather(1, turned)
        return torch.cat([self.onwards(words)[0], back], dim=2)
