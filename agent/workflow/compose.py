"""compose: have the chat model put the answer into words, or find the facts that Clew could not."""

from functools import partial

from langgraph.runtime import Runtime

from clew.agent.dialogue.quotations import in_marks
from clew.agent.llm.client import Session
from clew.agent.llm.facts import extract_facts
from clew.agent.llm.replying import write_reply
from clew.agent.memory.understanding import proposed
from clew.agent.results import Result
from clew.agent.workflow.attending import by_focus
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.persist import keep
from clew.agent.workflow.state import Context, State, Update


def compose(state: State, runtime: Runtime[Context]) -> Update:
    context, result = runtime.context, state.result
    if context.session is None or result is None:
        return {}
    if result.status == "noted" and state.learn:
        return _glean(context.session, state, result, context)
    is_worded = result.status == "answered" and context.view.settings.model_mode == "always"
    read = state.perusal  # Themes, flows, lists and code are laid out a line each.
    is_laid_out = read and result.text == read.text and (read.answers[1:] or "```" in read.text)
    if not is_worded or is_laid_out or result.inferred:
        return {}
    found = write_reply(context.session, by_focus(result, context.view))
    if reply := found.value:
        result = result.model_copy(update={"text": "\n".join([reply.text, "", *reply.sources])})
    return {"result": result, "steps": [*found.steps]}


def _glean(session: Session, state: State, result: Result, context: Context) -> Update:
    """Only from a plain statement in which Clew's own model was sure of no fact."""
    message = state.message
    if message is None or not state.readings or any(each.facts for each in state.readings):
        return {}
    text = message.analysis.text
    if in_marks(text) or {each.act for each in message.analysis.segments} - {"tell", "filler"}:
        return {}
    found = extract_facts(session, text, "I")
    update: Update = {"steps": [*found.steps]}
    heard = [proposed(x.subject, x.relation, x.object, text) for x in found.value or ()]
    if heard and (stated := context.view.memory.understand(text, heard, context.now)[0]).facts:
        result = result.model_copy(update={"confidence": CLEAR})
        update |= {"stated": stated, "result": result, "changes": [partial(keep, context.now)]}
    return update
