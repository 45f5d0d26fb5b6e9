"""From a question and its retrieved subgraph to the network's arrays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from clew.agent.knowledge import View
from clew.agent.neural.arrays import NOTHING, POWERS, Floats, Ints, Sample
from clew.agent.neural.retrieval import Subgraph
from clew.agent.neural.text import hashed, meaning, spelling
from clew.agent.neural.walks import Atlas, Walk
from clew.agent.parser.lexicon import lexicon
from clew.cypher.plan import Node
from clew.graph_store.surroundings import Surroundings

NEIGHBOURS, WIDTH = 4, 3
"""Read for each node and hop, and followed for each walk."""
MOST_NODES = 64
MOST_WALKS = 400
_ENDS = 2


@dataclass(frozen=True)
class Sampled:
    sample: Sample
    nodes: list[Node]
    walks: list[Walk]


def surroundings(view: View) -> Surroundings:
    return Surroundings(view.space, NEIGHBOURS, view.settings.query_seconds, view.refuted)


def sampled(
    phrase: str, graph: Subgraph, atlas: Atlas, depth: int, right: Collection[Walk] = ()
) -> Sampled:
    """Which nodes it holds never depends on `right`, or the network would learn to read that."""
    walks = list(graph.walks)[:MOST_WALKS]
    places, ends = _chosen(graph, walks)
    walks += [walk for walk in right if walk not in walks]
    nodes = [graph.nodes[key] for key in places]
    edges = {
        (places[start], places[end], atlas.index[walk[-1]])
        for walk, reach in graph.walks.items()
        for end, start in reach.before.items()
        if start in places and end in places
    }
    edges |= {(end, start, hop ^ 1) for start, end, hop in edges}  # the atlas pairs its hops
    powers = _powers(len(nodes), edges)
    joined = {(start, end) for start, end, _ in edges}
    loose = {pair for at in range(len(nodes)) for pair in ((at, at), (0, at))} - joined
    starts, stops, hops = np.array(sorted([*edges, *((*pair, NOTHING) for pair in loose)])).T
    reached = powers[0] > 0
    words = phrase.split()
    sample = Sample(
        words=lexicon().vectors(words),
        spelling=spelling(words),
        names=np.array([meaning(node.name) for node in nodes], np.float32),
        labels=np.array([hashed(" ".join(node.labels))[0] for node in nodes], np.int64),
        distances=np.where(reached.any(axis=1), reached.argmax(axis=1), POWERS),
        pairs=np.stack([starts, stops]),
        pair_hops=hops,
        pair_powers=np.concatenate([powers[starts, stops], powers[stops, starts]], axis=1),
        walks=_padded([[atlas.index[hop] for hop in walk] for walk in walks], depth),
        ends=_padded([ends.get(walk, []) for walk in walks], _ENDS),
        right=np.array([walk in right for walk in walks], np.bool_),
    )
    return Sampled(sample, nodes, walks)


def _chosen(graph: Subgraph, walks: Sequence[Walk]) -> tuple[dict[str, int], dict[Walk, list[int]]]:
    """One end of each walk, with the way to it, and then a second, while there is room."""
    anchor = graph.anchor.key
    places, ends = {anchor: 0}, dict[Walk, list[int]]()
    ordered = {w: sorted(graph.walks[w].ends, key=lambda key: key == anchor) for w in walks}
    for turn in range(_ENDS):
        for walk in walks:
            for end in ordered[walk][turn : turn + 1]:
                new = [key for key in graph.path(walk, end) if key not in places]
                if len(places) + len(new) <= MOST_NODES:
                    for key in new:
                        places.setdefault(key, len(places))
                    ends.setdefault(walk, []).append(places[end])
    return places, ends


def _powers(size: int, edges: Collection[tuple[int, int, int]]) -> Floats:
    """[from, to, length]: relative random-walk probabilities."""
    step = np.zeros((size, size), np.float32)
    for start, end, _ in edges:
        step[start, end] = 1
    step /= np.maximum(step.sum(axis=1, keepdims=True), 1)
    return np.stack([np.linalg.matrix_power(step, power) for power in range(POWERS)], axis=-1)


def _padded(rows: Sequence[list[int]], width: int) -> Ints:
    filled = [row + [NOTHING] * (width - len(row)) for row in rows]
    return np.array(filled, np.int64).reshape(len(rows), width)
