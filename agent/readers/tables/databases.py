"""Tables that programs wrote: SQLite, Parquet and JSON records.

Their header and rows are never in doubt. Their cells become the text that a clean CSV file would
hold, so that a date or a price kept as text is read as it is there.
"""

import json
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

from clew.agent.readers.decoding import stem_of
from clew.agent.readers.limits import MAX_COLUMNS, unpacked_limit, unpacks_too_far
from clew.agent.readers.tables.grid import Row
from clew.agent.readers.tables.layout import Declared, NoRows, Sheet, distinct, seen
from clew.agent.readers.tables.wording import noun_of
from clew.graph_store.errors import UserError

SQLITE, PARQUET = b"SQLite format 3\0", b"PAR1"

Saved = dict[str, Any]
"""A table's `name`, `headings` and `rows`, with its `key` and the foreign keys `declared`."""


def sqlite_tables(raw: bytes, path: Path, warnings: list[str]) -> str:
    """Views and full-text indexes are left out. A copy is opened, with what its log still holds."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            log = Path(f"{path.resolve()}-wal")
            (copy := Path(folder, "copy")).write_bytes(raw)
            if log.is_file():
                Path(folder, "copy-wal").write_bytes(log.read_bytes())
            with closing(sqlite3.connect(copy)) as database:
                database.text_factory = lambda text: text.decode(errors="replace")
                database.execute("PRAGMA trusted_schema = OFF")
                return _packed(list(_tables_of(database)), path, warnings)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise UserError(f"{path} is a damaged SQLite database ({error}).") from None


def _tables_of(database: sqlite3.Connection) -> Iterator[Saved]:
    listed = database.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'")
    pages = dict(listed.fetchall())
    inner = ("sqlite_", *(f"{name}_" for name, page in pages.items() if not page))
    about = "SELECT name, type, pk FROM pragma_table_xinfo(?)"
    columns = {
        name: database.execute(about, [name]).fetchall()
        for name, page in pages.items()
        if page and not name.startswith(inner)
    }
    # SQL's names are the same in any letter case.
    tables = {name.lower(): name for name in columns}
    spelled = {(name, c[0].lower()): c[0] for name, each in columns.items() for c in each}
    keys = {n: [c[0] for c in sorted(x, key=lambda c: c[2]) if c[2]] for n, x in columns.items()}
    for name, own in columns.items():
        stated: dict[tuple[int, str], list[tuple[str, str]]] = {}
        listing = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY seq'
        for id, target, column, key in database.execute(listing, [name]).fetchall():
            if target := tables.get(target.lower()):
                pair = spelled[name, column.lower()], spelled.get((target, (key or "").lower()), "")
                stated.setdefault((id, target), []).append(pair)
        declared = [
            ([column for column, _ in pairs], target, [k for _, k in pairs if k] or keys[target])
            for (_, target), pairs in stated.items()
        ]
        flags = ["BOOL" in kind.upper() for _, kind, _ in own]
        rows = [
            [bool(x) if flag and x in (0, 1) else x for x, flag in zip(row, flags, strict=True)]
            for row in database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
        ]
        headings = [column[0] for column in own]
        whole = [each for each in declared if len(each[0]) == len(each[2])]
        whole.sort(key=lambda each: headings.index(each[0][0]))
        yield _saved(name, headings, rows, keys[name], whole)


def parquet_tables(raw: bytes, path: Path, warnings: list[str]) -> str:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(BytesIO(raw))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        cells = file.metadata.num_rows * file.metadata.num_columns
        if max(cells, sum(each.total_byte_size for each in groups)) > unpacked_limit(len(raw)):
            raise unpacks_too_far(path, len(raw))
        table = file.read(use_threads=False)
        columns = {}
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_float32(column.type):  # 0.1, and not 0.10000000149
                column = column.cast(pa.string())
            elif pa.types.is_timestamp(column.type):
                column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
            if not name.startswith("__index_level_"):
                columns[name] = column.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise UserError(f"{path} is damaged, or is not a Parquet file.") from error
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return record_tables({stem_of(path): records}, path, warnings)


def record_tables(lists: Mapping[str, Sequence[Any]], path: Path, warnings: list[str]) -> str:
    tables = [table for name, records in lists.items() for table in _nested(name, records, path)]
    return _packed(tables, path, warnings)


def _nested(name: str, records: Sequence[Any], path: Path, parent: Any = None) -> Iterator[Saved]:
    """An object in a record gives more columns, and a list of objects a table that refers to it."""
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise UserError(f"{path}, item {number}: expected an object, as the others are.")
    rows = [dict(_flat(record)) for record in records]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    inner = [h for h in headings if any(_are_records(row.get(h)) for row in rows)]
    key = next((h for h in headings if h.lower() in ("id", "_id") and _is_key(h, rows)), None)
    if inner and key is None:
        headings.append(key := "row id")
        rows = [row | {key: number} for number, row in enumerate(rows, 1)]
    own = [heading for heading in headings if heading not in inner]
    cells = [[row.get(heading) for heading in own] for row in rows]
    yield _saved(name, own, cells, [key] if inner and key else [], [parent] if parent else [])
    pointer = "_".join((*noun_of(name), "id"))
    for heading in inner:
        held = ((row, row.get(heading) or []) for row in rows)
        items = [
            (item if isinstance(item, dict) else {"value": item}) | {pointer: row[str(key)]}
            for row, each in held
            for item in (each if isinstance(each, list) else [each])
        ]
        yield from _nested(heading, items, path, ([pointer], name, [key]))


def _flat(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}_")
        else:
            yield f"{prefix}{name}", value


def _are_records(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _is_key(heading: str, rows: Sequence[Mapping[str, Any]]) -> bool:
    return len({repr(row[heading]) for row in rows if row.get(heading) is not None}) == len(rows)


def _saved(
    name: str, headings: list[str], rows: list[list[Any]], key: list[str], declared: list[Any]
) -> Saved:
    return {"name": name, "headings": headings, "rows": rows, "key": key, "declared": declared}


def _packed(tables: list[Saved], path: Path, warnings: list[str]) -> str:
    for table in tables:
        if len(table["headings"]) > MAX_COLUMNS:
            raise UserError(f"{path}: {table['name']} has over {MAX_COLUMNS:,} columns.")
        cells = (pair for row in table["rows"] for pair in zip(table["headings"], row, strict=True))
        if binary := sorted({heading for heading, cell in cells if type(cell) is bytes}):
            left = f"the binary data in {', '.join(binary)} of {table['name']} was left out"
            warnings.append(f"{path}: {left}.")
        table["rows"] = [list(map(_text, row)) for row in table["rows"]]
    return json.dumps(tables, ensure_ascii=False)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip().rstrip("\0")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f} s"
    if isinstance(value, list) and value:
        return json.dumps([x for x in value if x is not None], ensure_ascii=False, default=str)
    return "" if value is None or isinstance(value, bytes | list) else str(value)


def sheets_of(saved: str, path: Path) -> Iterable[Sheet]:
    tables = [table for table in json.loads(saved) if table["rows"] and table["headings"]]
    if not tables:
        raise NoRows(f"{path} has no rows.")
    tidy = {
        (table["name"], old): new
        for table in tables
        for old, new in zip(table["headings"], _headings(table), strict=True)
    }
    for table in tables:
        name, rows = table["name"], (Row(n, cells) for n, cells in enumerate(table["rows"], 1))
        declared = [
            Declared([tidy[name, each] for each in own], target, [tidy[target, k] for k in keys])
            for own, target, keys in table["declared"]
            if (target, keys[0]) in tidy
        ]
        place = path if len(tables) == 1 else Path(f"{path} [{name}]")
        key = [tidy[name, each] for each in table["key"]]
        yield Sheet(place, name, _headings(table), [*map(seen, rows)], key=key, declared=declared)


def _headings(table: Saved) -> list[str]:
    return distinct([each.strip() or f"column {n}" for n, each in enumerate(table["headings"], 1)])
