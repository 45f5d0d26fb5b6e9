"""The communities of a space's passages, as they are stored."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from clew.cypher.statements import statement
from clew.graph_store.documents.shelf import Vector
from clew.graph_store.space import Space

UNPLACED = -1
_BATCH = 10_000


class StoredTheme(NamedTuple):
    id: int
    size: int
    drift: int
    """How many passages have come or gone since all were last clustered together."""
    digest: str
    """Of its members."""
    title: str
    summary: str
    written: str | None
    exemplars: list[str]
    """The keys of the passages that the summary quotes."""
    centre: Vector


class Member(NamedTuple):
    key: str
    theme: int
    vector: Any
    """An array, which takes an eighth of a list's memory."""
    next: str | None
    entities: list[str]
    """Those that another passage names too."""


class Themes:
    def __init__(self, space: Space) -> None:
        self._records = space.records
        self._scope = {"space": space.name, "edition": space.edition}

    def all(self) -> list[StoredTheme]:
        """Largest first."""
        return [StoredTheme._make(row) for row in self._read("all")["themes"]]

    def sizes(self) -> dict[int, int]:
        """As the passages now say."""
        return dict(self._read("sizes")["sizes"])

    def members(self, themes: Iterable[int]) -> list[Member]:
        import numpy as np

        query = statement("documents_themes.members")
        found = [
            Member(key, theme, np.array(vector, np.float32), *rest)
            for id in themes
            for key, theme, vector, *rest in self._records.stream(query, self._with(theme=id))
        ]
        return sorted(found, key=lambda member: member.key)

    def of(self, keys: Iterable[str]) -> dict[str, int]:
        return dict(self._read("of", keys=list(keys))["themes"])

    def place(self, themes: Mapping[str, int]) -> None:
        places = list(themes.items())
        for start in range(0, len(places), _BATCH):
            self._write("place", places=places[start : start + _BATCH])

    def new_ids(self, count: int) -> range:
        last = self._write("new_ids", count=count)[0]["last"]
        return range(last - count + 1, last + 1)

    def write(self, theme: StoredTheme) -> None:
        self._write("write", theme=theme._asdict())

    def remove(self, ids: Iterable[int]) -> None:
        self._write("remove", ids=list(ids))

    def set_summary(self, source: Literal["documents", "graph"], id: int, summary: str) -> None:
        self._write(f"summarise_{source}", id=id, summary=summary)

    def written_on_graph(self, ids: Iterable[int]) -> dict[int, str]:
        """The summaries that were set for these communities of the domain graph."""
        return dict(self._read("written_on_graph", ids=list(ids))["summaries"])

    def _with(self, **params: Any) -> dict[str, Any]:
        return {**self._scope, **params}

    def _read(self, name: str, **params: Any) -> dict[str, Any]:
        return self._records.read(statement(f"documents_themes.{name}"), self._with(**params))[0]

    def _write(self, name: str, **params: Any) -> list[dict[str, Any]]:
        return self._records.write(statement(f"documents_themes.{name}"), self._with(**params))
