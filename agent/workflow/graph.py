"""The state machine that every turn runs through."""

from functools import cache

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from clew.agent.workflow.clarify import clarify
from clew.agent.workflow.compose import compose
from clew.agent.workflow.consult import consult
from clew.agent.workflow.decompose import decompose
from clew.agent.workflow.deepen import deepen
from clew.agent.workflow.expand import expand
from clew.agent.workflow.explore import explore
from clew.agent.workflow.extract import extract
from clew.agent.workflow.heed import heed
from clew.agent.workflow.persist import persist
from clew.agent.workflow.prune import prune
from clew.agent.workflow.read import is_settled, read
from clew.agent.workflow.recall import recall
from clew.agent.workflow.reinforce import reinforce
from clew.agent.workflow.respond import respond
from clew.agent.workflow.route import route
from clew.agent.workflow.state import Context, State, Task

Workflow = CompiledStateGraph[State, Context, State, State]


@cache
def workflow() -> Workflow:
    graph = StateGraph(State, context_schema=Context)
    for node in (extract, recall, heed, expand, deepen, route, decompose, prune, read, respond):
        graph.add_node(node)
    for node in (consult, persist, compose, reinforce):
        graph.add_node(node)
    graph.add_node(clarify)
    graph.add_node(explore, input_schema=Task)
    graph.add_edge(START, "extract")
    graph.add_edge("extract", "recall")
    graph.add_conditional_edges("recall", _after_recall, ["expand", "heed"])
    graph.add_edge("heed", "reinforce")
    graph.add_edge("expand", "deepen")
    graph.add_conditional_edges("deepen", _after_deepen, ["route", "read"])
    graph.add_edge("route", "decompose")
    graph.add_conditional_edges("decompose", _fan_out, ["explore", "prune"])
    graph.add_edge("explore", "prune")
    graph.add_conditional_edges("prune", _after_prune, ["decompose", "read", "respond"])
    graph.add_edge("read", "consult")
    graph.add_edge("consult", "respond")
    graph.add_conditional_edges("respond", _after_respond, ["persist", "reinforce"])
    graph.add_edge("persist", "compose")
    graph.add_edge("compose", "reinforce")
    graph.add_conditional_edges("reinforce", _after_reinforce, ["clarify", END])
    graph.add_edge("clarify", "extract")
    return graph.compile()


def _after_recall(state: State) -> str:
    assert state.message is not None
    return "expand" if state.message.purpose in ("ask", "fragment", "tell") else "heed"


def _after_deepen(state: State) -> str:
    return "route" if state.candidates else "read"


def _fan_out(state: State) -> list[Send] | str:
    return [Send("explore", task) for task in state.tasks] or "prune"


def _after_prune(state: State, runtime: Runtime[Context]) -> str:
    if state.chosen:
        return "decompose"
    has_more = runtime.context.session or runtime.context.view.space.passages or state.has_memories
    return "respond" if is_settled(state) and not has_more else "read"


def _after_respond(state: State, runtime: Runtime[Context]) -> str:
    return "persist" if state.stated or runtime.context.session else "reinforce"


def _after_reinforce(state: State) -> str:
    return "clarify" if state.asking else END
