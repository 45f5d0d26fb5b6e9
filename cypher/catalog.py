"""The catalog: all that the reasoner knows of a domain graph's shape."""

from __future__ import annotations

from dataclasses import dataclass

from clew.cypher.plan import Property, PropertyKind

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
    """`date` covers dates, date-times and ISO 8601 text; for a list, the kind of its items."""
    count: int
    distinct: int
    is_list: bool = False
    low: float | None = None
    high: float | None = None
    """The range of a number property."""
    examples: tuple[str, ...] = ()
    """A few of the commonest values, cut short."""


@dataclass(frozen=True)
class LabelInfo:
    name: str
    count: int
    properties: tuple[PropertyInfo, ...]
    name_properties: tuple[str, ...]
    """Joined by a space, these name a node. Empty where nothing does; the key then stands in."""
    key_property: str | None
    """A property that is present and unique in the label; None where a fingerprint is the key."""
    examples: tuple[str, ...] = ()
    """The names of a few well-connected nodes."""
    inferred: bool = False
    """Whether Clew made the label up, from the relationships of bare triples."""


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
