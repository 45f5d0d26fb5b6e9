"""A scripted model server, sessions on it, and a graph to ask about."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import Any
from uuid import uuid4

import pytest

from clew.agent import Agent
from clew.agent.knowledge import View
from clew.agent.llm.client import Chat, Session
from clew.agent.llm.client import session as sessions
from clew.agent.settings import read_settings
from clew.graph_store.credentials import Credentials
from support.model_server import ModelServer
from support.potteries import agent_on, export


@pytest.fixture
def server() -> Iterator[ModelServer]:
    with closing(ModelServer()) as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """The pauses before retries, which are noted and not taken."""
    noted: list[float] = []
    monkeypatch.setattr(sessions, "sleep", noted.append)
    monkeypatch.setattr("clew.agent.llm.client.embedding.sleep", noted.append)
    return noted


@pytest.fixture
def chat_with(server: ModelServer) -> Callable[..., Chat]:
    return lambda **settings: Chat(read_settings(**server.settings | settings))


@pytest.fixture
def session(chat_with: Callable[..., Chat]) -> Session:
    return chat_with().session()


@pytest.fixture(scope="session")
def local(neo4j_server: Credentials, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Agent]:
    """The potteries, with no chat model."""
    with agent_on(neo4j_server) as agent:
        agent.load(export(tmp_path_factory.mktemp("potteries") / "graph.jsonl"), allow_shared=True)
        yield agent


@pytest.fixture
def view(local: Agent) -> View:
    return local._knowledge.view("default")


@pytest.fixture
def helped(
    local: Agent, neo4j_server: Credentials, server: ModelServer
) -> Iterator[Callable[..., Agent]]:
    """Makes an agent that has the scripted model: by default on the potteries, as a new user."""
    with ExitStack() as stack:

        def helped(**settings: Any) -> Agent:
            own = {"space": local.settings.space, "user": uuid4().hex}
            return stack.enter_context(agent_on(neo4j_server, **own | server.settings | settings))

        yield helped
