"""Clew inside someone else's program."""

import asyncio
from uuid import uuid4

import neo4j
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from clew.agent import Agent, UserError, as_subgraph, as_tool
from support.potteries import agent_on, names


@pytest.fixture
def agent(neo4j_server, space):
    with agent_on(neo4j_server, space, user=uuid4().hex) as agent:
        yield agent


def test_a_driver_of_the_callers_is_used_and_left_open(neo4j_server, space):
    auth = neo4j_server.username, neo4j_server.password
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=auth) as driver:
        with Agent(driver=driver, space=space, user=uuid4().hex) as agent:
            assert names(agent.ask("Who made Dawn Heron?")) == {"Mirela Voss"}
        assert driver.execute_query("RETURN 1 AS n").records[0]["n"] == 1


def test_streams_end_with_the_result_or_the_error(agent):
    async def last(text):
        return [event async for event in agent.astream(text)][-1]

    assert names(asyncio.run(last("Who made Dawn Heron?")).result) == {"Mirela Voss"}
    with pytest.raises(UserError, match="empty"):
        asyncio.run(last(""))
    with pytest.raises(UserError, match="empty"):
        list(agent.stream(""))


def test_the_subgraph_clarifies_inside_a_graph_with_its_own_checkpointer(agent):
    graph = StateGraph(MessagesState).add_node("clew", as_subgraph(agent)).add_edge(START, "clew")
    compiled, config = graph.compile(InMemorySaver()), {"configurable": {"thread_id": "one"}}
    asked = compiled.invoke({"messages": ["Where does Corin Hale work?"]}, config)["messages"][-1]
    assert asked.response_metadata["clew"]["status"] == "clarify"
    heard = compiled.stream(
        {"messages": ["the one who is 70"]}, config, stream_mode="custom", subgraphs=True
    )
    assert names([event for _, event in heard][-1].result) == {"Emberworks"}


def test_the_tool_keeps_nothing_that_a_model_says(agent):
    call = {
        "type": "tool_call",
        "id": "1",
        "name": "ask_clew",
        "args": {"question": "I live in Lyon."},
    }
    assert as_tool(agent).invoke(call).artifact.status == "noted"
    assert agent.memories() == []
