"""The semantic graph of a message: clauses, and the phrases that fill their roles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from clew.agent.documents.dates import Days
from clew.graph_store.told import Thing

PLACES = (
    *("in", "at", "on", "to", "into", "onto", "under", "behind", "inside", "near", "next to"),
    *("beside", "above", "below", "outside", "by", "opposite", "underneath", "beneath"),
)
"""The prepositions that can answer "where?"."""


class Time(NamedTuple):
    text: str
    preposition: str
    days: Days | None
    meaning: str = ""
    """The date that "yesterday" stood for."""


@dataclass(frozen=True)
class Phrase:
    text: str
    start: int = 0
    end: int = 0
    words: tuple[str, ...] = ()
    """Its common words, in lower case; the last is its noun, in the singular."""
    name: str = ""
    determiner: str = ""
    owner: Phrase | None = None
    pronoun: str = ""
    """`i`, `you`, `he`, `she`, `it`, `they` or `there`."""
    plural: bool = False
    joined: bool = False
    """Whether "and" or a comma joins it to the phrase before."""
    whose: bool = False
    """Whether it is a possessor that stands alone: "mine", "Ana's"."""
    description: str = ""
    """Its common words as they were written."""
    gap: str = ""
    """What it asks for: `who`, `what`, `kind`, `where`, `when`, `count`, `long` or `how`."""
    marks: frozenset[str] = frozenset()
    """As a clause's: "my old flat" is `past`."""
    clause: Clause | None = None
    """A relative clause, whose gap it fills."""
    thing: Thing | None = None
    """What it is already known to mean."""
    members: tuple[Phrase, ...] = ()
    """Those for which "they" stands."""

    @property
    def noun(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def indefinite(self) -> bool:
        return not self.owner and self.determiner not in ("the", "this", "that", "these", "those")

    def walk(self) -> Iterator[Phrase]:
        yield self
        if self.owner:
            yield from self.owner.walk()
        if self.clause:
            yield from self.clause.walk()


ME = Phrase("I", pronoun="i")


@dataclass
class Clause:
    verb: str = ""
    """A lemma with its particle, or a word that follows "be": "allergic", "born"."""
    said: str = ""
    """The verb with its auxiliaries, as written."""
    subjects: list[Phrase] = field(default_factory=list)
    parts: list[tuple[str, Phrase]] = field(default_factory=list)
    """Each with its role: `object`, `how` for an adjective, `where`, `when`, or a preposition."""
    times: list[Time] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    """Towards what is known (`add`, `replace`, `instead`, `correct`), and its aspect (`past`,
    `begun`, `ended`, `perfect`). A question may be marked `ever`, `best`, `fun` or `all`."""
    negated: bool = False
    past: bool = False
    """Its tense."""
    modality: str = "tell"
    text: str = ""
    """A statement's whole message; a question's or a relative clause's own words."""
    rest: Phrase | None = None
    """All that follows "is", for a value that has a grammar of its own, such as a title."""

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.subjects, *(phrase for _, phrase in self.parts)]

    @property
    def gap(self) -> Phrase | None:
        return next((phrase for phrase in self.phrases if phrase.gap), None)

    def role(self, *roles: str) -> list[Phrase]:
        return [phrase for role, phrase in self.parts if role in roles]

    def walk(self) -> Iterator[Phrase]:
        for phrase in self.phrases:
            yield from phrase.walk()
