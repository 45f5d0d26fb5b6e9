"""A property graph in memory: what files hold, and what a load or an attach works on."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Triple = tuple[str, str, str]


class Vertex(NamedTuple):
    labels: tuple[str, ...]
    """Sorted, and without Clew's own."""
    properties: dict[str, Any]


class Edge(NamedTuple):
    start: str
    type: str
    end: str
    properties: dict[str, Any]


@dataclass
class Graph:
    """Nodes and relationships by key. Vertices and edges are replaced, never changed in place."""

    nodes: dict[str, Vertex] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)


class ExportedEdge(NamedTuple):
    id: str
    edge: Edge
    line: int


@dataclass
class Export:
    """One file's nodes and relationships, under the ids that the file gave them."""

    path: str
    nodes: dict[str, Vertex] = field(default_factory=dict)
    edges: list[ExportedEdge] = field(default_factory=list)


@dataclass
class GraphData:
    """All that some files hold."""

    triples: list[Triple] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
