"""The state machine that every turn runs through."""

import time
from functools import cache

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Send
from langsmith import tracing_context

from clew.agent.knowledge import Knowledge
from clew.agent.results import Result, Usage
from clew.agent.workflow.decompose import decompose
from clew.agent.workflow.expand import expand
from clew.agent.workflow.explore import explore
from clew.agent.workflow.extract import extract
from clew.agent.workflow.prune import prune
from clew.agent.workflow.reinforce import reinforce
from clew.agent.workflow.respond import respond
from clew.agent.workflow.route import route
from clew.agent.workflow.state import Context, State, Task
from clew.graph_store.connection import counting


@cache
def workflow() -> CompiledStateGraph[State, Context, State, State]:
    graph = StateGraph(State, context_schema=Context)
    for node in (extract, expand, route, decompose, prune, respond, reinforce):
        graph.add_node(node)
    graph.add_node(explore, input_schema=Task)
    graph.add_edge(START, "extract")
    graph.add_conditional_edges("extract", _after_extract, ["expand", "respond"])
    graph.add_edge("expand", "route")
    graph.add_edge("route", "decompose")
    graph.add_conditional_edges("decompose", _fan_out, ["explore", "prune"])
    graph.add_edge("explore", "prune")
    graph.add_conditional_edges("prune", _after_prune, ["decompose", "respond"])
    graph.add_edge("respond", "reinforce")
    graph.add_edge("reinforce", END)
    return graph.compile()


def take_turn(knowledge: Knowledge, user: str, state: State) -> Result:
    began, settings = time.perf_counter(), knowledge.settings
    # A LangSmith key in the environment would otherwise send every turn to that service.
    with counting() as tally, tracing_context(enabled=False):
        context = Context(knowledge.view(user), tally, began)
        final = workflow().invoke(state, {"max_concurrency": settings.beam_width}, context=context)
    result: Result = final["result"]
    usage = Usage(ms=round(1000 * (time.perf_counter() - began), 1), db_queries=tally.queries)
    return result.model_copy(update={"usage": usage})


def _after_extract(state: State) -> str:
    return "expand" if state.question else "respond"


def _fan_out(state: State) -> list[Send] | str:
    return [Send("explore", task) for task in state.tasks] or "prune"


def _after_prune(state: State) -> str:
    return "decompose" if state.chosen else "respond"
