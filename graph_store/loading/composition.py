"""One graph from all that a space's files hold."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Export, ExportedEdge, Graph, GraphData, Vertex, label_set
from clew.graph_store.loading.keys import another_key, plain_key
from clew.graph_store.loading.triples import add_triples
from clew.graph_store.profile import relationship_key
from clew.graph_store.sources import nearness, shared_words

Keys = dict[str, str]
"""The key of each id of one export."""
Parallel = dict[tuple[str, str, str], list[str]]
"""The keys of the relationships that have these ends and this type."""


@dataclass
class Draft:
    """A graph under the keys that it would have in an empty space."""

    graph: Graph
    discriminators: dict[str, str] = field(default_factory=dict)
    """For each relationship that its ends and type do not give the key of."""
    partners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By file, the others in which it found the ends of its relationships."""

    def under(self, keys: Mapping[str, str]) -> Graph:
        """With some nodes under other keys."""
        graph = self.graph
        if not keys:
            return graph
        edges = {}
        for key, (start, type, end, properties) in graph.edges.items():
            edge = Edge(keys.get(start, start), type, keys.get(end, end), properties)
            if edge[:3] != (start, type, end):
                key = relationship_key(*edge[:3], self.discriminators.get(key, ""))
            edges[key] = edge
        nodes = {keys.get(key, key): node for key, node in graph.nodes.items()}
        return Graph(nodes, edges, graph.bare.renamed(keys, ends_only=True))


def compose(data: GraphData, base: Graph | None = None, joined: Sequence[Keys] = ()) -> Draft:
    """`base` is what the space has no file for, and `joined` says which of its nodes each export
    describes too. Otherwise an id means one node in two files only if it is an IRI, or if both say
    just the same of it."""
    draft = Draft(base.copy() if base else Graph())
    keys = [
        _add_nodes(draft.graph, export, joined[n] if joined else {})
        for n, export in enumerate(data.exports)
    ]
    parallel: Parallel = {}
    for export, own in zip(data.exports, keys, strict=True):
        if wanted := {end for each in export.edges for end in each.edge[:3:2]} - own.keys():
            found, partners = _ends_elsewhere(export, wanted, data, keys)
            older = {id: id for id in wanted - found.keys() if base and id in base.nodes}
            draft.partners[export.file] = () if older else partners
            own = own | found | older
        if loose := _add_edges(draft, export, own, parallel):
            _report(export, loose, own, data)
    draft.discriminators |= add_triples(
        draft.graph, data.triples, data.warnings, data.triple_properties
    )
    return draft


def _add_nodes(graph: Graph, export: Export, joined: Keys) -> Keys:
    keys, nodes = {}, graph.nodes
    for id, node in export.nodes.items():
        key = joined.get(id) or plain_key(id)
        if key in nodes and (export.global_ids or id in joined):
            before = nodes[key]
            labels = {*before.labels, *(() if id in export.unlabelled else node.labels)}
            properties = before.properties | node.properties
            if id in export.unnamed and "name" in before.properties:
                properties["name"] = before.properties["name"]
            node = Vertex(label_set(labels), properties)
        else:
            while key in nodes and (nodes[key] != node or export.tables):
                key = another_key(key)
        keys[id], nodes[key] = key, node
    return {alias: keys[id] for alias, id in export.aliases.items() if id} | keys


def _ends_elsewhere(
    export: Export, wanted: Set[str], data: GraphData, keys: Sequence[Keys]
) -> tuple[Keys, tuple[str, ...]]:
    """Every export counts from 0, so these are looked for in the files that belong with this one,
    and a file that has found its partners never takes others unless it is loaded again."""
    known = data.files_by_path.get(export.file)
    partners = known.partners if known else ()
    ranked = []
    for other, theirs in zip(data.exports, keys, strict=True):
        near, held = nearness(export.file, other.file), wanted & theirs.keys()
        is_barred = partners and other.file not in partners and export.file not in data.given
        if held and near and not is_barred:
            at = data.files_by_path[other.file].at.timestamp() if other.file else 0
            words = shared_words(export.file, other.file)
            rank = other.file in partners, near, not other.edges, len(held), at, words
            ranked.append((rank, other.file, {id: theirs[id] for id in held}))
    ranked.sort(key=lambda each: each[0], reverse=True)
    found: Keys = {}
    chosen: dict[str, object] = {}
    for rank, file, offered in ranked:
        if all(found.get(id, key) == key for id, key in offered.items()):
            found |= offered
            chosen[file] = rank
        elif rivals := [other for other, theirs in chosen.items() if theirs == rank]:
            raise UserError(
                f"{export.path}: its relationships could be those of {rivals[0]} or of {file}, "
                "which have the same ids. Give each its own ids, or a folder of its own."
            )
    return found, tuple(sorted({*chosen, *partners}))


def _add_edges(draft: Draft, export: Export, keys: Keys, others: Parallel) -> list[ExportedEdge]:
    """Returns those that lack an end. One that another file gave just so is not added again."""
    edges, own, loose = draft.graph.edges, [], []
    repeated: set[str] = set()
    for each in export.edges:
        id, (start, type, end, properties), _ = each
        if start not in keys or end not in keys:
            loose.append(each)
            continue
        edge = Edge(keys[start], type, keys[end], properties)
        copies = (x for x in others.get(edge[:3], ()) if x not in repeated and edges[x] == edge)
        if copy := next(copies, None):
            repeated.add(copy)
            continue
        while (key := relationship_key(*edge[:3], id)) in edges:
            id = key
        edges[key], draft.discriminators[key] = edge, id
        own.append(key)
    for key in own:
        others.setdefault(edges[key][:3], []).append(key)
    return loose


def _report(export: Export, loose: Sequence[ExportedEdge], keys: Keys, data: GraphData) -> None:
    """A new file is refused. One that the space holds may have lost its nodes since."""
    _, (start, _, end, _), line = loose[0]
    place = f"{export.path}, line {line}" if line else export.path
    problem = f"{place}: there is no node with id {end if start in keys else start!r}."
    if export.file not in data.held:
        raise UserError(problem)
    data.notices.append(f"{problem} {len(loose):,} of its relationships are left out meanwhile.")
