"""The one spelling under which names are indexed and looked up."""

import re
import unicodedata

SIGNS = (
    "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc"
    "\u102b-\u103e\u17b4-\u17d3\u3099\u309a"
)
"""Marks that are part of the spelling, unlike an accent: Indic vowel signs, Japanese voicing."""
_WORD = re.compile(rf"(?:[^\W_]|[{SIGNS}])+")
_SIGN = re.compile(f"[{SIGNS}]")
_PLAIN_WORD = re.compile("[a-z0-9]+")
_PHONE = re.compile(r"\+?[0-9 ()./-]{7,25}")
_DIALLED = 7
STROKED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "\u0131": "i"}
)


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, joined by single spaces."""
    if text.isascii():
        return " ".join(_PLAIN_WORD.findall(text.lower()))
    decomposed = unicodedata.normalize("NFKD", text)
    text = "".join(c for c in decomposed if not unicodedata.combining(c) or _SIGN.match(c))
    return " ".join(_WORD.findall(text.casefold().translate(STROKED)))


def digits(text: str) -> str:
    """Those of a telephone number that stay the same from abroad."""
    return re.sub("[^0-9]", "", text.replace("(0)", "")).lstrip("0")


def dialled(text: str) -> str:
    """What all spellings of a telephone number share. Empty for any other text."""
    own = digits(text) if _PHONE.fullmatch(text) else ""
    return f"#{own[-_DIALLED:]}" if len(own) >= _DIALLED else ""
