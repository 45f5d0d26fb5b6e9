"""What a user has told, as it is stored: facts, and the things that take part in them."""

from dataclasses import dataclass
from datetime import datetime

USER = "you"
"""The name of the thing that is the user."""


@dataclass(frozen=True)
class Thing:
    id: str
    name: str
    """A name or value ("Lyon", "4471"), or else a description ("your phone")."""
    noun: str = ""
    """The common noun that it was called by, if any."""
    named: bool = True


@dataclass(frozen=True)
class Part:
    role: str
    """`subject`, `object`, `when`, `how` (an adjective), or a preposition."""
    thing: Thing


@dataclass(frozen=True)
class Told:
    id: str
    relation: str
    """As it was said: a noun ("sister") or a verb ("live in")."""
    topic: str
    """The same for relations that mean the same: "home" for "live in" and "move to"."""
    parts: tuple[Part, ...]
    """The subject comes first."""
    quote: str
    """Its own clause of the message."""
    nominal: bool = False
    """Whether the relation is a noun: the object is the subject's sister."""
    negated: bool = False
    current: bool = True
    since: datetime | None = None
    until: datetime | None = None
    """When it held, as far as is known."""
    confidence: float = 1.0
    """0 once the user has said that it was a mistake."""
    learned: datetime | None = None
    turns: tuple[str, ...] = ()
    """Its sources, oldest first."""
    ended_by: str | None = None
    """The id of the fact that superseded or denied it."""
    link: str = ""
    """How a pronoun in it was read. Each such fact makes that reading likelier next time."""
    cues: tuple[str, ...] = ()
    """The words and ids by which it is looked up."""
    order: int = 0
    """Larger for a fact that was told later."""

    @property
    def subject(self) -> str:
        return self.parts[0].thing.name

    @property
    def object(self) -> str:
        return self.parts[1].thing.name if len(self.parts) > 1 else ""

    @property
    def turn(self) -> str:
        return self.turns[-1] if self.turns else ""

    @property
    def values(self) -> tuple[str, ...]:
        """The words that give it away, for removing it from other records."""
        return tuple(part.thing.name for part in self.parts[1:] if part.thing.name != USER)
