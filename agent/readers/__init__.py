"""Reading graph files. Nothing is written anywhere until every file has been read."""

from collections.abc import Iterable
from pathlib import Path

from clew.agent.readers.apoc import looks_like_export, read_export
from clew.agent.readers.decoding import read_lines
from clew.agent.readers.triples import read_triples
from clew.graph_store.errors import UserError
from clew.graph_store.graph import GraphData

__all__ = ["read_graph"]


def read_graph(paths: Iterable[str | Path]) -> GraphData:
    """What these files hold. Each one's format is told from its content."""
    data = GraphData()
    for path in map(Path, paths):
        lines = read_lines(path, data.warnings)
        if not any(line.strip() for line in lines):
            raise UserError(f"{path} is empty.")
        if looks_like_export(path, lines):
            data.exports.append(read_export(path, lines, data.warnings))
        else:
            data.triples += read_triples(path, lines, data.warnings)
    return data
