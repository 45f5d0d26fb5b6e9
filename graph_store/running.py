"""Running a plan on a space's graph."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, time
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
from clew.cypher.describe import heading, words
from clew.cypher.earlier import Witnesses
from clew.cypher.plan import Measure, Node, Plan, Scalar
from clew.graph_store.profile import as_text
from clew.graph_store.space import Space

LIMIT = 10_000
TIMEOUT_SECONDS = 30.0
SHOWN = 3
"""How many paths, or how many of the nodes that were counted, an outcome keeps."""

_SUPPORT, _SCORE, _VALUES, _WITNESS = 4, 5, 6, 7

Ids = tuple[str, ...]
"""The element ids along a path: node, relationship, node and so on."""


@dataclass(frozen=True)
class Outcome:
    nodes: tuple[Node, ...] = ()
    """Best first: by the rank's measure, then by support, then by name. For a table, in the order
    of its rows; for a path, its stops."""
    values: tuple[Scalar, ...] = ()
    """The answers of every plan but a `list`: values, 'yes' or 'no', a group's key, names."""
    columns: tuple[str, ...] = ()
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
        return not self.nodes and not self.values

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
        return _paths(space, row, max_path_length)
    if counts_nodes(plan):
        return _count(plan, row)
    if plan.kind in ("list", "each"):
        return _nodes(space, plan, row)
    return _values(plan, row)


def scalar(value: object) -> Scalar:
    """A stored value as an answer. Times, durations and points become text."""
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
    columns: tuple[str, ...] = ()
    rows: list[tuple[str, Scalar | None]] = []
    if plan.kind == "each" and plan.measure:
        columns = (words(plan.subject.label or "name"), heading(plan.measure))
        for item in items:
            cells = dict.fromkeys(_cells(item[_VALUES])) or [None]
            rows += [(item[0], cell) for cell in sorted(cells, key=str)]
        if plan.subject.rank is None:
            rows.sort(key=lambda row: -row[1] if isinstance(row[1], int | float) else float("inf"))
            item_of = {item[0]: item for item in items}
            items = [item_of[id] for id in dict.fromkeys(id for id, _ in rows)]
    nodes = tuple(by_id[item[0]] for item in items)
    return Outcome(
        nodes=nodes,
        values=tuple(node.name for node in nodes) if columns else (),
        columns=columns,
        rows=tuple((by_id[id].name, cell) for id, cell in rows),
        support=tuple(item[_SUPPORT] for item in items),
        duplicates=row["paths"] - row["matched"],
        witnesses=_witnesses(row),
        **_size(row),
    )


def _witnesses(row: dict[str, Any]) -> Witnesses:
    return {item[0]: tuple(item[_WITNESS:]) for item in row["items"] if len(item) > _WITNESS}


def _values(plan: Plan, row: dict[str, Any]) -> Outcome:
    items = row["items"]
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Scalar | None, ...], ...] = ()
    if plan.kind == "group" and plan.group_by:
        columns = (words(plan.group_by.name), heading(plan.measure or Measure("count")))
        rows = tuple(tuple(_cells(item[:2])) for item in items)
        firsts: dict[str, Any] = {}
        for item in items:  # a `value` measure gives a group several rows
            firsts.setdefault(repr(item[0]), item)
        items = list(firsts.values())
    return Outcome(
        values=tuple(scalar(item[0]) for item in items),
        columns=columns,
        rows=rows,
        samples=tuple(tuple(map(tuple, item[-1])) for item in items),
        **_size(row),
    )


def _paths(space: Space, row: dict[str, Any], max_length: int) -> Outcome:
    trails, total = tuple(map(tuple, row["items"])), row["total"]
    if not trails:
        return Outcome(warnings=(f"Paths of more than {max_length} steps were not searched.",))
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


def _cells(values: Iterable[object]) -> list[Scalar | None]:
    return [None if value is None else scalar(value) for value in values]


def _size(row: dict[str, Any]) -> dict[str, Any]:
    kept, total = len(row["items"]), row["total"]
    warnings = (f"Showing the first {kept:,} of {total:,} answers.",) if total > kept else ()
    return {"matched": row["matched"], "truncated": total > kept, "warnings": warnings}
