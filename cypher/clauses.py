"""Clauses put together, negated and tidied, with their meaning kept."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta

from clew.cypher.earlier import Earlier
from clew.cypher.operations import has_several
from clew.cypher.plan import (
    AllOf,
    AnyOf,
    Clause,
    Formula,
    Match,
    Measure,
    Nested,
    Not,
    Operator,
    Range,
    Step,
    Test,
    Within,
)

TRUE, FALSE = AllOf(()), AnyOf(())
REVERSED: dict[Operator, Operator] = {
    "=": "=",
    "<>": "<>",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
}
"""With its sides changed round."""
_NEGATED: dict[Operator, Operator] = {
    "=": "<>",
    "<>": "=",
    "<": ">=",
    ">": "<=",
    "<=": ">",
    ">=": "<",
}


def conjuncts(clause: Clause) -> tuple[Clause, ...]:
    if type(clause) is not AllOf:
        return (clause,)
    return tuple(part for each in clause.clauses for part in conjuncts(each))


def all_of(clauses: Iterable[Clause]) -> Clause:
    """Two bounds on one value become a range."""
    found: list[Clause] = []
    for clause in dict.fromkeys(conjuncts(AllOf(tuple(clauses)))):
        merged = (
            (at, _range(each, clause) or _range(clause, each)) for at, each in enumerate(found)
        )
        at, both = next((each for each in merged if each[1]), (len(found), clause))
        found[at : at + 1] = [both or clause]
    return FALSE if FALSE in found else found[0] if len(found) == 1 else AllOf(tuple(found))


def any_of(clauses: Iterable[Clause]) -> Clause:
    options = (x for each in clauses for x in (each.clauses if isinstance(each, AnyOf) else [each]))
    found = tuple(dict.fromkeys(options))
    return TRUE if TRUE in found else found[0] if len(found) == 1 else AnyOf(found)


def negated(clause: Clause) -> Clause:
    """As Cypher's NOT: where a value is missing, neither a test nor its negation holds."""
    match clause:
        case AllOf() if type(clause) is AllOf:
            return any_of(map(negated, clause.clauses))
        case AnyOf():
            return all_of(map(negated, clause.clauses))
        case Test(measure, operator, value) if operator != "present" and not has_several(measure):
            if isinstance(value, bool) and operator == "=":
                return replace(clause, value=not value)
            if operator in _NEGATED and not (isinstance(value, Measure) and has_several(value)):
                return replace(clause, operator=_NEGATED[operator])
            return AllOf((Test(measure, "present"), Not(clause)))
    return unless(clause)


def unless(clause: Clause) -> Clause:
    """Holds wherever the clause does not."""
    if clause in (TRUE, FALSE):
        return FALSE if clause == TRUE else TRUE
    return clause.clause if isinstance(clause, Not) else Not(clause)


def tidied(match: Match) -> Match:
    """With no clause that another implies, and with the sets that it lies within taken in."""
    where = [_plainer(each) for each in conjuncts(all_of(match.where))]
    where = [each for each in where if not any(_implies(other, each) for other in where)]
    match = replace(match, where=tuple(where))
    for clause in where:
        rest = tuple(each for each in match.where if each != clause)
        match clause:
            case Not(Within(Match(_, nodes, (), (), None))) if nodes is not None:
                match = replace(match, where=rest, excluding=(*match.excluding, *nodes))
            case Within(inner) if match.rank is None and not isinstance(inner, Earlier):
                if match.label not in (None, inner.label) or (match.nodes and inner.nodes):
                    continue
                if inner.rank is None:
                    merged = (*inner.where, *rest), (*inner.excluding, *match.excluding)
                    nodes = match.nodes if inner.nodes is None else inner.nodes
                    return tidied(Match(inner.label, nodes, *merged))
                if (
                    match.nodes is None
                    and {*rest} <= {*inner.where}
                    and {*match.excluding} <= {*inner.excluding}
                ):
                    return inner
    return match


def _plainer(clause: Clause) -> Clause:
    """A count that only asks whether there are any is a step."""
    match clause:
        case Test(Measure("count", (step,), None, None) as count, operator, int() as number):
            if type(count) is Measure and type(step) is Step:
                if (operator, number) in ((">", 0), (">=", 1), ("<>", 0)):
                    return step
                if (operator, number) in (("=", 0), ("<", 1), ("<=", 0)):
                    return Not(step)
        case Test(Measure("value", (), None, None) as own, "=" | "<>", Nested(plan, "value")):
            if plan.kind == "list" and type(own) is Measure:
                return Within(plan.subject) if clause.operator == "=" else Not(Within(plan.subject))
    return clause


def _implies(one: Clause, other: Clause) -> bool:
    match one, other:
        case Test(measure), Test(same, "present") if one != other:
            return measure == same
        case Test(Measure("count", steps), ">" | ">=" | "=" as operator, int() as least), Step():
            return bool(steps) and chained(steps) == other and least >= (operator != ">")
    return False


def chained(steps: tuple[Step, ...]) -> Step:
    """The clause that there is a way to take these steps in turn."""
    first, *rest = steps
    if not rest:
        return first
    where = (chained(tuple(rest)), *first.target.where)
    return replace(first, target=replace(first.target, where=where))


def _range(low: Clause, high: Clause) -> Test | None:
    if not (isinstance(low, Test) and isinstance(high, Test)) or has_several(low.measure):
        return None
    start, end = low.value, high.value
    if high.measure == Formula("month number", (low.measure,)) and isinstance(start, Range):
        year = start.low.year if isinstance(start.low, date) else 0
        is_year = year and (start.low, start.high) == (date(year, 1, 1), date(year + 1, 1, 1))
        if (
            is_year
            and (low.operator, high.operator) == ("=", "=")
            and type(end) is int
            and 0 < end <= 12
        ):
            month = date(year, end, 1), date(year + end // 12, end % 12 + 1, 1)
            return Test(low.measure, "=", Range(*month))
    if low.measure != high.measure or low.operator != ">=":
        return None
    if high.operator == "<=" and type(end) is date and end < date.max:
        end += timedelta(days=1)
    elif high.operator != "<":
        return None
    if isinstance(start, date) and isinstance(end, date):
        is_a_day = not isinstance(start, datetime) and end == start + timedelta(days=1)
        is_zoned = any(isinstance(each, datetime) and each.tzinfo for each in (start, end))
        return (
            None if is_zoned else Test(low.measure, "=", start if is_a_day else Range(start, end))
        )
    if isinstance(start, int | float) and isinstance(end, int | float):
        return Test(low.measure, "=", Range(start, end))
    return None
