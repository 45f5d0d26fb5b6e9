"""persist: store what the message states, if it is new, confident and factual."""

from dataclasses import replace

from langgraph.runtime import Runtime

from clew.agent.forgetting import Forgetting
from clew.agent.results import Evidence, Step
from clew.agent.workflow.confidence import AGREED
from clew.agent.workflow.grounding import told_fact
from clew.agent.workflow.state import Context, State, Update

NOT_LEARNING = "Learning is off for this turn, so nothing was changed."


def persist(state: State, runtime: Runtime[Context]) -> Update:
    context, stated, result, message = runtime.context, state.stated, state.result, state.message
    assert result is not None and message is not None
    kept, is_the_reply = state.kept, result.status == "noted"
    if stated and stated.facts:
        if not state.learn:
            return {"result": result.model_copy(update={"text": NOT_LEARNING})}
        if message.amends and message.repairs:
            Forgetting(context.view).retract(state.window[0].turn)
        kept = context.view.memory.keep(stated, state.turn, context.now)
    if kept is None:
        return {}
    facts = kept.new + kept.confirmed
    step = Step(stage="persist", thought="What is worth keeping?", observation=kept.text)
    gist = replace(state.gist, told=(*state.gist.told, *(fact.id for fact in facts)))
    if is_the_reply and stated:
        how = f" (I took it to mean: {stated.text})" * (stated.probability <= AGREED)
        evidence = tuple(Evidence(answer=fact.object, facts=(told_fact(fact),)) for fact in facts)
        result = result.model_copy(update={"text": kept.text + how, "evidence": evidence})
    return {"result": result, "gist": gist, "steps": [step]}
