"""Dates that a query gives, moves by a duration, or makes from a stored number."""

from contextlib import suppress
from datetime import UTC, date, datetime

from clew.cypher.forms import meant
from clew.cypher.operations import kind_of
from clew.cypher.plan import Constant, Expression, Formula
from clew.cypher.reader.symbols import Names, Reader, Symbol, given
from clew.cypher.reader.values import shifted
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call

_UNITS = {"years", "months", "weeks", "days", "hours", "minutes", "seconds"}
_MOST = 4_000


def moment(reader: Reader, tree: Call, names: Names) -> Symbol | None:
    """None if the call makes no date."""
    match tree:
        case Call("+" | "-", (start, Call("duration", (amounts,)))):
            sign = -1 if tree.name == "-" else 1
            return _later(reader.symbol(start, names), reader.symbol(amounts, names), sign)
        case Call("date" | "datetime" | "localdatetime", arguments):
            source = (
                reader.symbol(arguments[0], names) if arguments else Constant(datetime.now(UTC))
            )
            return _made_from(source, is_day=tree.name == "date")
    return None


def _made_from(source: Symbol, is_day: bool) -> Symbol | None:
    if isinstance(source, dict):
        if len(source) == 1 and (unit := next(iter(source))).startswith("epoch"):
            return _from_epoch(source[unit], unit)
        if "year" not in source or not all(isinstance(each, Constant) for each in source.values()):
            return None
        parts = {"month": 1, "day": 1} | {key: given(each) for key, each in source.items()}
        source = Constant(f"{parts['year']}-{parts['month']!s:0>2}-{parts['day']!s:0>2}")
    if not isinstance(source, Constant):
        return None
    found = meant(source.value, "date", "")
    if not isinstance(found, date):
        raise CypherError(f"{source.value!r} is no date")
    if not isinstance(found, datetime):
        found = datetime(found.year, found.month, found.day)
    return Constant(found.date() if is_day else found)


def _from_epoch(stored: Symbol, unit: str) -> Symbol:
    while isinstance(stored, Formula) and stored.operator in ("epoch", "whole", "*", "/"):
        stored = stored.operands[0]
    if isinstance(stored, Constant):
        form = "epoch seconds" if unit == "epochSeconds" else "epoch milliseconds"
        return Constant(meant(stored.value, "date", form))
    if not isinstance(stored, Expression) or kind_of(stored) != "date":
        raise CypherError("it takes a number for a date, and the dictionary does not")
    return stored


def _later(start: Symbol, by: Symbol, sign: int) -> Constant:
    if not isinstance(day := given(start), date):
        raise CypherError("it adds a duration to a stored date")
    amounts = {unit: given(each) for unit, each in by.items()} if isinstance(by, dict) else {}
    whole = {unit: sign * n for unit, n in amounts.items() if isinstance(n, int) and abs(n) < _MOST}
    if whole and len(whole) == len(amounts) and whole.keys() <= _UNITS:
        with suppress(ValueError, OverflowError):
            return Constant(shifted(day, **whole))
    raise CypherError("it has a duration that is not a map of whole units")
