"""A graph's communities, and what is stored about each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from clew.graph_store.graph import Graph
from clew.graph_store.survey.leiden import Cluster, Numbers, Pairs, hierarchy, paired
from clew.graph_store.survey.wiring import Wiring
from clew.graph_store.triples import grouped

KEY_ENTITIES = 5
SAMPLE = 10
MAX_LINKS = 200
_NAME_LENGTH = 80


class _Ties(NamedTuple):
    edges: int = 0
    outward: int = 0
    links: Numbers = np.zeros(0, np.int32)
    weights: Numbers = np.zeros(0, np.int32)


def find_communities(
    graph: Graph, wiring: Wiring, names: Mapping[str, str], size: int
) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """Each community's record, and each node's leaf. The same graph always gives the same."""
    keys, pairs = wiring.keys, paired(wiring.table[:, 0], wiring.table[:, 2])
    clusters = hierarchy(pairs, size)
    clusters += _unconnected(graph, keys, clusters, size)
    ids = {cluster: id for id, cluster in enumerate(clusters)}
    ties, leaves = _ties(clusters, len(keys), pairs)
    shared = np.array(list(ids.values()), object)  # Or each mention of an id is a new object.
    records = []
    for cluster, id in ids.items():
        tied = ties.pop(id, _Ties())
        members = [keys[member] for member in cluster.members.tolist()]
        place = {
            "id": id,
            "level": cluster.level,
            "parent": cluster.parent and ids[cluster.parent],
            "children": sorted(ids[child] for child in cluster.children),
            "edges": tied.edges,
            "outward": tied.outward,
            "links": shared[tied.links].tolist(),
            "weights": tied.weights.tolist(),
        }
        is_connected = bool(tied.edges or tied.outward)
        records.append(place | _portrait(members, is_connected, graph, names, wiring.degrees))
    return records, dict(zip(keys, shared[leaves].tolist(), strict=True))


def _unconnected(
    graph: Graph, keys: list[str], clusters: list[Cluster], size: int
) -> list[Cluster]:
    is_alone = np.ones(len(keys), np.bool_)
    for cluster in clusters:
        is_alone[cluster.members] = False
    alone: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position in np.flatnonzero(is_alone).tolist():
        alone[graph.nodes[keys[position]].labels].append(position)
    return [
        Cluster(0, None, np.array(members[start : start + size], np.int32))
        for _, members in sorted(alone.items())
        for start in range(0, len(members), size)
    ]


def _ties(clusters: list[Cluster], nodes: int, pairs: Pairs) -> tuple[dict[int, _Ties], Numbers]:
    """Leaves link to leaves; a community with children links to those of its own level.

    Also gives each node's leaf.
    """
    ties, holders = dict[int, _Ties](), np.zeros(nodes, np.int32)
    is_leaf = np.array([not cluster.children for cluster in clusters], np.bool_)
    for _, ids in grouped(np.array([cluster.level for cluster in clusters], np.int32)):
        is_wanted = np.zeros(len(clusters), np.bool_)
        for id in ids.tolist():
            holders[clusters[id].members] = id
            is_wanted[id] = not is_leaf[id]
        if is_wanted.any():
            ties.update(_between(holders, pairs, is_wanted))
    ties.update(_between(holders, pairs, is_leaf))
    return ties, holders


def _between(
    holders: Numbers, pairs: Pairs, is_wanted: np.typing.NDArray[np.bool_]
) -> Iterator[tuple[int, _Ties]]:
    near, far = holders[pairs.near], holders[pairs.far]
    touching = is_wanted[near] | is_wanted[far]
    near, far, weights = paired(near[touching], far[touching], pairs.weights[touching])
    forth, back = is_wanted[near], is_wanted[far] & (near != far)
    others = np.concatenate([far[forth], near[back]])
    weights = np.concatenate([weights[forth], weights[back]])
    for id, rows in grouped(np.concatenate([near[forth], far[back]])):
        is_own = others[rows] == id
        edges, rows = int(weights[rows[is_own]].sum()), rows[~is_own]
        best = rows[np.lexsort((others[rows], -weights[rows]))[:MAX_LINKS]]
        yield id, _Ties(edges, int(weights[rows].sum()), others[best], weights[best])


def _portrait(
    keys: list[str],
    is_connected: bool,
    graph: Graph,
    names: Mapping[str, str],
    degrees: Mapping[str, int],
) -> dict[str, Any]:
    def shown(key: str) -> str:
        return names[key][:_NAME_LENGTH]

    hubs = [shown(key) for key in heapq.nlargest(KEY_ENTITIES, keys, key=degrees.__getitem__)]
    labels = Counter(label for key in keys for label in graph.nodes[key].labels or ("unlabelled",))
    kinds = ", ".join(f"{count:,} {label}" for label, count in labels.most_common(3))
    return {
        "size": len(keys),
        "mean_degree": round(sum(map(degrees.__getitem__, keys)) / len(keys), 2),
        "description": f"{kinds}; {'around' if is_connected else 'unconnected, such as'} "
        + ", ".join(hubs[:3]),
        "key_entities": hubs,
        "sample": [shown(key) for key in keys[:: max(1, len(keys) // SAMPLE)][:SAMPLE]],
    }
