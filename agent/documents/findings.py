"""What the library reports and finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from clew.agent.results import Step

Mode = Literal["graph", "text", "vector"]
HitKind = Literal["prose", "code", "chat"]


@dataclass(frozen=True)
class Counts:
    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0


@dataclass(frozen=True)
class DocumentReport:
    documents: Counts
    passages: Counts
    entities: Counts
    communities: int = 0
    """In the whole space, afterwards."""
    fresh: tuple[str, ...] = ()
    """The keys of the passages whose text is new."""

    @property
    def changed(self) -> bool:
        return any(c.added or c.changed or c.removed for c in (self.documents, self.passages))


class Claim(NamedTuple):
    """A typed fact, with the words of its passage that state it."""

    subject: str
    relation: str
    object: str
    quote: str


@dataclass(frozen=True)
class Via:
    key: str
    """Of the passage that led here. It need not be among the hits."""
    entity: str
    """What the two share; empty where they only stand next to each other."""


@dataclass(frozen=True)
class Hit:
    key: str
    id: str
    """The source's own where it gave one, or else like `name#3`."""
    text: str
    title: str = ""
    document: str = ""
    """The document's name."""
    kind: HitKind = "prose"
    page: int | None = None
    lines: tuple[int, int] | None = None
    speaker: str | None = None
    at: datetime | None = None
    score: float = 0.0
    """From 0 to 1. It orders the hits of one search, and does not say that any is an answer."""
    via: Via | None = None
    facts: tuple[Claim, ...] = ()
    nodes: tuple[str, ...] = ()
    """The keys of the domain graph's nodes that it names."""
    context: str = ""
    """What it was indexed under beside its text: the document's title and its own, or a speaker."""


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...] = ()
    """Best first; those of a flow are in the order of its hops."""
    steps: tuple[Step, ...] = ()
    rarities: Mapping[str, float] = field(default_factory=dict)
    """Of the question's terms that some passage holds."""
    passages: int = 0
    """How many were searched."""


@dataclass(frozen=True)
class Flow(Findings):
    files: tuple[str, ...] = ()
    text: str = ""
    """The hops, a line each."""


@dataclass(frozen=True)
class Theme:
    """One community, as an answer to a question about the whole."""

    id: int
    source: Literal["documents", "graph"]
    """The two number their communities separately."""
    title: str
    summary: str
    size: int
    """In passages, or in nodes."""
    score: float
    written: bool = False
    """Whether `summary` came from `set_summary`."""
    hits: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class Overview(Findings):
    themes: tuple[Theme, ...] = ()
    """Empty where nothing is about the topic."""
    topic: str = ""
    """Empty for a question about everything."""
    text: str = ""
