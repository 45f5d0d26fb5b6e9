"""Finding the table in a grid: its header, and which rows are data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from clew.agent.readers.decoding import malformed
from clew.agent.readers.limits import MAX_COLUMNS
from clew.agent.readers.tables.grid import SAMPLE, Grid, Row, listed_lines
from clew.agent.readers.tables.mending import mended
from clew.agent.readers.tables.totals import total_rows
from clew.agent.readers.tables.wording import is_heading
from clew.graph_store.errors import UserError
from clew.graph_store.spelling import as_seen

_VALUE = re.compile(r"(?!(1[89]|20)\d\d$)[-+]?\d[\d.,/: T-]*")
_UNIT = re.compile(
    r"[(\[]?(:?-+:?|[%$€£¥]|°[CF]|[kcm]?[mglsw][23²³]?|h|min|hz|v|kwh|[kmg]b|usd|eur|gbp|jpy|cny|"
    r"pcs|years|days)[)\]]?",
    re.IGNORECASE,
)


class NoRows(UserError):
    """A table has only its header."""


class Declared(NamedTuple):
    """A foreign key that a database states."""

    columns: Sequence[str]
    table: str
    keys: Sequence[str]


@dataclass(frozen=True)
class Sheet:
    """A table whose cells are still text. Every row is as wide as the header."""

    place: Path
    name: str
    headings: list[str]
    rows: list[Row]
    separator: str = ""
    file: str = ""
    """The path of its source."""
    key: Sequence[str] = ()
    declared: Sequence[Declared] = ()
    totals: Sequence[str] = ()


def usual_width(rows: Sequence[Row]) -> int:
    """How many columns hold anything, in the rows of the commonest length."""
    sizes = Counter(len(row.cells) for row in rows[:SAMPLE])
    size = max(sizes, key=lambda size: (size > 1, sizes[size], size == 3, size))
    alike = (row.cells for row in rows[:SAMPLE] if len(row.cells) == size)
    return sum(map(any, zip(*alike, strict=True)))


def header_index(rows: Sequence[Row]) -> int:
    """Titles and notes fill few cells, and names of groups leave gaps above a full row."""
    width = usual_width(rows)
    filled = [sum(map(bool, row.cells)) for row in rows[:SAMPLE]]
    wide = (
        index
        for index, count in enumerate(filled)
        if count > width / 2 and not (rows[index].cells[0].startswith("# ") and count < width)
    )
    index = next(wide, 0)
    if filled[index] < width and filled[index + 1 : index + 2] == [width]:
        above, below = rows[index].cells, rows[index + 1].cells
        if not any(map(_VALUE.fullmatch, below)) and (above[0] or filled[index] < width - 1):
            return index + 1
    return index


def lay_out(grid: Grid, warnings: list[str], *, may_have_totals: bool = True) -> Sheet:
    start = header_index(grid.rows)
    header, rows = grid.rows[start], grid.rows[start + 1 :]
    if len(header.cells) > MAX_COLUMNS:
        raise malformed(grid.place, header.line, f"there are over {MAX_COLUMNS:,} columns")
    _check_header(grid, header, rows)
    aside = grid.rows[:start]
    if rows and all(_UNIT.fullmatch(cell) for cell in rows[0].cells if cell):
        aside.append(rows.pop(0))
    rows = [row for row in rows if row.cells != header.cells]
    rows = list(map(seen, mended(grid, len(header.cells), rows, warnings)))
    if totals := total_rows(rows) if may_have_totals else {}:
        aside += (rows[at] for at in totals)
        rows = [row for at, row in enumerate(rows) if at not in totals]
    if aside:
        warnings.append(
            f"{grid.place}: the header is line {header.line}. Left out as titles, units or totals: "
            f"{listed_lines([row.line for row in aside])}."
        )
    used = [
        column
        for column, heading in enumerate(header.cells)
        if heading or any(row.cells[column] for row in rows)
    ]
    if len(used) < len(header.cells):
        rows = [Row(line, [cells[column] for column in used]) for line, cells in rows]
    headings = distinct([header.cells[column] or f"column {column + 1}" for column in used])
    return Sheet(grid.place, grid.name, headings, rows, grid.separator, totals=[*totals.values()])


def seen(row: Row) -> Row:
    return row if all(map(str.isascii, row.cells)) else Row(row.line, [*map(as_seen, row.cells)])


def _check_header(grid: Grid, header: Row, rows: Sequence[Row]) -> None:
    """A heading is no number, and does not come back as a value."""
    others = [row.cells for row in rows[:SAMPLE] if row.cells != header.cells]
    for column, heading in enumerate(header.cells):
        values = {cells[column] for cells in others if column < len(cells)}
        # A survey's column holds its own heading where it was ticked.
        again = heading in values and "" not in values and not is_heading(heading)
        if _VALUE.fullmatch(heading) or again:
            raise malformed(
                grid.place,
                header.line,
                f"a table needs a row of column names, and {heading!r} looks like data. Add one, "
                "such as `source,target` for a list of links",
            )


def distinct(headings: Sequence[str]) -> list[str]:
    names: list[str] = []
    for heading in headings:
        name = tidy = " ".join(as_seen(heading).split())
        copy = 1
        while name in names:
            name = f"{tidy} {(copy := copy + 1)}"
        names.append(name)
    return names
