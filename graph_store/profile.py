"""The rules that give each node of a space its key, its name and its identity."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from clew.cypher.captions import caption_frame
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import OWN, UNLABELLED
from clew.cypher.plan import Scalar

Properties = Mapping[str, Any]
Identity = tuple[tuple[str, Scalar], ...]

SURVEY = 2
"""Grows when a survey finds more than before. A space with an earlier one is surveyed again."""
MAX_KEY_TEXT = 200
_EXACT = frozenset({str, int, float, date})
_ON_EARTH = {"y": "latitude", "x": "longitude", "z": "height"}


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def labelled_key(label: str, value: object) -> str:
    text = str(value)
    if len(text) > MAX_KEY_TEXT:
        text = f"{text[:MAX_KEY_TEXT]}~{digest(text)}"
    return f"{label}:{text}"


def relationship_key(start: str, type: str, end: str, discriminator: str = "") -> str:
    text = f"{len(start)}:{len(end)}:{start}{end}{type}\0{discriminator}"
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if isinstance(value, dict) and "srid" in value:
        axes = _ON_EARTH if value["srid"] in (4326, 4979) else {axis: axis for axis in "xyz"}
        return ", ".join(f"{name} {value[axis]}" for axis, name in axes.items() if axis in value)
    return value.isoformat() if isinstance(value, date) else str(value)


def joined(properties: Properties, names: Sequence[str]) -> str:
    """The name that these properties give; empty where the node has none of them."""
    if len(names) == 1 and isinstance(text := properties.get(names[0], ""), str):
        return text
    values = (properties.get(name) for name in names)
    return " ".join(as_text(value) for value in values if value is not None and value != "")


@dataclass(frozen=True)
class Options:
    """What the user chose when attaching."""

    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    exclude_labels: tuple[str, ...] = ()
    exclude_properties: tuple[str, ...] = ()
    """Each is `property`, or `Owner.property` with a label or relationship type as the owner."""

    def visible(self, owners: Sequence[str], properties: Properties) -> dict[str, Any]:
        excluded = self.exclude_properties
        return {
            name: value
            for name, value in properties.items()
            if value is not None
            and name not in excluded
            and not (excluded and any(f"{owner}.{name}" in excluded for owner in owners))
        }


@dataclass(frozen=True)
class Profile:
    """With this, a node's labels and properties are enough to tell its key, name and identity."""

    marker: str | None = None
    options: Options = field(default_factory=Options)
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Name properties by label. The first label that gives a node a name wins."""
    keys: dict[str, str] = field(default_factory=dict)
    """The key property by label, likewise in order."""
    shared_fingerprints: frozenset[str] = frozenset()
    name_clashes: dict[str, frozenset[str]] = field(default_factory=dict)
    key_clashes: dict[str, frozenset[str]] = field(default_factory=dict)
    """By label, the nodes that those properties fail to pick out. No entry: too many to list."""
    parallel_types: frozenset[str] = frozenset()
    """The types of which some pair of nodes has more than one relationship."""
    captions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By label, in order, what shows the nodes that have no name."""
    marks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """`names` as they first were. Fingerprints are made of these, so a better name changes none."""
    survey: int = SURVEY

    @cached_property
    def hidden_labels(self) -> tuple[str, ...]:
        return () if self.marker else (*self.options.exclude_labels, *OWN)

    @cached_property
    def telling_properties(self) -> list[str]:
        """Those that name, show or key any node."""
        rules = (*self.names.values(), *self.captions.values())
        names = {name for each in rules for name in each}
        return sorted(names | set(self.keys.values()) | ({KEY_PROPERTY} if self.marker else set()))

    def name_label(self, labels: Sequence[str], properties: Properties) -> str | None:
        for label in self._in_order(labels, self.names):
            if joined(properties, self.names[label]):
                return label
        return None

    def key_label(self, labels: Sequence[str], properties: Properties) -> str | None:
        for label in self._in_order(labels, self.keys):
            if self.keys[label] in properties:
                return label
        return None

    def name(self, labels: Sequence[str], properties: Properties) -> str:
        """Empty for a node that has none."""
        for label in self._in_order(labels, self.names):
            if name := joined(properties, self.names[label]):
                return name
        return ""

    def shown(self, labels: Sequence[str], properties: Properties, key: str) -> str:
        """Its name, or else its caption, or else its key."""
        if name := self.name(labels, properties):
            return name
        for label in self._in_order(labels, self.captions):
            if properties.keys() >= set(names := self.captions[label]):
                pairs = zip(caption_frame(label, names), names, strict=True)
                return "".join(lead + as_text(properties[name]) for lead, name in pairs) + ")"
        return key

    def key(self, labels: Sequence[str], properties: Properties, element_id: str) -> str:
        if self.marker:
            return str(properties[KEY_PROPERTY])
        if (label := self.key_label(labels, properties)) is not None:
            choices = [labelled_key(label, properties[self.keys[label]])]
        else:
            choices = self.fingerprints(labels, properties)
        for fingerprint in choices:
            if fingerprint not in self.shared_fingerprints:
                return fingerprint
        return f"{fingerprint}@{element_id.rpartition(':')[2]}"

    def fingerprints(self, labels: Sequence[str], properties: Properties) -> list[str]:
        """Keys for a node with no key property, the one that survives most edits first."""
        whole = f"{min(labels, default=UNLABELLED)}#{digest(sorted(labels), properties)}"
        for label in self._in_order(labels, self.marks):
            if mark := joined(properties, self.marks[label]):
                return [labelled_key(label, mark), whole]
        return [whole]

    def identity(self, key: str, labels: Sequence[str], properties: Properties) -> Identity:
        label = self.name_label(labels, properties)
        unique = label in self.name_clashes and key not in self.name_clashes[label]
        if label is not None and unique and (found := values_of(properties, self.names[label])):
            return found
        label = self.key_label(labels, properties)
        if label in self.key_clashes and key not in self.key_clashes[label]:
            return values_of(properties, (self.keys[label],))
        return ()

    @staticmethod
    def _in_order(labels: Sequence[str], rules: Mapping[str, object]) -> list[str]:
        if len(labels) > 1:
            return [label for label in rules if label in labels]
        label = labels[0] if labels else UNLABELLED
        return [label] if label in rules else []


def values_of(properties: Properties, names: Sequence[str]) -> Identity:
    """These properties with their values, if each has one that a query can match exactly."""
    pairs = []
    for name in names:
        value = properties.get(name)
        if value is None or type(value) not in _EXACT:
            return ()
        pairs.append((name, value))
    return tuple(pairs)
