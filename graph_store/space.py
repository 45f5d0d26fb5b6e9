"""A space: one graph, with all that Clew keeps about it."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal

from clew.cypher.catalog import Catalog
from clew.cypher.statements import statement
from clew.graph_store.communities import Communities
from clew.graph_store.connection import Connection, Row
from clew.graph_store.dictionary import Dictionary
from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.failures import Interrupted
from clew.graph_store.journal import Journal, take_steps
from clew.graph_store.migrations import is_current, migrate
from clew.graph_store.names import Names
from clew.graph_store.nodes import Nodes
from clew.graph_store.profile import SURVEY, Profile, digest
from clew.graph_store.progress import Progress, notify, silent
from clew.graph_store.removal import remove, remove_store, sweep
from clew.graph_store.serialising import catalog_from_json, profile_from_json

Source = Literal["empty", "loaded", "attached"]

_held: ContextVar[Mapping[str, Journal | None]] = ContextVar("held", default=MappingProxyType({}))
"""The spaces whose locks this context holds, each with the change that it is making."""


class Outdated(ClewError):
    """The space changed while it was being read, so what was read may be of neither state."""


@dataclass(frozen=True)
class Revisions:
    graph: int
    """Grows when a load or an attach changes anything. 0 in an empty space."""
    learning: int
    told: bool
    """Whether the owner that was asked about has told any fact."""
    changes: int = 0
    """Grows before anything of a change can be seen."""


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
class Stored:
    """All that is cached for one revision of the graph. It is replaced whole."""

    graph: int
    source: Source
    edition: str
    catalog: Catalog
    profile: Profile
    census: tuple[int, ...]
    communities: int
    dictionary: Dictionary

    @cached_property
    def told(self) -> Catalog:
        """`catalog` is as it was surveyed."""
        return self.dictionary.over(self.catalog)


class Space:
    """Thread-safe. What it caches is as of the last `refresh`.

    `finish` ends each change of a space with documents: it remakes what is derived from them.
    """

    def __init__(
        self,
        name: str,
        domain: Connection,
        records: Connection,
        progress: Progress = silent,
        finish: Callable[[Space], None] | None = None,
    ) -> None:
        self._finish = finish
        self.name = name
        self.domain = domain
        self.records = records
        self.progress = progress
        self._lock = threading.Lock()
        self._state = _read_state(-1, {})
        self._assumed: dict[str, Any] = {}
        self.shelved = Shelved()
        self.model: str | None = None
        """The id of the trained model that is switched on."""

    def refresh(self, *, owner: str = "", even_half_restored: bool = False) -> Revisions:
        """Catch up with the store, in one query where the space exists. A change that is being
        committed is waited for, and finished here if its process has died."""
        waited = None
        while (row := self._read(owner))["pending"] is not None and self.name not in _held.get():
            with self.locked() if row["changes"] == waited else self._committing():
                waited = row["changes"]
        if row["restoring"] and not even_half_restored:
            raise UserError(
                f"The restore of the space {self.name!r} was cut short. Load the export again, or "
                "drop the space."
            )
        return Revisions(row["graph"], row["learning"], row["told"], row["changes"])

    def check_unchanged(self, changes: int) -> None:
        """Raise unless all that was read since the `refresh` that gave this is of one state."""
        rows = self.records.read(statement("journal.changes"), {"space": self.name})
        if rows and rows[0]["changes"] != changes:
            raise Outdated(f"The space {self.name!r} keeps changing. Ask again.")

    def _read(self, owner: str = "") -> Row:
        while True:
            known = self._state
            params = {"space": self.name, "known": known.graph, "owner": owner}
            rows = self.records.read(statement("store.state"), params)
            if rows and is_current(rows[0]["format"]) and rows[0]["graph"] is not None:
                break
            migrate(self.records)
            self.records.write(statement("store.create_space"), {"space": self.name})
        row = rows[0]
        self.shelved = Shelved(*row["shelved"] or ())
        self.model = row["model"]
        if row["stored"] is not None:
            state = replace(_read_state(row["graph"], row["stored"]), **self._assumed)
            with self._lock:
                if self._state is known or self._state.graph < state.graph:
                    self._state = state
        return row

    @property
    def stored(self) -> Stored:
        return self._state

    @property
    def catalog(self) -> Catalog:
        return self._state.told

    @property
    def dictionary(self) -> Dictionary:
        return self._state.dictionary

    @property
    def profile(self) -> Profile:
        return self._state.profile

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier Clew surveyed its graph."""
        return self.profile.survey < SURVEY

    def assuming(self, **stored: Any) -> Space:
        """The space as it would be with these fields of `Stored`."""
        other = copy(self)
        other._assumed, other._state = stored, replace(self._state, **stored)
        return other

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
        """The graph's size as it was last counted."""
        self.refresh()
        state = self._state
        catalog = state.catalog
        labels = {label.name: label.count for label in catalog.labels}
        sizes = catalog.nodes, catalog.relationships, state.communities + self.shelved.communities
        return Stats(*sizes, labels, state.source, self.passages, self.documents)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for, then keep out, any other load, attach, export or drop of this space."""
        if self.name in _held.get():
            yield
            return
        with self._holding():
            if (row := self._read())["busy"] or row["pending"] is not None:
                text = f"Earlier work on the space {self.name!r} was cut short"
                notify(self.progress, f"{text}. Its lock was taken over.")
                self._recover()
            yield

    @contextmanager
    def changing(self) -> Iterator[Journal]:
        """The lock, and a change that commits when the block ends. One inside it is part of it."""
        if outer := _held.get().get(self.name):
            yield outer
            return
        with self.locked():
            had_a_graph = bool(self.edition)
            self._write("store.mark_busy", busy=True)
            try:
                with ExitStack() as opened:
                    journal = Journal(self.name, self.records, opened)
                    _held.set({**_held.get(), self.name: journal})
                    yield journal
                    if not journal.is_empty:
                        with self._committing():
                            self._settle(has_steps=journal.commit())
            except BaseException:
                with suppress(ClewError):
                    self._recover()
                raise
            finally:
                _held.set({**_held.get(), self.name: None})
            if had_a_graph and not journal.is_empty:
                sweep(self.name, self.domain, self.records)
            self._write("store.mark_busy", busy=None)

    def drop(self) -> None:
        """Remove the space with all that was loaded into it and learned on it."""
        with self._holding():
            remove(self.name, self.domain, self.records)
        remove_store(self.records)

    @contextmanager
    def _holding(self) -> Iterator[None]:
        self._read()
        with self.records.locking(statement("store.lock"), {"space": self.name}):
            token = _held.set({**_held.get(), self.name: None})
            try:
                yield
            finally:
                _held.reset(token)

    def _committing(self) -> AbstractContextManager[None]:
        """Held while questions have to wait, which is far less long than a change takes."""
        return self.records.locking(statement("store.lock"), {"space": f"{self.name}\n\n"})

    def _settle(self, has_steps: bool) -> None:
        if has_steps:
            take_steps(self.name, self.domain, self.records)
        self._read()
        try:
            if self._finish and self.shelved.embedder:
                self._finish(self)
        except (UserError, Interrupted):
            raise
        except Exception:  # It would fail again for each question. The next change makes it good.
            self._write("journal.release")
            raise
        self._write("journal.release")

    def _recover(self) -> None:
        """Finish a change that had committed, and leave nothing of one that had not."""
        with self._committing():
            if self._write("journal.outcome")[0]["decided"]:
                self._settle(has_steps=True)
            self._write("journal.release")
        sweep(self.name, self.domain, self.records)
        self._write("store.mark_busy", busy=None)

    def _write(self, name: str, **params: object) -> list[Row]:
        return self.records.write(statement(name), {"space": self.name, **params})

    def locked_for(self, user: str) -> AbstractContextManager[None]:
        """Wait for, then keep out, any other verdict of this user's, in any process."""
        return self.records.locking(statement("store.lock"), {"space": f"{self.name}\n{user}"})


def _read_state(graph: int, stored: dict[str, Any]) -> Stored:
    dictionary = Dictionary.from_json(stored.get("dictionary"))
    if not stored.get("edition"):
        return Stored(graph, "empty", "", Catalog(), Profile(), (), 0, dictionary)
    catalog = catalog_from_json(json.loads(stored["catalog"]))
    profile = profile_from_json(json.loads(stored["profile"]))
    return Stored(
        graph,
        stored["source"],
        stored["edition"],
        replace(catalog, hidden_labels=profile.hidden_labels),  # Clew's own may have grown.
        profile,
        tuple(stored["census"]),
        stored["communities"],
        dictionary,
    )
