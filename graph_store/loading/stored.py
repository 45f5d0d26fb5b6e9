"""A space's loaded graph as Neo4j holds it, and the writes that turn it into another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from sys import intern
from typing import Any

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import LOADED
from clew.cypher.statements import statement
from clew.graph_store.collector import collect_the_new
from clew.graph_store.connection import Connection, Params, Row
from clew.graph_store.graph import Edge, Graph, Vertex, label_set
from clew.graph_store.profile import Properties, relationship_key
from clew.graph_store.progress import Progress
from clew.graph_store.triples import Mask, Triple, Triples
from clew.graph_store.values import storable

BATCH = 10_000
_NODE_BYTES, _EDGE_BYTES = 1_200, 600
"""What a change to one takes of a transaction's memory, without its properties."""

Run = Callable[[str, Params], list[Row]]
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

    def __init__(self, marker: str) -> None:
        self.marker = marker
        self.ids: dict[str, str] = {}
        self.graph = Graph()

    def read(self, domain: Connection, progress: Progress) -> None:
        own, graph = {self.marker, LOADED}, self.graph
        progress("stored graph", 0, None)
        for id, labels, properties in domain.stream(self._statement("read_nodes")):
            key = intern(properties.pop(KEY_PROPERTY, id))
            self.ids[key] = id
            named = {intern(name): value for name, value in properties.items()}
            graph.nodes[key] = Vertex(label_set(set(labels) - own), named)
        graph.bare.numbered(graph.nodes)
        graph.bare.extend(self._bare(domain.stream(self._statement("read_relationships"))))
        size = len(graph.nodes) + graph.relationships
        progress("stored graph", size, size)

    def _bare(self, rows: Iterable[list[Any]]) -> Iterator[Triple]:
        """Yields the bare ones, and puts the others in the graph."""
        for start, outgoing in rows:
            for type, end, properties in outgoing:
                if not properties:
                    yield start, type, end
                    continue
                key = properties.pop(KEY_PROPERTY, None) or relationship_key(start, type, end)
                self.graph.edges[key] = Edge(intern(start), intern(type), intern(end), properties)

    def _statement(self, name: str) -> str:
        return statement(f"load.{name}", marker=self.marker)


class Difference:
    """What is to be written, for a stored graph to become another."""

    def __init__(self, stored: StoredGraph, target: Graph) -> None:
        self._own, self._ids = (stored.marker, LOADED), dict(stored.ids)
        self._old, self._new = old, new = stored.graph, target
        # A relationship that both hold must be bare in both or in neither.
        starts = {edge.start for graph in (old, new) for edge in graph.edges.values()}
        for graph in (old, new):
            graph.unpack(starts)
        self._nodes, self._edges = _compared(old.nodes, new.nodes), _compared(old.edges, new.edges)
        self._bare = ~new.bare.among(old.bare), ~old.bare.among(new.bare)
        (added, updated, removed), bare = map(len, self._edges), [int(x.sum()) for x in self._bare]
        self.nodes = Changes(*map(len, self._nodes))
        self.relationships = Changes(added + bare[0], updated, removed + bare[1])

    def fits(self, memory: int) -> bool:
        """Whether one transaction can make it in so many bytes."""
        memory -= _NODE_BYTES * sum(vars(self.nodes).values())
        memory -= _EDGE_BYTES * sum(vars(self.relationships).values())
        old, new = self._old, self._new
        for (added, updated, removed), before, after in (
            (self._nodes, old.nodes, new.nodes),
            (self._edges, old.edges, new.edges),
        ):
            if memory >= 0:
                memory -= 4 * sum(len(repr(after[key].properties)) for key in added + updated)
                memory -= 4 * sum(len(repr(before[key].properties)) for key in removed)
        return memory >= 0

    def write(self, run: Run, progress: Progress) -> None:
        def write(stage: str, batches: Batches, total: int) -> list[Row]:
            returned, done = [], 0
            for query, rows in batches.items():
                remaining = iter(rows)
                while batch := list(islice(remaining, BATCH)):
                    progress(stage, done, total)
                    returned += run(query, {"rows": batch})
                    done += len(batch)
                    collect_the_new()
            if total:
                progress(stage, total, total)
            return returned

        nodes, edges = self.nodes, self.relationships
        write("removing", self._removals(), nodes.removed + edges.removed)
        written = write("nodes", self._node_writes(), nodes.added + nodes.updated)
        ids = (id for row in written for id in row["created"])
        self._ids.update(zip(self._nodes[0], ids, strict=True))
        write("relationships", self._edge_writes(), edges.added + edges.updated)

    def _removals(self) -> Batches:
        keyed = (self._found(key, self._old.edges[key]) for key in self._edges[2])
        bare = self._bare_rows(self._old.bare, self._bare[1])
        return {
            statement("load.delete_relationships"): chain(keyed, bare),
            statement("load.delete_nodes"): map(self._ids.get, self._nodes[2]),
        }

    def _node_writes(self) -> Batches:
        (new, updated, _), nodes, own = self._nodes, self._new.nodes, self._own
        changed: dict[str, list[Any]] = defaultdict(list)
        for key in updated:
            labels, properties = nodes[key]
            # REMOVE needs at least one label, and SET puts this one back.
            dropped = tuple(sorted({LOADED, *self._old.nodes[key].labels} - set(labels)))
            query = statement("load.update_nodes", before=dropped, after=labels + own)
            changed[query].append([self._ids[key], _row(key, properties)])
        rows = ([nodes[key].labels + own, _row(key, nodes[key].properties)] for key in new)
        return {statement("load.create_nodes"): rows, **changed}

    def _edge_writes(self) -> Batches:
        (new, updated, _), edges, ids = self._edges, self._new.edges, self._ids

        def keyed() -> Iterator[list[Any]]:
            for key in new:
                start, type, end, properties = edges[key]
                is_bare = not properties and key == relationship_key(start, type, end)
                yield [ids[start], type, ids[end], {} if is_bare else _row(key, properties)]

        bare = self._bare_rows(self._new.bare, self._bare[0])
        changed = ([*self._found(k, edges[k]), _row(k, edges[k].properties)] for k in updated)
        return {
            statement("load.create_bare_relationships"): bare,
            statement("load.create_relationships"): keyed(),
            statement("load.update_relationships"): changed,
        }

    def _bare_rows(self, triples: Triples, chosen: Mask) -> Iterator[list[str]]:
        ids = self._ids
        for start, type, end in triples.spelled(triples.table[chosen]):
            yield [ids[start], type, ids[end]]

    def _found(self, key: str, edge: Edge) -> list[Any]:
        """What picks out a stored relationship. One with its triple's key need not store it."""
        keys = [key, ""] if key == relationship_key(*edge[:3]) else [key]
        return [self._ids[edge.start], edge.type, self._ids[edge.end], keys]


def _compared(
    old: Mapping[str, Vertex | Edge], new: Mapping[str, Vertex | Edge]
) -> tuple[list[str], list[str], list[str]]:
    """The keys that are added, updated and removed."""
    updated = [
        key
        for key, item in (new.items() if old else ())
        if (before := old.get(key))
        and (before != item or _retyped(before.properties, item.properties))
    ]
    return [key for key in new if key not in old], updated, [key for key in old if key not in new]


def _retyped(old: Properties, new: Properties) -> bool:
    """Python takes 1, 1.0 and true for equal."""
    return any(type(x) is not str and repr(x) != repr(old[name]) for name, x in new.items())


def _row(key: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: storable(value) for name, value in properties.items()} | {KEY_PROPERTY: key}
