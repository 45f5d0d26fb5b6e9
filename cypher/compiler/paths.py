"""The shortest ways between two sets of nodes."""

from clew.cypher.compiler.sets import Sets
from clew.cypher.compiler.syntax import all_of, arrow, where
from clew.cypher.plan import Plan, PlanError
from clew.cypher.text import identifier

MAX_PATH_LENGTH = 8
PATHS_COMPARED = 1_000
"""For each pair of ends. Hubs can make the equally short paths too many to list."""


def shortest(sets: Sets, plan: Plan, max_length: int) -> list[str]:
    """Clauses that yield `path` rows, shortest first, then those that best avoid hubs."""
    if plan.goal is None:
        raise PlanError(f"A {plan.kind!r} plan needs a goal.")
    if max_length < 1:
        raise PlanError("A path has at least one relationship.")
    dialect = sets.dialect
    starts, goals = sets.members(plan.subject), sets.members(plan.goal)
    inside, usable = dialect.reached("stop", None).conditions, dialect.usable("link", plan.along)
    if dialect.catalog.marker:
        inside += (f"stop:{identifier(dialect.catalog.marker)}",)
    conditions = [f"all(stop IN nodes(path) WHERE {all_of(inside)})"] if inside else []
    if usable:
        conditions.append(f"all(link IN relationships(path) WHERE {all_of(usable)})")
    types = ":" * bool(plan.along) + "|".join(map(identifier, plan.along))
    link = arrow("out" if plan.kind == "flow" else "both", f"{types}*..{max_length}")
    search = [
        f"MATCH path = allShortestPaths((origin){link}(goal))",
        *where(conditions),
        f"RETURN path LIMIT {PATHS_COMPARED}",
    ]
    return [
        f"UNWIND {starts} AS origin",
        f"UNWIND {goals} AS goal",
        "WITH origin, goal WHERE origin <> goal",
        sets.call(search, "origin", "goal"),
        "WITH path ORDER BY length(path),",
        "  reduce(degrees = 0, stop IN nodes(path) | degrees + COUNT { (stop)--() }),",
        "  nodes(path), relationships(path)",
    ]
