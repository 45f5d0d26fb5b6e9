"""Brings facts into the index and takes them out, with what that means for the others."""

import re
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.english.words import FUNCTION_WORDS
from clew.agent.memory.cues import cues_of, ids_of, topic_cue
from clew.agent.memory.phrasing import recited
from clew.agent.memory.results import Claim, Kept
from clew.cypher.describe.english import listed
from clew.graph_store.ledger import ALL, Ledger, ended_cue, turn_cue
from clew.graph_store.told import Told

_PEERS = 200
_MOST_SOURCES = 50
"""A fact keeps its first source and its latest ones."""
_CHANGING = ("employer", "job", "car", "school")
"""One can have two of these, so only a message that speaks of a change ends the old one."""
_RELATED = {"like": "dislike", "dislike": "like", "own": "car", "car": "own"}


def keep(ledger: Ledger, claims: Sequence[Claim], turn: str, now: datetime) -> Kept:
    cues = {topic_cue(c.fact, t) for c in claims for t in ("", _RELATED.get(c.fact.topic, ""))}
    known = {fact.id: fact for fact in ledger.cued(cues, _PEERS).facts}
    stored, told, ended = dict(known), list[str](), list[Told]()
    first = max([time.time_ns(), *(fact.order + 1 for fact in known.values())])
    for order, claim in enumerate(claims, first):
        fact = replace(claim.fact, turns=(turn,), learned=now, order=order)
        peers = [old for old in known.values() if _are_peers(old, fact)]
        if same := next((old for old in peers if _repeats(fact, old)), None):
            start, *others = dict.fromkeys((*same.turns, turn))
            known[same.id] = replace(same, turns=(start, *others[-_MOST_SOURCES:]), order=order)
            told.append(same.id)
            continue
        rivals = [
            old for old in peers if old.current and turn not in old.turns and _ends(claim, old)
        ]
        if later := next((old for old in rivals if _is_later(old, fact)), None):
            fact, rivals = replace(fact, current=False, until=later.since, ended_by=later.id), []
        for old in rivals[:1] if claim.state == "fix" else rivals:
            belief = 0.0 if claim.state == "fix" else old.confidence
            until = fact.since or now
            known[old.id] = replace(
                old, current=False, until=until, ended_by=fact.id, confidence=belief
            )
            ended += [old] * (not fact.negated and not old.negated and old.topic == fact.topic)
        if fact.negated and rivals and fact.object.startswith("your "):  # "I quit my job"
            quote = fact.quote[: fact.quote.rindex(fact.object[4:])].rpartition(" ")[0] + " "
            fact = replace(fact, parts=rivals[0].parts[:2], quote=quote + rivals[0].object)
            fact = replace(fact, cues=cues_of(fact))
        known[fact.id] = fact
        told.append(fact.id)
    new = [fact for id, fact in known.items() if id not in stored]
    ledger.write(new, [known[id] for id, fact in stored.items() if known[id] != fact])
    facts = tuple(known[id] for id in dict.fromkeys(told))
    replaced = f" That replaces {listed([old.object for old in ended], 'and')}." if ended else ""
    return Kept(facts, f"{'Noted' if new else 'I knew that'}: {recited(facts)}.{replaced}")


def _are_peers(old: Told, fact: Told) -> bool:
    """ "My cousin Kim" and "my dentist Kim" are two people."""
    nouns = {each.parts[0].thing.noun.lower() for each in (old, fact)} - {""}
    is_related = old.topic in (fact.topic, _RELATED.get(fact.topic)) or topic_cue(fact) in old.cues
    return is_related and ids_of(old)[0] == ids_of(fact)[0] and len(nouns) < 2


def _repeats(fact: Told, old: Told) -> bool:
    sides = ((ids_of(each), each.topic, each.negated, each.current) for each in (old, fact))
    return next(sides) == next(sides) and bool(old.confidence)


def _ends(claim: Claim, old: Told) -> bool:
    fact = claim.fact
    these, those = (
        {*re.findall(r"[\w+#]+", each.object.casefold())} - FUNCTION_WORDS for each in (fact, old)
    )
    is_same = bool(these and those) and (these <= those or those <= these)
    if old.topic != fact.topic and "like" in fact.topic:  # To hate it is no longer to like it.
        return is_same and not (old.negated or fact.negated) and fact.current
    if fact.negated or not fact.current:
        is_general = claim.state == "over" and fact.object.startswith("your ")  # "I quit my job"
        is_general &= claim.is_single or fact.topic in _CHANGING
        return not old.negated and (is_same or is_general)
    if old.negated or old.topic in _RELATED.keys() - {fact.topic}:
        return is_same and old.negated
    is_change = claim.state == "fix" or (claim.state == "new" and fact.topic in _CHANGING)
    return is_change or (claim.is_single and claim.state != "also")


def _is_later(old: Told, fact: Told) -> bool:
    """News can come out of order: "I moved to X in 2019", after "I moved to Y in 2023"."""
    is_dated = any(part.role == "when" for part in old.parts)
    return bool(is_dated and old.since and fact.since and fact.since.year < old.since.year)


def forget(ledger: Ledger, ids: Collection[str]) -> list[Told]:
    """What they superseded stays over: the user has not said that it holds again."""
    gone = ledger.by_id(ids)
    ledger.write(changed=_orphaned(ledger, gone, revive=False), gone=gone)
    return gone


def forget_turns(ledger: Ledger, turns: Collection[str]) -> list[Told]:
    """As though they had not been said, so what they superseded holds again."""
    told = ledger.cued(map(turn_cue, turns), ALL).facts
    left = [replace(f, turns=tuple(t for t in f.turns if t not in turns)) for f in told]
    gone = [fact for fact, rest in zip(told, left, strict=True) if not rest.turns]
    changed = {fact.id: fact for fact in left if fact.turns}
    for fact in _orphaned(ledger, gone, revive=True):
        changed[fact.id] = replace(fact, turns=changed.get(fact.id, fact).turns)
    ledger.write(changed=list(changed.values()), gone=gone)
    return gone


def _orphaned(ledger: Ledger, gone: Sequence[Told], revive: bool) -> list[Told]:
    """The facts that these ended, each now ended by the next that stays, or by none."""
    successors = {fact.id: fact.ended_by for fact in gone}
    changed = []
    for fact in ledger.cued(map(ended_cue, successors), ALL).facts:
        by = fact.ended_by
        while by in successors:
            by = successors[by]
        if fact.id in successors:
            continue
        if revive and by is None:
            fact = replace(fact, current=True, until=None, confidence=fact.confidence or 1.0)
        changed.append(replace(fact, ended_by=by))
    return changed
