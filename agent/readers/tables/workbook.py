"""An XLSX file's sheets, as the text that a clean CSV file would hold."""

import json
import re
import zipfile
from collections.abc import Iterator
from datetime import date, time
from io import BytesIO
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from clew.agent.readers.decoding import stem_of
from clew.agent.readers.limits import MAX_SHEET_ROWS, check_office_file
from clew.agent.readers.tables.amounts import Amount, amount
from clew.agent.readers.tables.grid import Grid, Row
from clew.graph_store.errors import UserError

_UNNAMED = re.compile(r"(sheet|tabelle|feuille?|hoja|blad|foglio|table|data|export) ?\d*", re.I)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].|\[[^\]]*\]')
_DOUBTS = {
    re.compile(rb"</f>(<v ?/>|<v></v>)?</c>"): "has formulas that were never calculated, which "
    "were read as empty. Open and save it in a spreadsheet program",
    re.compile(rb'<mergeCell ref="[A-Z]+(\d+):[A-Z]+(?!\1")'): "has cells merged across rows. "
    "Only the first row has such a cell's value; unmerge and fill them to give it to all",
}


def saved_sheets(raw: bytes, path: Path, warnings: list[str]) -> str:
    """The cells of the visible sheets, for `grids_of`."""
    import openpyxl

    check_office_file(raw, path, "XLSX")
    grids = {}
    try:
        # openpyxl parses with defusedxml, and warns of every style that it does not know.
        with catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(BytesIO(raw), True, data_only=True, keep_links=False)
            for sheet in book.worksheets:
                place = Path(f"{path} [{sheet.title}]")
                if sheet.sheet_state != "visible":
                    warnings.append(f"{place} is hidden and was not read.")
                elif rows := list(_rows(sheet, place)):
                    grids[sheet.title] = rows
        warnings += (f"{path} {doubt}." for doubt in dict.fromkeys(_doubts(raw)))
    except UserError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the parser, in any way.
        raise UserError(f"{path} is damaged, or is not an XLSX file.") from error
    if not grids:
        raise UserError(f"{path} is empty.")
    return json.dumps(grids, ensure_ascii=False)


def grids_of(saved: str, path: Path) -> Iterator[Grid]:
    for title, rows in json.loads(saved).items():
        name = stem_of(path) if _UNNAMED.fullmatch(title) else title
        yield Grid(Path(f"{path} [{title}]"), name, _padded(rows))


def _rows(sheet: Any, place: Path) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a size that is wrong.
    for number, values in enumerate(sheet.iter_rows(), 1):
        if number > MAX_SHEET_ROWS:
            raise UserError(f"{place} is over the limit of {MAX_SHEET_ROWS:,} rows.")
        cells = [_shown(cell) for cell in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _padded(rows: list[Row]) -> list[Row]:
    width = max(len(cells) for _, cells in rows)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _shown(cell: Any) -> str:
    """A number's format matters where it makes a percentage, a code or an amount of it."""
    value = cell.value
    if type(value) not in (int, float) or (format := cell.number_format) == "General":
        return _text(value)
    literals = "".join(map("".join, _LITERAL.findall(format := format.partition(";")[0])))
    if "%" in (digits := _LITERAL.sub("", format)):
        return f"{value * 100:.13g}%"
    code = re.sub(r'[\\"]', "", format)
    if re.fullmatch(r"0[-0 ]*0", code) and value == int(value) >= 0:
        padded = f"{int(value):0{code.count('0')}}"
        return code.replace("0", "{}").format(*padded) if len(padded) == code.count("0") else padded
    unit = (literals + "".join(re.findall("[$€£¥]", digits))).strip(" ()-")
    with_unit = f"{_text(value)} {unit}"
    return with_unit if isinstance(amount(with_unit, "."), Amount) else _text(value)


def _text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}"  # what a spreadsheet shows
    return "" if value is None else str(value).strip()


def _doubts(raw: bytes) -> Iterator[str]:
    with zipfile.ZipFile(BytesIO(raw)) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                xml = archive.read(name)
                yield from (doubt for sign, doubt in _DOUBTS.items() if sign.search(xml))
