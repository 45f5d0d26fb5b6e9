"""The part of a graph that was loaded before spaces kept their sources.

It counts as one source, whose content is the keys of its nodes and relationships. A file that is
loaded again takes over what it recognises there, so nothing is held twice. What no file has
claimed stays, since nobody can tell a row that was deleted from another file's.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from clew.graph_store.graph import Export, Graph, GraphData, Vertex
from clew.graph_store.loading.composition import Keys
from clew.graph_store.loading.keys import Nodes, matches, plain_key
from clew.graph_store.profile import labelled_key
from clew.graph_store.sources import EARLIER, GraphFile
from clew.graph_store.spelling import as_seen
from clew.graph_store.survey.profiling import choose_rules
from clew.graph_store.triples import Triple, Triples


def earlier_part(stored: Graph, file: GraphFile | None) -> Graph:
    """With no file, all of it."""
    if file is None:
        return stored.copy()
    labels, keys, triples = json.loads(file.text)
    nodes = {k: Vertex((*labels[k],), n.properties) for k, n in stored.nodes.items() if k in labels}
    edges = {key: stored.edges[key] for key in keys if key in stored.edges}
    return Graph(nodes, edges, Triples(triples))


def as_file(part: Graph) -> GraphFile | None:
    labels = {key: part.nodes[key].labels for key in sorted(part.nodes)}
    file = GraphFile.of(
        EARLIER, "keys", json.dumps([labels, sorted(part.edges), sorted(part.bare)])
    )
    items = len(part.nodes) + part.relationships
    long_ago = datetime.fromtimestamp(0, UTC)
    return replace(file, at=long_ago, format="graph", items=items) if items else None


@dataclass
class Claims:
    left: Graph
    """What is still no file's. Its relationships may end at nodes that are."""
    joined: list[Keys]
    """For each export, the nodes that stay in `left` since they say more than it does."""


def claim(part: Graph, stored: Graph, data: GraphData) -> Claims:
    nodes, joined = dict(part.nodes), []
    keys: list[Keys] = []
    pointers: set[tuple[str, str]] = set()
    for export in data.exports:
        found, more = _claim_nodes(export, nodes, data)
        keys.append(found)
        joined.append(more)
        # A row has only the foreign keys that its table gives it now.
        for rows in map(set, export.tables):
            types = {each.edge.type for each in export.edges if each.edge.start in rows}
            pointers |= {(found[id], type) for id in rows & found.keys() for type in types}
    rules = choose_rules(stored.nodes.values())
    names = {key: as_seen(rules.name(*node)) for key, node in stored.nodes.items()}
    stated, edges = set(data.triples), set(_edges(data, keys, stored))

    def stays(start: str, type: str, end: str) -> bool:
        is_given = (start, type, end) in edges or (names[start], type, names[end]) in stated
        return not is_given and (start, type) not in pointers

    left = Graph(
        nodes,
        {key: edge for key, edge in part.edges.items() if stays(*edge[:3])},
        Triples(each for each in part.bare if names.keys() >= {*each[::2]} and stays(*each)),
    )
    for key in _ends(part) - _ends(left):
        if key in nodes and _is_a_name(key, nodes[key]):
            del nodes[key]
    return Claims(left, joined)


def _claim_nodes(export: Export, nodes: dict[str, Vertex], data: GraphData) -> tuple[Keys, Keys]:
    """Takes them out of `nodes`. Returns all that it recognised, and those that stay."""
    found: Keys = {}
    more: Keys = {}
    for ids in export.tables or [list(export.nodes)]:
        new = {plain_key(id): export.nodes[id] for id in ids}
        pairs = _recognised(new, nodes, export)
        said = {name for node in new.values() for name in node.properties} | export.columns
        for id in ids:
            if key := pairs.get(plain_key(id)):
                found[id] = key
                own = export.nodes[id].properties.keys() if export.global_ids else said
                if nodes[key].properties.keys() <= own:
                    del nodes[key]
                else:
                    more[id] = key
        labels = {label for key in pairs for label in new[key].labels}
        for key, node in list(nodes.items()) if export.totals else ():
            if labels & {*node.labels} and export.totals & {*map(str, node.properties.values())}:
                del nodes[key]
        others = sum(not labels.isdisjoint(node.labels) for node in nodes.values())
        if (others := others - len(more)) > 0:
            data.notices.append(
                f"{' or '.join(sorted(labels)[:3])} has nodes from before the upgrade that are in "
                f"no file loaded since ({others:,}). They stay. Once all your files are loaded "
                f'again, `clew sources --remove "{EARLIER}"` drops such nodes.'
            )
    return found, more


