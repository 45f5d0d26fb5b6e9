"""What a `Formula` can work out: for each operator, its Cypher, its English and its kind."""

from dataclasses import dataclass
from typing import TypeGuard, assert_never

from clew.cypher.plan import (
    Aggregate,
    Constant,
    Expression,
    Formula,
    Join,
    Kind,
    Measure,
    Nested,
    Plan,
    PlanError,
    Scalar,
)
from clew.cypher.traversal import find


@dataclass(frozen=True)
class Operation:
    """In `cypher`, `{0}` is the first operand, `{0.text}` it as text (for a date, ISO 8601) and
    `{0.instant}` a date as a date-time. `kind` is None where it is that of the last operand."""

    kind: Kind | None
    cypher: str
    english: str
    takes: tuple[Kind | None, ...]
    """None allows any."""


def _arithmetic(cypher: str, english: str) -> Operation:
    return Operation("number", cypher, english, ("number", "number"))


def _of_a_date(kind: Kind, cypher: str, english: str) -> Operation:
    return Operation(kind, cypher, f"{english} of {{0}}", ("date",))


_WEEKDAYS = "['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']"
_POINT = "point({{latitude: {0}, longitude: {1}}})"
_QUARTER = "(left({0.text}, 5) + 'Q' + toString((toInteger(substring({0.text}, 5, 2)) + 2) / 3))"
_WEEK = "toString(date.truncate('week', {0.instant}))"
_ELAPSED = "(toFloat({1.instant}.epochSeconds - {0.instant}.epochSeconds) / %d)"
SECONDS = {"seconds": 1, "minutes": 60, "hours": 3_600, "days": 86_400, "years": 31_557_600}

OPERATIONS: dict[str, Operation] = {
    "+": _arithmetic("({0} + {1})", "{0} plus {1}"),
    "-": _arithmetic("({0} - {1})", "{0} minus {1}"),
    "*": _arithmetic("({0} * {1})", "{0} times {1}"),
    "/": _arithmetic("(toFloat({0}) / nullIf(toFloat({1}), 0.0))", "{0} divided by {1}"),
    "%": _arithmetic("({0} % nullIf({1}, 0))", "remainder of {0} divided by {1}"),
    "share": _arithmetic("(100.0 * {0} / nullIf({1}, 0))", "{0} as a percentage of {1}"),
    "round": _arithmetic("round({0}, {1})", "{0} rounded to {1} places"),
    "abs": Operation("number", "abs({0})", "size of {0}", ("number",)),
    "whole": Operation("number", "toIntegerOrNull({0})", "whole part of {0}", (None,)),
    "number": Operation("number", "toFloatOrNull({0})", "{0} as a number", (None,)),
    "text": Operation("text", "{0.text}", "{0} as text", (None,)),
    "lower": Operation("text", "toLower({0})", "{0} in lower case", ("text",)),
    "upper": Operation("text", "toUpper({0})", "{0} in capitals", ("text",)),
    "trim": Operation("text", "trim({0})", "{0} without outer spaces", ("text",)),
    "length": Operation("number", "size({0})", "length of {0}", ("text",)),
    "joined": Operation("text", "({0.text} + {1.text})", "{0} followed by {1}", (None, None)),
    "part": Operation(
        "text",
        "substring({0.text}, {1}, {2})",
        "{2} characters from position {1} of {0}",
        (None, "number", "number"),
    ),
    "year": _of_a_date("number", "toInteger(left({0.text}, 4))", "year"),
    "quarter": _of_a_date("text", _QUARTER, "quarter"),
    "month": _of_a_date("text", "left({0.text}, 7)", "month"),
    "week": _of_a_date("date", _WEEK, "week"),
    "day": _of_a_date("date", "left({0.text}, 10)", "day"),
    "weekday": _of_a_date("text", f"{_WEEKDAYS}[{{0.instant}}.dayOfWeek - 1]", "weekday"),
    "weekday number": _of_a_date("number", "{0.instant}.dayOfWeek", "weekday number"),
    "month number": _of_a_date("number", "toInteger(substring({0.text}, 5, 2))", "month number"),
    "day number": _of_a_date("number", "toInteger(substring({0.text}, 8, 2))", "day of the month"),
    "hour": _of_a_date("number", "{0.instant}.hour", "hour"),
    "epoch": _of_a_date("number", "{0.instant}.epochSeconds", "epoch second"),
    "duration": Operation("number", "{0}.seconds", "{0} in seconds", ("other",)),
    "now": Operation("date", "toString(datetime())", "now", ()),
    **{
        unit: Operation("number", _ELAPSED % size, f"{unit} from {{0}} to {{1}}", ("date", "date"))
        for unit, size in SECONDS.items()
    },
    "point": Operation("point", _POINT, "place at {0} and {1}", ("number", "number")),
    "distance": Operation(
        "number", "point.distance({0}, {1})", "distance from {0} to {1}", ("point", "point")
    ),
    "else": Operation(None, "coalesce({0}, {1})", "{0} or else {1}", (None, None)),
    "if": Operation(None, "CASE WHEN {0} THEN {2} ELSE {1} END", "{2} {0}, else {1}", (None,) * 3),
    "pair": Operation("other", "[{0}, {1}]", "{0} and {1}", (None, None)),
    "id": Operation("text", "elementId({0})", "id of {0}", (None,)),
    "type": Operation("text", "type({0})", "kind of {0}", ("other",)),
    # The compiler writes the rest, which take or give lists.
    "items": Operation(None, "", "{0}", (None,)),
    "size": Operation("number", "", "number of {0}", (None,)),
    "labels": Operation("text", "", "kinds of {0}", ("node",)),
    "keys": Operation("text", "", "properties of {0}", ("node",)),
}
"""`if` takes a clause, the value otherwise, and the value where it holds. `items` gives a table a
row for each value."""
BUCKETS = ("year", "quarter", "month", "week", "day", "weekday", "hour")


