"""compose: have the chat model put the answer into words, or find the facts that Clew could not."""

from functools import partial

from langgraph.runtime import Runtime

from clew.agent.consulting.facts import extract_facts
from clew.agent.consulting.replying import write_reply
from clew.agent.memory.results import Proposal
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
    if perusal and result.text == perusal.text and "\n" in result.text:
        return  # Themes and flows are laid out a line each.
    if reply := hearing.hear(write_reply(hearing.session, by_focus(result, context.view))):
        text = "\n".join([reply.text, "", *reply.sources])
        hearing.change(result=result.model_copy(update={"text": text}))


def _glean(hearing: Hearing, result: Result, context: Context) -> None:
    """Only from a plain statement in which no reading of Clew's own found a fact."""
    state = hearing.state
    understanding, message = state.understanding, state.message
    if understanding is None or message is None or message.amends:
        return
    is_plain = {segment.act for segment in message.analysis.segments} <= {"tell", "filler"}
    is_plain &= all(event.modality == "tell" for event in understanding.events)
    if not is_plain or any(reading.facts for reading in understanding.readings):
        return
    trusted = hearing.trusts(EXTRACT)
    if not (trusted or hearing.always):
        return
    found = hearing.hear(extract_facts(hearing.session, message.analysis.text, "I"))
    if not (found and trusted):
        return
    proposals = [Proposal(each.subject, each.relation, each.object, each.quote) for each in found]
    reading = context.view.memory.reading_of(proposals, context.now)
    if reading.facts:
        changes = [partial(keep, reading, context.now)]
        hearing.change(stated=reading, changes=changes)
        hearing.change(result=result.model_copy(update={"confidence": FOUND}))
