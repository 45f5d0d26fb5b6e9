"""Finds the numbers, dates and quotations in a question."""

import re
import sys
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from clew.agent.english.words import Word
from clew.agent.language.mentions import Mention, MentionKind
from clew.cypher.plan import Range

_MONTHS = "january february march april may june july august september october november december"
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
    | {"once": 1, "twice": 2, "single": 1, "dozen": 12}
)
_SCALES = {"hundred": 100, "k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}

_MONTH = "(?P<month>{}|sept)\\.?".format("|".join([*_MONTHS.split(), *_MONTH_NUMBERS]))
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_DATES = [
    re.compile(rf"\b{form}\b", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/](?P<month>\d\d?)[-/]{_DAY}",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)",
        rf"q(?P<quarter>[1-4]) (?:of )?{_YEAR}",
    )
]
_DECADE = re.compile(r"\b(?P<century>[12]\d)?(?P<decade>\d0)['\u2019]?s\b")
_CENTURY = re.compile(r"\b(?P<century>1\d|2[01])(?:st|th)[ -]century\b", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(?:(this|last|next) (year|month)|today|yesterday|tomorrow)\b", re.I)
_NUMBER = re.compile(
    r"(?:(?P<digits>(?:(?<![\w)])-)?(?<![\d.])(?<![^\W\d])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?!\d)"
    rf"|\b(?P<word>{'|'.join(_COUNTS)})(?:[ -](?P<unit>{'|'.join(_SMALL.split()[1:10])}))?\b"
    rf"|\b(?P<article>a|half a)(?= (?:{'|'.join(_SCALES)})\b))"
    r"(?P<hundreds> hundred(?= (?:thousand|million|billion)\b))?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"(?<!\w)['\"\u2018\u201c](\w[^\"\u201c\u201d]*?)['\"\u2019\u201d](?!\w)")

_Found = tuple[MentionKind, tuple[int, int], int | float | Range | None, Range | None]


def find_literals(text: str, words: Sequence[Word], today: date) -> list[Mention]:
    """Every literal. Of numbers and dates that overlap, the fullest form wins."""
    found: list[Mention] = []
    for kind, (first, last), number, period in _candidates(text, today):
        inside = [i for i, word in enumerate(words) if word.start < last and first < word.end]
        if not inside:
            continue
        mention = Mention(
            kind, inside[0], inside[-1] + 1, text[first:last], number=number, period=period
        )
        if kind == "quoted" or not any(mention.overlaps(other) for other in found):
            found.append(mention)
    return found


def _candidates(text: str, today: date) -> Iterator[_Found]:
    for pattern in _DATES:
        for match in pattern.finditer(text):
            if period := _period(match.groupdict()):
                yield "date", match.span(), None, period
    for match in _CENTURY.finditer(text):
        yield "date", match.span(), *_years((int(match["century"]) - 1) * 100, 100)
    for match in _DECADE.finditer(text):
        decade = int(match["decade"])
        century = int(match["century"] or (20 if decade <= today.year % 100 else 19))
        yield "date", match.span(), *_years(century * 100 + decade, 10)
    for match in _RELATIVE.finditer(text):
        yield "date", match.span(), *_relative(match, today)
    for match in _NUMBER.finditer(text):
        number = _number(match)
        is_year = match[0].isdigit() and 1000 <= number <= 2200
        yield "number", match.span(), number, _years(int(number), 1)[1] if is_year else None
    for match in _QUOTED.finditer(text):
        yield "quoted", match.span(1), None, None


def _years(first: int, count: int) -> tuple[Range, Range]:
    return Range(first, first + count), Range(date(first, 1, 1), date(first + count, 1, 1))


def _months(year: int, month: int, count: int) -> Range:
    first = year * 12 + month - 1
    low, high = (date(at // 12, at % 12 + 1, 1) for at in (first, first + count))
    return Range(low, high)


def _period(parts: dict[str, str]) -> Range | None:
    year = int(parts["year"])
    if "quarter" in parts:
        return _months(year, 3 * int(parts["quarter"]) - 2, 3)
    month = _MONTH_NUMBERS.get(parts["month"][:3].casefold()) or int(parts["month"])
    try:
        day = date(year, month, int(parts.get("day", 1)))
    except ValueError:
        return None
    return Range(day, day + timedelta(days=1)) if "day" in parts else _months(year, month, 1)


def _relative(match: re.Match[str], today: date) -> tuple[int | None, Range]:
    word = (match[1] or match[0]).casefold()
    shift = {"last": -1, "yesterday": -1, "next": 1, "tomorrow": 1}.get(word, 0)
    if not match[2]:
        day = today + timedelta(days=shift)
        return None, Range(day, day + timedelta(days=1))
    if match[2].casefold() == "year":
        return today.year + shift, _years(today.year + shift, 1)[1]
    return None, _months(today.year, today.month + shift, 1)


def _number(match: re.Match[str]) -> int | float:
    """Scaled exactly, so that "1.1k" equals 1,100. Past Neo4j's integers it is a float."""
    value: Decimal | int
    if match["digits"]:
        value = Decimal(match["digits"].replace(",", ""))
    elif match["word"]:
        value = sum(_COUNTS.get((match[part] or "").casefold(), 0) for part in ("word", "unit"))
    else:
        value = 1 if len(match["article"]) == 1 else Decimal("0.5")
    value *= _SCALES.get((match["scale"] or "").casefold(), 1) * (100 if match["hundreds"] else 1)
    if not -(2**63) < value < 2**63:
        return max(-sys.float_info.max, min(float(value), sys.float_info.max))
    return int(value) if isinstance(value, int) or value.as_tuple().exponent == 0 else float(value)
