"""The graph that scripts make, as it stands between their clauses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from clew.agent.readers.building import Builder


@dataclass(eq=False, repr=False)
class Thing:
    """A node, or a relationship whose one label is its type."""

    labels: set[str]
    ends: tuple[Thing, Thing] | None = None
    properties: dict[str, Any] = field(default_factory=dict)
    links: dict[Thing, None] = field(default_factory=dict)
    """A node's relationships."""


class Things:
    """Its dictionaries are sets that keep their order."""

    def __init__(self) -> None:
        self.nodes: dict[Thing, None] = {}
        self.made = 0
        self._holders: dict[str, dict[Hashable, dict[Thing, None]]] = {}
        """By property and value, for the properties that nodes have been looked up by."""

    def add(self, thing: Thing) -> None:
        self.made += 1
        self.label(thing, thing.labels)
        for among in [end.links for end in thing.ends] if thing.ends else [self.nodes]:
            among[thing] = None

    def label(self, thing: Thing, labels: set[str]) -> None:
        for each in labels:
            _check(label=each)
        thing.labels |= labels

    def delete(self, thing: Thing) -> None:
        for link in list(thing.links):
            self.delete(link)
        for name in list(thing.properties):
            self.put(thing, name, None)
        for among in [end.links for end in thing.ends] if thing.ends else [self.nodes]:
            among.pop(thing, None)

    def put(self, thing: Thing, name: str, value: Any) -> None:
        """None removes the property."""
        old = thing.properties.pop(name, None)
        if value is not None:
            _check(property=name)
            if not all(map(_is_storable, value if isinstance(value, list) else [value])):
                raise ValueError(
                    f"the property {name} cannot hold a map, a node or a list of lists"
                )
            thing.properties[name] = value
        if name in self._holders and thing in self.nodes:
            self._holders[name][_hashable(old)].pop(thing, None)
            self._holders[name][_hashable(value)][thing] = None

    def holding(self, properties: dict[str, Any]) -> Collection[Thing]:
        """Nodes among which are all that have these properties."""
        for name in properties.keys() - self._holders.keys():
            self._holders[name] = defaultdict(dict)
            for node in self.nodes:
                self._holders[name][_hashable(node.properties.get(name))][node] = None
        found = (self._holders[name][_hashable(value)] for name, value in properties.items())
        return min(found, key=len, default=self.nodes)


@lru_cache(maxsize=4096)
def _check(label: str = "Label", property: str = "name") -> None:
    """As the export will, but while the line is known."""
    Builder("").vertex([label], {property: 0})


def _is_storable(value: Any) -> bool:
    return "crs" in value if isinstance(value, dict) else not isinstance(value, Thing | list)


def _hashable(value: Any) -> Hashable:
    return value if isinstance(value, Hashable) else len(value)
