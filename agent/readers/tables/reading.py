"""Telling what each separated file or sheet holds, and reading them all together."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from clew.agent.readers.building import Builder
from clew.agent.readers.decoding import LINE_END, Lines, read_start, stem_of, suffix_of
from clew.agent.readers.tables.bulk import is_bulk, read_bulk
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
from clew.agent.readers.tables.layout import Sheet, header_index, lay_out, usual_width
from clew.agent.readers.tables.links import add_edge_list, is_edge_list
from clew.agent.readers.tables.relating import Tables
from clew.agent.readers.tables.wording import is_heading, noun_of
from clew.agent.readers.tables.workbook import read_sheets
from clew.agent.readers.triples import are_triples, has_header, headings_of, read_triples
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.graph import Export, FileReading, GraphData
from clew.graph_store.triples import Triples

_HEADER_FILE = re.compile(r"[-_. ]?headers?$", re.IGNORECASE)


class TableReader:
    """Files are added one by one. Those that refer to each other are put together by `finish`."""

    def __init__(self, data: GraphData, paths: Sequence[Path]) -> None:
        self._data, self._paths = data, paths
        self._headers = [path for path in paths if _HEADER_FILE.search(stem_of(path))]
        self._header_files: dict[Path, Grid] = {}
        self._plain: list[Sheet] = []
        self._links: list[Sheet] = []
        self._headed_triples: list[tuple[Grid, Triples]] = []
        self._bulk_nodes = Export("")

    def in_order(self, paths: Sequence[Path]) -> list[Path]:
        """neo4j-admin's headers may be files of their own, which have to be read first."""
        return sorted(paths, key=lambda path: path not in self._headers)

    def add_text(self, path: Path, lines: Lines) -> None:
        header = self._header_for(path)
        if header and not is_bulk(split(next(iter(lines)), header.separator)):
            rows = [Row(0, header.rows[0].cells), *csv_rows(path, lines, header.separator)]
            self._add_table(Grid(path, header.name, rows, header.separator, list(lines)))
            return
        separator = separator_of(path, lines)
        rest = triple_rows(path, lines, separator)
        if not (sample := list(islice(rest, SAMPLE))):
            raise UserError(f"{path} is empty.")
        bulk = is_bulk(sample[header_index(sample)].cells)
        if not bulk and are_triples(sample, lambda: self._known):
            self._add_triples(Grid(path, stem_of(path), sample, separator), rest)
            return
        rows = list(csv_rows(path, lines, separator))
        grid = Grid(path, stem_of(path), rows, separator, list(lines))
        if bulk and path in self._headers and len(rows) == 1:
            self._header_files[path] = replace(grid, name=_HEADER_FILE.sub("", grid.name))
            self._note(path, "header for the files of its name")
        else:
            self._add_table(grid)

    def add_workbook(self, path: Path, raw: bytes) -> None:
        grids, failures = read_sheets(raw, path, self._data.warnings), []
        known = {name for grid in grids for name in _names(grid.name, grid.rows[:SAMPLE])}
        for grid in grids:
            headings = grid.rows[header_index(grid.rows)].cells
            try:
                if usual_width(grid.rows) == 1 and not any(map(is_heading, headings)):
                    raise UserError(f"{grid.place} holds no table.")
                if not is_bulk(headings) and are_triples(grid.rows[:SAMPLE], lambda: known):
                    self._add_triples(grid)
                else:
                    self._add_table(grid)
            except UserError as error:
                failures.append(error)
        if len(failures) == len(grids):
            raise failures[0]
        self._data.warnings += (f"{error} That sheet was left out." for error in failures)

    def finish(self) -> None:
        data = self._data
        for grid, triples in self._headed_triples:
            if self._plain:  # Its ends may be their rows' ids.
                rows = [Row(0, list(triple)) for triple in triples]
                self._links.append(Sheet(grid.place, grid.name, headings_of(grid), rows, ""))
            else:
                data.triples.extend(triples)
        builder = Builder(", ".join(dict.fromkeys(str(sheet.place) for sheet in self._plain)))
        tables = Tables(self._plain, builder, data)
        tables.build()
        for sheet in self._links:
            add_edge_list(sheet, tables.ids, builder, data)
        exports = (self._bulk_nodes, builder.finish(data.warnings))
        data.exports += (export for export in exports if export.nodes)

    def _add_triples(self, grid: Grid, rest: Iterable[Row] = ()) -> None:
        triples = read_triples(grid, rest, self._data.warnings)
        if has_header(grid.rows):
            self._headed_triples.append((grid, triples))
        else:
            self._data.triples.extend(triples)
        self._note(grid.place, "triples", grid.separator, len(triples))

    def _add_table(self, grid: Grid) -> None:
        sheet = lay_out(grid, self._data.warnings)
        if not sheet.rows and not is_bulk(sheet.headings):
            raise UserError(f"{grid.place} has a header and no rows.")
        if is_bulk(sheet.headings):
            # The nodes of all files are one export, or namesakes in two would be joined.
            nodes = self._bulk_nodes
            export = read_bulk(sheet, nodes.nodes, self._data.warnings)
            if export.nodes:
                nodes.path = nodes.path or export.path
                nodes.nodes |= export.nodes
            if export.edges:
                self._data.exports.append(Export(export.path, edges=export.edges))
            format = "bulk-load CSV"
        elif is_edge_list(sheet.headings):
            self._links.append(sheet)
            format = "edge list"
        else:
            self._plain.append(sheet)
            format = "table"
        self._note(grid.place, format, grid.separator, len(sheet.rows))

    @cached_property
    def _known(self) -> set[str]:
        """From a look into each CSV file of the load. A bad one is reported when it is read."""
        known: set[str] = set()
        for path in self._paths:
            with suppress(UserError):
                listed = suffix_of(path) in (".csv", ".tsv") and path.is_file()
                if listed and (start := read_start(path) or "").strip():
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


def _names(name: str, sample: Sequence[Row]) -> set[str]:
    """What a plain table and its columns are called."""
    if not sample or are_triples(sample):
        return set()
    return {" ".join(noun_of(name)), *map(fold, sample[header_index(sample)].cells)} - {""}
