"""Spellings that are probably one thing typed twice. They stay apart, and the user is told."""

import unicodedata
from collections.abc import Iterable


def lookalikes(place: object, what: str, texts: Iterable[str]) -> list[str]:
    """A warning, if some differ only in letter case, width, spaces or a final full stop."""
    first: dict[str, str] = {}
    pairs = []
    for text in dict.fromkeys(texts):
        plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
        if first.setdefault(plain, text) != text:
            pairs.append(f"{first[plain][:40]!r} and {text[:40]!r}")
    more = f" (and {len(pairs) - 1:,} more pairs)" if len(pairs) > 1 else ""
    return [f"{place}: {what} {pair} look alike but were kept apart{more}." for pair in pairs[:1]]
