"""A plan as the statement that Clew runs. It returns one row, since rows are dear.

| column | holds |
|---|---|
| `matched` | how many subject nodes there are; for a path, how many paths were compared |
| `total` | how many items there are before the limit |
| `paths` | for nodes, how many paths led to them all |
| `items` | the results, best first |

An item is `[*projection, paths, rank score, values, *witness]` for a node, `[value, trails]` for a
measure, `[key, value, trails]` for a group, and a trail for a path. A trail is the element ids
along a path: node, relationship, node and so on. A witness is as in `Witnesses`, or is absent.
"""

from dataclasses import dataclass

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.compiler.dialects import Parameterised, Statement, Without
from clew.cypher.compiler.paths import MAX_PATH_LENGTH, shortest
from clew.cypher.compiler.sets import Rows, Sets
from clew.cypher.compiler.tables import grouped, measure_of
from clew.cypher.plan import Measure, Plan

SAMPLE = 3
"""How many trails come back with a measured value."""


@dataclass(frozen=True)
class Projection:
    """A node as `[id, labels, values of properties, all properties]`.

    The last is null for a node with one of the `keyed` labels.
    """

    properties: tuple[str, ...]
    keyed: tuple[str, ...]


def counts_nodes(plan: Plan) -> bool:
    """Whether the result follows from `matched` alone. Such plans share the text of a list."""
    return plan.kind == "exists" or (plan.kind == "measure" and plan.measure == Measure("count"))


def to_statement(
    plan: Plan,
    catalog: Catalog,
    without: Without = (),
    *,
    limit: int,
    projection: Projection | None = None,
    max_path_length: int = MAX_PATH_LENGTH,
) -> Statement:
    dialect = Parameterised(catalog, without)
    sets = Sets(dialect)
    cap = dialect.value(limit)
    if plan.kind in ("path", "flow"):
        lines = _paths(sets, plan, cap, max_path_length)
    elif plan.kind in ("list", "each") or counts_nodes(plan):
        lines = _nodes(sets, plan, cap, projection or Projection((), ()))
    else:
        lines = _measured(sets, plan, cap)
    return dialect.statement(sets.finish(lines, ("matched", "total", "paths", "items")))


def _nodes(sets: Sets, plan: Plan, cap: str, projection: Projection) -> list[str]:
    rows, rank = sets.rows(plan.subject, witnessed=True), plan.subject.rank
    values = None
    if plan.kind == "each":
        values = sets.measures.values(measure_of(plan), rows.node, plan.subject.label)
    best = f"{rows.score}{' DESC' * rank.descending}, " if rank else ""
    scored = f", {rows.score}" if rank else ""
    measured = f", {values} AS measured" if values else ""
    own = f"support, {rows.score or 'null'}, {'measured' if values else 'null'}"
    carried = f", {rows.witness}" if rows.witness else ""
    rest = f"[x[1], x[2], x[3], {_witness('x[4]', 'x[0]')}]" if rows.witness else "x[1..]"
    return [
        *rows.lines,
        f"WITH {rows.node}, {rows.paths} AS support{scored}{measured}{carried}",
        f"ORDER BY {best}support DESC, {rows.node}",
        f"WITH collect([{rows.node}, {own}{carried}]) AS found, sum(support) AS paths",
        "RETURN size(found) AS matched, size(found) AS total, paths,",
        f"  [x IN found[..{cap}] | [{_projected(sets, 'x[0]', projection)}] + {rest}] AS items",
    ]


def _witness(edge: str, node: str) -> str:
    starts = f"startNode({edge}) = {node}"
    other = f"CASE WHEN {starts} THEN endNode({edge}) ELSE startNode({edge}) END"
    is_bare = f"all(name IN keys({edge}) WHERE name = '{KEY_PROPERTY}')"
    properties = f"CASE WHEN {is_bare} THEN properties({edge}) END"
    return f"elementId({edge}), elementId({other}), {starts}, {properties}"


def _projected(sets: Sets, node: str, projection: Projection) -> str:
    value, everything = sets.dialect.value, "null"
    if sets.dialect.catalog.marker not in projection.keyed:
        unkeyed = f"none(label IN labels({node}) WHERE label IN {value(projection.keyed)})"
        everything = f"CASE WHEN {unkeyed} THEN properties({node}) END"
    values = f"[name IN {value(projection.properties)} | {node}[name]]"
    return f"elementId({node}), labels({node}), {values}, {everything}"


def _measured(sets: Sets, plan: Plan, cap: str) -> list[str]:
    measure, label = measure_of(plan), plan.subject.label
    rows, subject = sets.rows(plan.subject), sets.dialect.node_variable(label)
    subjects = Rows((f"UNWIND subjects AS {subject}",), subject)

    def pooled(members: Rows, returning: str = "RETURN") -> list[str]:
        items = sets.measures.items(measure, members.node, label, traced=True)
        order = {"min": "item, trail", "max": "item DESC, trail"}.get(measure.function, "trail")
        score = "item" if measure.function == "value" else sets.measures.aggregate(measure, "item")
        sample = 1 if measure.function in ("min", "max") else SAMPLE
        return [
            *members.lines,
            *items.lines,
            f"WITH {items.item} AS item, {items.trail} AS trail ORDER BY {order}",
            "WHERE item IS NOT NULL",
            f"{returning} {score} AS score, collect(DISTINCT trail)[..{sample}] AS trails",
        ]

    if plan.kind == "group":
        body = grouped(sets, plan, subjects, pooled, "trails")
        body.append("RETURN collect([answer, score, trails]) AS found")
    else:
        body = pooled(subjects, "WITH")
        body += ["ORDER BY score", "WHERE score IS NOT NULL"]
        body.append("RETURN collect([score, trails]) AS found")
    return [
        *rows.lines,
        f"WITH collect({rows.node}) AS subjects",
        sets.call(body, "subjects"),
        "RETURN size(subjects) AS matched, size(found) AS total, 0 AS paths,",
        f"  found[..{cap}] AS items",
    ]


def _paths(sets: Sets, plan: Plan, cap: str, max_length: int) -> list[str]:
    trail = (
        "reduce(ids = [elementId(nodes(way)[0])], i IN range(1, length(way)) |"
        " ids + [elementId(relationships(way)[i - 1]), elementId(nodes(way)[i])])"
    )
    return [
        *shortest(sets, plan, max_length),
        "WITH collect(path) AS ways",
        "WITH [way IN ways WHERE length(way) = length(ways[0])] AS found",
        "RETURN size(found) AS matched, size(found) AS total, 0 AS paths,",
        f"  [way IN found[..{cap}] | {trail}] AS items",
    ]
