"""Giving each column of a table the type that its cells spell."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from functools import cached_property
from pathlib import Path
from typing import Any

from clew.agent.readers.lookalikes import lookalikes
from clew.agent.readers.tables.amounts import (
    Amount,
    amount,
    are_comparable,
    meaning_of_m,
    to_one_unit,
    whole_or_not,
)
from clew.agent.readers.tables.days import SHORT_YEAR, moment
from clew.agent.readers.tables.grid import listed_lines
from clew.agent.readers.tables.layout import Sheet
from clew.agent.readers.tables.lists import lists
from clew.agent.readers.tables.numbers import number
from clew.agent.readers.tables.wording import is_code, is_flag, is_id, is_name, is_time

_NULLS = ("", "NULL", "null", "\\N")
# Among numbers or dates only: NA is also Namibia.
_MISSING = re.compile(r"n/?a|nan|none|nil|-?inf(inity)?|[-\u2013\u2014?.]|#[A-Z/0]+[!?]?", re.I)
_WHOLE = re.compile(r"(0|-?[1-9]\d{0,17})(\.0+)?", re.ASCII)
_DIGIT = re.compile(r"\d")
_TRUTHS = dict.fromkeys(("true", "yes", "y", "t", "1", "\u2713", "\u2714"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "f", "0", "\u2717", "\u2718"), False)
_MOSTLY = 0.6
_SERIAL_DAYS = range(10_000, 70_000)

Values = Mapping[str, Any]
"""What each distinct text of a column stands for."""


class Columns:
    """Where a column's own cells leave a spelling open, the rest of its file decides."""

    def __init__(self, sheet: Sheet, warnings: list[str]) -> None:
        self._sheet, self._warnings = sheet, warnings
        self._texts = [
            [
                text
                for text in dict.fromkeys(row.cells[at] for row in sheet.rows)
                if text not in _NULLS
            ]
            for at in range(len(sheet.headings))
        ]

    def typed(self, chosen: Iterable[int] | None = None) -> dict[str, list[Any]]:
        """Each column's values by its heading, with None for a cell that has none. Those with a
        unit are amounts, for `settle_units`."""
        found = {}
        for at in range(len(self._texts)) if chosen is None else chosen:
            values = self._values(at)
            found[self._sheet.headings[at]] = [values.get(r.cells[at]) for r in self._sheet.rows]
        return found

    def settled(self, chosen: Iterable[int]) -> dict[str, list[Any]]:
        columns = self.typed(chosen)
        settle_units([(self._sheet.place, columns)], self._warnings)
        return columns

    def _values(self, at: int) -> Values:
        heading, texts = self._sheet.headings[at], self._texts[at]
        if is_id(heading) and all(map(_WHOLE.fullmatch, texts)):
            return {text: int(text.partition(".")[0]) for text in texts}
        given = [text for text in texts if not _MISSING.fullmatch(text)]
        if not (is_name(heading) or is_id(heading) or is_code(heading)):
            found = _booleans(heading, given) or self._numbers(at, given) or self._days(at, given)
            if found:
                return self._with_the_rest(at, given, found)
        stated = (*self._sheet.key, *(x for each in self._sheet.declared for x in each.columns))
        if not (is_name(heading) or heading in stated) and (found := lists(heading, given)):
            return found
        if not is_id(heading):
            self._warnings += lookalikes(self._sheet.place, f"in {heading},", texts)
        return {text: text for text in texts}

    def _numbers(self, at: int, texts: Sequence[str]) -> Values:
        figures = sum(text[-1].isdigit() or len(text) < 25 for text in texts)
        if not _mostly(figures, texts) or any(re.match(r"0\d+$", text) for text in texts):
            return {}
        if not _mostly(sum(map(bool, map(_DIGIT.search, texts))), texts):
            return {}
        m_is = meaning_of_m(texts)
        point, comma = (
            {text: n for text in texts if (n := amount(text, mark, m_is)) is not None}
            for mark in ".,"
        )
        found: Values = comma if len(comma) > len(point) else point
        if not _mostly(len(found), texts):
            return {}
        if len(point) == len(comma) and point != comma:
            found = self._either_number(at, point, comma)
        if not are_comparable(found.values()):
            return {}
        return dict(zip(found, whole_or_not(list(found.values())), strict=True))

    def _either_number(self, at: int, point: Values, comma: Values) -> Values:
        """1.234 and 1,234 each read two ways. Semicolons go with decimal commas."""
        text = next(text for text in point if point[text] != comma.get(text))
        separator, marks = self._sheet.separator, self._decimal_marks
        if "," not in text and (not separator or (separator != ";" and "," not in marks)):
            return point
        if len(marks) == 1 and separator and text in comma:
            return comma if "," in marks else point
        found = comma if separator == ";" and "," in text and text in comma else point
        figure = getattr(found[text], "figure", found[text])
        advice = "If that is wrong, save the numbers with a decimal point and no thousands marks"
        self._warn(at, text, f"reads two ways, and was taken as {figure}. {advice}")
        return found

    def _days(self, at: int, texts: Sequence[str]) -> Values:
        if not _mostly(sum(len(t) < 50 and any(map(str.isdigit, t)) for t in texts), texts):
            return {}
        day_first, month_first = (_moments(texts, order) for order in (True, False))
        found = max(day_first, month_first, key=len)
        if not _mostly(len(found), texts):
            if texts and all(map(SHORT_YEAR.fullmatch, texts)):
                self._warn(at, texts[0], "has no century and stays text. Write it as 2024-03-31")
            return {}
        if len(day_first) == len(month_first) and day_first != month_first:
            if len(self._day_orders) != 1 or day_first.keys() != month_first.keys():
                text = next(t for t in day_first if day_first[t] != month_first.get(t))
                problem = "could have the day or the month first, so its column stays text"
                self._warn(at, text, f"{problem}. Write dates as 2024-03-31")
                return {}
            found = day_first if True in self._day_orders else month_first
        if all(each.timetz() == time() for each in found.values()):
            return {text: each.date() for text, each in found.items()}
        return {text: each.isoformat() for text, each in found.items()}

    def _with_the_rest(self, at: int, given: Sequence[str], found: Values) -> Values:
        """Cells that are not of their column's type are kept as text, or are missing values."""
        odd = {text: text for text in given if text not in found}
        errors = {text for text in self._texts[at] if text[0] == "#" or "inf" in text.lower()}
        for texts, fate in ((odd, "kept as text"), (errors - set(given), "read as empty")):
            if lines := [row.line for row in self._sheet.rows if row.cells[at] in texts]:
                self._warnings.append(
                    f"{self._sheet.place}, {listed_lines(lines)}: {self._sheet.headings[at]} has "
                    f"cells unlike its others, such as {min(texts)[:40]!r}; they were {fate}."
                )
        serial = (type(n) in (int, float) and int(n) in _SERIAL_DAYS for n in found.values())
        if is_time(self._sheet.headings[at]) and all(serial):
            problem = "may be a spreadsheet's number for a date, and stays a number"
            self._warn(at, next(iter(found)), f"{problem}. Write dates as 2024-03-31")
        return {**found, **odd}

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those that some cell of the file can only be read with."""
        texts = (text for column in self._texts for text in column if "." in text or "," in text)
        fits = ([mark for mark in ".," if number(text, mark) is not None] for text in texts)
        return {marks[0] for marks in fits if len(marks) == 1}

    @cached_property
    def _day_orders(self) -> set[bool]:
        texts = (text for column in self._texts for text in column if text[0].isdigit())
        fits = ([order for order in (True, False) if moment(text, order)] for text in texts)
        return {orders[0] for orders in fits if len(orders) == 1}

    def _warn(self, at: int, text: str, problem: str) -> None:
        line = next(row.line for row in self._sheet.rows if row.cells[at] == text)
        heading = self._sheet.headings[at]
        self._warnings.append(f"{self._sheet.place}, line {line}: {text!r} in {heading} {problem}.")


def settle_units(
    tables: Sequence[tuple[Path, dict[str, list[Any]]]], warnings: list[str]
) -> dict[str, str]:
    """The unit of each heading, which is the same in all these tables of one kind of thing."""
    found = {}
    measured = {
        heading: place
        for place, columns in tables
        for heading, cells in columns.items()
        if Amount in map(type, cells)
    }
    for heading, place in measured.items():
        having = [columns for _, columns in tables if heading in columns]
        unit, *others = to_one_unit(heading, having)
        if others:
            warnings.append(
                f"{place}: {heading} mixes {unit} and {' and '.join(others[:4])}, which cannot be "
                "converted, so its sums mean nothing. A column beside it says which each is."
            )
        else:
            found[heading] = unit
            warnings.append(f"{place}: {heading} was read as numbers, in {unit}.")
    return found


def _mostly(count: int, texts: Sequence[str]) -> bool:
    return count > 0 and count >= _MOSTLY * len(texts)


def _booleans(heading: str, texts: Sequence[str]) -> Values:
    """One letter, or NO in capitals, could be anything until its opposite turns up."""
    found = {text: _TRUTHS.get(text.lower()) for text in texts[:50]}
    if None in found.values() or (not is_flag(heading) and {"0", "1"} & found.keys()):
        return {}
    is_plain = any(len(text) > 1 and text != "NO" for text in found)
    return found if is_plain or is_flag(heading) or len(set(found.values())) > 1 else {}


def _moments(texts: Sequence[str], day_first: bool) -> dict[str, datetime]:
    return {text: found for text in texts if (found := moment(text, day_first))}
