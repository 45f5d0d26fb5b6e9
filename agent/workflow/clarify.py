"""clarify: wait for the reply to a clarifying question, and see which option it picks."""

from dataclasses import replace

from langgraph.types import interrupt

from clew.agent.dialogue.choices import Pending, picked
from clew.agent.knowledge import View
from clew.agent.learning.verdicts import Verdict
from clew.agent.results import Step
from clew.agent.workflow.state import State, Update
from clew.graph_store.turns import find_turn


def clarify(state: State) -> Update:
    assert state.asking is not None
    pending = Pending.from_json(state.asking)
    reply: Update = interrupt([option.text for option in pending.options])
    options = picked(str(reply["text"]), pending.options)
    if not options:
        return reply

    def learn(view: View, _: State) -> Update:
        Verdict(find_turn(view.space, view.user, pending.turn), view).reading(options[0].number)
        return {}

    if len(options) == 1 and options[0].lasting and reply["learn"]:
        reply = reply | {"changes": [learn]}
    step = Step(
        stage="clarify",
        thought=f'What was meant by "{pending.message}"?',
        observation=" or ".join(option.text for option in options),
    )
    return reply | {"choice": replace(pending, options=tuple(options)), "steps": [step]}
