"""Clew's public Python interface: the names below, and nothing else in the package."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clew.agent.agent import Agent
    from clew.agent.interfaces.langchain import as_retriever, as_subgraph, as_tool
    from clew.agent.learning.teaching import Example
    from clew.agent.results import Result
    from clew.graph_store.errors import ClewError, UserError

__all__ = [
    "Agent",
    "ClewError",
    "Example",
    "Result",
    "UserError",
    "as_retriever",
    "as_subgraph",
    "as_tool",
]

_HOMES = {
    "Agent": "clew.agent.agent",
    "ClewError": "clew.graph_store.errors",
    "Example": "clew.agent.learning.teaching",
    "Result": "clew.agent.results",
    "UserError": "clew.graph_store.errors",
    **dict.fromkeys(("as_retriever", "as_subgraph", "as_tool"), "clew.agent.interfaces.langchain"),
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that a command pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
