"""What kind of thing a noun is, and which words mean the same, from WordNet."""

import gzip
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).parent / "taxonomy.gz"
_IRREGULAR = {"children": "child", "people": "person", "wives": "wife", "teeth": "tooth"}
_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))


class _Sense(NamedTuple):
    words: tuple[str, ...]
    broader: tuple[int, ...]
    verbs: tuple[str, ...]
    proper: bool


@cache
def _tables() -> tuple[list[str], str]:
    senses, _, index = gzip.decompress(FILE.read_bytes()).decode().partition("\n\n")
    return senses.split("\n"), f"\n{index}"


@lru_cache(maxsize=20_000)
def _numbers(entry: str) -> tuple[int, ...]:
    index = _tables()[1]
    start = index.find(f"\n{entry}=")
    listed = index[start + len(entry) + 2 : index.index("\n", start + 1)] if start >= 0 else ""
    return tuple(int(number, 16) for number in listed.split())


@lru_cache(maxsize=20_000)
def _sense(number: int) -> _Sense:
    words, broader, verbs = _tables()[0][number].split("|")
    return _Sense(
        tuple(word.replace("_", " ") for word in words.lstrip("!").split()),
        tuple(int(each, 16) for each in broader.split()),
        tuple(verbs.split()),
        words.startswith("!"),
    )


def _senses(noun: str) -> tuple[int, ...]:
    return _numbers(noun.replace(" ", "_"))


@lru_cache(maxsize=20_000)
def singular(noun: str) -> str:
    if noun in _IRREGULAR or noun.endswith(("ss", "us", "is", "ics")) or len(noun) < 4:
        return _IRREGULAR.get(noun, noun)
    forms = [noun.removesuffix(end) + new for end, new in _ENDINGS if noun.endswith(end)]
    return next((form for form in forms if _senses(form)), noun)


def is_noun(noun: str) -> bool:
    return bool(_senses(noun))


@lru_cache(maxsize=20_000)
def _ancestors(noun: str, senses: int, steps: int = 20) -> frozenset[int]:
    found: set[int] = set()
    level = set(_senses(noun)[:senses])
    for _ in range(steps + 1):
        found |= level
        level = {wider for number in level for wider in _sense(number).broader}
    return frozenset(found)


def is_a(noun: str, *kinds: str, senses: int = 1) -> bool:
    """Whether the noun, in one of its commonest senses, is of one of these kinds."""
    above = _ancestors(noun, senses)
    return noun in kinds or any(not above.isdisjoint(_senses(kind)[:3]) for kind in kinds)
