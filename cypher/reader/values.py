"""Cypher's comparisons and arithmetic on values that have been read, as tests and formulas."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from clew.cypher.assembly import ROW
from clew.cypher.clauses import FALSE, REVERSED, TRUE
from clew.cypher.forms import EPOCHS, LAYOUT, meant
from clew.cypher.operations import kind_of
from clew.cypher.patterns import At, Pattern, is_read
from clew.cypher.plan import (
    Aggregate,
    Clause,
    Constant,
    Expression,
    Formula,
    Function,
    Measure,
    Nested,
    Operator,
    Range,
    Scalar,
    Test,
)
from clew.cypher.syntax import CypherError
from clew.cypher.traversal import P, rewritten

_PERIOD = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?-?")
_WHOLE = ("whole", "length", "size", "year", "month number", "day number", "epoch", "hour")


class Values:
    """`pattern` holds the things that they are about."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern

    def compared(self, left: Expression, operator: Operator, right: Expression) -> Clause:
        if isinstance(left, Constant) and operator in REVERSED:
            if isinstance(right, Constant) and operator in ("=", "<>"):
                return TRUE if (left == right) == (operator == "=") else FALSE
            left, operator, right = right, REVERSED[operator], left
        left, right = plain(left), plain(right)
        cased = operator in ("contains", "starts", "ends")
        if cased and (inner := _uncased(left)) and (other := _uncased(right)):
            left, right, cased = inner, other, False
        if not isinstance(right, Constant):
            if {kind_of(left), kind_of(right)} == {"date", "number"}:
                left, right = self.number(left), self.number(right)
            return Test(left, operator, right, cased)
        if right.value is None:
            return FALSE
        if isinstance(left, Formula) and left.operator in ("year", "month", "day"):
            [dated], span = left.operands, _period(right.value, left.operator)
            if span and operator in REVERSED and isinstance(dated, Expression):
                return Test(dated, operator, span)
        if kind_of(left) == "date" and operator == "starts" and (span := _period(right.value)):
            return Test(left, "=", span)
        if isinstance(right.value, str):
            left = self._as_written(left, operator, right.value)
        value = self._given(left, operator, right.value) if operator in REVERSED else right.value
        return Test(left, operator, value, cased and str(value).lower() != str(value).upper())

    def arithmetic(self, operator: str, left: Expression, right: Expression) -> Expression:
        if operator in ("+", "||") and "text" in (kind_of(left), kind_of(right)):
            return Formula("joined", (left, right))
        left, right = self.number(left), self.number(right)
        match left, operator, right:
            case Constant(int() | float() as one), "+" | "-" | "*", Constant(
                int() | float() as two
            ):
                return Constant({"+": one + two, "-": one - two, "*": one * two}[operator])
            case Formula("epoch", (end,)), "-", Formula("epoch", (start,)):
                return Formula("whole", (Formula("seconds", (start, end)),))
        formula = Formula(operator, (left, right))
        if operator == "/" and self._is_whole(left) and self._is_whole(right):
            return Formula("whole", (formula,))
        return _share(formula) or formula

    def number(self, value: Expression) -> Expression:
        """A date that is stored as a number is that number again."""
        scale = EPOCHS.get(self._form(value))
        if scale and kind_of(value) == "date":
            seconds = Formula("epoch", (value,))
            return seconds if scale == 1 else Formula("*", (seconds, Constant(scale)))
        if kind_of(value) == "boolean" and self._form(value) == "text":
            return Formula("if", (Test(value, "=", True), Constant(0), Constant(1)))
        if kind_of(value) != "number":
            raise CypherError(f"it does arithmetic on a value that is {kind_of(value)}")
        return value

    def aggregated(self, function: Function, of: Expression, distinct: bool) -> Aggregate:
        """A CASE that gives nothing for some rows is a condition on them."""
        of, when = plain(of), None
        match of:
            case Formula("if", (clause, Constant(otherwise), value)) if (
                not distinct or otherwise is None
            ):
                is_idle = otherwise is None or (otherwise == 0 and function == "sum")
                if is_idle and isinstance(value, Expression) and isinstance(clause, Clause):
                    of, when = plain(value), clause
        if (function, of) == ("sum", ROW) or (
            function == "count" and isinstance(of, Constant) and not distinct
        ):
            return Aggregate("count", ROW, when=when)
        if function in ("sum", "avg", "median"):
            of = self.number(of)
        return Aggregate(function, of, distinct, when)

    def _as_written(self, left: Expression, operator: Operator, text: str) -> Expression:
        """A number or date that is stored as text is that text, to be searched or to be "n/a"."""
        form = self._form(left)
        if not (is_read(left) and left.property) or not re.match(f"text|{LAYOUT.pattern}", form):
            return left
        means = any(meant(text, kind_of(left), each) is not None for each in (form, ""))
        if operator in REVERSED and (means or operator not in ("=", "<>")):
            return left
        return replace(left, property=replace(left.property, kind="text"))

    def _given(self, left: Expression, operator: Operator, value: Scalar) -> Scalar | Range:
        """A value as it is stored, by what it means."""
        kind, form = kind_of(left), self._form(left)
        if form.startswith("text") and kind != "text" and not isinstance(value, bool):
            found = meant(value, kind, form)
            return value if found is None else found
        if kind != "date":
            return value
        if not isinstance(value, date):
            is_stored = form in EPOCHS if not isinstance(value, str) else LAYOUT.fullmatch(form)
            found = meant(value, kind, form) if is_stored or LAYOUT.fullmatch(form) else None
            found = found or meant(value, kind, "")
            span = _period(value) if operator in ("<", ">=") else None
            value = found or (span.low if isinstance(span, Range) else value)
        if isinstance(value, datetime) and not value.utcoffset() and form != "zoned":
            value = value.replace(tzinfo=None)
        if isinstance(value, datetime) and not value.tzinfo:
            if value.time() == time() and operator in ("<", ">="):
                return value.date()
            if value.time() == time(23, 59, 59) and operator in (">", "<="):
                return value.date()
        return value

    def _form(self, value: Expression) -> str:
        match value:
            case Aggregate("min" | "max", inner) | Formula("items", (inner,)):
                return self._form(inner) if isinstance(inner, Expression) else ""
        info = self._pattern.info(value) if isinstance(value, At) else None
        return info.form if info else ""

    def _is_whole(self, value: Expression) -> bool:
        match value:
            case Constant():
                return isinstance(value.value, int)
            case Formula("+" | "-" | "*" | "%" | "abs" | "else"):
                return all(self._is_whole(x) for x in value.operands if isinstance(x, Expression))
            case Formula():
                return value.operator in _WHOLE
            case Measure() | Aggregate() | Nested() if value.function in ("count", "avg", "median"):
                return value.function == "count"
            case Aggregate():
                return self._is_whole(value.of)
            case Nested(plan):
                first = next(iter(plan.columns), plan.measure)
                return isinstance(first, Measure | Aggregate) and first.function == "count"
        info = self._pattern.info(value) if isinstance(value, At) else None
        ends = (info.low, info.high) if info and not info.form.startswith("text") else (None,)
        return all(isinstance(each, int) for each in ends)


