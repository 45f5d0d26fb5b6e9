"""The statement that finds a few concrete paths behind a measure, for evidence."""

from collections.abc import Sequence

from clew.cypher.catalog import Catalog
from clew.cypher.compiler.dialects import Parameterised, Statement, Without
from clew.cypher.compiler.sets import Sets
from clew.cypher.compiler.syntax import block
from clew.cypher.plan import Measure, Test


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
    pass `passing`. Without `valued` the measure itself is not worked out.
    """
    dialect = Parameterised(catalog, without)
    sets = Sets(dialect)
    lines: list[str] = []
    node, edge, reached, trail = "subject", None, label, ["subject"]
    for step in measure.steps:
        hop = sets.hop(step, node, reached)
        node, edge, reached = hop.node, hop.edge, step.target.label
        lines += hop.lines
        trail += [hop.edge, hop.node]
    if measure.property:
        unwinding, item = sets.measures.item(measure, node, edge)
        order = {"min": " ORDER BY item", "max": " ORDER BY item DESC"}.get(measure.function, "")
        wanted = sets.measures.passes(passing, "item", label) if passing else "item IS NOT NULL"
        lines += [*unwinding, f"WITH *, {item} AS item{order}", f"WHERE {wanted}"]
    ids_along = ", ".join(f"elementId({part})" for part in trail)
    trails = block("COLLECT", [*lines, f"RETURN [{ids_along}] LIMIT {count}"])
    values = sets.measures.values(measure, "subject", label) if valued else "[]"
    query = [
        f"UNWIND {dialect.value(list(ids))} AS id",
        "MATCH (subject) WHERE elementId(subject) = id",
        f"WITH id, {values} AS measured, {trails} AS trails",
        "RETURN collect([id, measured, trails]) AS items",
    ]
    return dialect.statement(sets.finish(query, ("items",)))
