"""Plain tables as a graph: a row is a node, and a foreign key or a row of two is a relationship."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.tables import wording
from clew.agent.readers.tables.columns import Columns
from clew.agent.readers.tables.grid import listed_lines
from clew.agent.readers.tables.keys import Reference, Table, find_references
from clew.agent.readers.tables.layout import Sheet
from clew.graph_store.graph import ForeignKey, GraphData
from clew.graph_store.loading.triples import FALLBACK_LABEL
from clew.graph_store.profile import digest


class Tables:
    """All the plain tables of one load, since they refer to each other."""

    def __init__(self, sheets: Sequence[Sheet], builder: Builder, data: GraphData) -> None:
        self._builder, self._data = builder, data
        self.tables = _typed(sheets, data.warnings)
        self.ids: dict[Table, list[str]] = {}
        """The node of each row, for the tables whose rows are nodes."""

    def build(self) -> None:
        references = find_references(self.tables, self._data.warnings)
        own = {table: [r for r in references if r.table is table] for table in self.tables}
        targets = {each.target for each in references}
        for table in self.tables:
            if table in targets or not _only_links(table, own[table]):
                self.ids[table] = self._ids(table, {each.heading for each in own[table]})
        for table in self.tables:
            if table in self.ids:
                self._add_rows(table, own[table])
            else:
                self._add_links(table, own[table])

    def _ids(self, table: Table, pointers: set[str]) -> list[str]:
        key = next((heading for heading in table.unique if heading not in pointers), None)
        own = [heading for heading in table.own_ids if heading not in pointers]
        if own and key not in own:
            texts = table.texts[own[0]]
            counts = Counter(texts)
            rows = [row for row, text in enumerate(texts) if text is None or counts[text] > 1]
            self._warn(table, rows, f"{own[0]} is empty or repeats, so it is no key")
        rows_of = zip(*table.columns.values(), strict=True)
        texts = table.texts[key] if key else [digest(row) for row in rows_of]
        taken = Counter(id for ids in self.ids.values() for id in ids)
        ids = []
        for text in texts:
            taken[id := f"{table.label}:{text}"] += 1
            ids.append(id if taken[id] == 1 else f"{id}~{taken[id]}")
        return ids

    def _add_rows(self, table: Table, references: Sequence[Reference]) -> None:
        ends = {each.heading: self._ends(each, "stays a property") for each in references}
        types = {r.heading: wording.pointer_type(r.heading, r.target.noun) for r in references}
        kind = _kind_column(table)
        for row, id in enumerate(self.ids[table]):
            linked = {heading: end for heading, each in ends.items() if (end := each[row])}
            properties = _properties(table, row, linked)
            with blamed(*table.places[row]):
                label = properties.pop(kind, None) or table.label
                self._builder.node(id, [str(label)], properties)
                for heading, end in linked.items():
                    self._builder.edge(id, types[heading], end, {})
        for each in references:
            self._note(each, types[each.heading])

    def _add_links(self, table: Table, references: Sequence[Reference]) -> None:
        words = [wording.singular(word) for word in wording.words_of(table.name)]
        # It starts at the table that its name begins with, or else at the people.
        first, second = sorted(
            references,
            key=lambda r: (
                r.target.noun[:1] != tuple(words[:1]),
                not wording.are_people(r.target.noun),
            ),
        )
        end_noun = second.target.noun
        if first.target is second.target:
            end_noun = wording.subject_of(second.heading)
        type = wording.link_type(table.name, first.target.noun, end_noun)
        starts, ends = (self._ends(each, "was LEFT OUT with its row") for each in (first, second))
        for row, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if start and end:
                properties = _properties(table, row, (first.heading, second.heading))
                with blamed(*table.places[row]):
                    self._builder.edge(start, type, end, properties)
        self._note(first, type)
        self._note(second, type)

    def _ends(self, reference: Reference, fate: str) -> list[str | None]:
        table, heading, target = reference.table, reference.heading, reference.target
        rows = reference.rows()
        loose = [n for n, row in enumerate(rows) if row is None and table.texts[heading][n]]
        self._warn(table, loose, f"{heading} matches no {target.label}, and {fate}")
        return [None if row is None else self.ids[target][row] for row in rows]

    def _note(self, each: Reference, type: str) -> None:
        found = ForeignKey(each.table.name, each.heading, each.target.name, each.key, type)
        self._data.foreign_keys.append(found)

    def _warn(self, table: Table, rows: Iterable[int], problem: str) -> None:
        lines: dict[Path, list[int]] = defaultdict(list)
        for row in rows:
            lines[table.places[row][0]].append(table.places[row][1])
        self._data.warnings += (
            f"{p}, {listed_lines(each)}: {problem}." for p, each in lines.items()
        )


def _typed(sheets: Sequence[Sheet], warnings: list[str]) -> list[Table]:
    """Files with one name and the same columns, such as one for each year, are one table."""
    tables: dict[object, Table] = {}
    for sheet in sheets:
        empty = Table(sheet.name, {heading: [] for heading in sheet.headings}, [])
        table = tables.setdefault((empty.label, frozenset(sheet.headings)), empty)
        for heading, values in Columns(sheet, warnings).typed().items():
            table.columns[heading] += values
        table.places += ((sheet.place, row.line) for row in sheet.rows)
    return list(tables.values())


def _kind_column(table: Table) -> str:
    """In a table that is only called `nodes`, the column of their labels. Empty for none."""
    headings = {heading.lower(): heading for heading in table.texts}
    wanted = ("type", "kind", "label") if {"name", "title"} & headings.keys() else ("type", "kind")
    found = next((headings[each] for each in wanted if each in headings), "")
    return found if table.label == FALLBACK_LABEL else ""


def _only_links(table: Table, references: Sequence[Reference]) -> bool:
    """Two foreign keys in every row, and nothing that makes the row a thing of its own."""
    pointers = {each.heading for each in references}
    others = [heading for heading in table.columns if heading not in pointers]
    if len(references) != 2 or any(None in table.columns[heading] for heading in pointers):
        return False
    if set(table.own_ids) - pointers:
        return len(others) == 1
    first = next(iter(table.columns))
    keyed = first in others and first in table.unique and len(table.places) > 1
    return not keyed and not any(wording.words_of(h) in (("name",), ("title",)) for h in others)


def _properties(table: Table, row: int, without: Iterable[str]) -> dict[str, Any]:
    return {name: values[row] for name, values in table.columns.items() if name not in without}
