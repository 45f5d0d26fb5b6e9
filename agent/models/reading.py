"""The stretch of a text that answers a question, picked by a small extractive model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from clew.agent.models.checkpoints import Checkpoint

READER = "deepset/roberta-base-squad2"
WORDS = "FacebookAI/roberta-base"
_LONGEST_QUESTION = 80
_WINDOW = 320
_OVERLAP = 64
_LONGEST_SPAN = 20
_SPANS = 12
_CONSIDERED = 300
_VARIANTS = 3


@dataclass(frozen=True)
class Span:
    text: str
    start: int
    end: int
    """`start` and `end` count characters of the text that was read."""
    score: float
    """How far the model prefers it to saying that the text has no answer, which scores 0."""


class Reader:
    def __init__(self, model: str = READER) -> None:
        self.checkpoint = Checkpoint(model, words=WORDS if model == READER else "")

    def read(self, question: str, text: str) -> list[Span]:
        """The likeliest few spans, best first. Up to `_VARIANTS` of them overlap."""
        asked = self.checkpoint.pieces(question, _LONGEST_QUESTION)
        first = self.checkpoint.pieces(text, _WINDOW, _OVERLAP)
        windows = [first, *first.overflowing] if first.ids else []
        found = [span for window in windows for span in self._spans(asked, window, text)]
        kept: list[Span] = []
        for span in sorted(found, key=lambda span: -span.score):
            if sum(span.start < each.end and each.start < span.end for each in kept) < _VARIANTS:
                kept.append(span)
        return kept[:_SPANS]

    def _spans(self, asked: Any, window: Any, text: str) -> Iterator[Span]:
        pair, logits = self.checkpoint.run(asked, window)
        inside = np.flatnonzero(np.array(pair.sequence_ids) == 1)
        starts, ends = (logits[inside] - logits[0]).T
        lengths = inside[None, :] - inside[:, None]
        allowed = (lengths >= 0) & (lengths < _LONGEST_SPAN)
        scores = np.where(allowed, starts[:, None] + ends[None, :], -np.inf)
        offsets, seen = window.offsets, set()
        for place in np.argsort(-scores, axis=None)[: min(_CONSIDERED, allowed.sum())]:
            first, last = divmod(int(place), len(inside))
            start, end = _whole_words(text, offsets[first][0], offsets[last][1])
            if start < end and (start, end) not in seen:
                seen.add((start, end))
                yield Span(text[start:end], start, end, float(scores[first, last]))


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while 0 < start < end and _joined(text[start - 1], text[start]):
        start -= 1
    while start < end < len(text) and _joined(text[end - 1], text[end]):
        end += 1
    return start, end


def _joined(*characters: str) -> bool:
    """Scripts without spaces have no case, so their words are left as the model cut them."""
    return all(each.isdigit() or each.lower() != each.upper() for each in characters)


@cache
def reader() -> Reader:
    return Reader()