def plain(value: Expression) -> Expression:
    """Without a `toFloat` that only told Cypher how to divide."""
    match value:
        case Formula("number", (inner,)) if (
            isinstance(inner, Expression) and kind_of(inner) == "number"
        ):
            return plain(inner)
    return value


def cleaned(part: P) -> P:
    return rewritten(part, lambda each: plain(each) if isinstance(each, Expression) else each)


def shifted(moment: date, **amounts: float) -> date:
    months = moment.month - 1 + int(amounts.pop("months", 0) + 12 * amounts.pop("years", 0))
    first = moment.replace(year=moment.year + months // 12, month=months % 12 + 1, day=1)
    last = ((first + timedelta(days=31)).replace(day=1) - timedelta(days=1)).day
    return first.replace(day=min(moment.day, last)) + timedelta(**amounts)


def _period(value: Scalar, bucket: str = "") -> Range | date | None:
    if isinstance(value, date):
        day = value.date() if isinstance(value, datetime) else value
        return day if bucket == "day" else _period(str(day)[: 4 if bucket == "year" else 7])
    if not (match := _PERIOD.fullmatch(str(value))) or not 0 < int(match[1]) < date.max.year:
        found = meant(value, "date", "")
        return found if type(found) is date else None
    if not 0 < int(match[2] or 1) <= 12:
        return None
    start = date(int(match[1]), int(match[2] or 1), 1)
    return Range(start, shifted(start, months=1 if match[2] else 12))


def _uncased(value: Expression) -> Expression | None:
    match value:
        case Formula("lower" | "upper", (inner,)) if isinstance(inner, Expression):
            return inner
        case Constant(str() as text) if text in (text.lower(), text.upper()):
            return value
    return None


def _share(formula: Formula) -> Formula | None:
    """A hundred times one figure over another, in whatever order."""
    above: list[Expression | Clause] = []
    below: list[Expression | Clause] = []

    def split(part: Expression | Clause, own: list[Expression | Clause]) -> None:
        part = plain(part) if isinstance(part, Expression) else part
        if isinstance(part, Formula) and part.operator in "*/" and own is above:
            split(part.operands[0], own)
            split(part.operands[1], below if part.operator == "/" else own)
        elif part != Constant(1):
            own.append(part)

    split(formula, above)
    parts = [each for each in above if each != Constant(100)]
    is_share = len(parts) == len(below) == 1 and len(above) == 2
    return (
        Formula("share", (*parts, *below))
        if is_share and not isinstance(below[0], Constant)
        else None
    )
