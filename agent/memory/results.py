"""What the memory makes of a statement or a question."""

from dataclasses import dataclass
from typing import NamedTuple

from clew.agent.english.referents import Referent
from clew.agent.results import Ambiguity, Passage
from clew.graph_store.told import Told


@dataclass(frozen=True)
class Claim:
    """A fact that is not stored yet."""

    fact: Told
    state: str = "holds"
    """One of `listening.STATES`."""
    is_single: bool = False
    """Whether its subject has one such value at a time."""


@dataclass(frozen=True)
class Reading:
    text: str
    probability: float
    facts: tuple[Claim, ...]
    reason: str = "as it stands"
    ambiguity: Ambiguity | None = None


@dataclass(frozen=True)
class Kept:
    facts: tuple[Told, ...]
    """Those that are new, or were told again."""
    text: str


@dataclass(frozen=True)
class Recalled:
    name: str
    facts: tuple[Told, ...] = ()
    """Those that index it, and lead to it."""


@dataclass(frozen=True)
class Recollection:
    answers: tuple[Recalled, ...] = ()
    confidence: float = 0.0
    text: str = ""
    passages: tuple[Passage, ...] = ()
    """The user's messages that bear on the question, best first."""
    referents: tuple[Referent, ...] = ()
    truncated: bool = False

    @property
    def sources(self) -> tuple[str, ...]:
        """The ids of the turns and facts that it rests on."""
        facts = (fact.id for each in self.answers for fact in each.facts)
        return (*(each.id for each in self.passages if each.cited), *facts)


class Substitution(NamedTuple):
    """The characters from `start` up to `end` stand for what is recalled."""

    start: int
    end: int
    recollection: Recollection
