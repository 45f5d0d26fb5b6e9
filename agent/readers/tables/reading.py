"""Telling what each separated file or sheet holds, and reading them all together."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from clew.agent.readers.building import Builder
from clew.agent.readers.decoding import LINE_END, Lines, stem_of, suffix_of
from clew.agent.readers.tables.bulk import is_bulk, read_bulk
from clew.agent.readers.tables.databases import sheets_of
from clew.agent.readers.tables.grid import (
    SAMPLE,
    SEPARATORS,
    Grid,
    Row,
    csv_rows,
    separator_of,
    split,
    triple_rows,
)
from clew.agent.readers.tables.keys import Table
from clew.agent.readers.tables.layout import NoRows, Sheet, header_index, lay_out, usual_width
from clew.agent.readers.tables.links import add_edge_list, is_edge_list
from clew.agent.readers.tables.relating import Tables
from clew.agent.readers.tables.wording import is_heading, noun_of
from clew.agent.readers.tables.workbook import grids_of
from clew.agent.readers.triples import are_triples, has_header, headings_of, read_triples
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.graph import FileReading, Graph, GraphData
from clew.graph_store.sources import GraphFile
from clew.graph_store.triples import Triples

_HEADER_FILE = re.compile(r"[-_. ]?headers?$", re.IGNORECASE)


class TableReader:
    """Files are added one by one. Those that refer to each other are put together by `finish`."""

    def __init__(self, data: GraphData, files: Sequence[GraphFile]) -> None:
        self._data, self._files = data, files
        self._header_files: dict[Path, Grid] = {}
        self._plain: list[Sheet] = []
        self._links: list[Sheet] = []
        self._headed_triples: list[tuple[Sheet, Triples]] = []

    def in_order(self, files: Sequence[GraphFile]) -> list[GraphFile]:
        """neo4j-admin's headers may be files of their own, which have to be read first."""
        return sorted(files, key=lambda file: not _is_header(Path(file.path)))

    def add_text(self, path: Path, lines: Lines) -> None:
        header = self._header_for(path)
        if header and not is_bulk(split(next(iter(lines)), header.separator)):
            rows = [Row(0, header.rows[0].cells), *csv_rows(path, lines, header.separator)]
            self._add_table(path, Grid(path, header.name, rows, header.separator, list(lines)))
            return
        separator = separator_of(path, lines)
        rest = triple_rows(path, lines, separator)
        if not (sample := list(islice(rest, SAMPLE))):
            raise UserError(f"{path} is empty.")
        bulk = is_bulk(sample[header_index(sample)].cells)
        if not bulk and are_triples(sample, lambda: self._known):
            self._add_triples(path, Grid(path, stem_of(path), sample, separator), rest)
            return
        rows = list(csv_rows(path, lines, separator))
        grid = Grid(path, stem_of(path), rows, separator, list(lines))
        if bulk and _is_header(path) and len(rows) == 1:
            self._header_files[path] = replace(grid, name=_HEADER_FILE.sub("", grid.name))
            self._note(path, "header for the files of its name")
        else:
            self._add_table(path, grid)

    def add_saved(self, file: GraphFile) -> None:
        path = Path(file.path)
        if file.form == "workbook":
            self._add_workbook(path, list(grids_of(file.text, path)))
        else:
            for sheet in sheets_of(file.text, path):
                self._add_sheet(replace(sheet, file=file.path))

    def _add_workbook(self, path: Path, grids: Sequence[Grid]) -> None:
        failures = []
        known = {name for grid in grids for name in _names(grid.name, grid.rows[:SAMPLE])}
        for grid in grids:
            headings = grid.rows[header_index(grid.rows)].cells
            try:
                if usual_width(grid.rows) == 1 and not any(map(is_heading, headings)):
                    raise UserError(f"{grid.place} holds no table.")
                if not is_bulk(headings) and are_triples(grid.rows[:SAMPLE], lambda: known):
                    self._add_triples(path, grid)
                else:
                    self._add_table(path, grid)
            except UserError as error:
                failures.append(error)
        if len(failures) == len(grids):
            raise failures[0]
        self._data.warnings += (f"{error} That sheet was left out." for error in failures)

    def finish(self, earlier: Graph) -> None:
        data = self._data
        builder = Builder(", ".join(dict.fromkeys(str(sheet.place) for sheet in self._plain)))
        tables = Tables(self._plain, earlier, builder, data)
        tables.build()
        for sheet, triples in self._headed_triples:
            if any(_holds_ends(table, triples) for table in tables.ids):
                rows = [Row(0, list(triple)) for triple in triples]
                self._links.append(replace(sheet, rows=rows))
            else:
                data.triples.extend(triples)
        done: list[object] = []
        for sheet in self._links:
            add_edge_list(sheet, tables.ids, builder, data, done)
        if builder.export.nodes or builder.export.edges:
            data.exports.append(builder.finish(data.warnings))

    def _add_triples(self, path: Path, grid: Grid, rest: Iterable[Row] = ()) -> None:
        triples = read_triples(grid, rest, self._data.warnings)
        if has_header(grid.rows):
            sheet = Sheet(grid.place, grid.name, headings_of(grid), [], file=str(path))
            self._headed_triples.append((sheet, triples))
        else:
            self._data.triples.extend(triples)
        self._note(grid.place, "triples", grid.separator, len(triples))

    def _add_table(self, path: Path, grid: Grid) -> None:
        bulk = is_bulk(grid.rows[header_index(grid.rows)].cells)
        sheet = lay_out(grid, self._data.warnings, may_have_totals=not bulk)
        self._add_sheet(replace(sheet, file=str(path)))

    def _add_sheet(self, sheet: Sheet) -> None:
        if is_bulk(sheet.headings):
            export = read_bulk(sheet, self._data.warnings)
            self._data.exports.append(replace(export, file=sheet.file))
            format = "bulk-load CSV"
        elif not sheet.rows:
            raise NoRows(f"{sheet.place} has a header and no rows.")
        elif is_edge_list(sheet.headings) and not (sheet.declared or len(sheet.key) == 1):
            self._links.append(sheet)
            format = "edge list"
        else:
            self._plain.append(sheet)
            format = "table"
        self._note(sheet.place, format, sheet.separator, len(sheet.rows))

    @cached_property
    def _known(self) -> set[str]:
        """From a look into each CSV file of the space. A bad one is reported when it is read."""
        known: set[str] = set()
        for file in self._files:
            path = Path(file.path)
            listed = file.form == "text" and suffix_of(path) in (".csv", ".tsv")
            if listed and (start := file.text[: 2**18]).strip():
                lines = LINE_END.split(start)[:SAMPLE]
                separator = separator_of(path, lines)
                rows = [Row(0, split(line, separator)) for line in lines]
                known |= _names(stem_of(path), [row for row in rows if any(row.cells)])
        return known

    def _header_for(self, path: Path) -> Grid | None:
        """The header file beside it whose name is the longest start of its own."""
        fitting = (
            header
            for other, header in self._header_files.items()
            if other.parent == path.parent and stem_of(path).startswith(header.name)
        )
        return max(fitting, key=lambda header: len(header.name), default=None)

    def _note(self, place: Path, format: str, separator: str = "", rows: int | None = None) -> None:
        between = f", between {SEPARATORS[separator]}" if separator else ""
        self._data.files.append(FileReading(str(place), format + between, rows))


def _is_header(path: Path) -> bool:
    return bool(_HEADER_FILE.search(stem_of(path)))


def _holds_ends(table: Table, triples: Triples) -> bool:
    """Whether the triples may be an edge list of its rows."""
    return any(not rows.keys().isdisjoint(triples.texts) for rows in table.unique.values())


def _names(name: str, sample: Sequence[Row]) -> set[str]:
    """What a plain table and its columns are called."""
    if not sample or are_triples(sample):
        return set()
    return {" ".join(noun_of(name)), *map(fold, sample[header_index(sample)].cells)} - {""}
