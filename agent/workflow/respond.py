"""respond: answer from the graph, the memory or the documents, or ask, or say why not."""

from functools import partial

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import Gist
from clew.agent.knowledge import View
from clew.agent.results import Result
from clew.agent.workflow.arbiter import Offer, arbitrate
from clew.agent.workflow.refusal import EMPTY_SPACE
from clew.agent.workflow.replies.offering import offer_of_the_graph, sureness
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
    recollection, perusal = state.recollection, state.perusal
    graph, memory, documents = offer_of_the_graph(state, blank, view), None, None
    if recollection and (recollection.answers or recollection.personal):
        told = recollection.confidence * bool(recollection.answers) * (not _lists_nodes(state))
        memory = Offer(told, partial(from_memory, recollection, state, blank, view))
        if graph and recollection.personal and not _names_a_node(state):
            graph = None
    if perusal and (perusal.is_overview or view.space.passages):
        read = 1.0 if perusal.is_overview else perusal.confidence * bool(perusal.answers)
        documents = Offer(read, partial(from_text, perusal, state, blank, view))
    taken = arbitrate([graph, memory, documents])
    if taken is None:
        text = "You have not told me that. " * state.has_memories + EMPTY_SPACE
        asked = Reply(blank, Gist("question", state.paraphrases[0].text))
        return asked.but(text=text, confidence=1.0)
    reply = taken.reply()
    if taken is graph and reply.result.status == "unknown" and view.space.passages:
        return reply.but(text=f"{reply.result.text} The documents do not say either.")
    return joined(reply, recollection) if taken is graph and recollection else reply


def _names_a_node(state: State) -> bool:
    return bool(
        state.queried or (state.leading and state.candidates[state.leading.index].reading.names)
    )


def _lists_nodes(state: State) -> bool:
    """Whether the graph surely has a list of its own, which told facts can only add to."""
    is_list = bool(state.leading and not state.leading.outcome.values)
    return is_list and _names_a_node(state) and sureness(state) > 0.5
