"""A plan as the statement that Clew runs. It returns one row, since rows are dear.

| column | holds |
|---|---|
| `matched` | how many subject nodes there are; for a path, how many paths were compared |
| `total` | how many items there are before the limit |
| `paths` | for nodes, how many paths led to them all |
| `items` | the results, best first |

An item is `[*projection, paths, rank score, *witness]` for a node, a trail for a path, and
`[cells, trails]` for a row, in which a node is `{node: projection}`. A trail is the element ids
along a path or a row's joins: node, relationship, node and so on. A witness is as in `Witnesses`,
or is absent.
"""

from dataclasses import dataclass, replace

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.compiler.dialects import Parameterised, Statement, Without
from clew.cypher.compiler.names import name_of
from clew.cypher.compiler.paths import MAX_PATH_LENGTH, shortest
from clew.cypher.compiler.sets import Rows, Sets
from clew.cypher.plan import Match, Measure, Plan, Step
from clew.cypher.rows import Route, as_step, as_table, label_of, routes_in, row_parts, things_in
from clew.cypher.shape import is_anchored
from clew.cypher.traversal import find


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
    elif plan.kind == "list" or counts_nodes(plan):
        lines = _nodes(sets, plan, cap, projection or Projection((), ()))
    else:
        table = as_table(plan, catalog)
        subject = _narrowed(plan.subject, (), routes_in(plan))
        lines = _table(sets, table, subject, cap, projection or Projection((), ()))
    return dialect.statement(sets.finish(lines, ("matched", "total", "paths", "items")))


def _nodes(sets: Sets, plan: Plan, cap: str, projection: Projection) -> list[str]:
    rows, rank = sets.rows(plan.subject, witnessed=True), plan.subject.rank
    best = f"{rows.score}{' DESC' * rank.descending}, " if rank else ""
    scored = f", {rows.score}" if rank else ""
    own = f"support, {rows.score or 'null'}"
    carried = f", {rows.witness}" if rows.witness else ""
    rest = f"[x[1], x[2], {_witness('x[3]', 'x[0]')}]" if rows.witness else "x[1..]"
    # Sorting all that a closure reaches costs more than the walk, and a count needs no order.
    is_sorted = not (counts_nodes(plan) and any(step.repeats for step in find(plan, Step)))
    return [
        *rows.lines,
        f"WITH {rows.node}, {rows.paths} AS support{scored}{carried}",
        *[f"ORDER BY {best}support DESC, {rows.node}"] * is_sorted,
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


def _table(sets: Sets, plan: Plan, start: Match, cap: str, projection: Projection) -> list[str]:
    subject = sets.dialect.node_variable(plan.subject.label)
    selection = sets.tables.select(plan, Rows((f"UNWIND subjects AS {subject}",), subject))
    cells = ", ".join(cell.shown for cell in selection.cells)
    shown = ", ".join(
        f"[n IN x[0][{at}..{at + 1}] WHERE n IS NOT NULL | "
        f"{{node: [{_projected(sets, 'n', projection)}]}}][0]"
        if cell.kind == "node"
        else f"x[0][{at}]"
        for at, cell in enumerate(selection.cells)
    )
    order, *cut = selection.ending or ["ORDER BY"]
    if not (plan.cut and not plan.cut.ties):  # Ties go by name.
        labels = [label_of(each, plan.subject) for each in plan.columns]
        names = [
            name_of(x.value, labels[at] if labels else None, sets.dialect.catalog)
            if x.kind == "node"
            else x.shown
            for at, x in enumerate(selection.cells)
        ]
        order += f"{',' * (order != 'ORDER BY')} {', '.join(names)}, cells"
    body = [
        *selection.lines,
        f"WITH [{cells}] AS cells, {selection.samples} AS samples",
        order,
        *cut,
        "RETURN collect([cells, samples]) AS found",
    ]
    subjects = ["WITH [null] AS subjects"]
    if things_in(row_parts(plan)):
        rows = sets.rows(start)
        subjects = [*rows.lines, f"WITH collect({rows.node}) AS subjects"]
    trails = "[trail IN x[1] | [part IN trail | elementId(part)]]"
    return [
        *subjects,
        sets.call(body, "subjects"),
        "RETURN size(subjects) AS matched, size(found) AS total, 0 AS paths,",
        f"  [x IN found[..{cap}] | [[{shown}], {trails}]] AS items",
    ]


def _narrowed(match: Match, route: Route, routes: list[Route]) -> Match:
    """With a step for each join that leads to named nodes, so that the search starts at those."""
    onward = (each for each in routes if each[:-1] == route)
    steps = [
        replace(as_step(each[-1]), target=_narrowed(each[-1].target, each, routes))
        for each in onward
        if not (each[-1].optional or each[-1].apart)
    ]
    if is_anchored(match) or not (leading := tuple(filter(is_anchored, steps))):
        return match
    return replace(match, where=(*match.where, *leading))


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