def kind_of(expression: Expression) -> Kind:
    match expression:
        case Constant():
            return kind_of_value(expression.value)
        case Formula():
            last = expression.operands[-1:] or (Constant(None),)
            assert isinstance(last[0], Expression)
            return OPERATIONS[expression.operator].kind or kind_of(last[0])
        case Measure(function, _, property, formula):
            kind = kind_of(formula) if formula else property.kind if property else "node"
        case Aggregate(function, of):
            kind = kind_of(of)
        case Nested(plan, function):
            kind = _first_kind(plan)
        case _:
            assert_never(expression)
    if function in ("sum", "avg", "median") and kind != "number":
        raise PlanError(f"Only numbers have a {function}, and this is {kind}.")
    if function in ("min", "max") and kind == "node":
        raise PlanError(f"A {function!r} measure needs a property.")
    return "number" if function == "count" else kind


def kind_of_value(value: Scalar | None) -> Kind:
    if isinstance(value, bool | str):
        return "boolean" if isinstance(value, bool) else "text"
    return "other" if value is None else "number" if isinstance(value, int | float) else "date"


def has_several(expression: Expression) -> bool:
    """Whether it may have more than one value for a node, or for a row."""
    match expression:
        case Measure("value", steps, property):
            is_list = bool(property and property.is_list)
            return is_list or not all(isinstance(step, Join) for step in steps)
        case Nested(plan, "value"):
            return not is_one_row(plan)
        case Aggregate("value") | Formula("labels" | "keys"):
            return True
    return False


def is_one_row(plan: Plan) -> bool:
    """Whether it only sums up its subject."""
    if plan.kind != "table":
        return plan.kind == "measure" and plan.measure is not None and is_figure(plan.measure)
    reads = (read for each in plan.columns for read in find(each, Measure, (Aggregate, Nested)))
    return not plan.by and not any(reads)


def is_value(part: object) -> TypeGuard[Measure]:
    """Whether it just reads a node, a relationship or a property."""
    return isinstance(part, Measure) and part.function == "value" and part.formula is None


def is_figure(expression: Expression) -> bool:
    """Whether it is worked out, and not just read."""
    if isinstance(expression, Measure | Aggregate):
        return expression.function != "value"
    return isinstance(expression, Formula) and expression.operator != "items"


def _first_kind(plan: Plan) -> Kind:
    if plan.parts:
        return _first_kind(plan.parts[0])
    if first := next(iter(plan.columns), plan.measure if plan.kind == "measure" else None):
        return kind_of(first)
    return plan.group_by.kind if plan.group_by else "node"
