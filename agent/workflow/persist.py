"""persist: store what the message states, if it is new, confident and factual."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from langgraph.runtime import Runtime

from clew.agent.knowledge import View
from clew.agent.results import Evidence, Step
from clew.agent.workflow.confidence import AGREED
from clew.agent.workflow.grounding import told_fact
from clew.agent.workflow.state import Context, State, Update

NOT_LEARNING = "Learning is off for this turn, so nothing was changed."
NOT_ERASING = "That would remove something that I hold, so nothing was changed."


def persist(state: State, runtime: Runtime[Context]) -> Update:
    if not (state.stated and state.stated.facts and state.learn):
        return {}
    return {"changes": [partial(keep, runtime.context.now)]}


def keep(now: datetime, view: View, state: State) -> Update:
    """Every fact that is kept is said back."""
    stated, result = state.stated, state.result
    assert result is not None and stated is not None
    kept = view.memory.keep(stated, state.turn, now)
    step = Step(stage="persist", thought="What is worth keeping?", observation=kept.text)
    gist = replace(state.gist, told=(*state.gist.told, *(fact.id for fact in kept.facts)))
    fields: Update = {"text": f"{result.text}\n{kept.text}"}
    if result.status == "noted":
        how = f" (I took it to mean: {stated.text})" * (stated.probability <= AGREED)
        evidence = tuple(Evidence(answer=f.object, facts=(told_fact(f),)) for f in kept.facts)
        fields = {"text": kept.text + how, "evidence": evidence}
    return {"result": result.model_copy(update=fields), "gist": gist, "steps": [step]}
