"""Answers a question from told facts, and finds the facts that a phrase speaks of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.english.referents import Referent
from clew.agent.memory import meanings, pointing
from clew.agent.memory.finding import AskGraph, Found
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.notebook import DEEPEST, YOU, Notebook, cues_for
from clew.agent.memory.phrasing import recited, to_you
from clew.agent.memory.propositions import KIND
from clew.agent.memory.results import Recalled, Recollection
from clew.agent.memory.solving import Solver
from clew.agent.memory.verdicts import denials, verdict
from clew.cypher.describe.english import indefinite, listed
from clew.graph_store.told import Told

_SURE = 0.95
_WEAKEST = 0.45
_SHOWN = 12


def answer(
    notebook: Notebook, question: Clause, now: datetime, ask_graph: AskGraph | None
) -> Recollection | None:
    personal = any(each.pronoun == "i" for each in question.walk())
    notebook.read(cues_for(question.walk(), question) | cues_for((), plain(question)))
    solver = Solver(notebook, now, ask_graph)
    found, answers = _answers(solver, question) if notebook else ([], [])
    lists = {*notebook.capped} if found[1:] else set()
    if lists:
        notebook.read(lists, DEEPEST)
        found, answers = _answers(Solver(notebook, now, ask_graph), question)
    if not answers and not personal:
        return None
    referents = tuple(dict.fromkeys(_referents(solver, question, found)))
    if not answers:
        return Recollection((), _SURE, _unknown(solver, question), referents, True)
    facts = [fact for each in answers for fact in each.facts]
    sure = _SURE * min(each.score for each in found) * min(fact.confidence or 1 for fact in facts)
    names = [each.name for each in answers]
    said = listed(names[:_SHOWN] + [f"{len(names) - _SHOWN:,} more"] * (len(names) > _SHOWN), "and")
    text = f"You told me: {recited(facts, _SHOWN)}."
    text = text if question.verb == "about" else f"{said}. {text}"
    return Recollection(
        tuple(answers), sure, text, referents, personal, bool(lists & notebook.capped)
    )


def _answers(solver: Solver, question: Clause) -> tuple[list[Found], list[Recalled]]:
    gap = question.gap
    if question.verb == "about":
        facts = [fact for fact in about(solver, question.subjects) if fact.current]
        found = [Found(YOU, (fact,)) for fact in facts]
        return found, [Recalled(to_you(fact), (fact,)) for fact in facts]
    if gap is None:
        is_so, found = verdict(solver, question) or (False, [])
        return found, [Recalled("yes" if is_so else "no", _path(solver, *found))] * bool(found)
    found = [each for each in solver.solve(question) if each.score > _WEAKEST and each.path]
    if gap.gap == "count" and not found and question.verb == "have" and gap.words:
        found = denials(solver, question.subjects[0], gap)
        return found, [Recalled("0", _path(solver, *found))] * bool(found)
    if gap.gap == "count" and found:
        return found, [Recalled(str(_count(found)), _path(solver, *found))]
    names = {_name(solver, each, question): each for each in reversed(found)}
    return found, [Recalled(name, _path(solver, each)) for name, each in reversed(names.items())]


def _path(solver: Solver, *found: Found) -> tuple[Told, ...]:
    facts = (f for each in found for f in (*each.path, *solver.notebook.naming(each.thing)))
    return tuple({fact.id: fact for fact in facts}.values())


def _name(solver: Solver, found: Found, question: Clause) -> str:
    thing, gap = found.thing, question.gap
    name = (solver.notebook.names(thing) or [thing.name])[0]
    asks_kind = question.verb in ("have", "own") and gap and gap.noun != thing.noun
    if asks_kind and meanings.is_animal(thing.noun) and solver.notebook.names(thing):
        return f"{indefinite(thing.noun)} called {name}"
    return name


def _count(found: Sequence[Found]) -> int:
    """ "Two cats" and then their two names are two."""
    total = 0
    for topic in {each.path[-1].topic for each in found}:
        things = [each.thing for each in found if each.path[-1].topic == topic]
        amounts = [n for t in things if not t.named and (n := meanings.number(t.name))]
        total += max(amounts[0] if amounts else 0, len(things) - len(amounts))
    return total


def _referents(solver: Solver, question: Clause, found: Sequence[Found]) -> Iterator[Referent]:
    gap = question.gap
    for each in found[:50] if gap and gap.gap not in ("count", "when") else ():
        person = {"who": True, "where": False}.get(gap.gap if gap else "")
        referent = pointing.referent_of(each.thing, solver.notebook, person)
        is_someone = referent.person and each.path[-1].topic not in ("job", KIND)
        yield replace(referent, role="answer", person=referent.person and is_someone)
    for role, phrase in (*(("subject", each) for each in question.subjects), *question.parts):
        if (
            phrase.gap
            or phrase.pronoun
            or (question.verb == "be" and gap and gap.gap == "who" and found)
        ):
            continue
        if phrase.words == ("name",) and phrase.owner and not phrase.owner.pronoun:
            continue
        person = pointing.is_person(phrase, role, question)
        yield Referent(phrase.text, person=person, plural=phrase.plural)


def _unknown(solver: Solver, question: Clause) -> str:
    if solver.notebook and question.gap and not question.past:
        earlier = solver.solve(replace(question, marks=question.marks | {"past"}))
        if facts := [each.path[-1] for each in earlier if each.path and not each.path[-1].current]:
            return f"I do not know how it is now. You once told me: {recited(facts)}."
    return "You have not told me that."


def about(solver: Solver, phrases: Sequence[Phrase]) -> list[Told]:
    """Every fact in which one of these things takes part, and those about what is theirs."""
    notebook, ever = solver.notebook, Clause(marks={"all"})
    things = [each.thing for phrase in phrases for each in solver.things_at(phrase, ever)]
    notebook.read_about(things)
    notebook.read(notebook.capped & {thing.id for thing in things}, DEEPEST)
    return [
        fact
        for fact in notebook
        if any(notebook.same(part.thing, thing) for part in fact.parts for thing in things)
    ]
