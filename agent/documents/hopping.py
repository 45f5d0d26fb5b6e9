"""Ranking passages: those that match the question, then those that they lead to.

What a passage leaves of the question is its sub-question. The next passage is one that answers
that, and that shares with it an entity which the question did not name.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clew.agent.documents.asking import Asked
from clew.agent.documents.chats import rank_chat
from clew.agent.documents.findings import Via
from clew.agent.documents.matching import Match, either, matches, softmax
from clew.agent.documents.terms import terms
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.finder import Finder, Link, Neighbour, Probe

_SEARCHED = 15
_STARTS = 4
_FLOOR = 0.01
_SURELY_NAMED = 0.7
_ONWARD = 0.9
"""The chance that a question needs more than the passage it starts from."""
_FLATTENING = 0.25
"""Chances fall too steeply to be shown as they are."""

# In log odds.
_QUESTION = 7.0
_SUB_QUESTION = 10.0
_ALIKE = 4.0
_NEW_WORDS = 15.0
_WORDS = -6.0
_ABOUT = 5.0
_SHARED = 9.0
_ADJACENT = 5.0
_NAMED = 2.0


class Ranked(NamedTuple):
    key: str
    score: float
    via: Via | None = None
    asked: str = ""
    """The sub-question that found it."""


def rank(finder: Finder, embedder: Embedder, asked: Asked, limit: int) -> list[Ranked]:
    """The best scores about as well as it matches the question, and the others in proportion."""
    found = finder.nearest(asked.probe, max(limit, _SEARCHED), asked.phrases)
    if not found:
        return []
    matched = matches(asked, found, finder.passages_held)
    texts = [match for match in matched if match.passage.kind != "chat"]
    chances = {match.passage.key: match.chance for match in texts}
    ways = {key: Ranked(key, chance) for key, chance in chances.items()}
    for hop in _hops(finder, embedder, asked, texts):
        chances[hop.key] = either(chances.get(hop.key, 0.0), hop.score)
        if hop.key not in ways or hop.score > ways[hop.key].score:
            ways[hop.key] = hop
    scores = {key: chance**_FLATTENING for key, chance in chances.items()}
    if spoken := sum(match.chance for match in matched if match.passage.kind == "chat"):
        turns = rank_chat(finder, asked, limit)
        scores |= {key: min(spoken, 1) ** _FLATTENING * score for key, score in turns.items()}
    best = max(asked.fit(each.cosine, len(each.held)) for each in found)
    return [
        ways.get(key, Ranked(key, 0))._replace(score=max(best, _FLOOR) * score)
        for key, score in scores.items()
    ]


def _hops(
    finder: Finder, embedder: Embedder, asked: Asked, matched: Sequence[Match]
) -> Iterator[Ranked]:
    starts = [match for match in matched[:_STARTS] if match.chance >= _FLOOR]
    if not starts:
        return
    # Whatever else the question names is a start of its own, and no part of a sub-question.
    sure = (match.passage.about for match in matched if match.named >= _SURELY_NAMED)
    taken = {term for names in sure for name in names for term in terms(name)}
    helds = [start.passage.held | taken for start in starts]
    lefts = [asked.without(held) for held in helds]
    aims = _QUESTION * np.array(asked.vector) + _SUB_QUESTION * embedder.embed(lefts)
    probes = {
        start.passage.key: Probe([t for t in asked.rarities if t not in held], aim)
        for start, held, aim in zip(starts, helds, aims.tolist(), strict=True)
    }
    named = {match.passage.key: match.named for match in matched}
    onward = finder.onward(asked.probe, probes, list(named)[:_SEARCHED], asked.phrases)
    for start, held, left, aim in zip(starts, helds, lefts, aims, strict=True):
        near = onward.get(start.passage.key, [])
        bonds = list(_bonds(near, finder.passages_held))
        chances = softmax(
            float(np.linalg.norm(aim)) * each.passage.cosine
            + _ALIKE * each.likeness
            + _NEW_WORDS * asked.covered(each.passage, held)
            + _WORDS * asked.covered(each.passage)
            + _NAMED * named.get(each.passage.key, 0.0)
            + bond
            for each, (bond, _) in zip(near, bonds, strict=True)
        )
        for each, chance, (bond, name) in zip(near, chances, bonds, strict=True):
            via = Via(start.passage.key, name) if bond else None
            yield Ranked(each.passage.key, _ONWARD * start.chance * chance, via, f"{name}: {left}")


def _bonds(near: Sequence[Neighbour], passages: int) -> Iterator[tuple[float, str]]:
    """How strongly each is tied to the start, and by which entity."""
    rivals: Counter[str] = Counter()
    for each in near:
        rivals.update({link.key: link.to_weight for link in each.links if link.to_about})
    for each in near:
        parts = [(*_bond(link, rivals, passages), link.name) for link in each.links]
        if not parts:
            yield _ADJACENT * each.adjacent, ""
            continue
        bond = max(part[0] for part in parts) + max(part[1] for part in parts)
        strongest = max(parts, key=lambda part: (part[0] + part[1], len(part[2])))
        yield max(bond, _ADJACENT * each.adjacent), strongest[2]


def _bond(link: Link, rivals: Mapping[str, float], passages: int) -> tuple[float, float]:
    """For being about the entity, and for sharing it. The more passages do, the less it says."""
    weight = link.from_weight * link.to_weight
    about = weight / max(1.0, rivals[link.key]) ** 0.25 if link.to_about else 0.0
    rarity = 1 - math.log(max(1, link.degree - 1)) / math.log(passages + 1)
    return _ABOUT * about, _SHARED * weight * rarity
