"""Reading files. Nothing is written anywhere until every graph file has been read."""

from clew.agent.readers.graphs import read_graph

__all__ = ["read_graph"]
