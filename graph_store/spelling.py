"""What the spelling of a schema name or of a value tells."""

import re
from datetime import date, datetime

from clew.cypher.describe import words

_RUN = re.compile(r"[^\W\d_]+|\d+")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,17})\.[0-9]+")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[^\[]+)?(\[.+\])?")


def spelled_words(name: str) -> list[str]:
    """The words of a schema name, without punctuation and with digits apart from letters."""
    return _RUN.findall(words(name))


def typed(text: str) -> int | float | date | None:
    """The number or ISO day that this text spells. Leading zeros make a code, not a number."""
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if len(text) == len("2000-01-01") and is_iso_date(text):
        return date.fromisoformat(text)
    return None


def is_iso_date(text: str) -> bool:
    """Whether this is an ISO 8601 day, with or without a time."""
    if not _ISO_DATE.fullmatch(text):
        return False
    try:
        datetime.fromisoformat(text.partition("[")[0])
    except ValueError:
        return False
    return True
