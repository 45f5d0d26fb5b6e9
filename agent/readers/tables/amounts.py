"""Amounts with a unit or a currency, and bringing a column of them to one unit."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from clew.agent.readers.tables.numbers import number
from clew.graph_store.loading.english import singular

# Each unit is its size and then its spellings, of which the first is the one that is shown.
_MEASURES = {
    "mass": "1e-6 µg mcg, 1e-3 mg milligram, 1 g gram, 1e3 kg kilo kilogram, 1e6 t tonne, "
    "28.349523125 oz ounce, 453.59237 lb lbs pound",
    "length": "1e-3 mm millimetre millimeter, 1e-2 cm centimetre centimeter, 1 m metre meter, "
    "1e3 km kilometre kilometer, 0.0254 in inch \", 0.3048 ft foot feet ', 0.9144 yd yard, "
    "1609.344 mi mile, 1852 nmi",
    "area": "1e-4 cm² cm2, 1 m² m2 sqm, 1e4 ha hectare, 1e6 km² km2, 0.09290304 ft² ft2 sqft, "
    "4046.8564224 acre",
    "volume": "1 ml millilitre milliliter cc, 10 cl, 100 dl, 1e3 L l litre liter, 1e6 m³ m3",
    "time": "1e-3 ms millisecond, 1 s sec second, 60 min minute, 3600 h hr hrs hour, 86400 d day, "
    "604800 wk week, 2629800 mo month, 31557600 yr yrs year",
    "speed": "1 km/h kph kmh, 3.6 m/s, 1.609344 mph, 1.852 kn knot",
    "data": "1 byte, 1e3 kB, 1e6 MB, 1e9 GB, 1e12 TB, 1024 KiB, 1048576 MiB, 1073741824 GiB",
    "power": "1 W watt, 1e3 kW, 1e6 MW, 1e9 GW",
    "energy": "1 Wh, 1e3 kWh, 1e6 MWh, 1e9 GWh",
    "frequency": "1 Hz, 1e3 kHz, 1e6 MHz, 1e9 GHz",
    "share": "1 % percent pct, 0.1 ‰",
    "celsius": "1 °C ℃",
    "fahrenheit": "1 °F ℉",
}
_CODES = """AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NGN NOK NZD PLN
    RMB RON RUB SAR SEK SGD THB TRY UAH USD ZAR kr zł Kč Rs Fr"""
_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_MONEY = rf"[A-Z]{{0,2}}[$£¥\u20a0-\u20c0]|(?:{'|'.join(_CODES.split())})\.?"
_PRICED = re.compile(rf"([-+]?) ?({_MONEY}) ?(.+)|(.+?) ?({_MONEY})")
_TIMES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6}
_TIMES |= {"b": 1e9, "bn": 1e9, "billion": 1e9}
_PART = re.compile(
    r"([-+]?[.,]?\d(?:[\d.,]|[ '\u2019](?=\d{3}))*)( ?)([^\d\s.,][^\d\s]*[23]?(?!\d)) ?"
)


class _Unit(NamedTuple):
    name: str
    measure: str
    size: float = 1


_UNITS = {
    spelling.lower() if len(spelling) > 1 else spelling: _Unit(names[0], measure, float(size))
    for measure, units in _MEASURES.items()
    for size, *names in map(str.split, units.split(", "))
    for spelling in names
}


class Amount(NamedTuple):
    figure: float
    unit: _Unit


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
        return Amount(found, _Unit(name, name)) if isinstance(found, int | float) else None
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
                return Amount(value, _Unit(singular(word), singular(word)))
        if value is None or not unit or (found and found.unit.measure != unit.measure):
            return None
        # As in 1 h 30 min.
        found = Amount(_in(found, unit) + value if found else value, unit)
    return found


def meaning_of_m(texts: Collection[str]) -> str:
    """Metres, unless the column's other units say minutes or millions."""
    words = {word for text in texts if not text[-1].isdigit() for *_, word in _PART.findall(text)}
    if any((unit := _unit(word)) and unit.measure == "time" for word in words):
        return "min"
    return "million" if {word.lower() for word in words} & {"k", "bn"} else "m"


def are_comparable(values: Collection[object]) -> bool:
    """Not if they are things of many sorts, like `2 eggs` and `3 bedrooms`."""
    units = {each.unit.name for each in values if isinstance(each, Amount)}
    words = {name for name in units if not _unit(name) and not re.fullmatch(_MONEY, name)}
    return not words or len(units) == 1


def to_one_unit(heading: str, tables: Sequence[dict[str, list[Any]]]) -> str:
    """Make plain numbers of the amounts under a heading. Those of different measures, such as two
    currencies, keep their units in a column beside. Returns what the user should be told."""
    units = Counter(x.unit for table in tables for x in table[heading] if type(x) is Amount)
    stated = _unit(re.split(r"[ _(\[]+", heading.rstrip(")]"))[-1])
    common = {unit.measure: unit for unit in sorted(units, key=lambda u: (units[u], u))}
    if stated and stated.measure in common:
        common[stated.measure] = stated
    beside = f"{heading} {'unit' if common.keys() & _MEASURES.keys() else 'currency'}"
    for table in tables:
        cells = table[heading]
        targets = [common[x.unit.measure] if type(x) is Amount else None for x in cells]
        values = [_in(x, unit) if unit else x for x, unit in zip(cells, targets, strict=True)]
        table[heading] = whole_or_not(values)
        if len(common) > 1:
            table.setdefault(beside, [unit and unit.name for unit in targets])
    names = " and ".join(sorted(unit.name for unit in common.values())[:5])
    if len(common) > 1:
        return f"{heading} mixes {names}, which cannot be converted. `{beside}` says which each is"
    return f"{heading} was read as numbers, in {names}"


def whole_or_not(values: list[Any]) -> list[Any]:
    """With all of its numbers of one type."""
    numbers = [each for each in values if type(each) in (int, float)]
    kind = int if all(each == int(each) and abs(each) < 2**62 for each in numbers) else float
    return [kind(each) if type(each) in (int, float) else each for each in values]


def _unit(word: str) -> _Unit | None:
    return _UNITS.get(word) or (_UNITS.get(singular(word.lower())) if len(word) > 1 else None)


def _in(each: Amount, unit: _Unit) -> float:
    if each.unit == unit:
        return each.figure
    return float(f"{each.figure * each.unit.size / unit.size:.12g}")
