"""Finds the numbers, dates and quotations in a question."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from clew.agent.english.words import Word
from clew.agent.parser.mentions import Mention, MentionKind
from clew.cypher.plan import Range
from clew.cypher.reader.values import shifted
from clew.cypher.units import UNITS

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
_SCALES |= {"bn": 10**9, "grand": 10**3}
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_MONTH = "(?P<month>{}|sept)\\.?".format("|".join([*_MONTHS.split(), *_MONTH_NUMBERS]))
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_DATES = [
    re.compile(rf"\b{form}\b", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/](?P<month>\d\d?)[-/]{_DAY}(?:[ T](?P<time>\d\d:\d\d(?::\d\d)?))?",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)",
        rf"(?P<part>[qh])(?P<nth>[1-4]),? (?:of )?{_YEAR}",
        rf"(?P<nth>{'|'.join(_ORDINALS[:4])}) (?P<part>quarter|half),? (?:of )?{_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH}",
        rf"{_DAY}(?= ?(?:and|to|-) ?\d\d?(?:st|nd|rd|th)? {_MONTH})",
        rf"{_MONTH} {_DAY}",
        r"(?P<part>q)(?P<nth>[1-4])",
        rf"(?<=\w )(?-i:(?=[A-Z])|(?<=\bin )|(?<=since )){_MONTH}(?! [A-Z]\w+ [A-Z])",
    )
]
_NUMERIC_DATE = re.compile(rf"\b(\d\d?)([-/.])(\d\d?)\2{_YEAR}\b")
_ORDINAL = re.compile(rf"\b(?:(\d\d?)(?:nd|rd|th)|({'|'.join(_ORDINALS[1:])}))\b", re.IGNORECASE)
_DECADE = re.compile(r"\b(?P<century>[12]\d)?(?P<decade>\d0)['\u2019]?s\b")
_CENTURY = re.compile(r"\b(?P<century>1\d|2[01])(?:st|th)[ -]century\b", re.IGNORECASE)
_RELATIVE = re.compile(
    r"\b(?:(this|last|next) (year|quarter|month|week)|today|yesterday|tomorrow)\b", re.IGNORECASE
)
_WINDOW = re.compile(
    rf"\b(last|past|next) (?:(\d{{1,3}}|{'|'.join(_COUNTS)}) |(?<=past ))(year|month|week|day)s?\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"(?:(?P<digits>(?:(?<![\w)])-)?(?<![\d.])(?<![^\W\d])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?!\d)"
    rf"|\b(?P<word>{'|'.join(_COUNTS)})(?:[ -](?P<unit>{'|'.join(_SMALL.split()[1:10])}))?\b"
    rf"|\b(?P<article>a|half a)(?= (?:{'|'.join(_SCALES)})\b))"
    r"(?P<hundreds> hundred(?= (?:thousand|million|billion)\b))?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b|(?P<millions>m\b))?",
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
        rivals = [each for each in found if mention.overlaps(each) and each.text != mention.text]
        if kind == "quoted" or not (
            rivals
            or mention in found
            or (found and kind == "number" and any(map(mention.overlaps, found)))
        ):
            found.append(
                _with_unit(mention, text[:first], text[last:]) if kind == "number" else mention
            )
    return found


def _candidates(text: str, today: date) -> Iterator[_Found]:
    for pattern in _DATES:
        for match in pattern.finditer(text):
            later = re.search(rf"\b{_YEAR}\b", text[match.end() :])
            if period := _period(match.groupdict(), int(later[0]) if later else None, today):
                yield "date", match.span(), None, period
    for match in _NUMERIC_DATE.finditer(text):
        for day, month in dict.fromkeys((match.group(1, 3), match.group(3, 1))):
            if period := _period({"year": match["year"], "month": month, "day": day}, None, today):
                yield "date", match.span(), None, period
    for match in _WINDOW.finditer(text):
        number = (
            int(match[2])
            if (match[2] or "").isdigit()
            else _COUNTS.get((match[2] or "").lower(), 1)
        )
        is_ahead = match[1].lower() == "next"
        other = shifted(today, **{match[3].lower() + "s": number if is_ahead else -number})
        yield "date", match.span(), None, Range(min(today, other), max(today, other) + timedelta(1))
    for match in _CENTURY.finditer(text):
        yield "date", match.span(), *_years((int(match["century"]) - 1) * 100, 100)
    for match in _DECADE.finditer(text):
        decade = int(match["decade"])
        century = int(match["century"] or (20 if decade <= today.year % 100 else 19))
        yield "date", match.span(), *_years(century * 100 + decade, 10)
    for match in _RELATIVE.finditer(text):
        yield "date", match.span(), *_relative(match, today)
    for match in _ORDINAL.finditer(text):
        yield "ordinal", match.span(), int(match[1] or _ORDINALS.index(match[2].lower()) + 1), None
    for match in _NUMBER.finditer(text):
        value = _number(match)
        if match["millions"] and text[: match.start()].endswith(("$", "€", "£")):
            value *= 10**6
        is_year = match[0].isdigit() and 1000 <= value <= 2200
        yield "number", match.span(), value, _years(int(value), 1)[1] if is_year else None
    for match in _QUOTED.finditer(text):
        yield "quoted", match.span(1), None, None


def _years(first: int, count: int) -> tuple[Range, Range]:
    return Range(first, first + count), Range(date(first, 1, 1), date(first + count, 1, 1))


def _months(year: int, month: int, count: int) -> Range:
    first = year * 12 + month - 1
    low, high = (date(at // 12, at % 12 + 1, 1) for at in (first, first + count))
    return Range(low, high)


def _period(parts: dict[str, str], later: int | None, today: date) -> Range | None:
    """With no year it takes the one that is given `later`; else the latest such that began."""
    year = int(parts.get("year") or later or today.year)
    if "part" in parts:
        size = 3 if parts["part"][0] in "qQ" else 6
        nth = (
            int(parts["nth"])
            if parts["nth"].isdigit()
            else _ORDINALS.index(parts["nth"].lower()) + 1
        )
        return _months(year, size * (nth - 1) + 1, size)
    month = _MONTH_NUMBERS.get(parts["month"][:3].casefold()) or int(parts["month"])
    year -= not (parts.get("year") or later) and month > today.month
    try:
        day = date(year, month, int(parts.get("day", 1)))
        if parts.get("time"):
            moment = datetime.fromisoformat(f"{day}T{parts['time']}")
            return Range(moment, moment + timedelta(seconds=1))
    except ValueError:
        return None
    return Range(day, day + timedelta(days=1)) if "day" in parts else _months(year, month, 1)


def _with_unit(mention: Mention, before: str, after: str) -> Mention:
    word = re.match(r"[ -]?([^\W\d_]+|%)", after)
    said = "m" if mention.text.endswith("m") else word[1].lower() if word else ""
    return replace(
        mention,
        unit=UNITS.get(before[-1:].strip() if before[-1:] in "$€£" else "") or UNITS.get(said),
    )


def _relative(match: re.Match[str], today: date) -> tuple[int | None, Range]:
    word = (match[1] or match[0]).casefold()
    shift = {"last": -1, "yesterday": -1, "next": 1, "tomorrow": 1}.get(word, 0)
    if not match[2]:
        day = today + timedelta(days=shift)
        return None, Range(day, day + timedelta(days=1))
    if match[2].casefold() == "year":
        return today.year + shift, _years(today.year + shift, 1)[1]
    if match[2].casefold() == "week":
        monday = today + timedelta(days=7 * shift - today.weekday())
        return None, Range(monday, monday + timedelta(days=7))
    size = 3 if match[2].casefold() == "quarter" else 1
    return None, _months(today.year, today.month - (today.month - 1) % size + shift * size, size)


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
