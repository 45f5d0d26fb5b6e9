"""Ranking passages: those that match the question, then those that they lead to."""

import math
from typing import NamedTuple

from clew.agent.documents.asking import Asked
from clew.agent.documents.findings import Via
from clew.agent.documents.terms import terms
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.finder import Candidate, Finder, Link, Probe


class Ranked(NamedTuple):
    key: str
    score: float
    via: Via | None = None
    asked: str = ""
    """The sub-question that found it."""


def rank(finder: Finder, embedder: Embedder, asked: Asked, limit: int) -> list[Ranked]:
    found = finder.nearest(asked.probe, max(limit, 15), asked.phrases)
    if not found:
        return []
    names = {name for each in found for name in each.about}
    whole = {n for n in names if not any(n != o and f" {n} " in f" {o} " for o in names)}

    def named(each: Candidate) -> float:
        rare = {n: sum(asked.rarities.get(t, 0) for t in terms(n)) for n in whole & {*each.about}}
        return max((each.about[n] * min(1, r / 8) for n, r in rare.items()), default=0)

    base = {c.key: c.cosine + 0.8 * asked.covered(c) + 0.4 * named(c) for c in found}
    top = max(base.values())
    ranked = {
        c.key: Ranked(c.key, max(math.exp((base[c.key] - top) / 0.15), 0.9 * named(c) ** 4))
        for c in found
    }
    starts = sorted(found, key=lambda c: -ranked[c.key].score)[:3]
    lefts = [asked.without(c.held) for c in starts]
    probes = [
        (c.key, Probe([t for t in asked.rarities if t not in c.held], vector))
        for c, vector in zip(starts, embedder.embed(lefts).tolist(), strict=True)
    ]
    weights = [ranked[c.key].score for c in starts]
    onward = finder.onward(asked.probe, probes, list(base))
    for start, weight, left, (_, near) in zip(starts, weights, lefts, onward, strict=True):
        scored = []
        for each in near:
            link, name = max(((_strength(k), k.name) for k in each.links), default=(0.0, ""))
            gain = asked.covered(each.passage, start.held)
            scored.append((0.5 * each.cosine + gain + 0.7 * link, each.passage.key, name))
        best = max((s[0] for s in scored), default=0.0)
        for value, key, name in scored:
            score = 0.85 * weight * math.exp((value - best) / 0.15)
            if key not in ranked or score > ranked[key].score:
                ranked[key] = Ranked(key, score, Via(start.key, name), f"{name}: {left}")
    return list(ranked.values())


def _strength(link: Link) -> float:
    weight = link.from_weight * link.to_weight
    return weight if link.to_about else weight * 0.8 / math.sqrt(link.degree - 1)
