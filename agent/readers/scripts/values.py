"""What a script's expressions give."""

import operator
import re
import reprlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from clew.agent.readers.scripts.things import Thing
from clew.cypher.syntax.tree import Call, Tree, Value, Variable

Row = dict[str, Any]
FLEETING = ("timestamp", "randomuuid", "rand", "date", "datetime", "localdatetime", "time")
"""With no argument, these give another value at each run."""
_WITH_NULLS = ("[,]", "{,}", "coalesce", "is null", "and", "or")


class UndefinedError(ValueError):
    pass


class Values:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.left_out: set[str] = set()
        """The fleeting functions that were called, and gave nothing."""

    def spend(self, steps: int) -> None:
        self._budget -= steps
        if self._budget < 0:
            raise ValueError("it takes far more work than a script of this size should")

    def of(self, tree: Tree, row: Row) -> Any:
        match tree:
            case Value(value):
                return value
            case Variable(name) if name in row:
                return row[name]
            case Variable(name):
                raise UndefinedError(f"the variable {name} is not defined")
            case Call(":", (owner, labels)):
                thing = self.of(owner, row)
                return thing and set(names(labels, "&")) <= thing.labels
            case Call("case", (condition, result, otherwise)):
                return self.of(result if self.of(condition, row) else otherwise, row)
            case Call(name, ()) if name in FLEETING:
                self.left_out.add(name)
                return None
            case Call(name, arguments):
                result = _called(name, [self.of(each, row) for each in arguments])
                is_new = name not in (".", "[]") and isinstance(result, str | list | range)
                self.spend(len(result) // (20 if isinstance(result, str) else 1) if is_new else 0)
                return list(result) if isinstance(result, range) else result
        raise ValueError("Clew does not run a subquery or a list comprehension in a script")


def names(labels: Tree | None, sign: str) -> Iterator[str]:
    """The labels or types that the sign joins."""
    match labels:
        case Value(str(name)):
            yield name
        case Call(name, arguments) if name == sign:
            for each in arguments:
                yield from names(each, sign)
        case Call(name):
            raise ValueError(f"Clew does not run {name} between labels here")


def _called(name: str, values: list[Any]) -> Any:
    if name not in _FUNCTIONS:
        raise ValueError(f"Clew does not run {name}{'()' * name[0].isalpha()} in a script")
    try:
        return None if name not in _WITH_NULLS and None in values else _FUNCTIONS[name](*values)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        given = ", ".join(reprlib.repr(each) for each in values)
        raise ValueError(f"{name} cannot be applied to {given}") from None


def _text(value: Any) -> str:
    if isinstance(value, Thing | list | dict):
        raise TypeError
    return str(value).lower() if isinstance(value, bool) else str(value)


def _plus(one: Any, other: Any) -> Any:
    if isinstance(one, list) or isinstance(other, list):
        return [x for each in (one, other) for x in (each if isinstance(each, list) else [each])]
    if isinstance(one, str) or isinstance(other, str):
        return _text(one) + _text(other)
    return _arithmetic(operator.add)(one, other)


def _arithmetic(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def checked(one: Any, other: Any) -> Any:
        if not {type(one), type(other)} <= {int, float}:
            raise TypeError
        if type(result := apply(one, other)) is int and abs(result) >= 2**63:
            raise OverflowError
        return result

    return checked


def _quotient(one: Any, other: Any) -> Any:
    if type(one) is type(other) is int:
        return abs(one) // abs(other) * (1 if (one < 0) == (other < 0) else -1)
    return one / other


def _item(owner: Any, key: Any) -> Any:
    if isinstance(owner, list):
        return owner[key] if -len(owner) <= key < len(owner) else None
    return (owner.properties if isinstance(owner, Thing) else owner).get(key)


def _number(value: Any, kind: type[float]) -> float | None:
    try:
        return kind(value if re.fullmatch(r"-?\d+", str(value)) else float(value))
    except ValueError:
        return None


def _moment(value: Any, is_zoned: bool) -> datetime:
    """From ISO text, which may end in a zone's name, or from a map of its parts."""
    if isinstance(value, dict):
        parts: dict[str, Any] = {"month": 1, "day": 1} | value
        zone, moment = parts.pop("timezone", ""), datetime(**parts)
    else:
        text, _, zone = str(value).removesuffix("]").partition("[")
        short = re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", text)
        moment = datetime.fromisoformat(
            "{}-{:0>2}-{:0>2}".format(*short.groups()) if short else text
        )
    if not is_zoned or moment.tzinfo:
        return moment
    if zone[:1] in ("+", "-", "Z"):
        return datetime.fromisoformat(moment.isoformat() + zone)
    return moment.replace(tzinfo=ZoneInfo(zone) if zone else UTC)


def _point(parts: dict[str, Any]) -> dict[str, Any]:
    """As APOC writes one in JSON."""
    on_earth = "latitude" in parts or parts.get("srid") in (4326, 4979)
    depth = "-3d" * ("z" in parts or "height" in parts)
    return {"crs": ("wgs-84" if on_earth else "cartesian") + depth} | parts


def _written(value: Any) -> str:
    """A time of day or a duration is kept as its text."""
    if not isinstance(value, str):
        raise TypeError
    return value


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "[,]": lambda *items: list(items),
    "{,}": lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "coalesce": lambda *values: next((each for each in values if each is not None), None),
    "is null": lambda value: value is None,
    "and": lambda a, b: False if a is False or b is False else a and b,
    "or": lambda a, b: True if a or b else None if None in (a, b) else False,
    ".": _item,
    "[]": _item,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "in": lambda item, items: item in list(items),
    "starts with": str.startswith,
    "ends with": str.endswith,
    "contains": str.__contains__,
    "+": _plus,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(_quotient),
    "%": _arithmetic(lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1)),
    "range": lambda first, last, step=1: range(first, last + (1 if step > 0 else -1), step),
    "size": len,
    "split": str.split,
    "trim": str.strip,
    "tolower": str.lower,
    "toupper": str.upper,
    "tostring": _text,
    "tointeger": lambda value: _number(value, int),
    "tofloat": lambda value: _number(value, float),
    "toboolean": lambda value: {"true": True, "false": False}.get(_text(value).lower()),
    "date": lambda value: _moment(value, is_zoned=False).date(),
    "localdatetime": lambda value: _moment(value, is_zoned=False),
    "datetime": lambda value: _moment(value, is_zoned=True),
    "point": _point,
    **dict.fromkeys(("time", "localtime", "duration"), _written),
}
