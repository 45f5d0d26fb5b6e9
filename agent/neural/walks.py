"""Walks: the plans that follow relationships from one named node. The network judges these."""

from itertools import product
from typing import NamedTuple

from clew.agent.parser.schema import Schema
from clew.agent.parser.shapes import Shape
from clew.cypher.plan import Match, Node, Plan, Step

_KINDS = ("list", "count", "ask", "get")


class Hop(NamedTuple):
    """From a node with the label `start` to one with the label `end`."""

    start: str
    type: str
    forward: bool
    end: str


Walk = tuple[Hop, ...]
"""From the named node outwards."""


class Route(NamedTuple):
    """A plan's shape, taken apart."""

    walks: tuple[Walk, ...]
    """More than one where a relationship may be followed either way."""
    frame: Shape
    """What is asked about the nodes reached."""


class Atlas:
    """Every hop that a schema allows."""

    def __init__(self, schema: Schema) -> None:
        self.hops: list[Hop] = []
        self._titled: dict[str, tuple[Hop, ...]] = {}
        self._titles: dict[Hop, str] = {}
        for pattern in schema.elements:
            if pattern.second < 0:
                continue
            start, end = (schema.elements[index].name for index in (pattern.first, pattern.second))
            there, back = Hop(start, pattern.name, True, end), Hop(end, pattern.name, False, start)
            self.hops += [there, back]
            # A shape runs from the answer to the name, so its directions are the other way round.
            self._titles |= {there: f"in {pattern.title}", back: f"out {pattern.title}"}
            self._titled |= {self._titles[hop]: (hop,) for hop in (there, back)}
            self._titled[f"both {pattern.title}"] = there, back
        self.index = {hop: index for index, hop in enumerate(self.hops)}
        self.leaving: dict[str, list[Hop]] = {label: [] for label in schema.labels}
        for hop in self.hops:
            self.leaving[hop.start].append(hop)

    def labels_of(self, node: Node) -> list[str]:
        return [label for label in node.labels or ("",) if label in self.leaving]

    def route(self, shape: Shape) -> Route | None:
        """None for a plan that does more than walk: one that filters, ranks or names two nodes."""
        if shape[0] not in _KINDS:
            return None
        at, choices = 1, []
        while at + 2 < len(shape) and shape[at][0] == ":" and shape[at + 1] in self._titled:
            choices.append(self._titled[shape[at + 1]])
            at += 2
        rest = [title for title in shape[at + 1 :] if title not in ("end", "other")]
        if not choices or not shape[at].startswith("@node") or len(rest) != (shape[0] == "get"):
            return None
        return Route(tuple(product(*reversed(choices))), (shape[0], *rest))

    def shapes(self, walk: Walk) -> list[Shape]:
        """For listing where the walk ends: with the named node let in again, and without."""
        origin, found = walk[0].start, []
        for other in ((), ("other",)):
            match: Shape = (f"@node {origin}".strip(), "end")
            for done, hop in enumerate(walk):
                closing = other if done and hop.end == origin else ()
                match = (f":{hop.end}", self._titles[hop], *match, *closing, "end")
            found.append(("list", *match))
        return list(dict.fromkeys(found))


def plan_of(walk: Walk, anchor: Node) -> Plan:
    match = Match(walk[0].start, (anchor,))
    for hop in walk:
        match = Match(hop.end, where=(Step(hop.type, "in" if hop.forward else "out", match),))
    return Plan("list", match)
