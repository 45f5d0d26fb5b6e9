"""Reading a space's communities from the records."""

from __future__ import annotations

import builtins
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold

DEFAULT_COMMUNITY_SIZE = 100
_ALL = 2**31 - 1


@dataclass(frozen=True)
class Link:
    community: int
    weight: int
    """How many relationships join the two communities."""


@dataclass(frozen=True)
class Community:
    id: int
    level: int
    """0 is the coarsest."""
    parent: int | None
    children: tuple[int, ...]
    """Empty for a leaf."""
    size: int
    edges: int
    """Relationships with both ends inside."""
    mean_degree: float
    description: str
    key_entities: tuple[str, ...]
    sample: tuple[str, ...]
    links: tuple[Link, ...] = ()
    """Strongest first. Only `show` fills these in."""


@dataclass(frozen=True)
class Nearby:
    """A leaf community that holds one of the nodes asked about, or is linked to one that does."""

    id: int
    size: int
    description: str
    key_entities: tuple[str, ...]
    anchors: tuple[str, ...]
    """The keys asked about that it holds."""
    share: float
    """Of the relationships that touch an anchor's community, the part that stays in or leads to
    this one; the largest such part where there are several."""
    words: tuple[str, ...]
    """The words asked about that occur in its description."""


class Communities:
    def __init__(self, records: Connection, edition: str) -> None:
        self._records = records
        self._edition = edition

    def list(self, level: int | None = None, limit: int | None = None) -> builtins.list[Community]:
        """Coarsest first, and within a level largest first."""
        rows = self._read("list", level=level, limit=_ALL if limit is None else limit)
        return [_community(found) for found in rows[0]["communities"]]

    def show(self, id: int) -> Community:
        rows = self._read("show", id=id) if 0 <= id < _ALL else []
        if not rows:
            raise UserError(f"There is no community {id}. `clew communities` lists them.")
        links = tuple(map(Link, rows[0]["links"], rows[0]["weights"]))
        return replace(_community(rows[0]["community"]), links=links)

    def of(self, keys: Iterable[str]) -> dict[str, int]:
        """The leaf community of each of these nodes."""
        return dict(self._read("of", keys=[*keys])[0]["members"])

    def around(
        self, keys: Iterable[str], words: Iterable[str] = (), limit: int = 5
    ) -> builtins.list[Nearby]:
        """The nodes' own leaves, then for each the `limit` most strongly linked, in one query."""
        keys = [*dict.fromkeys(keys)]
        if not keys or not self._edition:
            return []
        wanted = {term for word in words for term in fold(word).split()}
        nearby: dict[int, Nearby] = {}
        rows = self._read("around", keys=keys, limit=limit)[0]["found"]
        for id, anchors, weight, total, size, description, entities in rows:
            share = weight / total if total else 1.0
            if id in nearby:
                anchors, share = anchors or nearby[id].anchors, max(share, nearby[id].share)
            shared = tuple(sorted(wanted.intersection(fold(description).split())))
            nearby[id] = Nearby(id, size, description, tuple(entities), (*anchors,), share, shared)
        return sorted(nearby.values(), key=lambda each: (not each.anchors, -each.share, each.id))

    def _read(self, name: str, **params: Any) -> builtins.list[dict[str, Any]]:
        query = statement(f"communities.{name}")
        return self._records.read(query, {"edition": self._edition, **params})


def _community(found: dict[str, Any]) -> Community:
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in found.items()
    }
    return Community(**fields)
