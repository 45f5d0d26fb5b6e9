"""What kind of thing a noun is, and which words mean the same, from WordNet."""

import gzip
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).parent / "taxonomy.gz"
_IRREGULAR = {"children": "child", "people": "person", "wives": "wife", "teeth": "tooth"}
_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_EVERYDAY_KINDS = {
    "pet": ("animal",),
    "breed": ("dog", "cat", "horse"),
    "food": ("nutriment", "produce", "fruit", "herb", "seafood"),
    "subject": ("discipline", "language"),
    "instrument": ("musical instrument",),
    "medication": ("drug",),
    "medicine": ("drug",),
    "condition": ("disease", "disorder"),
    "town": ("city",),
    "city": ("town",),
    "place": ("location", "structure"),
    "sport": ("game",),
    "game": ("sport",),
    "drink": ("beverage",),
}
"""What people mean by a kind, where WordNet files it elsewhere."""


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


def is_common_noun(noun: str) -> bool:
    return any(not _sense(number).proper for number in _senses(noun)[:1])


def is_verb(lemma: str) -> bool:
    return bool(_numbers(f"to {lemma}"))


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
    meant = (*kinds, *(other for kind in kinds for other in _EVERYDAY_KINDS.get(kind, ())))
    above = _ancestors(noun, senses)
    return noun in meant or any(not above.isdisjoint(_senses(kind)[:3]) for kind in meant)


def broader(noun: str) -> set[str]:
    """A few nouns by which someone might ask for it."""
    near = {word for number in _ancestors(noun, 1, 3) for word in _sense(number).words[:1]}
    return near | {kind for kind in _EVERYDAY_KINDS if is_a(noun, kind)}


def are_synonyms(one: str, other: str, verbs: bool = False) -> bool:
    """Whether a common sense of each is the same."""
    mine, theirs = (_numbers("to " * verbs + word.replace(" ", "_")) for word in (one, other))
    return one == other or any(sense in theirs[: 3 - at] for at, sense in enumerate(mine[:3]))


def verbs_of(noun: str) -> frozenset[str]:
    """What someone so called does: an author writes."""
    return frozenset(verb for number in _senses(noun)[:3] for verb in _sense(number).verbs)


def is_name(word: str) -> bool:
    """Whether a word in lower case is likelier a name than a common noun."""
    return not is_common_noun(word) and not word.endswith("ing")
