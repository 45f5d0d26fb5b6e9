"""Mentions: the stretches of a question that name a node or give a value."""

from dataclasses import dataclass, replace
from typing import Literal

from clew.agent.english.words import Word
from clew.cypher.plan import Node, Range
from clew.cypher.units import Unit

MentionKind = Literal["node", "value", "number", "ordinal", "date", "quoted"]
Spelling = Literal["right", "slip", "another"]
"""`another` is a difference that makes a real word or name, so that it may be no slip."""


@dataclass(frozen=True)
class Holder:
    """A property in which a value was found, with its label or type."""

    owner: str
    property: str


@dataclass(frozen=True)
class Mention:
    """One way to take the words from `start` up to `end`. Mentions may overlap.

    One with no words is a value that they may only hint at, or is from the `earlier` plan.
    """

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
    holder: Holder | None = None
    stored: str = ""
    """The name or the value as the graph has it."""
    number: int | float | Range | None = None
    unit: Unit | None = None
    period: Range | None = None
    earlier: bool = False
    spelling: Spelling = "right"

    @property
    def is_said(self) -> bool:
        return self.start < self.end

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[Word, ...]
    mentions: tuple[Mention, ...]
    gone: tuple[tuple[range, str], ...] = ()
    """The words that name what has left the graph, each with a sentence that says so."""

    def without(self, span: range, why: str) -> "Question":
        """No namesake or near match may stand in for what those words named."""
        kept = (
            each
            for each in self.mentions
            if not (each.nodes or (each.holder and each.quality < 0.9))
            or not (each.start in span and each.end - 1 in span)
        )
        return replace(self, mentions=tuple(kept), gone=(*self.gone, (span, why)))

    @property
    def named(self) -> set[int]:
        """The indexes of the words that can only be part of a name."""
        return {i for m in self.mentions if m.sure for i in range(m.start, m.end)}

    def span(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def quoting(self, start: int, end: int) -> Mention:
        """Some words, as text to look for."""
        return Mention("quoted", start, end, self.span(start, end))
