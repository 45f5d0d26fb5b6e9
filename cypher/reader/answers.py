"""The plans that are no tables: a yes or no, and a shortest path."""

from collections.abc import Sequence
from dataclasses import replace

from clew.cypher.assembly import ROW, match_at
from clew.cypher.clauses import TRUE
from clew.cypher.patterns import Pattern, things_of
from clew.cypher.plan import Aggregate, Clause, Match, Measure, Nested, Not, Plan, PlanKind, Test
from clew.cypher.reader.symbols import Way
from clew.cypher.reader.values import cleaned
from clew.cypher.syntax import CypherError


def whether(pattern: Pattern, clause: Clause, is_total: bool, is_each_row: bool) -> Plan | None:
    """The clause is returned for all the rows together, for each row, or else for groups."""
    match clause:
        case Test(Aggregate("count", of, _, None), ">", 0) if is_total:
            return _exists(pattern, TRUE if of == ROW else Test(of, "present"))
        case Not(Test(Aggregate("count", of, _, None), "=", 0)) if is_total:
            return _exists(pattern, TRUE if of == ROW else Test(of, "present"))
        case Test(Nested(plan, "count"), ">", 0) if plan.kind == "list" and not pattern.nodes:
            return replace(plan, kind="exists")
    things = things_of([clause])
    if is_each_row and things and all(map(pattern.is_named, things & pattern.nodes.keys())):
        return _exists(pattern, cleaned(clause))
    return None


def _exists(pattern: Pattern, clause: Clause) -> Plan:
    pattern = pattern.copy()
    pattern.require(clause)
    return Plan("exists", first_match(pattern))


def first_match(pattern: Pattern) -> Match:
    """The match of the first node that is named, or else of the first."""
    nodes = [each for each in pattern.nodes if each not in pattern.optional]
    if not nodes:
        raise CypherError("it matches nothing")
    return match_at(pattern, next(filter(pattern.is_named, nodes), nodes[0]))


def path(pattern: Pattern, ways: Sequence[Way]) -> Plan:
    way, pattern = ways[0], pattern.copy()
    ends, step = (way.start, way.goal), way.step
    pattern.conditions = [x for x in pattern.conditions if things_of(x[:1]) != set(ends)]
    if way.goal in pattern.component(way.start):
        raise CypherError("it has a shortest path between nodes that are linked otherwise too")
    start, goal = (match_at(pattern.only(pattern.component(end)), end) for end in ends)
    if step.direction == "in":
        start, goal = goal, start
    length = Measure("count") if all(each.part == "length" for each in ways) else None
    kind: PlanKind = "path" if step.direction == "both" else "flow"
    return Plan(kind, start, length, goal=goal, along=step.types if step.type else ())
