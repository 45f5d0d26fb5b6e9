"""What the memory makes of a statement or a question."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from clew.agent.english.referents import Referent
from clew.graph_store.told import Told

Ambiguity = Literal["referential", "semantic", "pragmatic"]
Change = Literal["state", "add", "replace", "correct"]
"""Towards what is known: `add` for "also", `replace` for "now", `correct` for "actually"."""


@dataclass(frozen=True)
class Event:
    """A clause of a message: one node of its semantic graph."""

    predicate: str
    roles: tuple[tuple[str, str], ...]
    """Each role with the words that fill it."""
    negated: bool
    modality: str
    """`tell` for a fact; else `ask`, `wish`, `hypothetical`, `hearsay` or `plan`."""
    time: str | None
    """An ISO date."""


@dataclass(frozen=True)
class Claim:
    """A fact that is not stored yet."""

    fact: Told
    change: Change = "state"


@dataclass(frozen=True)
class Reading:
    text: str
    probability: float
    reason: str
    ambiguity: Ambiguity | None
    facts: tuple[Claim, ...]
    used: tuple[Referent, ...] = ()
    """The referents of the window that it took pronouns to mean."""


@dataclass(frozen=True)
class Understanding:
    events: tuple[Event, ...]
    readings: tuple[Reading, ...]
    """Likeliest first. There is at least one; it has no facts if the message states none."""
    referents: tuple[Referent, ...]


@dataclass(frozen=True)
class Kept:
    new: tuple[Told, ...]
    confirmed: tuple[Told, ...]
    superseded: tuple[Told, ...]
    text: str


class Proposal(NamedTuple):
    """A fact as a chat model gives it. "I", "me" and "user" are the user."""

    subject: str
    relation: str
    object: str
    quote: str


@dataclass(frozen=True)
class Recalled:
    name: str
    facts: tuple[Told, ...]
    """The path that leads to it."""


@dataclass(frozen=True)
class Recollection:
    answers: tuple[Recalled, ...]
    """Empty when the question is personal and nothing told answers it."""
    confidence: float
    text: str
    referents: tuple[Referent, ...]
    personal: bool
    """Whether it is about the user or their own things, of which the graph is unlikely to know."""
    truncated: bool = False


class Substitution(NamedTuple):
    """The characters from `start` up to `end` stand for these names."""

    start: int
    end: int
    names: tuple[str, ...]
    facts: tuple[Told, ...]
