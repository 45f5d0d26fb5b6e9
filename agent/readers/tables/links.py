"""Edge lists: a table with a source and a target, alone or beside tables of their nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

from clew.agent.readers.building import Builder, blamed, checked_name
from clew.agent.readers.decoding import malformed
from clew.agent.readers.tables.columns import Columns
from clew.agent.readers.tables.keys import Table, within_reach
from clew.agent.readers.tables.layout import Sheet
from clew.agent.readers.tables.wording import link_type
from clew.agent.readers.triples import PARTS, columns_of
from clew.graph_store.graph import ForeignKey, GraphData
from clew.graph_store.sources import shared_words

_DIRECTIONS = {"Directed", "Undirected"}
"""What Gephi writes under Type."""

Ids = Mapping[Table, Sequence[str]]


def is_edge_list(headings: Sequence[str]) -> bool:
    """Where rows have an id or a name before their ends, as flights do, they are things."""
    subject, type, object = columns_of(headings, spelled_out=len(headings) != 3)
    if len(subject) != 1 or len(object) != 1:
        return False
    named = any(headings[at].lower() in ("predicate", "relation", "relationship") for at in type)
    usual = {headings[at].lower()[:6] for at in (*subject, *object)} == {"source", "target"}
    return (
        named or usual or {*subject, *object} == {0, 1} or {*subject, *object, *type} == {0, 1, 2}
    )


def add_edge_list(
    sheet: Sheet, nodes: Ids, builder: Builder, data: GraphData, done: list[object]
) -> None:
    """Its ends are rows of the tables in `nodes` if most are found there, and otherwise names."""
    [subject], types, [object] = columns_of(sheet.headings, spelled_out=len(sheet.headings) != 3)
    gephi = [at for at in types if {row.cells[at] for row in sheet.rows} <= _DIRECTIONS]
    types = [at for at in types if at not in gephi and any(row.cells[at] for row in sheet.rows)]
    types.sort(key=lambda at: not sheet.headings[at].lower().startswith(("rel", "pred", "type")))
    rest = sorted({*range(len(sheet.headings))} - {subject, object, *gephi, *types[:1]})
    others = Columns(sheet, data.warnings).settled(rest)
    fallback = link_type(sheet.name)
    shown = f"by {sheet.headings[types[0]]}" if types else fallback
    starts, ends = (_ids(sheet, at, nodes, data, shown) for at in (subject, object))
    if (content := (fallback, sheet.headings, sheet.rows, starts, ends)) in done:
        data.warnings.append(f"{sheet.place} is a copy of another edge list, and counts once.")
        return
    done.append(content)
    for row, (line, cells) in enumerate(sheet.rows):
        triple = cells[subject], cells[types[0]] if types else fallback, cells[object]
        if "" in triple:
            raise malformed(sheet.place, line, f"the {PARTS[triple.index('')]} is empty")
        properties: dict[str, Any] = {name: values[row] for name, values in others.items()}
        with blamed(sheet.place, line):
            if starts or ends:
                start, end = _node(triple[0], starts, builder), _node(triple[2], ends, builder)
                builder.edge(start, triple[1], end, properties)
                continue
            checked_name(triple[1], "the relationship")
            data.triples.append(triple)
            if stored := builder.properties(properties):
                data.triple_properties.setdefault(triple, []).append(stored)


def _ids(sheet: Sheet, at: int, nodes: Ids, data: GraphData, type: str) -> dict[str, str]:
    """The node of each value, from the columns that hold the most of them."""
    wanted = {row.cells[at] for row in sheet.rows}
    reach = within_reach([sheet.file], nodes)

    def fit(table: Table, key: str) -> tuple[object, ...]:
        held = len(wanted & table.unique[key].keys())
        near = 2 * held >= len(wanted), reach[table]
        return *near, held, shared_words(sheet.name, table.name)

    keys = [(table, key) for table in reach for key in table.unique]
    keys.sort(key=lambda each: fit(*each), reverse=True)
    found: dict[str, str] = {}
    used: list[ForeignKey] = []
    for table, key in keys:
        held = wanted & table.unique[key].keys()
        # A table that has some of the same ids numbers other things.
        is_apart = held.isdisjoint(found) or table.name in (each.target for each in used)
        if is_apart and (new := held - found.keys()):
            found |= {text: nodes[table][table.unique[key][text]] for text in new}
            used.append(ForeignKey(sheet.name, sheet.headings[at], table.name, key, type))
    if 2 * len(found) < len(wanted):
        return {}
    data.foreign_keys += used
    if missing := sorted(wanted - found.keys() - {""}):
        data.warnings.append(
            f"{sheet.place}: {len(missing):,} values of {sheet.headings[at]}, such as "
            f"{missing[0]!r}, are in no table, and became nodes of their own."
        )
    return found


def _node(text: str, ids: Mapping[str, str], builder: Builder) -> str:
    if text not in ids:
        builder.node(f"Entity:{text}~", ["Entity"], {"name": text})
    return ids.get(text, f"Entity:{text}~")
