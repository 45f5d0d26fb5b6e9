"""A few neighbours of each node, for those who need a bounded piece of the graph at hand."""

from collections.abc import Collection, Iterable
from random import Random

from clew.cypher.catalog import Pattern
from clew.cypher.plan import Node
from clew.cypher.statements import statement
from clew.graph_store.space import Space

Link = tuple[str, str, bool]
"""A node's key, a relationship type, and whether it is followed forwards."""
_POOL, _AMONG = 50_000, 64
"""How many of a pattern's relationships, and of a link's ends, there are to choose from."""


class Surroundings:
    """Remembers what it has read, so it is good for one turn or one training.

    `refuted` are facts to leave out, as start key, type and end key.
    """

    def __init__(
        self, space: Space, most: int, timeout: float, refuted: Collection[tuple[str, str, str]]
    ) -> None:
        self._space, self._most, self._timeout = space, most, timeout
        self._refuted = set(refuted)
        self.nodes: dict[str, Node] = {}
        self.neighbours: dict[Link, list[str]] = {}
        """At most `most` for each link, by key."""
        self.cut: set[Link] = set()
        """The links that have more."""

    def read(self, links: Iterable[Link]) -> None:
        """In one query, or none. The links start at nodes that are in `nodes`."""
        found: dict[Link, list[str]] = {link: [] for link in links if link not in self.neighbours}
        if not found:
            return
        asked: dict[str, tuple[list[str], list[str]]] = {}
        for key, type, forward in found:
            asked.setdefault(key, ([], []))[not forward].append(type)
        keys = {self.nodes[key].element_id: key for key in asked}
        lookup = self._space.nodes
        wanted = {"asked": [[id, *asked[key]] for id, key in keys.items()]}
        params = {"p": wanted | vars(lookup.projection), "most": self._most + 1, "pool": _AMONG}
        query = statement("surroundings.neighbours")
        [row] = self._space.domain.read(query, params, timeout=self._timeout)
        reached = {node.element_id: node for node in lookup.built(row["nodes"])}
        self.nodes |= {node.key: node for node in reached.values()}
        for start, type, forward, end in row["links"]:
            if end in reached:
                one, other = keys[start], reached[end].key
                if ((one, type, other) if forward else (other, type, one)) not in self._refuted:
                    found[one, type, forward].append(other)
        for link, ends in found.items():
            if len(ends) > self._most:
                self.cut.add(link)
            self.neighbours[link] = sorted(set(ends))[: self._most]


def sample_facts(
    space: Space, pattern: Pattern, count: int, random: Random
) -> list[tuple[Node, Node]]:
    """The two ends of up to `count` relationships of the pattern."""
    marker = space.catalog.marker
    start, end = (tuple(filter(None, (label, marker))) for label in (pattern.start, pattern.end))
    query = statement("surroundings.sample", start=start, type=pattern.type, end=end)
    picks = [random.random() for _ in range(count)]
    rows = space.domain.read(query, {"pool": _POOL, "picks": picks})
    pairs = list(dict.fromkeys(map(tuple, rows[0]["pairs"] if rows else ())))
    found = space.nodes.by_element_id(id for pair in pairs for id in pair)
    nodes = {node.element_id: node for node in found}
    return [(nodes[one], nodes[other]) for one, other in pairs if {one, other} <= nodes.keys()]
