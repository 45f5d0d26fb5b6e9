"""Running a plan on a space's graph."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date, datetime, time
from itertools import groupby
from operator import itemgetter
from typing import Any

from clew.cypher.compiler import (
    MAX_PATH_LENGTH,
    PATHS_COMPARED,
    Without,
    counts_nodes,
    to_statement,
)
from clew.cypher.describe import headings
from clew.cypher.earlier import Witnesses
from clew.cypher.plan import SELF, Node, Plan, Scalar
from clew.cypher.rows import as_table
from clew.graph_store.profile import as_text
from clew.graph_store.space import Space

LIMIT = 10_000
TIMEOUT_SECONDS = 30.0
SHOWN = 3
"""How many paths, or how many of the nodes that were counted, an outcome keeps."""

_SUPPORT, _SCORE, _WITNESS = 4, 5, 6

Ids = tuple[str, ...]
"""The element ids along a path or a row: node, relationship, node and so on. One is empty where an
optional join found nothing, and for the relationships of a repeated step."""


@dataclass(frozen=True)
class Outcome:
    nodes: tuple[Node, ...] = ()
    """Best first: by the rank's measure, then by support, then by name. For a table, those of its
    first column; for a path, its stops."""
    values: tuple[Scalar, ...] = ()
    """The answers of every plan but a `list`: 'yes' or 'no', or a table's first column."""
    columns: tuple[str, ...] = ()
    """This and `rows` are empty where there is only one column. A rank adds its figure."""
    rows: tuple[tuple[Scalar | None, ...], ...] = ()
    matched: int = 0
    """How many subject nodes there were, before any limit; for a path, how many paths."""
    truncated: bool = False
    """Whether the limit cut the answers."""
    warnings: tuple[str, ...] = ()
    support: tuple[int, ...] = ()
    """How many paths lead to each of `nodes`."""
    duplicates: int = field(default=0, compare=False)
    """How many paths led to a node that another had reached."""
    samples: tuple[tuple[Ids, ...], ...] = field(default=(), compare=False, repr=False)
    """For each of `values`, a few paths that start at subject nodes. Evidence grows from these."""
    witnesses: Witnesses = field(default_factory=dict, compare=False, repr=False)
    """Those of the subject nodes that came back. They spare evidence a query."""

    @property
    def empty(self) -> bool:
        """Nothing was found. A count of 0 and 'no' are answers: see `matched`."""
        return not (self.nodes or self.values or self.rows)

    @property
    def names(self) -> tuple[str, ...]:
        """The answers as text, best first."""
        if self.values:
            return tuple(map(as_text, self.values))
        return tuple(node.name for node in self.nodes)


def run(
    space: Space,
    plan: Plan,
    *,
    without: Without = (),
    limit: int = LIMIT,
    max_path_length: int = MAX_PATH_LENGTH,
    timeout: float | None = TIMEOUT_SECONDS,
) -> Outcome:
    """`without` holds facts that no step may use. `limit` caps the answers, never a count."""
    if limit < 1:
        raise ValueError("The limit must be at least 1.")
    is_path = plan.kind in ("path", "flow")
    statement = to_statement(
        plan,
        space.catalog,
        without,
        projection=space.nodes.projection,
        limit=SHOWN if is_path or counts_nodes(plan) else limit,
        max_path_length=max_path_length,
    )
    [row] = space.domain.read(statement.text, statement.parameters, timeout=timeout)
    if is_path:
        return _paths(space, plan, row, max_path_length)
    if counts_nodes(plan):
        return _count(plan, row)
    if plan.kind == "list":
        return _nodes(space, plan, row)
    return _table(space, as_table(plan, space.catalog), row)


def scalar(value: object) -> Scalar:
    """A stored value as an answer. Times, durations and points become text."""
    if isinstance(value, datetime) and value.isoformat().endswith("T00:00:00+00:00"):
        return value.date()
    if isinstance(value, str | int | float | date):
        return value
    return value.isoformat() if isinstance(value, time) else as_text(value)


