"""Rows with too many or too few fields: mended where only one way fits, and always reported."""

import csv
import re
from collections.abc import Sequence

from clew.agent.readers.decoding import malformed
from clew.agent.readers.tables.grid import SEPARATORS, Grid, Row, listed_lines

_SAMPLE = 2_000
_FIGURE = re.compile(r"[-+]?[\d.,]+")
_DAY = re.compile(r"\d+[-/.]\d+[-/.]\d+.*")


def mended(grid: Grid, width: int, rows: Sequence[Row], warnings: list[str]) -> list[Row]:
    whole = [row.cells for row in rows if len(row.cells) == width]
    if len(whole) == len(rows):
        return list(rows)
    shapes = [set(map(_shape, column)) for column in zip(*whole[:_SAMPLE], strict=True)]
    padded = sum(len(row.cells) > width and not row.cells[-1] for row in rows) > 0.9 * len(rows)
    kept: list[Row] = []
    joined: list[int] = []
    filled: list[int] = []
    lost: list[Row] = []
    for row in rows:
        cells: list[str] | None = row.cells
        if len(row.cells) > width and padded and not any(row.cells[width:]):
            cells = row.cells[:width]
        elif len(row.cells) > width:
            cells = _joined(grid, row, width, shapes)
            joined += [row.line] if cells else []
        elif len(row.cells) < width:
            cells = row.cells + [""] * (width - len(row.cells))
            cells = cells if _fits(row.cells, shapes) and len(row.cells) > 1 else None
            filled += [row.line] if cells else []
        if cells is None:
            lost.append(row)
        else:
            kept.append(Row(row.line, cells))
    marks = SEPARATORS[grid.separator]
    if len(lost) > len(kept):
        problem = f"expected {width} fields between {marks}, found {len(lost[0].cells)}"
        raise malformed(grid.place, lost[0].line, problem)
    notices = (
        (joined, f"stray {marks} were kept inside the one field that they fit. Quote that field"),
        (filled, "short rows were read as if their last fields were empty"),
        ([row.line for row in lost], f"rows without the header's {width} fields were LEFT OUT"),
    )
    warnings += (
        f"{grid.place}, {listed_lines(lines)}: {text}." for lines, text in notices if lines
    )
    return kept


def _joined(grid: Grid, row: Row, width: int, shapes: Sequence[set[str]]) -> list[str] | None:
    """People type a space after a comma, and programs do not. Failing that, the columns tell."""
    extra, mark, cells = len(row.cells) - width, grid.separator, row.cells
    written = next(csv.reader([grid.lines[row.line - 1]], delimiter=mark))
    if len(written) == len(cells) and sum(cell[:1] == " " for cell in written[1:]) == extra:
        fields = written[:1]
        for cell in written[1:]:
            if cell[:1] == " ":
                fields[-1] += mark + cell
            else:
                fields.append(cell)
        found = [field.strip() for field in fields]
        if not shapes or _fits(found, [each | {""} | _loose(each) for each in shapes]):
            return found
    ways = (
        (*cells[:at], mark.join(filter(None, cells[at : at + extra + 1])), *cells[at + extra + 1 :])
        for at in range(width)
    )
    fitting = {way for way in ways if _fits(way, shapes)}
    return list(fitting.pop()) if len(fitting) == 1 else None


def _loose(shapes: set[str]) -> set[str]:
    """A column of text, or one that was empty so far, may hold anything."""
    return {"text", "figure", "day"} if "text" in shapes or shapes == {""} else set()


def _fits(cells: Sequence[str], shapes: Sequence[set[str]]) -> bool:
    return bool(shapes) and all(_shape(c) in seen for c, seen in zip(cells, shapes, strict=False))


def _shape(cell: str) -> str:
    if cell in ("", "NULL"):
        return ""
    return "day" if _DAY.fullmatch(cell) else "figure" if _FIGURE.fullmatch(cell) else "text"
