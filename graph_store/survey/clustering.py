"""Hierarchical Leiden communities, and what is stored about each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from clew.graph_store.graph import Graph

SEED = 1
KEY_ENTITIES = 5
SAMPLE = 10
_NAME_LENGTH = 80

Weights = Counter[tuple[int, int]]


@dataclass
class _Cluster:
    level: int
    parent: int | None
    members: list[int] = field(default_factory=list)
    children: list[int] = field(default_factory=list)
    edges: int = 0
    links: Counter[int] = field(default_factory=Counter)


def find_communities(
    graph: Graph, names: Mapping[str, str], degrees: Mapping[str, int], size: int
) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """Each community's record, and each node's leaf. The same graph always gives the same."""
    keys = sorted(graph.nodes)
    number = {key: position for position, key in enumerate(keys)}
    weights: Weights = Counter()
    for edge in graph.edges.values():
        a, b = number[edge.start], number[edge.end]
        weights[(a, b) if a < b else (b, a)] += 1
    clusters = _leiden(weights, size)
    placed = {member for cluster in clusters for member in cluster.members}
    alone: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, key in enumerate(keys):
        if position not in placed:
            alone[graph.nodes[key].labels].append(position)
    for _, members in sorted(alone.items()):
        for start in range(0, len(members), size):
            clusters.append(_Cluster(0, None, members[start : start + size]))
    leaves = {m: id for id, each in enumerate(clusters) if not each.children for m in each.members}
    _link(clusters, leaves, weights)
    records = [
        _record(id, cluster, [keys[m] for m in sorted(cluster.members)], graph, names, degrees)
        for id, cluster in enumerate(clusters)
    ]
    return records, {keys[member]: id for member, id in leaves.items()}


def _leiden(weights: Weights, size: int) -> list[_Cluster]:
    """The clusters, numbered by position: coarsest first, then largest first."""
    import graspologic_native

    edges = [
        (str(a), str(b), float(weight)) for (a, b), weight in sorted(weights.items()) if a != b
    ]
    if not edges:
        return []
    found: dict[int, _Cluster] = {}
    for each in graspologic_native.hierarchical_leiden(edges, max_cluster_size=size + 1, seed=SEED):
        if each.cluster not in found:
            found[each.cluster] = _Cluster(each.level, each.parent_cluster)
        found[each.cluster].members.append(int(each.node))
    order = sorted(
        found, key=lambda id: (found[id].level, -len(found[id].members), min(found[id].members))
    )
    renumbered = {id: position for position, id in enumerate(order)}
    clusters = [found[id] for id in order]
    for id, cluster in enumerate(clusters):
        if cluster.parent is not None:
            cluster.parent = renumbered[cluster.parent]
            clusters[cluster.parent].children.append(id)
    return clusters


def _link(clusters: list[_Cluster], leaves: Mapping[int, int], weights: Weights) -> None:
    """Leaves link to leaves; a community with children links to those of its own level."""
    between: Weights = Counter()
    for (a, b), weight in weights.items():
        between[leaves[a], leaves[b]] += weight
    lines = {leaf: list(_ancestry(clusters, leaf))[::-1] for leaf in set(leaves.values())}
    for (a, b), weight in between.items():
        for near, far in ((lines[a], lines[b]), (lines[b], lines[a])):
            for level, id in enumerate(near):
                cluster = clusters[id]
                other = far[min(level, len(far) - 1)]
                if other == id:
                    cluster.edges += weight
                else:
                    cluster.links[other if cluster.children else far[-1]] += weight
    for cluster in clusters:
        cluster.edges //= 2  # each was met from both ends


def _ancestry(clusters: list[_Cluster], id: int | None) -> Iterator[int]:
    while id is not None:
        yield id
        id = clusters[id].parent


def _record(
    id: int,
    cluster: _Cluster,
    keys: list[str],
    graph: Graph,
    names: Mapping[str, str],
    degrees: Mapping[str, int],
) -> dict[str, Any]:
    def shown(key: str) -> str:
        return (names[key] or key)[:_NAME_LENGTH]

    hubs = [shown(key) for key in heapq.nlargest(KEY_ENTITIES, keys, key=degrees.__getitem__)]
    labels = Counter(label for key in keys for label in graph.nodes[key].labels or ("unlabelled",))
    kinds = ", ".join(f"{count:,} {label}" for label, count in labels.most_common(3))
    connected = cluster.edges or cluster.links
    links = sorted(cluster.links.items(), key=lambda link: (-link[1], link[0]))
    return {
        "id": id,
        "level": cluster.level,
        "parent": cluster.parent,
        "children": cluster.children,
        "size": len(keys),
        "edges": cluster.edges,
        "outward": cluster.links.total(),
        "mean_degree": round(sum(degrees[key] for key in keys) / len(keys), 2),
        "description": f"{kinds}; {'around' if connected else 'unconnected, such as'} "
        + ", ".join(hubs[:3]),
        "key_entities": hubs,
        "sample": [shown(key) for key in keys[:: max(1, len(keys) // SAMPLE)][:SAMPLE]],
        "links": [other for other, _ in links],
        "weights": [weight for _, weight in links],
    }
