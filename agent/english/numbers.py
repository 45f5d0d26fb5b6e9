"""Dates and amounts in short answers, as numbers that can be compared."""

import re

from clew.agent.english.dates import MONTHS

_MONTH = re.compile(rf"\b({'|'.join(name[:3] for name in MONTHS)})(?:[a-z]*)\b")
_YEAR = re.compile(r"(?<![\d,.])(\d{3,4}|\d\d?(?= BC))s?\b(?![,.]\d)( ?BCE?\b)?")
_ISO = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_SLASHED = re.compile(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
_CENTURY = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)[ -]century( BCE?\b)?")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBERS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_NUMBERS |= {"once": 1, "twice": 2, "duo": 2, "trio": 3, "quartet": 4, "quintet": 5, "dozen": 12}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_UNITS = {
    "mm|millimet": 0.001, "cm|centimet": 0.01, "km|kilomet": 1000.0, r"ft|feet|foot": 0.3048,
    r"mi\b|mile": 1609.0, "inch": 0.0254, "kg|kilogram": 1000.0, "lb|pound": 453.6, "ton": 1e6,
    "minute": 60.0, "hour": 3600.0, "day": 86_400.0, "week": 604_800.0, "month": 2.63e6,
    "year": 3.156e7,
}  # fmt: skip
"""In metres, grams and seconds."""
_AMOUNT = re.compile(
    rf"(?:(\d[\d,]*(?:\.\d+)?)|\b({'|'.join(_NUMBERS)})\b(?:-({'|'.join(_SMALL[1:10])})\b)?)"
    rf"(?: ({'|'.join(_SCALES)}))?[ -]?",
    re.IGNORECASE | re.ASCII,
)


def moment(text: str) -> float | None:
    """In years. A year alone counts as its middle."""
    if iso := _ISO.search(text):
        return int(iso[1]) + (int(iso[2]) - 1) / 12 + int(iso[3]) / 400
    if us := _SLASHED.search(text):  # The month comes first, unless that cannot be.
        first, second = sorted(map(int, us.groups()[:2]), key=lambda number: number > 12)
        return int(us[3]) + (first - 1) / 12 + second / 400
    if not (year := _YEAR.search(text)):
        century = _CENTURY.search(text)
        return (100 * int(century[1]) - 50) * (-1 if century[2] else 1) if century else None
    before = text[: year.start()]
    month, day = _MONTH.search(before), re.search(r"\b\d\d?(?!\d)", before)
    within = [name[:3] for name in MONTHS].index(month[1]) / 12 if month else 0.5
    return int(year[1]) * (-1 if year[2] else 1) + within + (int(day[0]) / 400 if day else 0)


def amount(text: str) -> float | None:
    if not (found := _AMOUNT.search(text)):
        return None
    digits, word, ones, scale = (each and each.lower() for each in found.groups())
    number = float(digits.replace(",", "")) if digits else _NUMBERS[word] + _NUMBERS.get(ones, 0)
    rest = text[found.end() :].lower()
    unit = next((size for name, size in _UNITS.items() if re.match(name, rest)), 1.0)
    return number * _SCALES.get(scale, 1) * unit


def is_date(text: str) -> bool:
    """Whether it is a date and nothing else."""
    rest = _MONTH.sub("", text)
    return bool(re.fullmatch(r"[\W\d]*\b(?:1\d|20)\d\d\b[\W\d]*", rest))
