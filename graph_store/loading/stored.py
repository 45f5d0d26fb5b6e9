"""A space's loaded graph as Neo4j holds it, and the writes that turn it into another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from sys import intern
from typing import Any

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import LOADED
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection, Row
from clew.graph_store.graph import Edge, Graph, Vertex
from clew.graph_store.profile import relationship_key
from clew.graph_store.progress import Progress
from clew.graph_store.removal import key_index
from clew.graph_store.values import storable

BATCH = 10_000

Batches = dict[str, list[Any]]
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
        self._edge_ids: dict[str, str] = {}
        self.graph = Graph()

    def read(self) -> None:
        own = {self._marker, LOADED}
        self._progress("stored graph", 0, None)
        for id, labels, properties in self._rows("load.read_nodes"):
            key = properties.pop(KEY_PROPERTY, id)
            self._node_ids[key] = id
            self.graph.nodes[key] = Vertex(tuple(sorted(set(labels) - own)), properties)
        if self.graph.nodes:
            for start, outgoing in self._rows("load.read_relationships"):
                for id, type, end, properties in outgoing:
                    key = properties.pop(KEY_PROPERTY, None) or relationship_key(start, type, end)
                    self._edge_ids[key] = id
                    self.graph.edges[key] = Edge(start, intern(type), intern(end), properties)
        size = len(self.graph.nodes) + len(self.graph.edges)
        self._progress("stored graph", size, size)

    def become(self, target: Graph) -> tuple[Changes, Changes]:
        """Write the difference; return what happened to nodes and to relationships."""
        gone_edges = [id for key, id in self._edge_ids.items() if key not in target.edges]
        gone_nodes = [id for key, id in self._node_ids.items() if key not in target.nodes]
        removals = {
            statement("load.delete_relationships"): gone_edges,
            statement("load.delete_nodes"): gone_nodes,
        }
        self._write("removing", removals)
        nodes = self._write_nodes(target)
        name = key_index(self._marker)
        self._domain.change_schema(
            statement("load.create_key_constraint", name=name, marker=self._marker)
        )
        edges = self._write_edges(target)
        return Changes(*nodes, len(gone_nodes)), Changes(*edges, len(gone_edges))

    def _write_nodes(self, target: Graph) -> tuple[int, int]:
        new = []
        changed: Batches = defaultdict(list)
        for key, node in target.nodes.items():
            before = self.graph.nodes.get(key)
            labels = (*node.labels, self._marker, LOADED)
            if before is None:
                new.append([labels, _row(key, node.properties)])
            elif before != node:
                # REMOVE needs at least one label, and SET puts this one back.
                dropped = tuple(sorted({LOADED, *before.labels} - set(node.labels)))
                query = statement("load.update_nodes", before=dropped, after=labels)
                changed[query].append([self._node_ids[key], _row(key, node.properties)])
        for row in self._write("nodes", {statement("load.create_nodes"): new, **changed}):
            self._node_ids.update(row["created"])
        return len(new), _size(changed)

    def _write_edges(self, target: Graph) -> tuple[int, int]:
        bare, keyed, changed = [], [], []
        ids = self._node_ids
        for key, (start, type, end, properties) in target.edges.items():
            if key in self.graph.edges:
                if self.graph.edges[key].properties != properties:
                    changed.append([self._edge_ids[key], _row(key, properties)])
            elif properties or key != relationship_key(start, type, end):
                keyed.append([ids[start], ids[end], type, _row(key, properties)])
            else:  # a triple's key follows from its ends and type
                bare.append([ids[start], ids[end], type])
        batches: Batches = {
            statement("load.create_bare_relationships"): bare,
            statement("load.create_relationships"): keyed,
            statement("load.update_relationships"): changed,
        }
        self._write("relationships", batches)
        return len(bare) + len(keyed), len(changed)

    def _write(self, stage: str, batches: Batches) -> list[Row]:
        returned, done, total = [], 0, _size(batches)
        for query, rows in batches.items():
            for start in range(0, len(rows), BATCH):
                self._progress(stage, done, total)
                batch = rows[start : start + BATCH]
                returned += self._domain.write(query, {"rows": batch})
                done += len(batch)
        if total:
            self._progress(stage, total, total)
        return returned

    def _rows(self, name: str) -> Iterator[list[Any]]:
        return self._domain.stream(statement(name, marker=self._marker))


def _row(key: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: storable(value) for name, value in properties.items()} | {KEY_PROPERTY: key}


def _size(batches: Batches) -> int:
    return sum(map(len, batches.values()))
