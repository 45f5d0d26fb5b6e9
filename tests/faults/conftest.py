"""Agents on the shared server, each in a space of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import pytest

from clew.agent import Agent
from clew.graph_store.credentials import Credentials
from support.potteries import agent_on


@pytest.fixture(scope="module")
def new_agent(neo4j_server: Credentials) -> Iterator[Callable[..., Agent]]:
    """Makes an agent with these settings, in a new space unless one is given."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(agent_on(neo4j_server, **settings))


@pytest.fixture(autouse=True)
def _without_warming_up(monkeypatch: pytest.MonkeyPatch) -> None:
    """It takes `clew load` seconds, and has no part in what is tested here."""
    monkeypatch.setattr(Agent, "warm_up", lambda self: None)
