"""Documents as the readers hand them to the store."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

DocumentKind = Literal["prose", "code", "chat"]


@dataclass(frozen=True)
class Part:
    """One passage of a document."""

    text: str
    id: str | None = None
    """The source's own, where it gave one."""
    title: str = ""
    """What the passage stands under: a record's title, the nearest heading, or a definition."""
    page: int | None = None
    lines: tuple[int, int] | None = None
    """The first and the last, from 1."""
    defines: tuple[str, ...] = ()
    """The identifiers that a passage of code defines."""
    conversation: str | None = None
    speaker: str | None = None
    at: datetime | None = None


@dataclass(frozen=True)
class Document:
    path: str
    """Absolute. It is the document's identity in a space."""
    name: str
    """As it is shown: the path from the folder that was loaded, or the file's name."""
    kind: DocumentKind
    parts: tuple[Part, ...]
    title: str = ""


@dataclass(frozen=True)
class Skipped:
    """A file that could not be read."""

    path: str
    reason: str
