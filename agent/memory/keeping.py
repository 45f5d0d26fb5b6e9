"""Brings new facts into the memory: what they confirm, and what they put an end to."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.memory import topics
from clew.agent.memory.conflicts import ended_topic, ends, repeats
from clew.agent.memory.notebook import YOU, Notebook, bare, topic_cue, word_cues
from clew.agent.memory.phrasing import recited
from clew.agent.memory.results import Claim, Kept
from clew.cypher.describe.english import listed
from clew.graph_store.ledger import Ledger
from clew.graph_store.told import Told

_MOST_SOURCES = 50
"""A fact keeps its first source and its latest ones."""


def keep(ledger: Ledger, claims: Sequence[Claim], turn: str, now: datetime, sure: float) -> Kept:
    notebook = Notebook(ledger)
    notebook.read(cue for claim in claims for cue in _peers(claim.fact))
    new: dict[str, Told] = {}
    confirmed: dict[str, Told] = {}
    ended: dict[str, Told] = {}
    first = max([time.time_ns(), *(fact.order + 1 for fact in notebook)])
    for order, claim in enumerate(claims, first):
        fact = replace(claim.fact, turns=(turn,), learned=now, confidence=sure, order=order)
        if same := next((old for old in notebook if repeats(fact, old, notebook)), None):
            if same.id not in new:
                confirmed[same.id] = _confirmed(same, fact)
            continue
        standing = [old for old in notebook if old.current and not _is_sibling(old, fact, new)]
        rivals = [old for old in standing if ends(claim, old, notebook)]
        if later := next((old for old in rivals if _is_later(old, fact)), None):
            fact, rivals = replace(fact, current=False, until=later.since, ended_by=later.id), []
        for old in rivals[:1] if claim.change == "correct" else rivals:
            belief = 0.0 if claim.change == "correct" else old.confidence
            until = old.until or fact.since or now
            over = replace(old, current=False, until=until, ended_by=fact.id, confidence=belief)
            (new if old.id in new else ended)[old.id] = over
            confirmed.pop(old.id, None)
        new[fact.id] = fact
        notebook.add([*ended.values(), *new.values()])
    ledger.write(list(new.values()), [*confirmed.values(), *ended.values()])
    kept = tuple(new.values()), tuple(confirmed.values()), tuple(ended.values())
    return Kept(*kept, _reply(*kept))


def _peers(fact: Told) -> set[str]:
    things = [part.thing for part in fact.parts]
    cues = {thing.id for thing in things} | {bare(thing.name).id for thing in things}
    cues |= word_cues(*(thing.noun for thing in things[1:]), fact.relation)
    related = {*topics.lineage(fact.topic)[:2], ended_topic(fact)} - {""}
    return (cues - {YOU.id, bare(YOU.name).id}) | {topic_cue(things[0], topic) for topic in related}


def _confirmed(old: Told, fact: Told) -> Told:
    first, *later = dict.fromkeys((*old.turns, *fact.turns))
    belief = max(old.confidence, fact.confidence)
    return replace(old, turns=(first, *later[-_MOST_SOURCES:]), confidence=belief, order=fact.order)


def _is_sibling(old: Told, fact: Told, new: dict[str, Told]) -> bool:
    """ "I work at A and B" gives two, and neither ends the other."""
    return old.id in new and old.relation == fact.relation and old.negated == fact.negated


def _is_later(old: Told, fact: Told) -> bool:
    """News can come out of order: "I moved to X in 2019", after "I moved to Y in 2023"."""
    dated = all(any(part.role == "when" for part in each.parts) for each in (old, fact))
    is_earlier = bool(old.since and fact.since and fact.since < old.since)
    return dated and is_earlier and old.topic == fact.topic


def _reply(new: Sequence[Told], confirmed: Sequence[Told], ended: Sequence[Told]) -> str:
    if not new:
        return f"I knew that: {recited(confirmed)}."
    said = [fact for fact in new if not _goes_without_saying(fact, new)]
    over = [fact for fact in ended if fact.topic != "location" and not fact.negated]
    successors = {fact.id: fact.topic for fact in new if not fact.negated}
    replaced = [fact for fact in over if successors.get(fact.ended_by or "") == fact.topic]
    values = listed(list(dict.fromkeys(fact.object for fact in replaced)), "and")
    over = [fact for fact in over if fact not in replaced and fact.topic != "purchase"]
    told = f"Noted: {recited(said)}." + f" That replaces {values}." * bool(replaced)
    return told + f" No longer: {recited(over)}." * bool(over)


def _goes_without_saying(fact: Told, new: Sequence[Told]) -> bool:
    """That you have a phone, or where it is, when another fact says where you put your phone."""
    if fact.topic == "location":
        own = {part.thing for part in fact.parts}
        return any(f.parts[2:] and own <= {part.thing for part in f.parts[1:]} for f in new)
    if not fact.nominal or not (fact.object.startswith("your ") or "'s " in fact.object):
        return False
    return any(fact.parts[1].thing == part.thing for f in new if f != fact for part in f.parts)
