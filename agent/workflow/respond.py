"""respond: answer from the graph, the memory or the documents, or ask, or say why not."""

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import Gist
from clew.agent.knowledge import View
from clew.agent.results import Result
from clew.agent.workflow.confidence import confidence
from clew.agent.workflow.refusal import EMPTY_SPACE
from clew.agent.workflow.replies.asking import about_readings, rivals_in
from clew.agent.workflow.replies.graph import from_the_graph
from clew.agent.workflow.replies.queried import from_a_query
from clew.agent.workflow.replies.reply import Reply, blank_result
from clew.agent.workflow.replies.text import from_text, passages_of
from clew.agent.workflow.replies.told import from_memory, joined, to_a_statement
from clew.agent.workflow.state import Context, State, Update


def respond(state: State, runtime: Runtime[Context]) -> Update:
    view, blank = runtime.context.view, blank_result(state, runtime.context)
    assert state.message is not None
    if state.message.purpose == "tell":
        return to_a_statement(state, blank, view).update
    reply = _to_a_question(state, blank, view)
    if state.perusal and not reply.result.passages:
        reply = reply.but(passages=passages_of(state.perusal, cited=False))
    return reply.update


def _to_a_question(state: State, blank: Result, view: View) -> Reply:
    if state.dangling:
        return Reply(blank).but(
            text=f'I do not know what "{state.dangling}" refers to. Ask again with its name.'
        )
    if state.queried:
        return from_a_query(state.queried, state, blank)
    recollection, perusal, sureness = state.recollection, state.perusal, _sureness(state)
    if recollection and recollection.answers and recollection.confidence > sureness:
        if not _lists_nodes(state):
            return from_memory(recollection, state, blank, view)
    elif perusal and (perusal.is_overview or (perusal.answers and perusal.confidence > sureness)):
        return from_text(perusal, state, blank, view)
    if recollection and recollection.personal and not sureness:
        return from_memory(recollection, state, blank, view)
    if rivals := rivals_in(state):
        return about_readings(rivals, state, blank, view)
    if state.candidates:
        reply = from_the_graph(state, blank, view)
        if reply.result.status == "unknown" and view.settings.infer:
            from clew.agent.workflow.replies.inferred import with_inference

            reply = with_inference(reply, state, view)
        if reply.result.status == "unknown" and view.space.passages:
            return reply.but(text=f"{reply.result.text} The documents do not say either.")
        return joined(reply, recollection) if recollection else reply
    if perusal and view.space.passages:
        return from_text(perusal, state, blank, view)
    text = "You have not told me that. " * state.has_memories + EMPTY_SPACE
    return Reply(blank, Gist("question", state.paraphrases[0].text)).but(text=text, confidence=1.0)


def _sureness(state: State) -> float:
    """Of the graph's answer. A question about the user that names no node is not for the graph."""
    if not state.leading or not state.standing:
        return 0.0
    reading = state.candidates[state.leading.index].reading
    if state.recollection and state.recollection.personal and not reading.names:
        return 0.0
    return confidence(state.candidates, state.standing)


def _lists_nodes(state: State) -> bool:
    """Whether the graph surely has a list of its own, which told facts can only add to."""
    return bool(state.leading and not state.leading.outcome.values and _sureness(state) > 0.5)
