"""What English calls the two ends of a relationship, going by the relationship's name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from clew.agent.english.words import name_words, stem
from clew.cypher.describe.english import base_form, is_past, past_forms, plural

End = Literal["start", "end"]
Words = Sequence[str]

_OTHER: dict[End, End] = {"start": "end", "end": "start"}


class _Side(NamedTuple):
    nouns: str
    verbs: str = ""
    """Of which it is the subject."""


_CONVERSES = (
    (_Side("parent father mother dad mom mum"), _Side("child son daughter kid offspring")),
    (
        _Side("manager boss supervisor", "managed, supervised"),
        _Side("report subordinate", "reports to, works under"),
    ),
    (
        _Side("teacher tutor mentor adviser advisor", "taught, tutored, mentored, advised"),
        _Side("student pupil apprentice mentee", "studied under, trained under"),
    ),
)


@lru_cache(maxsize=1_024)
def verbs_for(type: tuple[str, ...]) -> list[tuple[Words, End, End]]:
    """Ways to say it, its own first, each with the end that is its subject, then its object."""
    own, subject = _active(type)
    verbs = [(own, subject)]
    verbs += [(v.split(), end) for side, end in _sides(type) for v in side.verbs.split(",") if v]
    return [(verb, end, _OTHER[end]) for verb, end in verbs]


@lru_cache(maxsize=4_096)
def named_end(type: str, noun: str) -> End | None:
    """The end that the noun stands for, as "follower" does for the start of `FOLLOWS`."""
    own, subject = _active(name_words(type))
    for side, end in _sides(name_words(type)):
        if _is_among(noun, side.nouns):
            return end
    match own:
        case (role, "of") if _is_among(noun, role):
            return subject
        case (verb,) if _is_doer(noun.removesuffix("s"), verb):
            return subject
    return None


def is_plain_role(type: str) -> bool:
    """Whether it is named by a noun alone, which by custom describes its end."""
    words = name_words(type)
    return len(words) == 1 and _active(words)[1] == "end"


def same_words(words: Words, others: Words) -> bool:
    return len(words) == len(others) and all(map(_same_verb, words, others))


def _active(type: Words) -> tuple[Words, End]:
    """In the active voice or with `of`, and the end that is then its subject."""
    match type:
        case ("is" | "was" | "are", *rest) if rest:
            return _active(rest)
        case ("has", *noun) if noun:
            return (*noun, "of"), "end"
        case (*verb, "by") if verb:
            return verb, "end"
        case (noun,) if any(_is_among(noun, side.nouns) for side in _CONVERSES[0]):
            return (noun, "of"), "end"
    return type, "start"


def _sides(type: Words) -> list[tuple[_Side, End]]:
    own, subject = _active(type)
    for pair in _CONVERSES:
        for same, converse in (pair, pair[::-1]):
            is_noun = list(own[1:]) == ["of"] and _is_among(own[0], same.nouns)
            if is_noun or any(same_words(own, verb.split()) for verb in same.verbs.split(",")):
                return [(same, subject), (converse, _OTHER[subject])]
    return []


def _is_among(noun: str, nouns: str) -> bool:
    return bool(noun) and plural(noun) in map(plural, nouns.split())


def _is_doer(noun: str, verb: str) -> bool:
    """`SPONSORS` may be a noun too, which runs the other way; `SPONSORED` and `FOLLOWS` are not."""
    if is_past(verb) and stem(noun) == stem(verb):
        return True
    is_derived = noun.endswith(("er", "or")) and noun != verb.removesuffix("s")
    return is_derived and any(_same_verb(root, verb) for root in (noun[:-2], noun[:-1]))


def _same_verb(one: str, other: str) -> bool:
    pasts = (past_forms(base_form(x) if x.endswith("s") else x) for x in (one, other))
    return bool(one) and (stem(one) == stem(other) or len(set(pasts)) == 1)
