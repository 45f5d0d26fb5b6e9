"""The first step of a search: how likely each passage is to be what the question starts from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from clew.agent.documents.asking import Asked
from clew.agent.english.terms import terms
from clew.graph_store.documents.finder import Candidate

_WORDS = 0.8
_NAMED = 0.4
"""Beside a weight of 1 for meaning."""
_SURE = 0.9
_SPREAD = 0.15


class Match(NamedTuple):
    passage: Candidate
    chance: float
    named: float
    """How surely the question names what the passage is about."""


def matches(asked: Asked, found: Sequence[Candidate], passages: int) -> list[Match]:
    """Best first. Each thing that the question names is a likely start, however it matches."""
    names = {name for each in found for name in each.about}
    whole = {n for n in names if not any(n != o and f" {n} " in f" {o} " for o in names)}

    def sureness(name: str) -> float:
        """A name is surely meant as one if its words would meet by chance in no passage."""
        rarity = sum(asked.rarities.get(term, 0.0) for term in terms(name))
        return min(1.0, rarity / math.log(passages + 2))

    named = [
        max((each.about[name] * sureness(name) for name in whole & {*each.about}), default=0.0)
        for each in found
    ]

    def covered(each: Candidate) -> float:
        """The words of a name say nothing where they are not that name."""
        absent = (name for name in whole if " " in name and name not in each.names)
        own = {term for name in each.names for term in terms(name)}
        return asked.covered(each, frozenset(term for n in absent for term in terms(n)) - own)

    chances = against_best(
        [
            each.cosine + _WORDS * covered(each) + _NAMED * name
            for each, name in zip(found, named, strict=True)
        ]
    )
    return sorted(
        (
            Match(each, max(chance, _SURE * name**2), name)
            for each, chance, name in zip(found, chances, named, strict=True)
        ),
        key=lambda match: -match.chance,
    )


def against_best(scores: Sequence[float], at_least: float = -math.inf) -> list[float]:
    """The best gets 1, and the others less the further they fall behind."""
    top = max([at_least, *scores])
    return [math.exp((score - top) / _SPREAD) for score in scores]
