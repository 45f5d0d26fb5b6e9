"""A property graph in memory: what files hold, and what a load or an attach works on."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from clew.graph_store.profile import relationship_key
from clew.graph_store.sources import GraphFile
from clew.graph_store.triples import Triple, Triples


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
    bare: Triples = field(default_factory=Triples)
    """Further relationships, in far less memory: those with no properties and no id."""

    @property
    def relationships(self) -> int:
        return len(self.edges) + len(self.bare)

    def copy(self) -> Graph:
        return Graph(dict(self.nodes), dict(self.edges), Triples(self.bare))

    def unpack(self, starts: Set[str]) -> None:
        """Move the bare relationships that leave these nodes to `edges`, under their keys."""
        if starts and self.bare:
            moved = np.array([text in starts for text in self.bare.texts])[self.bare.table[:, 0]]
            for triple in self.bare.spelled(self.bare.table[moved]):
                self.edges[relationship_key(*triple)] = Edge(*triple, {})
            self.bare.keep(~moved)


def label_set(labels: Iterable[str]) -> tuple[str, ...]:
    """Sorted, and one object for all the nodes that have them."""
    return _sorted(frozenset(labels))


@lru_cache(maxsize=1024)
def _sorted(labels: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(labels))


class ExportedEdge(NamedTuple):
    id: str
    edge: Edge
    line: int


@dataclass
class Export:
    """One file's nodes and relationships, under the ids that the file gave them."""

    path: str
    """What messages call it."""
    nodes: dict[str, Vertex] = field(default_factory=dict)
    edges: list[ExportedEdge] = field(default_factory=list)
    global_ids: bool = False
    """Whether an id means the same node in every file, as an IRI does."""
    unnamed: set[str] = field(default_factory=set)
    """The nodes whose name only stands in for one, and gives way to a stored name."""
    unlabelled: set[str] = field(default_factory=set)
    """Likewise for labels."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Other spellings of its ids, by which a relationship may name them."""
    file: str = ""
    """The path of its file. Empty where it is all of a space's tables, or all of its RDF."""
    tables: list[list[str]] = field(default_factory=list)
    """The ids of each table's rows."""
    columns: set[str] = field(default_factory=set)
    """The tables' headings, whether or not they became properties."""
    totals: set[str] = field(default_factory=set)
    """What their rows of totals, which were left out, were called."""


@dataclass(frozen=True)
class FileReading:
    """How a file, or one sheet of it, was read."""

    path: str
    format: str
    items: int | None = None
    """Its rows, triples, passages, or nodes and relationships together."""


@dataclass(frozen=True)
class ForeignKey:
    """A column that was found to refer to a table's rows, and the relationship made of it."""

    table: str
    column: str
    target: str
    key: str
    type: str


@dataclass
class GraphData:
    """All that some files hold."""

    triples: Triples = field(default_factory=Triples)
    exports: list[Export] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    triple_properties: dict[Triple, list[dict[str, Any]]] = field(default_factory=dict)
    """The further columns of an edge list: an entry for each row that states the triple."""
    files: list[FileReading] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    units: dict[str, dict[str, str]] = field(default_factory=dict)
    """By label and property, those that the cells were written in."""
    files_by_path: dict[str, GraphFile] = field(default_factory=dict)
    given: Set[str] = frozenset()
    """The paths of the files that are being loaded now."""
    held: Set[str] = frozenset()
    """The paths of those that the space already has, just as they are."""
    notices: list[str] = field(default_factory=list)
    """Warnings that are shown whichever files are being loaded."""
