"""The everyday relations of `topics.txt`, and the words that lead to each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Topic:
    name: str
    single: bool
    """Whether a new value takes the place of the old."""
    value: str
    """`place`, `person` or nothing."""
    broader: str
    converse: str


class Wording(NamedTuple):
    topic: str
    begins: bool = False
    ends: bool = False
    swapped: bool = False


class _Table(NamedTuple):
    topics: dict[str, Topic]
    nouns: dict[str, Wording]
    verbs: dict[tuple[str, str], Wording]
    heads: set[str]


@cache
def _table() -> _Table:
    table = _Table({}, {}, {}, set())
    for line in (Path(__file__).parent / "topics.txt").read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("//"):
            continue
        head, nouns, verbs = line.split("|")
        name, _, traits = head.partition(":")
        traits, _, converse = traits.partition("~")
        traits, _, wider = traits.partition("<")
        number, _, value = traits.strip().partition(" ")
        table.topics[name] = Topic(name, number == "one", value, wider.strip(), converse.strip())
        for entry in filter(None, map(str.strip, nouns.split(","))):
            table.nouns[entry.lstrip("<")] = Wording(name, swapped="<" in entry)
        for entry in filter(None, map(str.strip, verbs.split(","))):
            words = entry.lstrip("+-<").replace("next to", "next_to").replace("out of", "out_of")
            verb, _, role = words.rpartition(" ")
            marks = entry[: len(entry) - len(words)]
            role = "object" if role == "." else role.replace("_", " ")
            table.verbs[verb, role] = Wording(name, "+" in marks, "-" in marks, "<" in marks)
            table.heads.add(verb)
    return table


def topic(name: str) -> Topic | None:
    return _table().topics.get(name)


def of_verb(verb: str, role: str) -> Wording | None:
    return _table().verbs.get((verb, role))


def is_verb(verb: str) -> bool:
    return verb in _table().heads


def of_noun(words: Sequence[str]) -> tuple[Wording | None, tuple[str, ...]]:
    """The topic of the longest ending of these words that has one, and the words before it."""
    for start in range(len(words)):
        noun = " ".join(words[start:])
        # A room number is not a phone number.
        if noun in _table().nouns and not (start and noun in ("number", "address", "name", "date")):
            return _table().nouns[noun], tuple(words[:start])
    return None, tuple(words[:-1])


def lineage(name: str) -> list[str]:
    """The topic and those broader than it."""
    found = topic(name)
    return [name, *lineage(found.broader)] if found and found.broader else [name]


def converse(name: str) -> str:
    """If A is B's daughter, B is A's parent."""
    return next((t.converse for each in lineage(name) if (t := topic(each)) and t.converse), "")


def is_single(name: str) -> bool:
    return bool((found := topic(name)) and found.single)


def value_of(name: str) -> str:
    return found.value if (found := topic(name)) else ""


def of_head(verb: str) -> set[str]:
    """The topics to which a verb can lead."""
    return {found.topic for (each, _), found in _table().verbs.items() if each == verb}


def nouns_of(name: str) -> list[str]:
    return [noun for noun, found in _table().nouns.items() if found == Wording(name)]
