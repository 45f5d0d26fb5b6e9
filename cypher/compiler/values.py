"""Comparing stored values, whatever type each turns out to have.

Dates compare as ISO 8601 text. Every way of storing one converts to that, and the conversion cannot
fail, whereas `date('2021-02-30')` would end the query.
"""

from datetime import date, datetime, timedelta

from clew.cypher.compiler.dialects import Dialect
from clew.cypher.compiler.syntax import PlanError
from clew.cypher.plan import Measure, Operator, PropertyKind, Range, Scalar

TEXT_OPERATORS = {"contains": "CONTAINS", "starts": "STARTS WITH", "ends": "ENDS WITH"}
_ISO_DATE = "'[0-9]{4}-[0-9]{2}-[0-9]{2}.*'"


def kind_of(measure: Measure) -> PropertyKind:
    """The kind of a measure's result."""
    if measure.function == "count":
        return "number"
    if measure.property is None:
        raise PlanError(f"A {measure.function!r} measure needs a property.")
    multiplied = measure.times is not None and measure.function != "value"
    if (multiplied or measure.function in ("sum", "avg")) and measure.property.kind != "number":
        raise PlanError(f"{measure.property.name!r} is not a number, so it allows no arithmetic.")
    return measure.property.kind


def typed(value: str, kind: PropertyKind) -> str:
    """The value in a form that sorts, or null if it is not of the kind. NaN is no number."""
    match kind:
        case "number":
            return f"CASE WHEN {value} <= Infinity THEN {value} END"
        case "text":
            return f"CASE WHEN {value} IS :: STRING THEN {value} END"
        case "boolean":
            return f"CASE WHEN {value} IS :: BOOLEAN THEN {value} END"
        case "date":
            return f"CASE WHEN toStringOrNull({value}) =~ {_ISO_DATE} THEN toString({value}) END"
    return value


def compare(value: str, kind: PropertyKind, operator: Operator, other: str) -> str:
    """Compare a stored value with an expression in the form that `typed` gives."""
    if operator in TEXT_OPERATORS:
        text = typed(value, kind)
        if kind != "text":
            text, other = f"toStringOrNull({text})", f"toStringOrNull({other})"
        return f"toLower({text}) {TEXT_OPERATORS[operator]} toLower({other})"
    # Cypher finds values of unlike types incomparable, and a bare property can use an index.
    return f"{typed(value, kind) if kind == 'date' else value} {operator} {other}"


def compare_with_given(
    dialect: Dialect, value: str, kind: PropertyKind, operator: Operator, given: Scalar | Range
) -> str:
    if operator in TEXT_OPERATORS:
        if isinstance(given, Range):
            raise PlanError(f"The test {operator!r} takes text, not a range.")
        return compare(value, kind, operator, dialect.value(str(given)))
    low: object
    high: object
    if kind == "date":
        low, high = _period(given)
        value = typed(value, kind)
        if "T" in low + high:
            value = f"replace({value}, ' ', 'T')"
    elif isinstance(given, Range):
        low, high = given.low, given.high
    else:
        return compare(value, kind, operator, dialect.value(given))
    match operator:
        case "=":
            return f"{dialect.value(low)} <= {value} < {dialect.value(high)}"
        case "<" | ">=":
            return f"{value} {operator} {dialect.value(low)}"
    return f"{value} {'>=' if operator == '>' else '<'} {dialect.value(high)}"


def _period(given: Scalar | Range) -> tuple[str, str]:
    """The texts between which a period's dates sort: a number is a year, a date a whole day."""
    if isinstance(given, Range):
        return _iso(given.low), _iso(given.high)
    if type(given) is date and given < date.max:
        return _iso(given), _iso(given + timedelta(days=1))
    return _iso(given), _iso(given) + "~"  # sorts after every character of a date


def _iso(given: Scalar) -> str:
    match given:
        case datetime():
            return given.replace(tzinfo=None).isoformat(timespec="seconds")
        case int() | float():
            return f"{int(given):04}"
    return str(given)
