"""Amounts with a unit or a currency, and bringing a column of them to one unit."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from clew.agent.readers.tables.numbers import number
from clew.cypher.units import UNITS, Unit
from clew.graph_store.loading.english import singular

_SHORT = {"in": "inch", '"': "inch", "'": "ft", "d": "day", "mo": "month", "L": "l", "W": "watt"}
"""Spellings that are units only after a figure in a cell."""
_CODES = """AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NGN NOK NZD PLN
    RMB RON RUB SAR SEK SGD THB TRY UAH USD ZAR kr zł Kč Rs Fr"""
_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_MONEY = rf"[A-Z]{{0,2}}[$£¥\u20a0-\u20c0]|(?:{'|'.join(_CODES.split())})\.?"
_IS_MONEY = re.compile(_MONEY).fullmatch
_PRICED = re.compile(rf"([-+]?) ?({_MONEY}) ?(.+)|(.+?) ?({_MONEY})")
_TIMES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6}
_TIMES |= {"b": 1e9, "bn": 1e9, "billion": 1e9}
_PART = re.compile(
    r"([-+]?[.,]?\d(?:[\d.,]|[ '\u2019](?=\d{3}))*)( ?)([^\d\s.,][^\d\s]*[23]?(?!\d)) ?"
)


class Amount(NamedTuple):
    figure: float
    unit: Unit


def amount(text: str, point: str, m_is: str = "m") -> Amount | float | None:
    """A number, with its unit if it has one. `m_is` says what the column means by `m`."""
    if (bare := number(text, point)) is not None or len(text) > 40:
        return bare
    if text[:1] + text[-1:] == "()":
        text = f"-{text[1:-1]}"
    if priced := _PRICED.fullmatch(text):
        sign, money, figure = priced.group(1, 2, 3)
        if money is None:
            sign, money, figure = "", priced[5], priced[4]
        found, name = amount(sign + figure, point, "million"), _SIGNS.get(money, money)
        return Amount(found, _alone(name)) if isinstance(found, int | float) else None
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text):
        return None
    found = None
    for figure, gap, word in parts:
        value, word = number(figure, point), m_is if word == "m" else word.removesuffix(".")
        unit = _unit(word)
        if value is not None and len(parts) == 1 and not unit:
            if word.lower() in _TIMES and (word != "B" or m_is == "million"):
                return round(value * _TIMES[word.lower()], 6)
            if gap and word.isalpha() and word.islower() and word not in ("am", "pm"):
                return Amount(value, _alone(singular(word)))
        if value is None or not unit or (found and found.unit.dimension != unit.dimension):
            return None
        # As in 1 h 30 min.
        found = Amount(_in(found, unit) + value if found else value, unit)
    return found


def meaning_of_m(texts: Collection[str]) -> str:
    """Metres, unless the column's other units say minutes or millions."""
    words = {word for text in texts if not text[-1].isdigit() for *_, word in _PART.findall(text)}
    if any((unit := _unit(word)) and unit.dimension == "time" for word in words):
        return "min"
    return "million" if {word.lower() for word in words} & {"k", "bn"} else "m"


def are_comparable(values: Collection[object]) -> bool:
    """Not if they are things of many sorts, like `2 eggs` and `3 bedrooms`."""
    units = {each.unit.name for each in values if isinstance(each, Amount)}
    words = {name for name in units if not _unit(name) and not _IS_MONEY(name)}
    return not words or len(units) == 1


def to_one_unit(heading: str, tables: Sequence[dict[str, list[Any]]]) -> list[str]:
    """Make plain numbers of the amounts under a heading. Those that do not convert, such as two
    currencies, keep their units in a column beside. Returns the units that are left."""
    units = Counter(x.unit for table in tables for x in table[heading] if type(x) is Amount)
    stated = _unit(re.split(r"[ _(\[]+", heading.rstrip(")]"))[-1])
    common = {unit.dimension: unit for unit in sorted(units, key=lambda u: (units[u], u.name))}
    if stated and stated.dimension in common:
        common[stated.dimension] = stated
    beside = f"{heading} {'currency' if all(map(_IS_MONEY, common)) else 'unit'}"
    for table in tables:
        cells = table[heading]
        targets = [common[x.unit.dimension] if type(x) is Amount else None for x in cells]
        values = [_in(x, unit) if unit else x for x, unit in zip(cells, targets, strict=True)]
        table[heading] = whole_or_not(values)
        if len(common) > 1:
            table.setdefault(beside, [unit and unit.name for unit in targets])
    return sorted(unit.name for unit in common.values())


def whole_or_not(values: list[Any]) -> list[Any]:
    """With all of its numbers of one type."""
    numbers = [each for each in values if type(each) in (int, float)]
    kind = int if all(each == int(each) and abs(each) < 2**62 for each in numbers) else float
    return [kind(each) if type(each) in (int, float) else each for each in values]


def _unit(word: str) -> Unit | None:
    """One capital, as in 3A or 5G, makes a code."""
    if word in ("°C", "°F"):
        return _alone(word)
    found = UNITS.get(_SHORT.get(word, word.lower() if len(word) > 1 else word))
    return None if not found or found.dimension in ("money", "scale") else found


def _alone(name: str) -> Unit:
    """One that converts to no other."""
    return Unit(name, name, 1)


def _in(each: Amount, unit: Unit) -> float:
    if each.unit == unit:
        return each.figure
    return float(f"{each.figure * each.unit.size / unit.size:.12g}")
