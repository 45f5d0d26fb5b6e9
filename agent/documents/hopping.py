"""Ranking passages: those that match the question, then those that they lead to.

What a passage leaves of the question is its sub-question. The next passage is one that answers
that, and that shares with it an entity which the question did not name.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.agent.documents.asking import Asked
from clew.agent.documents.chats import rank_chat
from clew.agent.documents.findings import Via
from clew.agent.documents.matching import Match, against_best, matches
from clew.agent.english.terms import terms
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.finder import Finder, Link, Neighbour, Probe

_SEARCHED = 15
_STARTS = 3
_FLOOR = 0.01
_SURELY_NAMED = 0.7
_ONWARD = 0.85
"""The best hop from a passage ranks just behind it."""
_FLATTENING = 0.25
"""Chances fall too steeply to be shown as they are."""

_MEANING = 0.5
_LINK = 0.7
"""Beside a weight of 1 for the words that a hop adds."""
_MENTION = 0.8
_ADJACENT = 0.5
"""Beside 1 for a link to a passage that is about the entity."""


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
    ways = {match.passage.key: Ranked(match.passage.key, match.chance) for match in texts}
    for hop in _hops(finder, embedder, asked, texts):
        if hop.key not in ways or hop.score > ways[hop.key].score:
            ways[hop.key] = hop
    scores = {key: way.score**_FLATTENING for key, way in ways.items()}
    if spoken := [match.chance for match in matched if match.passage.kind == "chat"]:
        turns = rank_chat(finder, asked, limit)
        scores |= {key: max(spoken) ** _FLATTENING * score for key, score in turns.items()}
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
    probes = {
        start.passage.key: Probe([t for t in asked.rarities if t not in held], vector)
        for start, held, vector in zip(starts, helds, embedder.embed(lefts).tolist(), strict=True)
    }
    keys = [match.passage.key for match in matched[:_SEARCHED]]
    onward = finder.onward(asked.probe, probes, keys, asked.phrases)
    for start, held, left in zip(starts, helds, lefts, strict=True):
        near = onward.get(start.passage.key, [])
        bonds = [_bond(each, finder.passages_held) for each in near]
        chances = against_best(
            [
                _MEANING * each.passage.cosine + asked.covered(each.passage, held) + _LINK * bond
                for each, (bond, _) in zip(near, bonds, strict=True)
            ],
            at_least=_LINK,  # Where nothing is as good as a plain link, the best leads nowhere too.
        )
        for each, chance, (bond, name) in zip(near, chances, bonds, strict=True):
            via = Via(start.passage.key, name) if bond else None
            yield Ranked(each.passage.key, _ONWARD * start.chance * chance, via, f"{name}: {left}")


def _bond(neighbour: Neighbour, passages: int) -> tuple[float, str]:
    """How strongly it is tied to the start, and by which entity."""
    links = ((_strength(link, passages), link.name) for link in neighbour.links)
    strength, name = max(links, key=lambda link: (link[0], len(link[1])), default=(0.0, ""))
    return max(strength, _ADJACENT * neighbour.adjacent), name


def _strength(link: Link, passages: int) -> float:
    """The more passages name an entity, the less it says that two of them do."""
    weight = link.from_weight * link.to_weight
    if link.to_about:
        return weight * (1 - math.log(max(1, link.degree - 1)) / math.log(passages + 1))
    return weight * _MENTION / math.sqrt(link.degree - 1)
