"""Copying a space into a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clew.cypher import labels
from clew.cypher.statements import statement
from clew.graph_store.backup.file import Backup, Writer, writing
from clew.graph_store.backup.properties import encoded
from clew.graph_store.backup.rescoping import DOCUMENTS, EDITION, RECORDS
from clew.graph_store.connection import Connection
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress
from clew.graph_store.space import Space

_STAGE = "exporting"
_SMALL_ROWS, _LARGE_ROWS = 2_000, 100
_REPORT_EVERY = 5_000


def export(space: Space, path: Path, overwrite: bool, progress: Progress) -> Backup:
    with space.locked():
        space.refresh()
        if not holds_something(space):
            raise UserError(f"The space {space.name!r} holds nothing to export.")
        with writing(path, space.name, space.source, overwrite) as writer:
            copier = _Copier(space, writer, progress)
            if writer.backup.source == "loaded":
                copier.graph()
            copier.documents_and_names()
            copier.turns_and_learning()
            copier.told()
            space.records.check_locks()
    progress(_STAGE, copier.done, copier.done)
    return writer.backup


def holds_something(space: Space) -> bool:
    queries = (statement("backup.holds_records", label=x) for x in RECORDS if x != "ClewSpace")
    return space.source != "empty" or any(
        space.records.read(query, {"space": space.name})[0]["found"] for query in queries
    )


class _Copier:
    def __init__(self, space: Space, writer: Writer, progress: Progress) -> None:
        self._space, self._writer, self._progress = space, writer, progress
        self._scope = {"space": space.name, "edition": space.edition}
        self.done = 0

    def graph(self) -> None:
        marker = labels.marker(self._space.name)
        for kind in ("node", "relationship"):
            query = statement(f"backup.read_{kind}s", marker=marker)
            rows = self._rows(self._space.domain, query, _SMALL_ROWS, own=[marker, labels.LOADED])
            self._writer.write(kind, rows)

    def documents_and_names(self) -> None:
        for label in EDITION:
            self._records(statement("backup.read_edition", label=label), _SMALL_ROWS, label=label)
        for label in DOCUMENTS:
            self._records(statement("backup.read_records", label=label), _LARGE_ROWS, label=label)
        for label in ("ClewDocument", "ClewPassage"):
            query = statement("backup.read_links", label=label)
            self._writer.write("link", self._rows(self._space.records, query, _SMALL_ROWS))

    def turns_and_learning(self) -> None:
        """Turns and verdicts wait meanwhile, so that each belief is the sum of its events."""
        records = self._space.records
        with records.locking(statement("backup.hold_learning"), self._scope):
            for label in RECORDS:
                if label not in (*EDITION, *DOCUMENTS, "ClewTold"):
                    batch = 1 if label == "ClewModel" else _LARGE_ROWS
                    self._records(statement("backup.read_records", label=label), batch, label=label)
            records.check_locks()

    def told(self) -> None:
        records = self._space.records
        for owner in records.read(statement("backup.tellers"), self._scope)[0]["owners"]:
            with records.locking(statement("told.lock"), {"owner": owner}):
                self._records(statement("backup.read_told"), _SMALL_ROWS, owner=owner)

    def _records(self, query: str, batch: int, **params: Any) -> None:
        self._writer.write("record", self._rows(self._space.records, query, batch, **params))

    def _rows(
        self, connection: Connection, query: str, batch: int, **params: Any
    ) -> Iterator[list[Any]]:
        for row in connection.stream(query, self._scope | params, batch=batch, convert=encoded):
            if self.done % _REPORT_EVERY == 0:
                self._progress(_STAGE, self.done, None)
            self.done += 1
            yield row
