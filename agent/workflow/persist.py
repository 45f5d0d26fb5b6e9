"""persist: store what the message states, if it is new, confident and factual."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from langgraph.runtime import Runtime

from clew.agent.forgetting import Forgetting
from clew.agent.knowledge import View
from clew.agent.memory.results import Reading
from clew.agent.results import Evidence, Step
from clew.agent.workflow.confidence import AGREED
from clew.agent.workflow.grounding import told_fact
from clew.agent.workflow.state import Context, State, Update

NOT_LEARNING = "Learning is off for this turn, so nothing was changed."
NOT_ERASING = "That would remove something that I hold, so nothing was changed."


def persist(state: State, runtime: Runtime[Context]) -> Update:
    assert state.result is not None and state.message is not None
    reading = state.stated or state.premise
    if not reading or not reading.facts:
        return {}
    if not state.learn or (state.message.amends and not state.erase):
        text = NOT_ERASING if state.learn else NOT_LEARNING
        return {"result": state.result.model_copy(update={"text": text})}
    return {"changes": [partial(keep, reading, runtime.context.now)]}


def keep(reading: Reading, now: datetime, view: View, state: State) -> Update:
    stated, result, message = state.stated, state.result, state.message
    assert result is not None and message is not None
    if message.amends and message.repairs:
        Forgetting(view).retract(state.window[0].turn)
    kept = view.memory.keep(reading, state.turn, now)
    facts = kept.new + kept.confirmed
    step = Step(stage="persist", thought="What is worth keeping?", observation=kept.text)
    gist = replace(state.gist, told=(*state.gist.told, *(fact.id for fact in facts)))
    if result.status == "noted" and stated:
        how = f" (I took it to mean: {stated.text})" * (stated.probability <= AGREED)
        evidence = tuple(Evidence(answer=fact.object, facts=(told_fact(fact),)) for fact in facts)
        result = result.model_copy(update={"text": kept.text + how, "evidence": evidence})
    return {"result": result, "gist": gist, "steps": [step]}
