"""Mentions: the stretches of a question that name a node or give a value."""

from dataclasses import dataclass
from typing import Literal

from clew.agent.english.words import Word
from clew.cypher.plan import Node, Range, Scalar

MentionKind = Literal["node", "value", "number", "date", "quoted"]


@dataclass(frozen=True)
class Holder:
    """A property in which a mentioned value was found, and the value as it is stored there."""

    owner: str
    property: str
    stored: str


@dataclass(frozen=True)
class Mention:
    """One way to take the words from `start` up to `end`. Mentions may overlap."""

    kind: MentionKind
    start: int
    end: int
    text: str
    quality: float = 1.0
    """How well the words match the stored name, from 0 to 1."""
    sure: bool = False
    """The words can only be a name, so the parser does not read them as English."""
    label: str | None = None
    nodes: tuple[Node, ...] = ()
    """The likeliest node with that label."""
    namesakes: tuple[tuple[Node, float], ...] = ()
    """The other nodes with that label that it may name, each with its quality."""
    holders: tuple[Holder, ...] = ()
    number: int | float | Range | None = None
    period: Range | None = None

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end

    def stored_as(self, owner: str, name: str) -> Scalar:
        """The text to look for in this property."""
        own = (h.stored for h in self.holders if (h.owner, h.property) == (owner, name))
        return next(own, self.holders[0].stored if self.holders else self.text)


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[Word, ...]
    mentions: tuple[Mention, ...]

    @property
    def named(self) -> set[int]:
        """The indexes of the words that can only be part of a name."""
        return {i for m in self.mentions if m.sure for i in range(m.start, m.end)}

    def span(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]
