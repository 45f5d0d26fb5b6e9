"""Which facts a request to forget speaks of, and what their going means for the others."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.memory import meanings, topics
from clew.agent.memory.answering import about
from clew.agent.memory.clauses import WHAT
from clew.agent.memory.finding import Found, noun
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.matching import matches
from clew.agent.memory.notebook import DEEPEST, Notebook, cues_for
from clew.agent.memory.predicates import propositions
from clew.agent.memory.solving import Solver
from clew.graph_store.ledger import ALL, Ledger, ended_cue, turn_cue
from clew.graph_store.told import Told

_SURE = 0.7
_PIECES = ("thing", "part", "bit", "stuff", "fact", "note", "detail", "information", "info")


def spoken_of(notebook: Notebook, clause: Clause, now: datetime) -> list[Told]:
    notebook.read(cues_for(clause.walk(), clause), DEEPEST)
    solver, ever = Solver(notebook, now), replace(clause, marks=clause.marks | {"all"})
    gap = clause.gap
    if clause.verb == "about" or gap is WHAT:
        facts = [fact for phrase in clause.subjects for fact in _of_phrase(solver, phrase)]
    elif gap:
        facts = [each.path[-1] for each in solver.every(ever) if each.path and each.score > _SURE]
    else:
        asked = list(propositions(plain(clause)))
        asked = [
            replace(p, parts=()) if "had" in p.marks and not p.parts[0][1].name else p
            for p in asked
        ]
        facts = [found.path[-1] for each in asked for found in matches(solver, each)]
    # What ended a fact can give it away: "I left X", "I don't live in X any more".
    values = {part.thing.id for fact in facts for part in fact.parts[1:2]}
    ends = {fact.ended_by for fact in facts}
    kinds = {(fact.parts[0].thing.id, fact.topic) for fact in facts}
    notebook.read(values)
    telling = [
        fact
        for fact in notebook
        if (fact.id in ends and values & {part.thing.id for part in fact.parts[1:]})
        or (gap and fact.negated and (fact.parts[0].thing.id, fact.topic) in kinds)
    ]
    return list({fact.id: fact for fact in (*facts, *telling)}.values())


def _of_phrase(solver: Solver, phrase: Phrase) -> list[Told]:
    """A property goes alone; a person or a thing goes with all that is said of it."""
    if not phrase.owner or phrase.name:
        return about(solver, [phrase])
    ever = Clause(marks={"past" if "past" in phrase.marks else "all"})
    if phrase.words == ("name",) and phrase.owner.pronoun != "i":
        named = [each for each in solver.things(phrase.owner) if each.path]
        return [f for each in named for f in solver.notebook.naming(each.thing) or each.path[-1:]]
    found = solver.related(solver.things(phrase.owner), phrase, ever, once=False)
    if phrase.noun in ("job", "work"):
        found += solver.related(solver.things(phrase.owner), noun("employer"), ever, once=False)
    if not found:
        return about(solver, [phrase]) or _mentioning(solver, phrase)
    whole = [each for each in found if _is_whole(each)]
    return [each.path[-1] for each in found] + about(
        solver, [Phrase("", thing=e.thing) for e in whole]
    )


def _is_whole(found: Found) -> bool:
    is_own = found.path[-1].nominal and not topics.is_single(found.path[-1].topic)
    return meanings.is_being(found.thing.noun) or (is_own and not found.thing.named)


def _mentioning(solver: Solver, phrase: Phrase) -> list[Told]:
    """ "My trip to Peru" need not have been told in those words."""
    said = meanings.stems(word for word in phrase.words if word not in _PIECES)
    return [fact for fact in solver.notebook if said and said <= meanings.stems(fact.quote.split())]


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