def _count(plan: Plan, row: dict[str, Any]) -> Outcome:
    matched = row["matched"]
    return Outcome(
        values=(("yes" if matched else "no") if plan.kind == "exists" else matched,),
        matched=matched,
        duplicates=row["paths"] - matched,
        samples=(tuple((item[0],) for item in row["items"]),),
        witnesses=_witnesses(row),
    )


def _nodes(space: Space, plan: Plan, row: dict[str, Any]) -> Outcome:
    by_id = {node.element_id: node for node in space.nodes.built(row["items"])}
    inside = [item for item in row["items"] if item[0] in by_id]
    items = [
        item
        for _, tied in groupby(inside, key=itemgetter(_SUPPORT, _SCORE))
        for item in sorted(tied, key=lambda item: (by_id[item[0]].name, by_id[item[0]].key))
    ]
    nodes, rank = tuple(by_id[item[0]] for item in items), plan.subject.rank
    return Outcome(
        nodes=nodes,
        columns=headings((SELF, rank.measure), plan.subject) if rank else (),
        rows=tuple((by_id[item[0]].name, scalar(item[_SCORE])) for item in items if rank),
        support=tuple(item[_SUPPORT] for item in items),
        duplicates=row["paths"] - row["matched"],
        witnesses=_witnesses(row),
        **_size(row),
    )


def _witnesses(row: dict[str, Any]) -> Witnesses:
    return {item[0]: tuple(item[_WITNESS:]) for item in row["items"] if len(item) > _WITNESS}


def _table(space: Space, plan: Plan, row: dict[str, Any]) -> Outcome:
    shown = plan
    while shown.parts:
        shown = as_table(shown.parts[0], space.catalog)
    wrapped = (cell for cells, _ in row["items"] for cell in cells if isinstance(cell, dict))
    projections = [cell["node"] for cell in wrapped if "node" in cell]
    nodes = {node.element_id: node for node in space.nodes.built(projections)}

    def cell(value: Any) -> Node | Scalar | None:
        if isinstance(value, dict) and "node" in value:
            return nodes.get(value["node"][0])
        return None if value in (None, []) else scalar(value)

    table = [([*map(cell, cells)], trails) for cells, trails in row["items"]]
    table = [(cells, trails) for cells, trails in table if any(x is not None for x in cells)]
    firsts: dict[str, tuple[Node | Scalar, tuple[Ids, ...]]] = {}
    for (first, *_), trails in table:
        if first is not None:
            samples = tuple(tuple(id or "" for id in trail) for trail in trails)
            firsts.setdefault(repr(first), (first, samples))
    answers = [first for first, _ in firsts.values()]
    rows = [tuple(x.name if isinstance(x, Node) else x for x in cells) for cells, _ in table]
    width = len(rows[0]) if rows else 0
    return Outcome(
        nodes=tuple(each for each in answers if isinstance(each, Node)),
        values=tuple(each.name if isinstance(each, Node) else each for each in answers),
        columns=headings(shown.columns[:width], shown.subject) if width > 1 else (),
        rows=tuple(rows) if width > 1 else (),
        samples=tuple(samples for _, samples in firsts.values()),
        **_size(row),
    )


def _paths(space: Space, plan: Plan, row: dict[str, Any], max_length: int) -> Outcome:
    trails, total = tuple(map(tuple, row["items"])), row["total"]
    if not trails:
        return Outcome(warnings=(f"Paths of more than {max_length} steps were not searched.",))
    if plan.measure:
        return Outcome(values=(len(trails[0]) // 2,), matched=total, samples=(trails[:1],))
    nodes = tuple(space.nodes.by_element_id(trails[0][::2]))
    about = "at least " if total >= PATHS_COMPARED else ""
    warning = f"Showing {len(trails)} of {about}{total:,} equally short paths."
    return Outcome(
        nodes=nodes,
        values=tuple(node.name for node in nodes),
        matched=total,
        warnings=(warning,) if total > len(trails) else (),
        samples=(trails,),
    )


def _size(row: dict[str, Any]) -> dict[str, Any]:
    kept, total = len(row["items"]), row["total"]
    warnings = (f"Showing the first {kept:,} of {total:,} answers.",) if total > kept else ()
    return {"matched": row["matched"], "truncated": total > kept, "warnings": warnings}
