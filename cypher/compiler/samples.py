"""The statements that find a few concrete paths behind a measure or a step, for evidence."""

from collections.abc import Sequence

from clew.cypher.catalog import Catalog
from clew.cypher.compiler.dialects import Parameterised, Statement, Without
from clew.cypher.compiler.expressions import Place, Scope
from clew.cypher.compiler.sets import Sets
from clew.cypher.compiler.syntax import block
from clew.cypher.plan import Measure, Step, Test


def to_samples(
    measure: Measure,
    ids: Sequence[str],
    label: str | None,
    catalog: Catalog,
    without: Without,
    *,
    count: int,
    passing: Test | None = None,
    valued: bool = True,
) -> Statement:
    """One row, whose `items` holds `[id, values, trails]` for each of the nodes with these ids.

    Trails lead to the least values of a `min`, the greatest of a `max`, and only to values that
    pass `passing`. They hold null for a repeated step's relationships. Without `valued`
    the measure itself is not worked out.
    """
    dialect = Parameterised(catalog, without)
    sets = Sets(dialect)
    lines: list[str] = []
    start = place = Place("subject", label)
    trail = ["subject"]
    for step in measure.steps:
        hop, place = sets.hop(step, place)
        trail += [place.edge or "null", place.node]
        held = ", ".join(name for name in trail if name != "null")
        lines += [*hop, *[f"WITH DISTINCT {held}"] * step.repeats]
    if measure.property or measure.formula:
        lines, item = sets.expressions.item(measure, place, lines)
        order = {"min": f" ORDER BY {item}", "max": f" ORDER BY {item} DESC"}
        wanted = f"{item.shown if measure.function in ('value', 'count') else item} IS NOT NULL"
        if passing:
            wanted = sets.expressions.passes(passing, item, Scope.at(start))
        lines += [f"WITH *{order.get(measure.function, '')}", f"WHERE {wanted}"]
    ids_along = ", ".join(f"elementId({part})" for part in trail)
    trails = block("COLLECT", [*lines, f"RETURN [{ids_along}] LIMIT {count}"])
    before: list[str] = []
    values = f"[{sets.expressions.term(measure, Scope.at(start, before))}]" if valued else "[]"
    query = [
        f"UNWIND {dialect.value(list(ids))} AS id",
        "MATCH (subject) WHERE elementId(subject) = id",
        *before,
        f"WITH id, {values} AS measured, {trails} AS trails",
        "RETURN collect([id, measured, trails]) AS items",
    ]
    return dialect.statement(sets.finish(query, ("items",)))


def to_routes(
    step: Step, ends: Sequence[tuple[str, str]], catalog: Catalog, without: Without
) -> Statement:
    """One row, whose `items` holds for each pair of nodes their ids and those of the relationships
    along a shortest way to take a repeated step between them."""
    dialect = Parameterised(catalog, without)
    sets = Sets(dialect)
    search = [
        f"MATCH way = SHORTEST 1 {sets.chain(step, step.direction, 'near', 'far')}",
        "RETURN [link IN relationships(way) | elementId(link)] AS links",
    ]
    query = [
        f"UNWIND {dialect.value([list(pair) for pair in ends])} AS pair",
        "MATCH (near) WHERE elementId(near) = pair[0]",
        "MATCH (far) WHERE elementId(far) = pair[1]",
        sets.call(search, "near", "far"),
        "RETURN collect([pair, links]) AS items",
    ]
    return dialect.statement(sets.finish(query, ("items",)))
