"""A plan as Cypher for people. Pasted into Neo4j, its first column holds the answers."""

from clew.cypher.catalog import Catalog
from clew.cypher.compiler.dialects import Literal, Without
from clew.cypher.compiler.names import name_of
from clew.cypher.compiler.paths import MAX_PATH_LENGTH, shortest
from clew.cypher.compiler.sets import Rows, Sets
from clew.cypher.compiler.tables import grouped, measure_of
from clew.cypher.plan import Plan


def to_cypher(
    plan: Plan, catalog: Catalog, without: Without = (), *, max_path_length: int = MAX_PATH_LENGTH
) -> str:
    sets = Sets(Literal(catalog, without))
    if plan.kind in ("path", "flow"):
        lines = [
            *shortest(sets, plan, max_path_length),
            "LIMIT 1",
            "UNWIND nodes(path) AS stop",
            f"RETURN {name_of('stop', None, catalog)} AS answer",
        ]
    else:
        lines = _answers(sets, plan, sets.rows(plan.subject))
    columns = ("answer", "value") if plan.kind in ("each", "group") else ("answer",)
    return "\n".join(sets.finish(lines, columns))


def _answers(sets: Sets, plan: Plan, rows: Rows) -> list[str]:
    label, rank = plan.subject.label, plan.subject.rank
    name = name_of(rows.node, label, sets.dialect.catalog)
    order = (
        f"ORDER BY {rows.score}{' DESC' * rank.descending}, answer" if rank else "ORDER BY answer"
    )
    match plan.kind:
        case "list":
            return [*rows.lines, f"RETURN {name} AS answer", order]
        case "exists":
            return [*rows.lines, "RETURN CASE count(*) WHEN 0 THEN 'no' ELSE 'yes' END AS answer"]
        case "each":
            measure = measure_of(plan)
            read = measure.property
            if measure.function == "value" and (measure.steps or (read and read.is_list)):
                values = sets.measures.values(measure, rows.node, label)
                return [*rows.lines, f"RETURN {name} AS answer, {values} AS value", order]
            binding = sets.measures.bind(measure, rows.node, label, "value")
            return [*rows.lines, binding, f"RETURN {name} AS answer, value", order]
        case "group":
            lines = grouped(sets, plan, rows, lambda members: _pooled(sets, plan, members, "score"))
            return [*lines, "RETURN answer, score AS value"]
    return _pooled(sets, plan, rows, "answer", drop_missing=True)


def _pooled(
    sets: Sets, plan: Plan, rows: Rows, column: str, drop_missing: bool = False
) -> list[str]:
    measure = measure_of(plan)
    items = sets.measures.items(measure, rows.node, plan.subject.label)
    lines = [*rows.lines, *items.lines]
    if measure.function == "value":
        return [*lines, f"RETURN DISTINCT {items.item} AS {column}", f"ORDER BY {column}"]
    if items.item.isidentifier():
        result = f"{sets.measures.aggregate(measure, items.item)} AS {column}"
    else:
        lines.append(f"WITH {items.item} AS item")
        result = f"{sets.measures.aggregate(measure, 'item')} AS {column}"
    if drop_missing and measure.function not in ("count", "sum"):
        return [*lines, f"WITH {result}", f"WHERE {column} IS NOT NULL", f"RETURN {column}"]
    return [*lines, f"RETURN {result}"]
