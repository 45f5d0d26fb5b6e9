"""Making a space hold what an export holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clew.cypher import labels
from clew.cypher.statements import statement
from clew.graph_store.backup.exporting import holds_something
from clew.graph_store.backup.file import Backup, Line, Reader
from clew.graph_store.backup.rescoping import DOCUMENTS, WITH_UNIQUE_IDS, Rescoping, Write
from clew.graph_store.documents.naming import terms_index, vector_index
from clew.graph_store.errors import UserError
from clew.graph_store.journal import Journal
from clew.graph_store.loading.load import check_room, constrain, stage, swap_in
from clew.graph_store.names import text_index
from clew.graph_store.progress import Progress
from clew.graph_store.removal import deletion
from clew.graph_store.space import Space

_STAGE = "restoring"
_BATCH_ROWS, _BATCH_BYTES = 5_000, 2**22
_ONE_AT_A_TIME = "\nrestore"
"""A lock that is no space's. Under it, an id that is found free stays free."""
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Restored:
    backup: Backup
    new_ids: int
    """How many turns, events and told facts got another id, since another space has theirs."""


def examine(path: Path) -> Backup:
    """What an export holds, once every line of it has been checked."""
    reader = Reader(path)
    _checked_ids(reader)
    return reader.backup


def restore(
    space: Space, path: Path, replace: bool, allow_shared: bool, progress: Progress
) -> Restored:
    progress("checking the export", 0, None)
    reader = Reader(path)
    backup, ids = reader.backup, _checked_ids(reader)
    alone = space.records.locking(statement("store.lock"), {"space": _ONE_AT_A_TIME})
    with alone, space.changing() as journal:
        if holds_something(space):
            _empty(space, journal, replace)
        staged = ""
        if backup.source == "loaded":
            if space.source != "loaded":
                check_room(space, allow_shared)
            constrain(space, staged := stage(space))
            swap_in(space, journal, staged)
        elif space.source == "loaded":
            stage(space)
        taken = _taken(space, ids)
        rescoping = Rescoping(backup, space.name, taken, staged)
        _copy(space, journal, reader, rescoping, progress)
        if edition := rescoping.own.get("edition"):
            index, label = text_index(edition), f"ClewNames_{edition}"
            query = statement("names.create_text_index", index=index, label=label)
            journal.add(query, {"index": index}, "schema")
        journal.add(statement("backup.finish"), {"properties": rescoping.own})
    return Restored(backup, len(taken))


def _empty(space: Space, journal: Journal, replace: bool) -> None:
    [row] = space.records.read(statement("backup.is_restoring"), {"space": space.name})
    if not (replace or row["restoring"]):
        raise UserError(
            f"The space {space.name!r} is not empty. Restore into another with --space, or add "
            "--replace to lose all that it holds."
        )
    for index in (terms_index(space.name), vector_index(space.name)):
        journal.add(statement("store.drop_index", name=index), kind="schema")
    for label in labels.SPACE_RECORDS:
        if label not in ("ClewSpace", "ClewStep"):
            journal.add(*deletion(label, space.name), kind="records")


def _checked_ids(reader: Reader) -> list[str]:
    """Those of its turns, events and told facts. Once a restore commits it must not fail, so all
    that the database would refuse is looked for here."""
    ids: set[str] = set()
    keys: set[str] = set()
    for line, _ in _writes(reader, Rescoping(reader.backup, reader.backup.space)):
        first, *_, last = line.fields
        if line.kind == "link" and not keys >= {first, line.fields[2]}:
            raise UserError(f"{reader.backup.path} has a link whose ends it does not hold.")
        if line.kind == "record" and first in (*WITH_UNIQUE_IDS, *DOCUMENTS[:3]):
            seen, name = (keys, "key") if first in DOCUMENTS else (ids, "id")
            if str(last.get(name)) in seen:
                raise reader.damaged(line.number)
            seen.add(str(last.get(name)))
    return list(ids)


def _taken(space: Space, ids: list[str]) -> set[str]:
    taken: set[str] = set()
    for start in range(0, len(ids), _BATCH_ROWS):
        params = {"space": space.name, "ids": ids[start : start + _BATCH_ROWS]}
        taken.update(space.records.read(statement("backup.taken_ids"), params)[0]["ids"])
    return taken


def _writes(reader: Reader, rescoping: Rescoping) -> Iterator[tuple[Line, Write]]:
    for line in reader:
        try:
            write = rescoping.write(line.kind, line.fields)
        except _MALFORMED:
            raise reader.damaged(line.number) from None
        if write:
            yield line, write


def _batches(writes: Iterator[tuple[Line, Write]]) -> Iterator[tuple[str, str, list[Any]]]:
    """Runs of lines with the same kind and statement."""
    current, rows, size = ("", ""), list[Any](), 0
    for line, (query, row) in writes:
        is_full = len(rows) >= _BATCH_ROWS or size >= _BATCH_BYTES
        if rows and (is_full or (line.kind, query) != current):
            yield (*current, rows)
            rows, size = [], 0
        current, size = (line.kind, query), size + line.size
        rows.append(row)
    if rows:
        yield (*current, rows)


def _copy(
    space: Space, journal: Journal, reader: Reader, rescoping: Rescoping, progress: Progress
) -> None:
    done, total = 0, sum(reader.backup.counts.values())
    for kind, query, rows in _batches(_writes(reader, rescoping)):
        progress(_STAGE, done, total)
        if kind not in ("node", "relationship"):
            journal.add(query, {"rows": rows})
        elif space.domain.write(query, {"rows": rows})[0]["written"] != len(rows):
            raise UserError(f"{reader.backup.path} has a {kind} whose ends it does not hold.")
        done += len(rows)
    progress(_STAGE, total, total)
