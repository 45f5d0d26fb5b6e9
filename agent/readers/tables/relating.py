"""Plain tables as a graph: a row is a node, and a foreign key or a row of two is a relationship."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.tables import wording
from clew.agent.readers.tables.columns import Columns, settle_units
from clew.agent.readers.tables.grid import listed_lines
from clew.agent.readers.tables.keys import Reference, Table, find_references
from clew.agent.readers.tables.layout import Sheet
from clew.graph_store.graph import ForeignKey, Graph, GraphData
from clew.graph_store.loading.keys import another_key
from clew.graph_store.loading.triples import FALLBACK_LABEL
from clew.graph_store.profile import digest
from clew.graph_store.sources import EARLIER


class Tables:
    """All the plain tables of a space, since they refer to each other."""

    def __init__(
        self, sheets: Sequence[Sheet], earlier: Graph, builder: Builder, data: GraphData
    ) -> None:
        self._builder, self._data = builder, data
        self.tables = _typed(sheets, data)
        self.ids = _earlier_tables(earlier)
        """The node of each row, for the tables whose rows are nodes."""
        self._taken: set[str] = set()
        builder.export.totals.update(name for sheet in sheets for name in sheet.totals if name)

    def build(self) -> None:
        references = find_references(self.tables, list(self.ids), self._data.warnings)
        own = {table: [r for r in references if r.table is table] for table in self.tables}
        targets, export = {each.target for each in references}, self._builder.export
        for table in self.tables:
            if table in targets or not _only_links(table, own[table]):
                self.ids[table] = self._ids(table, {each.heading for each in own[table]})
                export.tables.append(self.ids[table])
                export.columns.update(table.columns)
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
        if table.key:
            texts = [*map("".join, table.named_by(table.key))]
        elif key:
            texts = table.texts[key]
        else:
            texts = [digest(row) for row in zip(*table.columns.values(), strict=True)]
        seen, ids, shared = Counter[str](), [], 0
        for text in texts:
            seen[id := f"{table.label}:{text}"] += 1
            id = id if seen[id] == 1 else f"{id}~{seen[id]}"
            shared += id in self._taken
            while id in self._taken:
                id = another_key(id)
            self._taken.add(id)
            ids.append(id)
        if 2 * shared > len(ids):
            self._data.warnings.append(
                f"{table.places[0][0]} has the keys of another {table.label} table, and its rows "
                "were added beside those. If it is a newer version, take the old one out with "
                "`clew sources --remove`."
            )
        return ids

    def _add_rows(self, table: Table, references: Sequence[Reference]) -> None:
        ends = {each.heading: self._ends(each, "stays a property") for each in references}
        types = {r.heading: wording.pointer_type(r.heading, r.target.noun) for r in references}
        kind = _kind_column(table)
        for row, id in enumerate(self.ids[table]):
            linked = [heading for heading, each in ends.items() if None not in each[row]]
            properties = _properties(table, row, linked)
            with blamed(*table.places[row]):
                label = properties.pop(kind, None) or table.label
                self._builder.node(id, [str(label)], properties)
                for heading, rows in ends.items():
                    for end in filter(None, rows[row]):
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
        for row, ([start], [end]) in enumerate(zip(starts, ends, strict=True)):
            if start and end:
                properties = _properties(table, row, (first.heading, second.heading))
                with blamed(*table.places[row]):
                    self._builder.edge(start, type, end, properties)
        self._note(first, type)
        self._note(second, type)

    def _ends(self, reference: Reference, fate: str) -> list[list[str | None]]:
        table, heading, target = reference.table, reference.heading, reference.target
        rows = reference.rows()
        loose = [n for n, each in enumerate(rows) if None in each]
        self._warn(table, loose, f"{heading} matches no {target.label}, and {fate}")
        ids = self.ids[target]
        return [[None if row is None else ids[row] for row in each] for each in rows]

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


def _typed(sheets: Sequence[Sheet], data: GraphData) -> list[Table]:
    warnings = data.warnings
    alike: dict[str, list[Table]] = defaultdict(list)
    for sheet in sheets:
        places = [(sheet.place, row.line) for row in sheet.rows]
        columns = Columns(sheet, warnings).typed()
        table = Table(sheet.name, columns, places, [sheet.file], sheet.key, sheet.declared)
        kin = alike[table.label]
        if copy := next((each for each in kin if each.columns == columns), None):
            copy.files.append(sheet.file)
            warnings.append(f"{sheet.place} is a copy of {copy.places[0][0]}, and counts once.")
        else:
            kin.append(table)
    tables = []
    for label, kin in alike.items():
        data.units[label] = settle_units([(x.places[0][0], x.columns) for x in kin], warnings)
        for parts in _grouped(kin, _shape):
            by_folder = _grouped(parts, lambda table: PurePath(table.files[0]).parent)
            tables += _as_one(parts) or [x for each in by_folder for x in _as_one(each) or each]
    return tables


def _shape(table: Table) -> Hashable:
    """A database's table stands alone, and so does each user's upload."""
    path = PurePath(table.files[0])
    owner = table if table.key or table.declared else not path.is_absolute() and path.parent
    return frozenset(table.columns), owner


def _grouped(tables: Iterable[Table], key: Callable[[Table], Hashable]) -> list[list[Table]]:
    groups = defaultdict(list)
    for table in tables:
        groups[key(table)].append(table)
    return list(groups.values())


def _as_one(parts: list[Table]) -> list[Table]:
    """Files with one name and the same columns, such as one for each year, are one table, unless a
    key would then stand for two rows."""
    if len(parts) == 1:
        return parts
    columns = {name: [x for part in parts for x in part.columns[name]] for name in parts[0].columns}
    places, files = (
        [x for part in parts for x in vars(part)[name]] for name in ("places", "files")
    )
    whole = Table(parts[0].name, columns, places, files)
    keys = {next(iter(part.unique)) for part in parts if part.unique}
    return [whole] if keys <= whole.unique.keys() else []


def _earlier_tables(earlier: Graph) -> dict[Table, list[str]]:
    """The rows that the space has no file for, so that new tables can refer to them."""
    rows = defaultdict(list)
    for key, (labels, _) in earlier.nodes.items():
        if (label := key.partition(":")[0]) in labels:
            rows[label].append(key)
    tables = {}
    for label, keys in rows.items():
        cells = [earlier.nodes[key].properties for key in keys]
        names = dict.fromkeys(name for each in cells for name in each)
        if names.keys() - {"name", "value"}:  # Or triples made them.
            # The column of the keys comes first, as it did in the file.
            first = sorted(names, key=lambda name: f"{label}:{cells[0].get(name)}" != keys[0])
            columns = {name: [each.get(name) for each in cells] for name in first}
            tables[Table(label, columns, [], [EARLIER])] = keys
    return tables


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
    if len(references) != 2 or any(None in table.texts.get(each, [None]) for each in pointers):
        return False
    if set(table.own_ids) - pointers:
        return len(others) == 1
    first = next(iter(table.columns))
    keyed = first in others and first in table.unique and len(table.places) > 1
    return not keyed and not any(wording.words_of(h) in (("name",), ("title",)) for h in others)


def _properties(table: Table, row: int, without: Iterable[str]) -> dict[str, Any]:
    return {name: values[row] for name, values in table.columns.items() if name not in without}
