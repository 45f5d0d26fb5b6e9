"""reinforce: store the turn, and give what won it a little more confidence."""

import time
from dataclasses import replace

from langgraph.runtime import Runtime

from clew.agent.learning.verdicts import Memo
from clew.agent.results import Usage
from clew.agent.workflow.state import Context, State, Update
from clew.graph_store.beliefs import MOST_WINS
from clew.graph_store.learning import Event
from clew.graph_store.turns import TurnRecord

TRAILS_REINFORCED = 3


def reinforce(state: State, runtime: Runtime[Context]) -> Update:
    context, result = runtime.context, state.result
    view = context.view
    assert result is not None
    meanings = {
        each.number: state.candidates[each.number - 1].described for each in result.interpretations
    }
    wins = []
    if state.learn and result.status == "answered":
        for change in meanings[result.interpretations[0].number].beliefs(view.user, wins=1):
            if view.snapshot.beliefs.get(change.key, replace(change, wins=0)).wins < MOST_WINS:
                wins.append(change)
        leading = {fact.id for each in result.evidence[:TRAILS_REINFORCED] for fact in each.facts}
        wins += [
            replace(fact, weight=0.0, wins=1)
            for fact in state.facts
            if fact.wins < MOST_WINS and fact.short_id in leading
        ]
    ms = round(1000 * (time.perf_counter() - context.began), 1)
    stored = result.model_copy(update={"usage": Usage(ms=ms, db_queries=context.tally.queries + 1)})
    turn = TurnRecord(
        id=state.turn,
        user=view.user,
        conversation=state.conversation,
        at=result.at,
        question=state.text,
        learn=state.learn,
        result=stored.model_dump_json(),
        readings=Memo(meanings, state.facts).to_json(),
    )
    view.learning.write([(Event("won", view.user, state.text, state.turn), wins)], turn)
    return {}
