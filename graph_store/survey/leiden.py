"""Hierarchical Leiden on arrays: a cluster that is too large is clustered again, by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.graph_store.triples import grouped

SEED = 1

Numbers = NDArray[np.int32]


class Pairs(NamedTuple):
    """Each pair of nodes once, with the number of relationships between them."""

    near: Numbers
    far: Numbers
    weights: Numbers

    def part(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> "Pairs":
        return Pairs(self.near[rows], self.far[rows], self.weights[rows])


@dataclass(eq=False)
class Cluster:
    level: int
    parent: "Cluster | None"
    members: Numbers
    """In order."""
    children: list["Cluster"] = field(default_factory=list)


def paired(near: Numbers, far: Numbers, weights: Numbers | None = None) -> Pairs:
    """Sum what is given for the same two nodes, in either order."""
    codes = np.minimum(near, far).astype(np.int64) << 32 | np.maximum(near, far)
    order = np.argsort(codes)
    codes = codes[order]
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    each = np.ones(len(codes), np.int32) if weights is None else weights[order]
    codes, sums = codes[starts], np.add.reduceat(each, starts, dtype=np.int32)
    return Pairs((codes >> 32).astype(np.int32), codes.astype(np.int32), sums)


def hierarchy(pairs: Pairs, size: int) -> list[Cluster]:
    """Coarsest first, then largest first. A node with no neighbour is in none."""
    pairs = pairs.part(pairs.near != pairs.far)
    clusters = list(_split(None, np.union1d(pairs.near, pairs.far), pairs, size))
    return sorted(clusters, key=lambda each: (each.level, -len(each.members), each.members[0]))


def _split(parent: Cluster | None, nodes: Numbers, pairs: Pairs, size: int) -> Iterator[Cluster]:
    if not len(pairs.near):
        return
    near, far = (np.searchsorted(nodes, each).astype(np.int32) for each in pairs[:2])
    found = _leiden(Pairs(near, far, pairs.weights), len(nodes))
    parts = dict(grouped(found))
    if parent and len(parts) == 1:
        return
    inside = np.flatnonzero(found[near] == found[far])
    rows = dict(grouped(found[near[inside]]))
    del near, far
    for number, positions in parts.items():
        cluster = Cluster(parent.level + 1 if parent else 0, parent, nodes[positions])
        if parent:
            parent.children.append(cluster)
        yield cluster
        if len(positions) > size and number in rows:
            yield from _split(cluster, cluster.members, pairs.part(inside[rows[number]]), size)


def _leiden(pairs: Pairs, count: int) -> Numbers:
    """Each node's cluster."""
    import graspologic_native

    rows = np.concatenate([pairs.far, pairs.near])
    order = np.argsort(rows, kind="stable")
    bounds = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=count))])
    columns = np.concatenate([pairs.near, pairs.far])[order]
    weights = np.tile(pairs.weights, 2)[order].astype(np.float64)
    del rows, order
    _, found = graspologic_native.leiden_csr(bounds, columns, weights, count, seed=SEED)
    return np.fromiter(map(found.__getitem__, range(count)), np.int32)
