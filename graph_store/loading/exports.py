"""Adding nodes and relationships that come with ids to a graph."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Mapping, Sequence

from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Export, Graph, Vertex
from clew.graph_store.loading.triples import inferred_labels
from clew.graph_store.profile import MAX_KEY_TEXT, Profile, digest, relationship_key
from clew.graph_store.survey.profiling import choose_rules


def add_exports(graph: Graph, exports: Sequence[Export], warnings: list[str]) -> None:
    keys = [
        _merge_nodes(graph, export) if export.global_ids else _add_nodes(graph, export, warnings)
        for export in exports
    ]
    for export, own in zip(exports, keys, strict=True):
        _add_edges(graph, export, ChainMap(own, *keys, {key: key for key in graph.nodes}))


def _merge_nodes(graph: Graph, export: Export) -> dict[str, str]:
    """Return the key of each id, where an id is proof enough."""
    keys = {id: _plain_key(id) for id in export.nodes}
    for id, node in export.nodes.items():
        if before := graph.nodes.get(keys[id]):
            labels = {*before.labels, *(() if id in export.unlabelled else node.labels)}
            properties = before.properties | node.properties
            if id in export.unnamed and "name" in before.properties:
                properties["name"] = before.properties["name"]
            node = Vertex(tuple(sorted(labels)), properties)
        graph.nodes[keys[id]] = node
    return keys


def _plain_key(id: str) -> str:
    return id if len(id) <= MAX_KEY_TEXT else digest(id)


def _add_nodes(graph: Graph, export: Export, warnings: list[str]) -> dict[str, str]:
    """Return the key of each id. An id alone proves nothing: every export counts from 0."""
    rules = choose_rules(export.nodes.values())
    keys: dict[str, str] = {}
    for id, node in export.nodes.items():
        for key in _possible_keys(id, node, rules):
            if key in graph.nodes and _same(graph.nodes[key], node, rules):
                keys[id] = key
                break
    if graph.nodes and len(keys) < len(export.nodes):
        keys |= _join_by_name(graph, export, rules, keys)
    reused = 0
    for id, node in export.nodes.items():
        if id in keys:
            before = graph.nodes[keys[id]]
            labels = tuple(sorted({*before.labels, *node.labels}))
            node = Vertex(labels, before.properties | node.properties)
        else:
            plain, distinct = _possible_keys(id, node, rules)
            reused += plain in graph.nodes
            keys[id] = distinct if plain in graph.nodes else plain
        graph.nodes[keys[id]] = node
    if reused:
        warnings.append(
            f"{export.path}: {reused:,} of its node ids already belong to different nodes, so "
            "those were added as new ones. If the file is a newer version, use --replace."
        )
    return keys


def _possible_keys(id: str, node: Vertex, rules: Profile) -> tuple[str, str]:
    plain = _plain_key(id)
    what = digest(node.labels, rules.name(*node) or node.properties, _own_id(node, rules))
    return plain, f"{plain}~{what}"


def _own_id(node: Vertex, rules: Profile) -> object:
    label = rules.key_label(*node)
    return None if label is None else node.properties[rules.keys[label]]


def _same(stored: Vertex, node: Vertex, rules: Profile) -> bool:
    if stored.labels != node.labels and not set(stored.labels) & set(node.labels):
        return False
    name = rules.name(*node)
    if not name:
        return stored.properties == node.properties
    return name == rules.name(node.labels, stored.properties) and _ids_agree(stored, node, rules)


def _ids_agree(stored: Vertex, node: Vertex, rules: Profile) -> bool:
    label = rules.key_label(*node)
    if label is None or rules.keys[label] not in stored.properties:
        return True
    return bool(stored.properties[rules.keys[label]] == _own_id(node, rules))


def _join_by_name(
    graph: Graph, export: Export, rules: Profile, matched: Mapping[str, str]
) -> dict[str, str]:
    """Pair up nodes where a name and a label leave exactly one on each side."""
    stored_rules, inferred = choose_rules(graph.nodes.values()), inferred_labels(graph)
    taken = set(matched.values())
    named: dict[str, list[str]] = defaultdict(list)
    for key, stored in graph.nodes.items():
        if key not in taken and (name := stored_rules.name(*stored)):
            named[name].append(key)
    pairs = {}
    for id, node in export.nodes.items():
        if id in matched:
            continue
        namesakes = {key: graph.nodes[key] for key in named.get(rules.name(*node), ())}
        alike = [key for key, each in namesakes.items() if set(each.labels) & set(node.labels)]
        alike = alike or [key for key, each in namesakes.items() if set(each.labels) <= inferred]
        alike = [key for key in alike if _ids_agree(namesakes[key], node, rules)]
        if len(alike) > 1:
            alike = [key for key in alike if namesakes[key].properties == node.properties]
        if len(alike) == 1:
            pairs[id] = alike[0]
    claims = Counter(pairs.values())
    return {
        id: key
        for id, key in pairs.items()
        if claims[key] == 1 or _is_the_only_copy(id, key, pairs, graph, export)
    }


def _is_the_only_copy(
    id: str, key: str, pairs: Mapping[str, str], graph: Graph, export: Export
) -> bool:
    """Of several namesakes that claim a stored node, whether this alone has its properties."""
    stored = graph.nodes[key].properties
    if export.nodes[id].properties != stored:
        return False
    copies = (x for x, claimed in pairs.items() if claimed == key)
    return sum(export.nodes[x].properties == stored for x in copies) == 1


def _add_edges(graph: Graph, export: Export, keys: Mapping[str, str]) -> None:
    """A relationship is one already there if its ends, its type and its id or properties agree."""
    if graph.bare:
        graph.unpack({keys[each.edge.start] for each in export.edges if each.edge.start in keys})
    unclaimed: dict[tuple[str, str, str], dict[str, Edge]] = defaultdict(dict)
    for key, edge in graph.edges.items():
        unclaimed[edge[:3]][key] = edge
    unmatched = []
    for id, (start, type, end, properties), line in export.edges:
        for node in (start, end):
            if node not in keys:
                place = f"{export.path}, line {line}" if line else export.path
                raise UserError(f"{place}: there is no node with id {node!r}.")
        edge = Edge(keys[start], type, keys[end], properties)
        key, parallel = relationship_key(*edge[:3], id), unclaimed.get(edge[:3], {})
        copies = (other for other, each in parallel.items() if each == edge)
        copy = key if parallel.get(key) == edge else next(copies, None)
        if copy is None:
            unmatched.append((key, edge))
        else:
            del parallel[copy]
    for key, edge in unmatched:
        if before := unclaimed.get(edge[:3], {}).pop(key, None):
            edge = edge._replace(properties=before.properties | edge.properties)
        else:
            while key in graph.edges:
                key = relationship_key(*edge[:3], key)
        graph.edges[key] = edge
