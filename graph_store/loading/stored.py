"""A space's loaded graph as Neo4j holds it, and the writes that turn it into another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from sys import intern
from typing import Any

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import LOADED
from clew.cypher.statements import statement
from clew.graph_store.collector import collect_the_new
from clew.graph_store.connection import Connection, Row
from clew.graph_store.graph import Edge, Graph, Vertex, label_set
from clew.graph_store.profile import relationship_key
from clew.graph_store.progress import Progress
from clew.graph_store.removal import key_index
from clew.graph_store.triples import Mask, Triple, Triples
from clew.graph_store.values import storable

BATCH = 10_000

Batches = dict[str, Iterable[Any]]
"""Rows, by the statement that writes them."""


@dataclass(frozen=True)
class Changes:
    added: int = 0
    updated: int = 0
    removed: int = 0

    def __bool__(self) -> bool:
        return bool(self.added or self.updated or self.removed)


class StoredGraph:
    """Good only while the space's lock is held."""

    def __init__(self, domain: Connection, marker: str, progress: Progress) -> None:
        self._domain = domain
        self._marker = marker
        self._progress = progress
        self._node_ids: dict[str, str] = {}
        self.graph = Graph()

    def read(self) -> None:
        own = {self._marker, LOADED}
        self._progress("stored graph", 0, None)
        for id, labels, properties in self._rows("load.read_nodes"):
            key = intern(properties.pop(KEY_PROPERTY, id))
            self._node_ids[key] = id
            named = {intern(name): value for name, value in properties.items()}
            self.graph.nodes[key] = Vertex(label_set(set(labels) - own), named)
        if self.graph.nodes:
            self.graph.bare.numbered(self.graph.nodes)
            self.graph.bare.extend(self._read_edges())
        size = len(self.graph.nodes) + self.graph.relationships
        self._progress("stored graph", size, size)

    def align(self, target: Graph) -> None:
        """Have a relationship that both graphs hold be bare in both or in neither."""
        graphs = self.graph, target
        starts = {edge.start for graph in graphs for edge in graph.edges.values()}
        for graph in graphs:
            graph.unpack(starts)

    def become(self, target: Graph) -> tuple[Changes, Changes]:
        """Write the difference from an aligned graph; return that of nodes and of relationships."""
        removed_nodes, removed_edges = self._remove(target)
        nodes = self._write_nodes(target)
        name = key_index(self._marker)
        self._domain.change_schema(
            statement("load.create_key_constraint", name=name, marker=self._marker)
        )
        return Changes(*nodes, removed_nodes), Changes(*self._write_edges(target), removed_edges)

    def _read_edges(self) -> Iterator[Triple]:
        """Yields the bare ones, and puts the others in the graph."""
        for start, outgoing in self._rows("load.read_relationships"):
            for type, end, properties in outgoing:
                if not properties:
                    yield start, type, end
                    continue
                key = properties.pop(KEY_PROPERTY, None) or relationship_key(start, type, end)
                self.graph.edges[key] = Edge(intern(start), intern(type), intern(end), properties)

    def _remove(self, target: Graph) -> tuple[int, int]:
        stored = self.graph
        nodes = [id for key, id in self._node_ids.items() if key not in target.nodes]
        keyed = [self._found(*each) for each in stored.edges.items() if each[0] not in target.edges]
        bare = ~stored.bare.among(target.bare)
        edges = len(keyed) + int(bare.sum())
        removals: Batches = {
            statement("load.delete_relationships"): chain(
                keyed, self._bare_rows(stored.bare, bare)
            ),
            statement("load.delete_nodes"): nodes,
        }
        self._write("removing", removals, len(nodes) + edges)
        return len(nodes), edges

    def _write_nodes(self, target: Graph) -> tuple[int, int]:
        own, new = (self._marker, LOADED), []
        changed: dict[str, list[Any]] = defaultdict(list)
        for key, node in target.nodes.items():
            before = self.graph.nodes.get(key)
            if before is None:
                new.append(key)
            elif before != node:
                # REMOVE needs at least one label, and SET puts this one back.
                dropped = tuple(sorted({LOADED, *before.labels} - set(node.labels)))
                query = statement("load.update_nodes", before=dropped, after=node.labels + own)
                changed[query].append([self._node_ids[key], _row(key, node.properties)])
        nodes, updated = target.nodes, sum(map(len, changed.values()))
        rows = ([nodes[key].labels + own, _row(key, nodes[key].properties)] for key in new)
        batches: Batches = {statement("load.create_nodes"): rows, **changed}
        written = self._write("nodes", batches, len(new) + updated)
        ids = (id for row in written for id in row["created"])
        self._node_ids.update(zip(new, ids, strict=True))
        return len(new), updated

    def _write_edges(self, target: Graph) -> tuple[int, int]:
        stored, ids = self.graph.edges, self._node_ids
        new = [key for key in target.edges if key not in stored]
        changed = [
            [*self._found(key, edge), _row(key, edge.properties)]
            for key, edge in target.edges.items()
            if key in stored and stored[key].properties != edge.properties
        ]
        bare = ~target.bare.among(self.graph.bare)

        def keyed() -> Iterator[list[Any]]:
            for key in new:
                start, type, end, properties = target.edges[key]
                is_bare = not properties and key == relationship_key(start, type, end)
                yield [ids[start], type, ids[end], {} if is_bare else _row(key, properties)]

        batches: Batches = {
            statement("load.create_bare_relationships"): self._bare_rows(target.bare, bare),
            statement("load.create_relationships"): keyed(),
            statement("load.update_relationships"): changed,
        }
        added = len(new) + int(bare.sum())
        self._write("relationships", batches, added + len(changed))
        return added, len(changed)

    def _bare_rows(self, triples: Triples, chosen: Mask) -> Iterator[list[str]]:
        ids = self._node_ids
        for start, type, end in triples.spelled(triples.table[chosen]):
            yield [ids[start], type, ids[end]]

    def _found(self, key: str, edge: Edge) -> list[Any]:
        """What picks out a stored relationship. One with its triple's key need not store it."""
        keys = [key, ""] if key == relationship_key(*edge[:3]) else [key]
        return [self._node_ids[edge.start], edge.type, self._node_ids[edge.end], keys]

    def _write(self, stage: str, batches: Batches, total: int) -> list[Row]:
        returned, done = [], 0
        for query, rows in batches.items():
            remaining = iter(rows)
            while batch := list(islice(remaining, BATCH)):
                self._progress(stage, done, total)
                returned += self._domain.write(query, {"rows": batch})
                done += len(batch)
                collect_the_new()
        if total:
            self._progress(stage, total, total)
        return returned

    def _rows(self, name: str) -> Iterator[list[Any]]:
        return self._domain.stream(statement(name, marker=self._marker))


def _row(key: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: storable(value) for name, value in properties.items()} | {KEY_PROPERTY: key}
