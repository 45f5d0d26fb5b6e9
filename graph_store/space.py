"""A space: one graph, with all that Clew keeps about it."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal

from clew.cypher.catalog import Catalog
from clew.cypher.statements import statement
from clew.graph_store.census import take_census
from clew.graph_store.communities import Communities
from clew.graph_store.connection import Connection
from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.migrations import is_current, migrate
from clew.graph_store.names import Names
from clew.graph_store.nodes import Nodes
from clew.graph_store.profile import Profile, digest
from clew.graph_store.progress import Progress, notify, silent
from clew.graph_store.serialising import catalog_from_json, profile_from_json

Source = Literal["empty", "loaded", "attached"]


@dataclass(frozen=True)
class Revisions:
    graph: int
    """Grows when a load or an attach changes anything. 0 in an empty space."""
    learning: int
    told: bool
    """Whether the owner that was asked about has told any fact."""


@dataclass(frozen=True)
class Stats:
    nodes: int
    relationships: int
    communities: int
    labels: dict[str, int]
    source: Source
    passages: int = 0
    documents: int = 0


@dataclass(frozen=True)
class Shelved:
    """What a space holds of documents."""

    documents: int = 0
    passages: int = 0
    embedder: str = ""
    """The name of the model that made the passages' vectors."""
    dimensions: int = 0
    communities: int = 0


@dataclass(frozen=True)
class _State:
    """All that is cached for one revision of the graph. It is replaced whole."""

    graph: int
    source: Source
    edition: str
    catalog: Catalog
    profile: Profile
    census: tuple[int, ...]
    communities: int


class Space:
    """Thread-safe. What it caches is as of the last `refresh`."""

    def __init__(
        self, name: str, domain: Connection, records: Connection, progress: Progress = silent
    ) -> None:
        self.name = name
        self.domain = domain
        self.records = records
        self._progress = progress
        self._lock = threading.Lock()
        self._state = _read_state(-1, {})
        self.shelved = Shelved()
        self.model: str | None = None
        """The id of the trained model that is switched on."""

    def refresh(self, *, owner: str = "", even_half_restored: bool = False) -> Revisions:
        """Catch up with the store, in one query where the space exists."""
        while True:
            known = self._state
            params = {"space": self.name, "known": known.graph, "owner": owner}
            rows = self.records.read(statement("store.state"), params)
            if rows and is_current(rows[0]["format"]) and rows[0]["graph"] is not None:
                break
            migrate(self.records)
            self.records.write(statement("store.create_space"), {"space": self.name})
        row = rows[0]
        if row["restoring"] and not even_half_restored:
            raise UserError(
                f"The space {self.name!r} is being restored from an export. If that was cut "
                "short, load the export again, or drop the space."
            )
        self.shelved = Shelved(*row["shelved"] or ())
        self.model = row["model"]
        if row["stored"] is not None:
            state = _read_state(row["graph"], row["stored"])
            with self._lock:
                if self._state is known or self._state.graph < state.graph:
                    self._state = state
        return Revisions(row["graph"], row["learning"], row["told"])

    @property
    def catalog(self) -> Catalog:
        return self._state.catalog

    @property
    def profile(self) -> Profile:
        return self._state.profile

    @property
    def source(self) -> Source:
        return self._state.source

    @property
    def documents(self) -> int:
        return self.shelved.documents

    @property
    def passages(self) -> int:
        return self.shelved.passages

    @property
    def edition(self) -> str:
        """Tells the current names and communities from those being built or removed."""
        return self._state.edition

    @property
    def edition_prefix(self) -> str:
        return digest(self.name) + "_"

    @property
    def names(self) -> Names:
        return Names(self.records, self.edition)

    @property
    def communities(self) -> Communities:
        return Communities(self.records, self.edition)

    @property
    def nodes(self) -> Nodes:
        state = self._state
        return Nodes(self.domain, self.records, state.edition, state.profile)

    def stats(self) -> Stats:
        """The graph's size as of its last load or attach."""
        self.refresh()
        state = self._state
        catalog = state.catalog
        labels = {label.name: label.count for label in catalog.labels}
        sizes = catalog.nodes, catalog.relationships, state.communities + self.shelved.communities
        return Stats(*sizes, labels, state.source, self.passages, self.documents)

    def drift(self) -> str | None:
        """A notice if the attached graph has gained or lost nodes or relationships."""
        state = self._state
        if state.source != "attached":
            return None
        # Counts are not read at one instant, so a record written meanwhile can skew one census.
        for _ in range(3):
            now = take_census(self.domain, state.profile.options.exclude_labels)
            if now == state.census:
                return None
        changes = [
            f"{after - before:+,} {what}{'' if abs(after - before) == 1 else 's'}"
            for what, before, after in zip(("node", "relationship"), state.census, now, strict=True)
            if after != before
        ]
        return (
            f"The graph has changed since it was attached ({', '.join(changes)}). "
            "Run `clew attach` to catch up."
        )

    @contextmanager
    def locked(self) -> Iterator[bool]:
        """Wait for, then keep out, any other load, attach, export or drop of this space.

        Yields whether the last holder of the lock died with it.
        """
        self.refresh(even_half_restored=True)
        with self.records.locking(statement("store.lock"), {"space": self.name}):
            if was_cut_short := self._mark_busy(True):
                text = f"Earlier work on the space {self.name!r} was cut short"
                notify(self._progress, f"{text}. Its lock was taken over.")
            try:
                yield was_cut_short
            except BaseException:
                with suppress(ClewError):
                    self._mark_busy(None)
                raise
            self._mark_busy(None)

    def _mark_busy(self, busy: bool | None) -> bool:
        rows = self.records.write(statement("store.mark_busy"), {"space": self.name, "busy": busy})
        return bool(rows and rows[0]["was_busy"])

    def locked_for(self, user: str) -> AbstractContextManager[None]:
        """Wait for, then keep out, any other verdict of this user's, in any process."""
        return self.records.locking(statement("store.lock"), {"space": f"{self.name}\n{user}"})

    def stored_source(self) -> Source:
        """Unlike `source`, this knows of a first load that was cut short."""
        rows = self.records.read(statement("store.source"), {"space": self.name})
        source: Source = rows[0]["source"] if rows else "empty"
        return source


def _read_state(graph: int, stored: dict[str, Any]) -> _State:
    if not stored.get("edition"):
        return _State(graph, "empty", "", Catalog(), Profile(), (), 0)
    return _State(
        graph,
        stored["source"],
        stored["edition"],
        catalog_from_json(json.loads(stored["catalog"])),
        profile_from_json(json.loads(stored["profile"])),
        tuple(stored["census"]),
        stored["communities"],
    )
