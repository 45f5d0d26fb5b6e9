"""Agents on the shared server, each in a space of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from clew.agent import Agent
from clew.agent.knowledge import View
from clew.graph_store.credentials import Credentials
from support.potteries import agent_on, export


@pytest.fixture(scope="session")
def potteries(
    neo4j_server: Credentials, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Agent]:
    """Shared by all tests, so they teach it nothing but as users of their own."""
    with agent_on(neo4j_server) as agent:
        agent.load(export(tmp_path_factory.mktemp("potteries") / "graph.jsonl"), allow_shared=True)
        yield agent


@pytest.fixture(scope="session")
def view(potteries: Agent) -> View:
    return potteries._knowledge.view("linguist")


@pytest.fixture
def new_agent(neo4j_server: Credentials) -> Iterator[Callable[..., Agent]]:
    """Makes an agent with these settings, in a new space unless one is given."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(agent_on(neo4j_server, **settings))


@pytest.fixture
def agent_with(new_agent: Callable[..., Agent], tmp_path: Path) -> Callable[..., Agent]:
    """Makes an agent whose new space holds these nodes and edges: by default, the potteries."""

    def agent_with(*graph: Any) -> Agent:
        agent = new_agent()
        agent.load(export(tmp_path / "graph.jsonl", *graph), allow_shared=True)
        return agent

    return agent_with
