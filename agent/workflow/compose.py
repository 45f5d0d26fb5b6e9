"""compose: have the chat model put the answer into words, or find the facts that Clew could not."""

from functools import partial

from langgraph.runtime import Runtime

from clew.agent.consulting.facts import extract_facts
from clew.agent.consulting.replying import write_reply
from clew.agent.dialogue.quotations import in_marks
from clew.agent.memory.understanding import proposed
from clew.agent.models.chat.prompts import EXTRACT
from clew.agent.results import Result
from clew.agent.workflow.attending import by_focus
from clew.agent.workflow.consult.hearing import FOUND, Hearing
from clew.agent.workflow.persist import keep
from clew.agent.workflow.state import Context, State, Update


def compose(state: State, runtime: Runtime[Context]) -> Update:
    context, result = runtime.context, state.result
    if context.session is None or result is None:
        return {}
    hearing = Hearing(state, runtime, context.session)
    if result.status == "noted" and state.learn:
        _glean(hearing, result, context)
    elif result.status == "answered" and not result.inferred and (hearing.always or state.helped):
        _word(hearing, result, context)
    return hearing.update


def _word(hearing: Hearing, result: Result, context: Context) -> None:
    perusal = hearing.state.perusal
    if perusal and result.text == perusal.text and (perusal.answers[1:] or "```" in result.text):
        return  # Themes, flows, lists and code are laid out a line each.
    if reply := hearing.hear(write_reply(hearing.session, by_focus(result, context.view))):
        text = "\n".join([reply.text, "", *reply.sources])
        hearing.change(result=result.model_copy(update={"text": text}))


def _glean(hearing: Hearing, result: Result, context: Context) -> None:
    """Only from a plain statement in which Clew's own model was sure of no fact."""
    state, message = hearing.state, hearing.state.message
    if message is None or not state.readings or any(each.facts for each in state.readings):
        return
    text = message.analysis.text
    if in_marks(text) or {each.act for each in message.analysis.segments} - {"tell", "filler"}:
        return
    trusted = hearing.trusts(EXTRACT)
    if not (trusted or hearing.always):
        return
    found = hearing.hear(extract_facts(hearing.session, text, "I"))
    if found and trusted:
        heard = [proposed(each.subject, each.relation, each.object, text) for each in found]
        stated = context.view.memory.understand(text, heard, context.now)[0]
        result = result.model_copy(update={"confidence": FOUND})
        if stated.facts:
            hearing.change(stated=stated, result=result, changes=[partial(keep, context.now)])
