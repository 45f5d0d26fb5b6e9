"""Ranking the turns of a chat log, which mean little without who spoke and what came before."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from clew.agent.documents.asking import Asked
from clew.agent.english.dates import resolved
from clew.agent.english.terms import terms
from clew.graph_store.documents.finder import Candidate, Finder

_SEARCHED = 30
_WIDENED = 15
"""So many of the best bring their neighbours."""
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|wh(?:at|ich) (?:day|date|month|year))\b", re.IGNORECASE
)
_CONTEXT = 0.5
"""Every signal runs from 0 to 1. A turn's own count alike, and those around it half as much."""


def rank_chat(finder: Finder, asked: Asked, limit: int) -> dict[str, float]:
    """By key. The best has 1."""
    found = finder.nearest(asked.probe, max(limit, _SEARCHED))
    turns = {each.key: each for each in found if each.kind == "chat"}
    speakers = {name: frozenset(terms(name)) for name in {each.context for each in turns.values()}}
    said = {t: r for t, r in asked.rarities.items() if not any(t in s for s in speakers.values())}
    topic = replace(asked, rarities=said)

    def match(turn: Candidate) -> float:
        return turn.cosine + topic.share(turn.held)

    best = sorted(turns.values(), key=match, reverse=True)[:_WIDENED]
    turns |= _beside(finder, asked, best, turns)
    ranked = list(turns.values())
    turns |= _beside(finder, asked, ranked, turns)
    sittings: dict[str, float] = {}
    for turn in ranked:
        sittings[turn.sitting] = max(sittings.get(turn.sitting, -1.0), match(turn))

    def weighed(turn: Candidate) -> float:
        named = any(term in asked.rarities for term in terms(turn.context))
        dated = bool(_ASKS_WHEN.search(asked.text) and _is_dated(turn))
        beside = (match(turns[key]) for key in (turn.previous, turn.next) if key and key in turns)
        context = max(beside, default=0.0) + sittings[turn.sitting]
        return match(turn) + named + dated + _CONTEXT * context

    scores = {turn.key: weighed(turn) for turn in ranked}
    top = max(scores.values(), default=0.0)
    return {key: math.exp(score - top) for key, score in scores.items()}


def _beside(
    finder: Finder, asked: Asked, turns: Iterable[Candidate], known: Collection[str]
) -> dict[str, Candidate]:
    """The neighbours of these turns that are not known yet."""
    keys = {key for turn in turns for key in (turn.previous, turn.next) if key and key not in known}
    return {each.key: each for each in finder.nearest(asked.probe, 0, keys=sorted(keys))}


def _is_dated(turn: Candidate) -> bool:
    return bool(turn.at and resolved(turn.text, datetime.fromisoformat(turn.at)))
