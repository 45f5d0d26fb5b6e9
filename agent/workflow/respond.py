"""respond: answer from the graph, the memory or the documents, or ask, or say why not."""

from functools import partial

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import Gist
from clew.agent.english.foreign import is_foreign
from clew.agent.knowledge import View
from clew.agent.memory.memory import CONFIDENT
from clew.agent.memory.results import Recollection
from clew.agent.results import Result
from clew.agent.workflow.arbiter import Offer, arbitrate
from clew.agent.workflow.confidence import AGREED
from clew.agent.workflow.replies.holdings import NOT_ENGLISH, not_held
from clew.agent.workflow.replies.offering import offer_of_the_graph
from clew.agent.workflow.replies.reply import Reply, blank_result
from clew.agent.workflow.replies.text import PASSAGES_LISTED, from_text, passages_of
from clew.agent.workflow.replies.told import from_memory, joined, to_a_statement
from clew.agent.workflow.state import Context, State, Update

_TURNS_AMONG_PASSAGES = 3


def respond(state: State, runtime: Runtime[Context]) -> Update:
    view, blank = runtime.context.view, blank_result(state, runtime.context)
    assert state.message is not None
    is_statement = state.message.purpose == "tell"
    reply = (to_a_statement if is_statement else _to_a_question)(state, blank, view)
    if reply.result.status in ("noted", "unknown") and is_foreign(state.message.analysis.text):
        reply = reply.but(text=NOT_ENGLISH + " I keep your words." * (is_statement and state.learn))
    return _with_passages(reply, state).update


def _to_a_question(state: State, blank: Result, view: View) -> Reply:
    if state.dangling:
        return Reply(blank).but(
            text=f'I do not know what "{state.dangling}" refers to. Ask again with its name.'
        )
    told, read = state.recollection or Recollection(), state.perusal
    graph, offers = offer_of_the_graph(state, blank, view), list[Offer]()
    # How likely it is about the user's own life, of which the graph knows only what it names.
    personal = (
        state.hearing.acts["recall"]
        if state.hearing and state.message and state.message.is_personal
        else 0.0
    )
    leading = state.leading
    named = [n.name for _, n in state.candidates[leading.index].reading.names] if leading else []
    is_the_models = graph and graph.probability and state.standing and state.standing.certainty
    is_sure = graph and graph.probability > AGREED and not told.answers  # "Do we have any boats?"
    if graph and personal > 0.5 and not (named or is_the_models or is_sure):
        graph = None
    adds = graph and graph.probability > 0.5 and named and leading and not leading.outcome.values
    if told.answers and not adds:
        offers.append(Offer(told.confidence, partial(from_memory, told, state, blank, view)))
    if read and (read.answers or read.is_overview):
        chance = 1.0 if read.is_overview else read.confidence
        offers.append(Offer(chance, partial(from_text, read, state, blank, view)))
    taken = arbitrate([graph, *offers])
    reply = taken.reply() if taken else Reply(blank, Gist("question", state.paraphrases[0].as_said))
    if reply.result.status == "unknown" and not (read and read.is_overview):
        text = f"{reply.result.text} {not_held(view, state.has_memories, personal > 0.5)}"
        return reply.but(text=text.strip())
    is_joined = adds and taken is graph and told.confidence > CONFIDENT
    return joined(reply, told, named) if is_joined else reply


def _with_passages(reply: Reply, state: State) -> Reply:
    """Whatever the status: those that it cites, and the best of the documents and of the turns."""
    cited = {each.id: each for each in reply.result.passages if each.cited}
    read = passages_of(state.perusal, cited=False) if state.perusal else ()
    said = state.recollection.passages if state.recollection and not reply.result.cypher else ()
    said = said[: max(PASSAGES_LISTED - len(read), _TURNS_AMONG_PASSAGES)]
    others = [p.model_copy(update={"cited": False}) for p in (*read, *said) if p.id not in cited]
    others.sort(key=lambda each: -each.score)
    return reply.but(passages=(*cited.values(), *others)[:PASSAGES_LISTED])
