"""What a space is made from: the files of its graph, and its documents."""

import hashlib
import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from itertools import takewhile
from operator import eq
from pathlib import PurePath
from typing import Literal, Self
from urllib.parse import quote, unquote

DocumentKind = Literal["prose", "code", "chat"]
Form = Literal["text", "workbook", "tables", "graph", "keys"]
Nearness = tuple[bool, int, bool]

EARLIER = "earlier loads"
"""The path of all that was loaded before spaces kept their sources."""
_UPLOADS = "uploads"


@dataclass(frozen=True)
class GraphFile:
    """A file as it was when it was loaded. A space's graph is a function of these."""

    path: str
    """Its identity in a space: absolute, or as `uploaded` gives it."""
    form: Form
    digest: str
    packed: bytes = field(repr=False, compare=False)
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    partners: tuple[str, ...] = ()
    """The files in which it found the ends of its relationships."""
    format: str = ""
    items: int = 0

    @classmethod
    def of(cls, path: str, form: Form, text: str) -> Self:
        raw = text.encode()
        return cls(path, form, hashlib.sha256(raw).hexdigest()[:32], zlib.compress(raw, 1))

    @property
    def text(self) -> str:
        return zlib.decompress(self.packed).decode()


def uploaded(user: str, name: str) -> str:
    """An upload's path, which is the same in every home and space."""
    return f"{_UPLOADS}/{quote(user, safe='@').replace('.', '%2E')}/{name}"


def uploader_of(path: str) -> str | None:
    first, *rest = PurePath(path).parts
    return unquote(rest[0]) if first == _UPLOADS else None


def has_left(path: str) -> bool:
    """Whether this was a file on disk that is there no more."""
    return PurePath(path).is_absolute() and not os.path.lexists(path)


@lru_cache(2**16)
def nearness(one: str, other: str) -> Nearness | None:
    """How likely two files are to belong together. None if two users uploaded them."""
    a, b = PurePath(one).parent.parts, PurePath(other).parent.parts
    if a[:1] == b[:1] == (_UPLOADS,) and a != b:
        return None
    return one == other, sum(takewhile(bool, map(eq, a, b))), a == b


def shared_words(one: str, other: str) -> int:
    """In two names, as in `paris_orders` and `paris_customers`."""
    a, b = (set(re.findall(r"[^\W\d_]+|\d+", name.lower())) for name in (one, other))
    return len(a & b)


def named_in(message: str, paths: Sequence[str]) -> list[str]:
    """Those of the files that a warning or an error speaks of."""
    ending = r"(?![\w-]|\.\w)"
    return [x for x in paths if x in message and re.search(re.escape(x) + ending, message)]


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
    """Its identity in a space, as for a graph file."""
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
