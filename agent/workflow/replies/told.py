"""Replies from what the user has told, and to what they are telling."""

from collections.abc import Collection
from dataclasses import replace

from clew.agent.dialogue.choices import Option, Pending
from clew.agent.knowledge import View
from clew.agent.memory.results import Reading, Recollection
from clew.agent.results import Answer, Evidence, Interpretation, Result
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.gists import gist_of_recollection, gist_of_statement
from clew.agent.workflow.grounding import told_fact
from clew.agent.workflow.persist import NOT_LEARNING
from clew.agent.workflow.replies.asking import MOST_OPTIONS, ask
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.describe.english import listed

KEPT_AS_SAID = "OK. I keep your words, and take no fact from them."
_OFFERED = 0.12


def from_memory(recollection: Recollection, state: State, blank: Result, view: View) -> Reply:
    gist = gist_of_recollection(state.paraphrases[0], recollection, view)
    return Reply(blank, gist).but(
        status="answered",
        passages=recollection.passages,
        text=recollection.text,
        answers=tuple(Answer(name=each.name) for each in recollection.answers),
        confidence=round(recollection.confidence, 3),
        truncated=recollection.truncated,
        evidence=_evidence(recollection),
    )


def joined(reply: Reply, recollection: Recollection, named: Collection[str]) -> Reply:
    """The graph's list of nodes, with those that a told fact ties to a node of the question."""
    result = reply.result
    known = {answer.name.casefold() for answer in result.answers}
    asked = {name.casefold() for name in named}
    added = [
        each
        for each in recollection.answers
        if each.name.casefold() not in known | asked
        and any(asked & {f.subject.casefold(), f.object.casefold()} for f in each.facts)
    ]
    if not added or result.rows or not all(answer.key for answer in result.answers):
        return reply
    return replace(
        reply, gist=replace(reply.gist, told=reply.gist.told + recollection.sources)
    ).but(
        text=f"{result.text}; and, as you told me, {listed([each.name for each in added], 'and')}",
        answers=(*result.answers, *(Answer(name=each.name) for each in added)),
        evidence=result.evidence + _evidence(replace(recollection, answers=tuple(added))),
        cypher=None,
    )


def to_a_statement(state: State, blank: Result, view: View) -> Reply:
    """`persist` then says which facts were kept."""
    message, readings = state.message, state.readings
    assert message is not None
    stated, rivals = _settled(state, view)
    interpretations = tuple(
        Interpretation(
            number=number,
            text=each.text,
            probability=round(each.probability, 4),
            fate="offered"
            if each in rivals
            else "chosen"
            if stated and each.text == stated.text
            else "outscored",
            reason=each.reason,
            ambiguity=each.ambiguity,
        )
        for number, each in enumerate(readings, 1)
    )
    reply = Reply(blank, gist_of_statement(message, stated, view), stated=stated).but(
        status="noted",
        text=KEPT_AS_SAID if state.learn else NOT_LEARNING,
        interpretations=interpretations,
        confidence=round(stated.probability if stated else 0.0, 3),
    )
    options = (Option(each.text, readings.index(each) + 1, each.text) for each in rivals)
    return (
        ask(reply, Pending(state.turn, message.analysis.text, tuple(options))) if rivals else reply
    )


def _settled(state: State, view: View) -> tuple[Reading | None, list[Reading]]:
    """The reading of the statement that is sure enough to keep, or else those to ask about."""
    readings = list(state.readings[: view.settings.max_branches])
    if state.choice:
        wanted = {option.signature for option in state.choice.options}
        readings = [each for each in readings if each.text in wanted] or readings
    total = sum(each.probability for each in readings)
    best = replace(readings[0], probability=readings[0].probability / total)
    if best.probability > CLEAR:
        return (best if state.choice else readings[0]), []
    distinct = {each.text: each for each in readings if each.probability > _OFFERED}
    is_a_choice = len(distinct) > 1 and any(each.facts for each in distinct.values())
    return None, [*distinct.values()][:MOST_OPTIONS] if is_a_choice else []


def _evidence(recollection: Recollection) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(answer=each.name, facts=tuple(map(told_fact, each.facts)))
        for each in recollection.answers
        if each.facts
    )
