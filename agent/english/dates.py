"""Days that a text names, outright or counting from when it was said."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

Days = tuple[date, date]
"""The first and the last."""

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_AMOUNTS = {"a couple of": 2, "a couple": 2, "a few": 3, "several": 4, "an": 1, "a": 1} | {
    word: number for number, word in enumerate((*_NUMBERS, "eleven", "twelve"), 1)
}
_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
}
_SHIFTS = {"this past": -1, "last": -1, "this coming": 1, "next": 1, "this": 0, "on": 0}
_UNIT = "day|weekend|week|month|year"
_AMOUNT = rf"\d{{1,3}}|{'|'.join(_AMOUNTS)}"
_RELATIVE = re.compile(
    rf"\b(?:(?P<day>{'|'.join(_DAYS)})"
    rf"|(?P<back>{_AMOUNT}) (?P<back_unit>{_UNIT})s? (?:ago|back)"
    rf"|in (?P<ahead>{_AMOUNT}) (?P<ahead_unit>{_UNIT})s?"
    rf"|(?P<shift>{'|'.join(_SHIFTS)}) (?P<period>weekend|week|month|year|"
    rf"{'|'.join((*_WEEKDAYS, *_SEASONS))}|mon|tues?|wed|thu|thurs?|fri))\b",
    re.IGNORECASE | re.ASCII,
)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_NTH = "(?:st|nd|rd|th)?"
_STATED = re.compile(
    r"\b(?:(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?P<before>\d\d?){_NTH} (?:of )?)?(?P<month>{_MONTH})"
    rf"(?: (?P<after>\d\d?){_NTH}\b)?(?:,? ?(?:of )?(?P<year>\d{{4}}))?"
    r"|(?P<alone>(?:19|20)\d\d))\b",
    re.IGNORECASE | re.ASCII,
)


class Dated(NamedTuple):
    start: int
    end: int
    """Where the words stand in the text."""
    text: str
    """What they mean, such as `7 May 2023` or `the week before 9 June 2023`."""
    days: Days


def resolved(text: str, at: datetime) -> list[Dated]:
    """The expressions such as "yesterday" in a text that was said at that time."""
    found = []
    for match in _RELATIVE.finditer(text):
        try:
            meaning = _meaning(match, at.date())
        except (OverflowError, ValueError):  # off the calendar
            continue
        if meaning:
            found.append(Dated(match.start(), match.end(), *meaning))
    return found


def stated(text: str, year: int) -> list[Dated]:
    """The days, months and years that a text spells out. `year` serves where it gives none."""
    return list(_stated(text, year))


def spelled(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def _stated(text: str, default_year: int) -> Iterator[Dated]:
    for match in _STATED.finditer(text):
        number = match["before"] or match["after"]
        try:
            if match["iso"]:
                yield Dated(*match.span(), *_day(date.fromisoformat(match["iso"])))
            elif match["alone"]:
                yield Dated(*match.span(), *_year(int(match["alone"])))
            elif number or match["year"] or (match["month"] in MONTHS and match.start()):
                month = [name[:3] for name in MONTHS].index(match["month"][:3].title()) + 1
                first = date(int(match["year"] or default_year), month, int(number or 1))
                yield Dated(*match.span(), *(_day(first) if number else _month(first, 0)))
        except ValueError:  # such as 31 June
            continue


def _meaning(match: re.Match[str], today: date) -> tuple[str, Days] | None:
    part = {name: value.lower() for name, value in match.groupdict().items() if value}
    if "day" in part:
        return _day(today + timedelta(_DAYS[part["day"]]))
    for name, sign in (("back", -1), ("ahead", 1)):
        if name in part:
            amount = _AMOUNTS.get(part[name]) or int(part[name])
            return _shifted(today, part[f"{name}_unit"], sign * amount)
    shift, period = _SHIFTS[part["shift"]], part["period"]
    if period in ("weekend", "week", "month", "year"):
        return None if part["shift"] == "on" else _shifted(today, period, shift)
    if period in _SEASONS:
        return None if part["shift"] == "on" else _season(today, period, shift)
    ahead = [name[:3] for name in _WEEKDAYS].index(period[:3]) - today.weekday()
    if shift > 0 or part["shift"] == "this":
        return _day(today + timedelta(ahead % 7 or 7 * shift))
    return _day(today - timedelta(-ahead % 7 or -7 * shift))


def _shifted(today: date, unit: str, shift: int) -> tuple[str, Days]:
    if unit == "day":
        return _day(today + timedelta(shift))
    if unit == "month":
        return _month(today, shift)
    if unit == "year":
        return _year(today.year + shift)
    monday = today - timedelta(today.weekday() - 7 * shift)
    days = monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6)
    way = "before" if shift < 0 else "after" if shift else "of"
    amount = f"the {unit}" if abs(shift) < 2 else f"{abs(shift)} {unit}s"
    return f"{amount} {way} {spelled(today)}", days


def _season(today: date, name: str, shift: int) -> tuple[str, Days]:
    """As in the northern hemisphere."""
    firsts = [date(today.year + years, _SEASONS[name], 1) for years in (-2, -1, 0, 1)]
    spans = [(first, _month(first, 2)[1][1]) for first in firsts]
    if shift < 0:
        days = max(span for span in spans if span[1] < today)
    elif shift > 0:
        days = min(span for span in spans if span[0] > today)
    else:
        days = min(spans, key=lambda span: abs(span[0] + timedelta(45) - today))
    return f"{name} {days[0].year}", days


def _day(day: date) -> tuple[str, Days]:
    return spelled(day), (day, day)


def _month(today: date, shift: int) -> tuple[str, Days]:
    year, month = divmod(today.year * 12 + today.month - 1 + shift, 12)
    last = date(year, month + 1, calendar.monthrange(year, month + 1)[1])
    return f"{MONTHS[month]} {year}", (last.replace(day=1), last)


def _year(year: int) -> tuple[str, Days]:
    return str(year), (date(year, 1, 1), date(year, 12, 31))
