"""What both renderings need for plans that measure their subject."""

from collections.abc import Callable

from clew.cypher.compiler.sets import Rows, Sets
from clew.cypher.compiler.syntax import PlanError, top
from clew.cypher.plan import Measure, Plan


def measure_of(plan: Plan) -> Measure:
    if plan.measure is None and plan.kind != "group":
        raise PlanError(f"A {plan.kind!r} plan needs a measure.")
    return plan.measure or Measure("count")


def grouped(
    sets: Sets, plan: Plan, rows: Rows, measured: Callable[[Rows], list[str]], *extra: str
) -> list[str]:
    """Clauses that yield `answer`, `score` and `extra` for each group, best first.

    `measured` takes the rows of a group's members and returns `score` and `extra`.
    """
    if plan.group_by is None or plan.group_by.on_edge:
        raise PlanError("A 'group' plan groups by a property of its nodes.")
    member = sets.dialect.node_variable(plan.subject.label)
    columns = ["answer", "score", *extra]
    order = f"score{' DESC' * (plan.keep != 'fewest')}"
    lines = [
        *rows.lines,
        f"UNWIND {sets.dialect.property(rows.node, plan.group_by.name)} AS answer",
        f"WITH answer, collect(DISTINCT {rows.node}) AS members",
        sets.call(measured(Rows((f"UNWIND members AS {member}",), member)), "members"),
        f"WITH {', '.join(columns)} ORDER BY score IS NULL, {order}, answer",
    ]
    if plan.keep is None:
        return lines
    return [
        *lines,
        "WHERE score IS NOT NULL",
        f"WITH collect({{{', '.join(f'{name}: {name}' for name in columns)}}}) AS groups",
        top("kept", "groups", "1"),
        "WITH " + ", ".join(f"kept.{name} AS {name}" for name in columns),
    ]
