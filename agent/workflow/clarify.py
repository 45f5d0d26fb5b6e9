"""clarify: wait for the reply to a clarifying question, and see which option it picks."""

from dataclasses import replace

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from clew.agent.dialogue.choices import Pending, picked
from clew.agent.learning.verdicts import Verdict
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update
from clew.graph_store.turns import find_turn


def clarify(state: State, runtime: Runtime[Context]) -> Update:
    assert state.asking is not None
    pending, view = Pending.from_json(state.asking), runtime.context.view
    reply: Update = interrupt([option.text for option in pending.options])
    options = picked(str(reply["text"]), pending.options)
    if not options:
        return reply
    if len(options) == 1 and options[0].lasting and reply["learn"]:
        Verdict(find_turn(view.space, view.user, pending.turn), view).reading(options[0].number)
    step = Step(
        stage="clarify",
        thought=f'What was meant by "{pending.message}"?',
        observation=" or ".join(option.text for option in options),
    )
    return reply | {"choice": replace(pending, options=tuple(options)), "steps": [step]}
