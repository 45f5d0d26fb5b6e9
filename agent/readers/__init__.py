"""Reading files. Nothing is written anywhere until every graph file has been read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from clew.graph_store.collector import collector_paused

if TYPE_CHECKING:
    from clew.agent.readers.graphs import Excuse
    from clew.agent.readers.nodelink import NetworkGraph
    from clew.graph_store.graph import GraphData

__all__ = ["read_graph"]


def read_graph(
    sources: Iterable[str | Path | NetworkGraph], excuse: Excuse | None = None
) -> GraphData:
    """What these files and NetworkX graphs hold. Each file's format is told from its content."""
    from clew.agent.readers.graphs import read_all  # Reading questions needs none of this.

    with collector_paused():
        return read_all(list(sources), excuse)
