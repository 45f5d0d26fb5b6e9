"""Brings new facts into the memory: what they confirm, and what they put an end to."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.memory import fitting, meanings, taxonomy, topics
from clew.agent.memory.notebook import Notebook, bare, topic_cue
from clew.agent.memory.phrasing import recited
from clew.agent.memory.results import Claim, Kept
from clew.graph_store.ledger import Ledger
from clew.graph_store.told import Thing, Told

_GIVING_UP = (
    *("sell", "leave", "quit", "give up", "give away", "stop", "cancel", "fire", "rehome", "sack"),
    *(
        "scrap",
        "throw out",
        "throw away",
        "ditch",
        "dump",
        "move out",
        "drop out",
        "rid",
        "trade in",
    ),
)
_DYING = ("die", "pass away")
_OPPOSED = {"like", "dislike"}
_MOST_SOURCES = 50


def keep(ledger: Ledger, claims: Sequence[Claim], turn: str, now: datetime, sure: float) -> Kept:
    notebook = Notebook(ledger)
    notebook.read(cue for claim in claims for cue in _peers(claim.fact))
    new: dict[str, Told] = {}
    confirmed: dict[str, Told] = {}
    ended: dict[str, Told] = {}
    order = max([time.time_ns(), *(fact.order + 1 for fact in notebook)])
    for at, claim in enumerate(claims):
        fact = replace(claim.fact, turns=(turn,), learned=now, confidence=sure, order=order + at)
        if same := next((old for old in notebook if _repeats(fact, old, notebook)), None):
            if same.id not in new:
                turns = tuple(dict.fromkeys((*same.turns, turn)))[-_MOST_SOURCES:]
                best = max(same.confidence, sure)
                confirmed[same.id] = replace(same, turns=turns, confidence=best, order=fact.order)
            continue
        standing = [old for old in notebook if old.current and not _is_sibling(old, fact, new)]
        rivals = [old for old in standing if _ends(claim, old, notebook)]
        rivals = rivals[:1] if claim.change == "correct" else rivals
        if later := next((old for old in rivals if _is_later(old, fact)), None):
            fact, rivals = replace(fact, current=False, until=later.since, ended_by=later.id), []
        for old in rivals:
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
    related = {*topics.lineage(fact.topic)[:2], _ended_topic(fact)}
    return cues | {topic_cue(things[0], topic) for topic in related}


def _is_sibling(old: Told, fact: Told, new: dict[str, Told]) -> bool:
    """ "I work at A and B" gives two, and neither ends the other."""
    return old.id in new and old.relation == fact.relation and old.negated == fact.negated


def _is_later(old: Told, fact: Told) -> bool:
    """News can come out of order: "I moved to X in 2019", after "I moved to Y in 2023"."""
    dated = all(any(part.role == "when" for part in each.parts) for each in (old, fact))
    return (
        dated
        and old.topic == fact.topic
        and bool(old.since and fact.since and fact.since < old.since)
    )


def _alike(one: Thing, other: Thing, notebook: Notebook) -> bool:
    if notebook.same(one, other):
        return True
    common = not one.named and not other.named and one.noun == other.noun
    mine, theirs = (meanings.stems(each.name.split()) for each in (one, other))
    return common and (mine <= theirs or theirs <= mine) and one.id == bare(one.name).id


def _same_relation(fact: Told, old: Told) -> bool:
    mine, theirs = (
        fitting.modifiers(f.relation.split()) if f.nominal else frozenset() for f in (fact, old)
    )
    if topics.topic(fact.topic) and topics.topic(old.topic):
        kin = topics.value_of(fact.topic) == "person"
        related = fact.topic in topics.lineage(old.topic) or old.topic in topics.lineage(fact.topic)
        return mine == theirs and (fact.topic == old.topic or (kin and related))
    if fact.nominal and old.nominal:
        return mine == theirs and meanings.same_noun(fact.topic, old.topic)
    return fact.topic == old.topic and fact.nominal == old.nominal


def _repeats(fact: Told, old: Told, notebook: Notebook) -> bool:
    alike = (fact.negated, fact.current) == (old.negated, old.current) and bool(old.confidence)
    if not alike or fact.topic != old.topic or not _same_relation(fact, old):
        return False
    same = notebook.same
    is_topic = bool(topics.topic(fact.topic)) and fact.topic != "location"
    return (
        same(fact.parts[0].thing, old.parts[0].thing)
        and all(
            any(
                same(part.thing, each.thing) and (part.role == each.role or is_topic)
                for each in old.parts[1:]
            )
            for part in fact.parts[1:]
        )
        and bool(fact.parts[1:]) == bool(old.parts[1:])
    )


def _ends(claim: Claim, old: Told, notebook: Notebook) -> bool:
    fact = claim.fact
    subject, values = fact.parts[0].thing, [p.thing for p in fact.parts[1:] if p.role != "when"]
    held = old.parts[1].thing if old.parts[1:] else None
    lasting = old.until is None and not old.negated
    if fact.topic in _DYING and not fact.negated:
        return bool(
            held and old.nominal and meanings.is_animal(held.noun) and notebook.same(held, subject)
        )
    if fact.topic == "retrieval" and old.topic == "location" and not fact.negated:
        return any(notebook.same(value, old.parts[0].thing) for value in values[:1])
    if not notebook.same(subject, old.parts[0].thing):
        return False
    shares = bool(held) and any(held and _alike(value, held, notebook) for value in values[:1])
    if not fact.negated and (fact.topic in _GIVING_UP or _ended_topic(fact)):
        if not values:
            return lasting and _ended_topic(fact) in topics.lineage(old.topic)
        leaves_behind = fact.topic == "leave" and held and not held.named
        return shares and not leaves_behind and (lasting or old.topic == "purchase")
    related = _same_relation(fact, old)
    if fact.negated and not old.negated:
        any_of_them = not values or (fact.nominal and not values[0].named)
        return (related and (shares or any_of_them)) or (fact.nominal and shares and lasting)
    if old.negated:
        return (
            related
            and fact.current
            and not fact.negated
            and (shares or not held or (old.nominal and not held.named))
        )
    if not fact.current:
        return related and shares and lasting and fact.topic != "location" and not fact.until
    if {fact.topic, old.topic} == _OPPOSED:
        return shares
    if not related or claim.change == "add" or not held or not fact.parts[1:]:
        return False
    return not notebook.same(fact.parts[1].thing, held) and (
        claim.change != "replace" or fact.nominal or _is_its_like(fact, old)
    )


def _ended_topic(fact: Told) -> str:
    """The relation that a verb such as "resign" ends."""
    roles = [part.role for part in fact.parts[1:2] if part.role != "when"] or [
        "object",
        "from",
        "with",
    ]
    wordings = (topics.of_verb(fact.topic, role) for role in roles)
    return next((each.topic for each in wordings if each and each.ends), "")


def _is_its_like(fact: Told, old: Told) -> bool:
    """ "I use Linux now" does not end "I use a cane"."""
    new, held = fact.parts[1], old.parts[1]
    if new.role != held.role:
        return False
    known = all(taxonomy.is_common_noun(each.thing.noun) for each in (new, held))
    return meanings.likeness(new.thing.name, [held.thing.name]) > (0.3 if known else 0.12)


def _reply(new: Sequence[Told], confirmed: Sequence[Told], ended: Sequence[Told]) -> str:
    if not new:
        return f"I knew that: {recited(confirmed)}." if confirmed else "There is nothing to keep."
    over = f" No longer: {recited(ended)}." if ended else ""
    return f"Noted: {recited(new)}.{over}"
