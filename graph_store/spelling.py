"""What the spelling of a schema name or of a value tells."""

import re
import unicodedata
from datetime import date, datetime

from clew.cypher.describe import words

_RUN = re.compile(r"[^\W\d_]+|\d+")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,17})\.[0-9]+")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[^\[]+)?(\[.+\])?")
_UNSEEN = str.maketrans(
    "\u00a0\u202f\u2011" + "".join(map(chr, range(0x2000, 0x200B))),
    "  -" + " " * 11,
    "\u00ad\u200b\u200e\u200f\u2060\ufeff",
)


def as_seen(text: str) -> str:
    """One spelling of all that look the same: a no-break space is a space, an accent is part of
    its letter, and what has no width is not there."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip()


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