def _recognised(new: Nodes, old: Nodes, export: Export) -> Mapping[str, str]:
    """One file is a version of another only if most of the nodes of either are in both."""
    if export.global_ids:
        return {key: key for key in new.keys() & old.keys()}
    labels = {label for node in new.values() for label in node.labels}
    old = {key: x for key, x in old.items() if not x.labels or not labels.isdisjoint(x.labels)}
    # A column may be read better now than it was then, and so say nothing of which row is which.
    ours, theirs = _types(new), _types(old)
    columns = [name for name in ours if ours[name] == theirs.get(name)] if export.tables else []
    same = _same_rows(new, old, columns) if 2 * len(columns) >= len(ours) else {}
    if 2 * max(len(same), len(matches(new, old, by_id_alone=False))) <= min(len(new), len(old)):
        return {}
    found = matches(new, old)
    # A row with no key has only its cells to be known by, and one of those may have been edited.
    for name in ("", *columns) if len(columns) > 1 else ():
        taken = set(found.values())
        left = {key: node for key, node in new.items() if key not in found}
        free = {key: node for key, node in old.items() if key not in taken and _is_keyless(key)}
        if not name or len(columns) > 2:
            found |= _same_rows(left, free, [each for each in columns if each != name])
    return found


def _types(nodes: Nodes) -> dict[str, set[type]]:
    found = defaultdict(set)
    for name, value in (each for node in nodes.values() for each in node.properties.items()):
        found[name].add(float if type(value) is int else type(value))
    return found


def _same_rows(new: Nodes, old: Nodes, columns: Sequence[str]) -> dict[str, str]:
    """None, unless these columns tell most rows apart."""

    def cells(node: Vertex) -> Hashable:
        found = (node.properties.get(name) for name in columns)
        return tuple(x if type(x) in (int, float) else as_seen(str(x)) for x in found)

    rows = defaultdict(list)
    for key, node in old.items():
        rows[cells(node)].append(key)
    if not columns or 2 * len(rows) <= len(old):
        return {}
    return {key: alike.pop() for key, node in new.items() if (alike := rows[cells(node)])}


def _is_keyless(key: str) -> bool:
    return bool(re.search(r":[0-9a-f]{16}(~|$)", key))


def _edges(data: GraphData, keys: Collection[Keys], stored: Graph) -> Iterator[Triple]:
    """The files' relationships, between the stored nodes that their ends may be."""
    elsewhere = defaultdict(list)
    for id, key in (pair for each in keys for pair in each.items()):
        elsewhere[id].append(key)
    for export, own in zip(data.exports, keys, strict=True):
        for _, (start, type, end, _), _ in export.edges:
            starts, ends = (
                [own.get(id, "")] if id in export.nodes else [*elsewhere[id], id]
                for id in (start, end)
            )
            yield from ((a, type, b) for a in starts for b in ends)


def _ends(graph: Graph) -> set[str]:
    return {*graph.bare.distinct(0, 2), *(end for e in graph.edges.values() for end in e[:3:2])}


def _is_a_name(key: str, node: Vertex) -> bool:
    """Whether triples made it, and so it is nothing without them."""
    made = (labelled_key(label, node.properties.get("name")) for label in node.labels)
    return node.properties.keys() <= {"name", "value"} and key in made
