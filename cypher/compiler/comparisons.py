"""Comparing a term with another, or with a value that a plan gives."""

from datetime import UTC, date, datetime, timedelta

from clew.cypher.compiler.dialects import Dialect
from clew.cypher.forms import Term
from clew.cypher.plan import PlanError, Range, Scalar, Test

TEXT_OPERATORS = {"contains": "CONTAINS", "starts": "STARTS WITH", "ends": "ENDS WITH"}


def compare(term: Term, test: Test, other: Term) -> str:
    operator = test.operator
    if operator == "matches":
        return f"{term.text} =~ {other.text}"
    if operator in TEXT_OPERATORS:
        one, two = (each.text if test.cased else f"toLower({each.text})" for each in (term, other))
        return f"{one} {TEXT_OPERATORS[operator]} {two}"
    if term.kind == "date" and (term.native or other.native):
        both = term.native and other.native
        one, two = (_in_utc(each.instant) if both else each.text for each in (term, other))
        return f"{one} {operator} {two}"
    # Cypher finds values of unlike types incomparable, and a bare property can use an index.
    return f"{term.value if operator == '<>' else term.compared} {operator} {other}"


def compare_with_given(dialect: Dialect, term: Term, test: Test, given: Scalar | Range) -> str:
    """A date is in a period by its own local time, unless the period is an instant."""
    if test.operator in (*TEXT_OPERATORS, "matches"):
        if isinstance(given, Range):
            raise PlanError(f"The test {test.operator!r} takes text, not a range.")
        return compare(term, test, Term(dialect.value(str(given)), "text"))
    low: object
    high: object
    if term.kind == "date":
        if isinstance(given, datetime) and given.tzinfo and term.native:
            moment = dialect.value(given.astimezone(UTC))
            return f"{_in_utc(term.instant)} {test.operator} {_in_utc(moment)}"
        low, high = _period(given)
        value = f"replace({term.text}, ' ', 'T')" if "T" in low + high else term.text
    elif isinstance(given, Range):
        low, high, value = given.low, given.high, term.compared
    else:
        return compare(term, test, Term(dialect.value(given), term.kind))
    match test.operator:
        case "=":
            return f"{dialect.value(low)} <= {value} < {dialect.value(high)}"
        case "<>":
            return f"({value} < {dialect.value(low)} OR {value} >= {dialect.value(high)})"
        case "<" | ">=":
            return f"{value} {test.operator} {dialect.value(low)}"
    return f"{value} {'>=' if test.operator == '>' else '<'} {dialect.value(high)}"


def _in_utc(moment: str) -> str:
    """Neo4j tells one instant in two zones apart, and orders them."""
    return f"datetime({{datetime: {moment}, timezone: 'Z'}})"


def _period(given: Scalar | Range) -> tuple[str, str]:
    """The texts between which a period's dates sort: a number is a year, a date a whole day."""
    match given:
        case Range():
            return iso(given.low), iso(given.high)
        case datetime():
            return iso(given), iso(given + timedelta(seconds=1))
        case date() if given < date.max:
            return iso(given), iso(given + timedelta(days=1))
        case int() | float() if given < date.max.year:
            return iso(given), iso(given + 1)
    return iso(given), iso(given) + "~"  # sorts after every character of a date


def iso(given: Scalar) -> str:
    match given:
        case datetime():
            return given.replace(tzinfo=None).isoformat(timespec="seconds")
        case int() | float():
            return f"{int(given):04}"
    return str(given)
