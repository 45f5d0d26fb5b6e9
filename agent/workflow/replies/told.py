"""Replies from what the user has told, and to what they are telling."""

from dataclasses import replace

from clew.agent.dialogue.choices import Option, Pending
from clew.agent.knowledge import View
from clew.agent.memory.results import Reading, Recollection
from clew.agent.results import Answer, Evidence, Fate, Result
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.gists import gist_of_recollection, gist_of_statement
from clew.agent.workflow.grounding import told_fact
from clew.agent.workflow.listing import of_a_statement
from clew.agent.workflow.replies.asking import MOST_OPTIONS, RIVALS, ask
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.describe.english import listed


def from_memory(recollection: Recollection, state: State, blank: Result, view: View) -> Reply:
    gist = gist_of_recollection(state.paraphrases[0], recollection, view)
    return Reply(blank, gist).but(
        status="answered" if recollection.answers else "unknown",
        text=recollection.text,
        answers=tuple(Answer(name=each.name) for each in recollection.answers),
        confidence=round(recollection.confidence, 3),
        truncated=recollection.truncated,
        evidence=_evidence(recollection),
    )


def joined(reply: Reply, recollection: Recollection) -> Reply:
    """The graph's list of nodes, with those that the user has added to it."""
    result = reply.result
    known = {answer.name.casefold() for answer in result.answers}
    added = [each for each in recollection.answers if each.name.casefold() not in known]
    if not added or result.rows or not all(answer.key for answer in result.answers):
        return reply
    told = tuple(fact.id for each in added for fact in each.facts)
    return replace(reply, gist=replace(reply.gist, told=reply.gist.told + told)).but(
        text=f"{result.text}; and, as you told me, {listed([each.name for each in added], 'and')}",
        answers=(*result.answers, *(Answer(name=each.name) for each in added)),
        evidence=result.evidence + _evidence(replace(recollection, answers=tuple(added))),
        cypher=None,
    )


def to_a_statement(state: State, blank: Result, view: View) -> Reply:
    """`persist` then says what was kept."""
    understanding, message = state.understanding, state.message
    assert understanding is not None and message is not None
    readings = understanding.readings
    stated, rivals = _settled(state, view)
    fates: list[Fate] = [
        "offered"
        if each in rivals
        else "chosen"
        if stated and each.text == stated.text
        else "outscored"
        for each in readings
    ]
    reply = Reply(blank, gist_of_statement(state, understanding, stated, view), stated=stated).but(
        status="noted",
        text="OK. I keep nothing of that as a fact.",
        interpretations=of_a_statement(understanding, fates),
        confidence=round(stated.probability if stated else 0.0, 3),
    )
    options = (Option(each.text, readings.index(each) + 1, each.text) for each in rivals)
    return (
        ask(reply, Pending(state.turn, message.analysis.text, tuple(options))) if rivals else reply
    )


def _settled(state: State, view: View) -> tuple[Reading | None, list[Reading]]:
    """The reading of the statement that is sure enough to keep, or else those to ask about."""
    assert state.understanding is not None
    readings = list(state.understanding.readings[: view.settings.max_branches])
    if state.choice:
        wanted = {option.signature for option in state.choice.options}
        readings = [each for each in readings if each.text in wanted] or readings
    total = sum(each.probability for each in readings)
    best = replace(readings[0], probability=readings[0].probability / total)
    if best.probability > CLEAR:
        return (best if state.choice else readings[0]), []
    distinct = {
        each.text: each for each in readings if each.probability * RIVALS >= readings[0].probability
    }
    is_a_choice = len(distinct) > 1 and any(each.facts for each in distinct.values())
    return None, [*distinct.values()][:MOST_OPTIONS] if is_a_choice else []


def _evidence(recollection: Recollection) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(answer=each.name, facts=tuple(map(told_fact, each.facts)))
        for each in recollection.answers
    )
