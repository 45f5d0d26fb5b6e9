"""Dates as people and spreadsheets write them."""

import re
from datetime import date, datetime, time

_MONTHS = "january february march april may june july august september october november december"
_MONTH = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_CLOCK = (
    r"(?:(?:T|,? )(?P<clock>\d\d?:\d\d[\d:.]*) ?(?P<half>[AP]M)? ?(?P<zone>Z|UTC|[-+][\d:]+)?)?"
)
_DAY, _YEAR, _NAME = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<y>\d{4})", r"(?P<m>[a-z]{3,9})\.?"
_SPELLINGS = [
    re.compile(day + _CLOCK, re.IGNORECASE | re.ASCII)
    for day in (
        rf"{_YEAR}([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        rf"(?P<d>\d\d?)\.(?P<m>\d\d?)\.{_YEAR}",
        rf"(?P<a>\d\d?)([-/])(?P<b>\d\d?)\2{_YEAR}",
        rf"{_DAY}[ -]{_NAME},?[ -]{_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
    )
]
SHORT_YEAR = re.compile(r"\d\d?([-/.])(\d\d?|[A-Za-z]{3})\1\d\d( .*)?")


def moment(text: str, day_first: bool) -> datetime | None:
    """`day_first` settles only dates like 01/02/2024."""
    found = next(filter(None, (each.fullmatch(text) for each in _SPELLINGS)), None)
    if not found:
        return None
    parts = found.groupdict()
    if "a" in parts:
        parts["d"], parts["m"] = found.group("a", "b") if day_first else found.group("b", "a")
    try:
        month = _MONTH.get(parts["m"].lower()) or int(parts["m"])
        return datetime.combine(date(int(parts["y"]), month, int(parts["d"])), _time(found))
    except ValueError:
        return None


def _time(found: re.Match[str]) -> time:
    if not found["clock"]:
        return time()
    hour, _, rest = found["clock"].partition(":")
    hours = int(hour) % 12 + 12 * (found["half"].upper() == "PM") if found["half"] else int(hour)
    zone = (found["zone"] or "").upper().replace("UTC", "Z")
    return time.fromisoformat(f"{hours:02}:{rest}{zone}")
