"""Several values in one cell."""

import ast
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from clew.agent.readers.tables.wording import singular, words_of

_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)
_MOST_WORDS = 4
_PROSE = ("address", "comment", "coordinate", "description", "detail", "note", "remark")


def lists(heading: str, texts: Sequence[str]) -> dict[str, list[Any]]:
    """Each cell's values, if the column holds lists. A comma is also in `Oban, Scotland`, so the
    heading must be a plural, or the same values must turn up in different company."""
    if texts and all(text[0] + text[-1] == "[]" for text in texts):
        return _bracketed(texts)
    last = (words_of(heading) or ("",))[-1]
    if singular(last) in _PROSE:
        return {}
    is_plural = singular(last) != last or last == "ids"
    for mark in ";|\n,":
        if not any(mark in text for text in texts):
            continue
        split = {text: [x.strip() for x in text.split(mark) if x.strip()] for text in texts}
        uses = Counter(item for items in split.values() for item in set(items))
        if any(len(item.split()) > _MOST_WORDS for item in uses):
            return {}
        firsts = {items[0] for items in split.values() if items}
        later = {item for items in split.values() for item in items[1:] if item != items[0]}
        if is_plural or (
            2 * len(firsts & later) >= len(later) > 1 if mark == "," else len(uses) < uses.total()
        ):
            kind = int if all(map(_INTEGER.fullmatch, uses)) else str
            return {text: [*map(kind, dict.fromkeys(x))] for text, x in split.items() if x}
        break
    return {}


def _bracketed(texts: Sequence[str]) -> dict[str, list[Any]]:
    """As JSON or Python writes them."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            found = {text: parse(text) for text in texts}
            items = [item for each in found.values() for item in each]
            json.dumps(items, ensure_ascii=False).encode()
            if all(type(each) is list for each in found.values()):
                return found if {*map(type, items)} <= {str, int, float, bool} else {}
    return {}
