"""A plan as Cypher for people. Pasted into Neo4j, its first column holds the answers."""

from clew.cypher.catalog import Catalog
from clew.cypher.compiler.dialects import Literal, Without
from clew.cypher.compiler.names import name_of
from clew.cypher.compiler.paths import MAX_PATH_LENGTH, shortest
from clew.cypher.compiler.sets import Sets
from clew.cypher.plan import Plan
from clew.cypher.rows import as_table, label_of


def to_cypher(
    plan: Plan, catalog: Catalog, without: Without = (), *, max_path_length: int = MAX_PATH_LENGTH
) -> str:
    sets, columns = Sets(Literal(catalog, without)), ["answer"]
    if plan.kind in ("path", "flow"):
        stops = ["UNWIND nodes(path) AS stop", f"RETURN {name_of('stop', None, catalog)} AS answer"]
        lines = [*shortest(sets, plan, max_path_length), "LIMIT 1"]
        lines += ["RETURN length(path) AS answer"] if plan.measure else stops
    elif plan.kind == "exists":
        lines = [*sets.rows(plan.subject).lines]
        lines.append("RETURN CASE count(*) WHEN 0 THEN 'no' ELSE 'yes' END AS answer")
    elif plan.kind == "list" and (rank := plan.subject.rank):
        rows, columns = sets.rows(plan.subject), ["answer", "value"]
        name = name_of(rows.node, plan.subject.label, catalog)
        lines = [*rows.lines, f"RETURN {name} AS answer, {rows.score} AS value"]
        lines.append(f"ORDER BY value{' DESC' * rank.descending}, answer")
    else:
        lines, columns = _table(sets, as_table(plan, catalog))
    return "\n".join(sets.finish(lines, columns))


def _table(sets: Sets, plan: Plan) -> tuple[list[str], list[str]]:
    selection = sets.tables.select(plan)
    width = len(selection.cells)
    names = ["answer", *(f"value{at if width > 2 else ''}" for at in range(1, width))]
    labels = [label_of(column, plan.subject) for column in plan.columns] or [None] * width
    cells = [
        name_of(cell.value, label, sets.dialect.catalog) if cell.kind == "node" else cell.shown
        for cell, label in zip(selection.cells, labels, strict=True)
    ]
    returned = ", ".join(f"{cell} AS {name}" for cell, name in zip(cells, names, strict=True))
    return [
        *selection.lines,
        f"RETURN {returned}",
        *(selection.ending or ["ORDER BY answer"]),
    ], names
