"""Predicting a missing fact from the other walks that join its ends, as path ranking does (Lao and
Cohen, 2010). A rule says how strongly one walk suggests one hop, so a guess has its reasons."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from clew.agent.knowledge import View
from clew.agent.neural.arrays import Floats, Riddles
from clew.agent.neural.retrieval import Subgraph, ends_of, retrieve
from clew.agent.neural.walks import Atlas, Hop, Walk
from clew.cypher.plan import Node
from clew.graph_store.progress import Progress
from clew.graph_store.surroundings import Surroundings

NEIGHBOURS, WIDTH, DEPTH = 12, 6, 3
SUPPORTS = 3
_ELSEWHERE = ""
"""The option that the missing fact leads to none of the nodes reached."""

Reasons = dict[str, list[tuple[Walk, tuple[float, float]]]]
"""For each option, the walks that reach it, with their features."""
Path = tuple[tuple[Node, Hop, Node], ...]


@dataclass(frozen=True)
class Guess:
    end: Node
    probability: float
    """Given that one such fact is missing."""
    supports: tuple[Path, ...]


def surroundings(view: View) -> Surroundings:
    return Surroundings(view.space, NEIGHBOURS, view.settings.query_seconds, view.refuted)


def guesses(
    rules: Mapping[str, Floats], around: Surroundings, atlas: Atlas, start: Node, hop: Hop
) -> list[Guess]:
    """Where else the hop may lead from the node, likeliest first, if it was learned."""
    if _name(hop, ()) not in rules:
        return []
    graph, reasons = _reasons(around, atlas, start, hop, None)
    terms = {
        key: {w: float(rules[n] @ row) for w, row in found if (n := _name(hop, w)) in rules}
        for key, found in reasons.items()
    }
    scores = np.array([sum(each.values()) for each in terms.values()])
    shares = np.exp(scores - np.logaddexp.reduce(scores))
    found = []
    for (key, each), share in zip(terms.items(), shares.tolist(), strict=True):
        best = sorted((w for w in each if each[w] > 0), key=each.__getitem__, reverse=True)
        if key != _ELSEWHERE and best:
            paths = tuple(_path(graph, walk, key) for walk in best[:SUPPORTS])
            found.append(Guess(graph.nodes[key], share, paths))
    return sorted(found, key=lambda guess: -guess.probability)


def learn_rules(
    facts: Sequence[tuple[Node, Hop, Node]], view: View, atlas: Atlas, seed: int, progress: Progress
) -> dict[str, Floats]:
    """Each fact is hidden in turn, and asked for."""
    from clew.agent.neural.network.weighing import weigh

    around, names = surroundings(view), dict[str, int]()
    owners: list[int] = []
    right: list[int] = []
    rows: list[tuple[int, int, tuple[float, float]]] = []
    for done, (start, hop, end) in enumerate(Random(seed).sample(facts, len(facts))):
        progress("Learning to infer facts", done, len(facts))
        reasons = _reasons(around, atlas, start, hop, end.key)[1]
        right.append(
            len(owners) + list(reasons).index(end.key if end.key in reasons else _ELSEWHERE)
        )
        for option, found in enumerate(reasons.values(), len(owners)):
            rows += [(option, names.setdefault(_name(hop, w), len(names)), f) for w, f in found]
        owners += [done] * len(reasons)
    progress("Learning to infer facts", len(facts), len(facts))
    if not rows:
        return {}
    options, used, features = zip(*rows, strict=True)
    ints = partial(np.array, dtype=np.int64)
    riddles = Riddles(
        ints(owners), ints(right), ints(options), ints(used), np.array(features, np.float32)
    )
    return dict(zip(names, weigh(riddles, len(names)), strict=True))


def _reasons(
    around: Surroundings, atlas: Atlas, start: Node, hop: Hop, hidden: str | None
) -> tuple[Subgraph, Reasons]:
    graph = retrieve(around, atlas, start, depth=DEPTH, width=WIDTH, towards=hop, hidden=hidden)
    around.read([(start.key, hop.type, hop.forward)])
    known = set(ends_of(around, start.key, hop)) - {hidden}
    reasons: Reasons = defaultdict(list, {_ELSEWHERE: [((), (3.0, 3.0 * bool(known)))]})
    for walk, reach in graph.walks.items():
        if walk[-1].end == hop.end:
            for key, probability in reach.ends.items():
                if key not in known:
                    reasons[key].append((walk, (1.0, 3 * math.sqrt(probability))))
    return graph, reasons


def _name(hop: Hop, walk: Walk) -> str:
    return json.dumps([each[1:] for each in (hop, *walk)], separators=(",", ":"))


def _path(graph: Subgraph, walk: Walk, end: str) -> Path:
    nodes = [graph.nodes[key] for key in graph.path(walk, end)]
    return tuple(zip(nodes, walk, nodes[1:], strict=False))
