"""The catalog: all that the reasoner knows of a domain graph's shape."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

from clew.cypher.plan import Direction, Property, PropertyKind

KEY_PROPERTY = "clew_key"
"""Holds the key of each loaded node, and of each relationship loaded from an export.

A triple's relationship stores none: its key follows from its ends and type. No catalog lists it.
"""
VALUE_PROPERTY = "value"
"""Holds the number or date that a node from bare triples stands for."""


@dataclass(frozen=True)
class PropertyInfo:
    name: str
    kind: PropertyKind
    """What its values mean; for a list, its items."""
    count: int
    distinct: int
    is_list: bool = False
    low: float | None = None
    high: float | None = None
    """The range of a number property."""
    examples: tuple[str, ...] = ()
    """A few of the commonest values, cut short; all of them, where they are few."""
    form: str = ""
    """How the values are stored: see `forms`."""
    unit: str = ""
    """The name of one of `units.UNITS`."""
    is_code: bool = False
    """Whether it only identifies, so that no sum or mean of it means anything."""
    identifies: bool = False
    """Whether people pick a node out by it: a code, an e-mail address, a handle."""
    is_long: bool = False
    description: str = ""
    """Other words for it, here and for labels and patterns, from the graph's owner."""
    mixed: tuple[str, ...] = ()
    """The currencies or units that its numbers are in, where they do not convert."""
    stored: PropertyKind | None = None
    """The kind of its values as they are stored, where they mean another."""
    formula: str = ""
    """For one that is not stored: see `arithmetic`."""

    def as_property(self, on_edge: bool = False) -> Property:
        return Property(self.name, self.kind, on_edge, self.is_list)


@dataclass(frozen=True)
class LabelInfo:
    name: str
    count: int
    properties: tuple[PropertyInfo, ...]
    name_properties: tuple[str, ...]
    """Joined by a space, these name a node. Empty where nothing does."""
    key_property: str | None
    """A property that is present and unique in the label; None where a fingerprint is the key."""
    examples: tuple[str, ...] = ()
    """The names of a few well-connected nodes."""
    inferred: bool = False
    """Whether Clew made the label up, from the relationships of bare triples."""
    position: tuple[str, ...] = ()
    """The properties that hold a latitude and a longitude."""
    description: str = ""
    caption: tuple[str, ...] = ()
    """The properties by which a node that has no name is shown."""


@dataclass(frozen=True)
class Pattern:
    """Relationships of one type from one label to another. A node counts under each label."""

    start: str
    type: str
    end: str
    count: int
    starts: int
    ends: int
    """How many distinct nodes stand at the start and at the end."""
    properties: tuple[PropertyInfo, ...] = ()
    parallel: bool = True
    """Whether some pair of nodes may have more than one of them."""
    mutual: bool = False
    """Whether it holds both ways, however it is stored."""
    description: str = ""

    @property
    def is_hierarchy(self) -> bool:
        """Whether it gives each node of one label at most one node above it."""
        return self.start == self.end and not self.mutual and self.count in (self.starts, self.ends)


@dataclass(frozen=True)
class Catalog:
    labels: tuple[LabelInfo, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    nodes: int = 0
    relationships: int = 0
    marker: str | None = None
    """The label on every node of a loaded space. None for an attached graph."""
    hidden_labels: tuple[str, ...] = ()
    """Nodes with any of these are outside the graph: excluded by the user, or Clew's own."""

    def is_literal(self, label: str | None, property: Property | None) -> bool:
        """Whether this reads a value of bare triples, whose one node all its subjects share."""
        if property is None or property.on_edge or property.name != VALUE_PROPERTY:
            return False
        return any(info.inferred for info in self.labels if info.name == label)

    def label(self, name: str) -> LabelInfo:
        return next(label for label in self.labels if label.name == name)

    def property(self, owner: str | None, name: str, on_edge: bool = False) -> PropertyInfo | None:
        """That of a label or type, or with no owner of any. It has a form if all have that one."""
        found = [info for each, info in self.holders(name, on_edge) if owner in (None, each)]
        if len({(info.kind, info.form) for info in found}) > 1:
            return replace(max(found, key=lambda info: info.count), form="")
        return found[0] if found else None

    def holders(self, name: str, on_edge: bool) -> list[tuple[str, PropertyInfo]]:
        """The labels, or the types, that have such a property."""
        return self._properties.get((name, on_edge), [])

    def with_properties(self, change: Callable[[str, PropertyInfo], PropertyInfo]) -> Catalog:
        """`change` is given each property with its label or type."""
        labels = (
            replace(x, properties=tuple(change(x.name, each) for each in x.properties))
            for x in self.labels
        )
        patterns = (
            replace(x, properties=tuple(change(x.type, each) for each in x.properties))
            for x in self.patterns
        )
        return replace(self, labels=tuple(labels), patterns=tuple(patterns))

    def between(
        self, types: Collection[str], direction: Direction, near: str | None, far: str | None
    ) -> list[tuple[Pattern, bool]]:
        """The patterns that such a step can follow, each with whether it follows them forwards."""
        return [
            (each, forwards)
            for each in self.patterns
            if each.type in types
            for forwards in (True, False)
            if direction != ("in" if forwards else "out")
            and near in (None, each.start if forwards else each.end)
            and far in (None, each.end if forwards else each.start)
        ]

    def leads_to_one(
        self, types: Collection[str], direction: Direction, near: str | None, far: str | None
    ) -> bool:
        """Whether no node has two ways to take such a step."""
        match self.between(types, direction, near, far):
            case [(pattern, forwards)]:
                return pattern.count == (pattern.starts if forwards else pattern.ends)
        return False

    def schema_names(self, function: str, of_links: bool = False) -> set[str]:
        """All that Cypher's `labels` or `keys` may show of the graph's nodes, or of its links."""
        if function == "labels":
            return {each.name for each in self.labels}
        owners = self.patterns if of_links else self.labels
        return {held.name for each in owners for held in each.properties}

    @cached_property
    def has_single_labels(self) -> bool:
        return sum(each.count for each in self.labels) <= self.nodes

    @cached_property
    def forms(self) -> frozenset[tuple[PropertyKind, str]]:
        return frozenset((x.kind, x.form) for held in self._properties.values() for _, x in held)

    @cached_property
    def _properties(self) -> dict[tuple[str, bool], list[tuple[str, PropertyInfo]]]:
        owners = [(each.name, False, each.properties) for each in self.labels]
        owners += [(each.type, True, each.properties) for each in self.patterns]
        found: dict[tuple[str, bool], list[tuple[str, PropertyInfo]]] = {}
        for owner, on_edge, properties in owners:
            for info in properties:
                found.setdefault((info.name, on_edge), []).append((owner, info))
        return found
