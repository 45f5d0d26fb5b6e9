"""Stretches of a message that are names."""

from collections.abc import Sequence

from clew.agent.parser.mentions import Question

Span = tuple[int, int]
"""In characters."""


def names_in(question: Question | None) -> list[Span]:
    """The stretches that can only be names, whatever their words would otherwise do."""
    if question is None:
        return []
    words = question.words
    return [
        (words[m.start].start, words[m.end - 1].end)
        for m in question.mentions
        if m.sure or (m.quality > 0.94 and m.end - m.start > 2)
    ]


def inside(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(first <= start and end <= last for first, last in spans)
