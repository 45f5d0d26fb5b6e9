"""Reading files. Nothing is written anywhere until every graph file has been read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clew.agent.readers.nodelink import NetworkGraph
    from clew.graph_store.graph import GraphData

__all__ = ["read_graph"]


def read_graph(sources: Iterable[Path | NetworkGraph]) -> GraphData:
    """What these files and NetworkX graphs hold. Each file's format is told from its content."""
    from clew.agent.readers.graphs import read_files, take  # Reading questions needs none of this.

    warnings: list[str] = []
    data, failures = read_files([take(source, warnings) for source in sources])
    for error in failures.values():
        raise error
    data.warnings[:0] = warnings
    return data
