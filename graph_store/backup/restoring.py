"""Making a space hold what an export holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clew.cypher import labels
from clew.cypher.statements import statement
from clew.graph_store.backup.exporting import holds_something
from clew.graph_store.backup.file import Backup, Line, Reader
from clew.graph_store.backup.rescoping import WITH_UNIQUE_IDS, Rescoping, Write
from clew.graph_store.connection import Connection
from clew.graph_store.documents.shelf import Shelf
from clew.graph_store.errors import UserError
from clew.graph_store.names import text_index
from clew.graph_store.progress import Progress
from clew.graph_store.removal import empty_space, key_index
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
    for _ in _writes(reader, Rescoping(reader.backup, reader.backup.space)):
        pass
    return reader.backup


def restore(
    space: Space, path: Path, replace: bool, allow_shared: bool, progress: Progress
) -> Restored:
    progress("checking the export", 0, None)
    reader = Reader(path)
    backup, records, scope = reader.backup, space.records, {"space": space.name}
    ids = [
        str(line.fields[1].get("id"))
        for line, _ in _writes(reader, Rescoping(backup, space.name))
        if line.kind == "record" and line.fields[0] in WITH_UNIQUE_IDS
    ]
    is_loaded, marker = backup.source == "loaded", labels.marker(space.name)
    with space.locked(), records.locking(statement("store.lock"), {"space": _ONE_AT_A_TIME}):
        space.refresh(even_half_restored=True)
        _check_target(space, is_loaded, replace, allow_shared)
        records.write(statement("backup.begin"), scope | {"loaded": is_loaded})
        empty_space(space)
        if is_loaded:
            query = statement("load.create_key_constraint", name=key_index(marker), marker=marker)
            space.domain.change_schema(query)
        taken = _taken(records, ids)
        rescoping = Rescoping(backup, space.name, taken)
        _copy(space, reader, rescoping, progress)
        _index(space, rescoping.own)
        records.write(statement("backup.finish"), scope | {"properties": rescoping.own})
        space.refresh()
    return Restored(backup, len(taken))


def _check_target(space: Space, is_loaded: bool, replace: bool, allow_shared: bool) -> None:
    [row] = space.records.read(statement("backup.is_restoring"), {"space": space.name})
    query = statement("backup.holds_nodes", marker=labels.marker(space.name))
    if not (replace or row["restoring"]) and (
        holds_something(space) or (is_loaded and space.domain.read(query)[0]["found"])
    ):
        raise UserError(
            f"The space {space.name!r} is not empty. Restore into another with --space, or add "
            "--replace to lose all that it holds."
        )
    if not is_loaded or allow_shared or space.stored_source() == "loaded":
        return
    if space.domain.read(statement("load.foreign_node"), {"own": list(labels.OWN)}):
        raise UserError(
            "This database holds nodes that Clew did not write. To restore beside them, add "
            "--allow-shared."
        )


def _taken(records: Connection, ids: list[str]) -> set[str]:
    taken: set[str] = set()
    for start in range(0, len(ids), _BATCH_ROWS):
        params = {"ids": ids[start : start + _BATCH_ROWS]}
        taken.update(records.read(statement("backup.taken_ids"), params)[0]["ids"])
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


def _copy(space: Space, reader: Reader, rescoping: Rescoping, progress: Progress) -> None:
    done, total = 0, sum(reader.backup.counts.values())
    for kind, query, rows in _batches(_writes(reader, rescoping)):
        progress(_STAGE, done, total)
        connection = space.domain if kind in ("node", "relationship") else space.records
        if connection.write(query, {"rows": rows})[0]["written"] != len(rows):
            raise UserError(f"{reader.backup.path} has a {kind} whose ends it does not hold.")
        done += len(rows)
    progress(_STAGE, total, total)


def _index(space: Space, own: dict[str, Any]) -> None:
    if edition := own.get("edition"):
        index, label = text_index(edition), f"ClewNames_{edition}"
        space.records.change_schema(statement("names.create_text_index", index=index, label=label))
        space.records.read(statement("store.await_index"), {"index": index})
    if dimensions := own.get("dimensions"):
        shelf = Shelf(space)
        shelf.create_indexes(dimensions)
        shelf.publish(indexed=True)
