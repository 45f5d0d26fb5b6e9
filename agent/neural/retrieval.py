"""The bounded subgraph around a node: a few ends of every walk that starts there."""

from dataclasses import dataclass, field

from clew.agent.neural.walks import Atlas, Hop, Walk
from clew.cypher.plan import Node
from clew.graph_store.surroundings import Surroundings

MOST_EXTENDED = 48
"""The walks of each length that are taken further, and whose ends are thus read."""


@dataclass
class Reach:
    """Where one walk leads."""

    ends: dict[str, float] = field(default_factory=dict)
    """By key, with the probability that a random walker gets there."""
    before: dict[str, str] = field(default_factory=dict)
    """For each end, a node one hop earlier."""
    whole: bool = True
    """No bound was met on the way, so these are all the ends."""


@dataclass
class Subgraph:
    anchor: Node
    nodes: dict[str, Node]
    """Those reached, and perhaps others."""
    walks: dict[Walk, Reach] = field(default_factory=dict)
    """Shortest first. Each has an end."""

    def path(self, walk: Walk, end: str) -> list[str]:
        """The keys along one way from the anchor to the end."""
        keys = [end]
        for length in range(len(walk), 0, -1):
            keys.append(self.walks[walk[:length]].before[keys[-1]])
        return keys[::-1]


def retrieve(
    around: Surroundings,
    atlas: Atlas,
    anchor: Node,
    *,
    depth: int,
    width: int,
    towards: Hop | None = None,
    hidden: str | None = None,
) -> Subgraph:
    """One query a hop. Each walk goes on from `width` of its ends.

    With `towards`, the aim is to find where that hop might lead: no walk returns to the anchor, the
    longest end at its label, and its fact that leads to the key `hidden` is taken to be missing.
    """
    around.nodes[anchor.key] = anchor
    graph = Subgraph(anchor, around.nodes)
    start = Reach({anchor.key: 1.0})
    frontier: list[tuple[Walk, str, Reach]] = [((), at, start) for at in atlas.labels_of(anchor)]
    for left in reversed(range(depth)):
        steps = [
            (walk, hop, reach, sorted(reach.ends, key=reach.ends.__getitem__, reverse=True)[:width])
            for walk, label, reach in frontier[:MOST_EXTENDED]
            for hop in atlas.leaving[label]
            if left or towards is None or hop.end == towards.end
        ]
        around.read((key, hop.type, hop.forward) for _, hop, _, keys in steps for key in keys)
        frontier = []
        for walk, hop, reach, keys in steps:
            is_hidden = towards and not walk and hop[1:3] == towards[1:3]
            barred = (anchor.key, hidden if is_hidden else None) if towards else ()
            further = _follow(around, hop, reach, keys, barred)
            if further.ends:
                graph.walks[*walk, hop] = further
                frontier.append(((*walk, hop), hop.end, further))
    return graph


def _follow(
    around: Surroundings, hop: Hop, reach: Reach, keys: list[str], barred: tuple[str | None, ...]
) -> Reach:
    further = Reach(whole=reach.whole and len(keys) == len(reach.ends))
    for key in keys:
        link = key, hop.type, hop.forward
        further.whole &= link not in around.cut
        ends = [end for end in ends_of(around, key, hop) if end not in barred]
        for end in ends:
            further.ends[end] = further.ends.get(end, 0.0) + reach.ends[key] / len(ends)
            further.before.setdefault(end, key)
    return further


def ends_of(around: Surroundings, key: str, hop: Hop) -> list[str]:
    """Once it has been read."""
    ends = around.neighbours[key, hop.type, hop.forward]
    return [end for end in ends if hop.end in (around.nodes[end].labels or ("",))]
