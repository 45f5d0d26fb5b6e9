"""reinforce: store the turn, and give what won it a little more confidence."""

import time
from dataclasses import replace
from functools import partial

from langgraph.runtime import Runtime

from clew.agent.forgetting import stub
from clew.agent.knowledge import View
from clew.agent.learning.policy import Meaning
from clew.agent.learning.verdicts import Memo
from clew.agent.results import Result, Usage
from clew.agent.workflow.state import Context, State, Update
from clew.graph_store.beliefs import MOST_WINS, Belief
from clew.graph_store.learning import Event
from clew.graph_store.turns import TurnRecord

TRAILS_REINFORCED = 3


def reinforce(state: State, runtime: Runtime[Context]) -> Update:
    return {"changes": [partial(_store, runtime.context)]}


def _store(context: Context, view: View, state: State) -> Update:
    message = state.message
    assert state.result is not None and message is not None
    result = state.result.model_copy(update={"steps": tuple(state.steps)})
    listed = result.interpretations if state.candidates else ()
    meanings = {each.number: state.candidates[each.number - 1].described for each in listed}
    turn = TurnRecord(
        id=state.turn,
        user=view.user,
        conversation=state.conversation,
        at=result.at,
        question=state.text,
        learn=state.learn,
        result=with_usage(result, context, queries_to_come=1).model_dump_json(),
        readings=Memo(meanings, state.facts).to_json(),
        gist=state.gist.to_json(),
    )
    if message.purpose in ("forget", "transcript"):  # It may spell out what was to be forgotten.
        view.learning.write([], stub(turn))
        return {"result": result}
    wins, said = [], None
    if state.learn and result.status == "answered" and listed and not result.inferred:
        wins = _wins(state, result, meanings[listed[0].number], context)
    if state.learn and not state.asking and message.purpose in ("ask", "fragment", "tell"):
        # A request may tell something in passing.
        is_request = bool(state.hearing and state.hearing.acts["recall"] < 0.5)
        states = message.purpose == "tell" or bool(state.stated)
        states |= is_request and (message.states or message.is_personal)
        said = view.memory.record(
            state.turn, state.conversation, message.analysis.text, result.at, states
        )
    view.learning.write([(Event("won", view.user, state.text, state.turn), wins)], turn, said)
    return {"result": result}


def with_usage(result: Result, context: Context, queries_to_come: int = 0) -> Result:
    session = context.session
    usage = Usage(
        ms=round(1000 * (time.perf_counter() - context.began), 1),
        db_queries=context.tally.queries + queries_to_come,
        llm_calls=session.calls if session else 0,
        tokens=session.tokens if session else 0,
    )
    warnings = dict.fromkeys([*result.warnings, *(session.warnings if session else ())])
    return result.model_copy(update={"usage": usage, "warnings": tuple(warnings)})


def _wins(state: State, result: Result, meaning: Meaning, context: Context) -> list[Belief]:
    view = context.view
    wins = [
        change
        for change in meaning.beliefs(view.user, wins=1)
        if view.snapshot.beliefs.get(change.key, replace(change, wins=0)).wins < MOST_WINS
    ]
    leading = {fact.id for each in result.evidence[:TRAILS_REINFORCED] for fact in each.facts}
    return wins + [
        replace(fact, weight=0.0, wins=1)
        for fact in state.facts
        if fact.wins < MOST_WINS and fact.short_id in leading
    ]
