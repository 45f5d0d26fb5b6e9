"""The first step of a search: how likely each passage is to be what the question starts from."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from clew.agent.documents.asking import Asked
from clew.agent.documents.terms import terms
from clew.graph_store.documents.finder import Candidate
from clew.graph_store.folding import fold

# In log odds.
_MEANING = 10.0
_WORDS = 22.0
_NAMES = 5.0
_LOWER_CASE = 0.3
"""The weight of a name without a capital, in a question that gives other names theirs."""
_SURE = 0.95


class Match(NamedTuple):
    passage: Candidate
    chance: float
    named: float
    """How surely the question names what the passage is about."""


def matches(asked: Asked, found: Sequence[Candidate], passages: int) -> list[Match]:
    """Best first. Chances can sum to over 1, since a question may name several things."""
    capitals = {fold(word) for word in re.findall(r"\w+", asked.text)[1:] if not word.islower()}
    subjects: Counter[str] = Counter()
    for each in found:
        subjects.update(each.about)

    def written(name: str) -> float:
        return 1.0 if not capitals or capitals.intersection(name.split()) else _LOWER_CASE

    def sureness(name: str) -> float:
        rarity = sum(asked.rarities.get(term, 0.0) for term in terms(name))
        return written(name) * min(1.0, rarity / math.log(passages + 1))

    sure = {name: sureness(name) / math.sqrt(max(1, subjects[name])) for name in _whole(subjects)}
    mentioned = _whole({name for each in found for name in each.names})
    shares = {name: asked.share(terms(name)) for name in mentioned if written(name) == 1}
    titles = {name: frozenset(terms(name)) for name in sure if " " in name and name in shares}

    def scattered(each: Candidate) -> frozenset[str]:
        """The words of a name count half where they are not that name."""
        own = {term for name in each.names for term in terms(name)}
        return frozenset().union(*titles.values()) - own

    chances = softmax(
        _MEANING * each.cosine
        + _WORDS * (asked.covered(each) + asked.covered(each, scattered(each))) / 2
        + _NAMES * sum(_weighed(each.names, shares))
        for each in found
    )
    named = (max(_weighed(each.about, sure), default=0.0) for each in found)
    return sorted(
        (
            Match(each, either(chance, _SURE * name), name)
            for each, chance, name in zip(found, chances, named, strict=True)
        ),
        key=lambda match: -match.chance,
    )


def softmax(odds: Iterable[float]) -> list[float]:
    odds = list(odds)
    top = max(odds, default=0.0)
    weights = [math.exp(each - top) for each in odds]
    total = sum(weights)
    return [weight / total for weight in weights]


def either(one: float, other: float) -> float:
    return one + other - one * other


def _whole(names: Iterable[str]) -> list[str]:
    """Without those that are part of another."""
    names = sorted(names)
    return [name for name in names if not any(f" {name} " in f" {o} " for o in names if o != name)]


def _weighed(weights: Mapping[str, float], worths: Mapping[str, float]) -> Iterable[float]:
    return (weights[name] * worth for name, worth in worths.items() if name in weights)
