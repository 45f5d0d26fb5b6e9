"""From keys and element ids to the nodes of the domain graph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import LOADED
from clew.cypher.plan import Node
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.profile import MAX_KEY_TEXT, Profile, Properties, digest, relationship_key

_INTEGER = re.compile(r"-?[0-9]{1,18}")
_FINGERPRINT = re.compile(r"#[0-9a-f]{16}(@[^#]+)?$")


class Nodes:
    """Results keep the order asked for. A node that is gone, or not of this graph, is left out."""

    def __init__(
        self, domain: Connection, records: Connection, edition: str, profile: Profile
    ) -> None:
        self._domain = domain
        self._records = records
        self._edition = edition
        self._profile = profile

    def resolve(self, keys: Iterable[str]) -> list[Node]:
        keys = list(keys)
        if not keys or not self._edition:
            return []
        profile = self._profile
        if profile.marker:
            query = statement("nodes.by_key", marker=profile.marker)
            found = {node.key: node for node in self._read(query, {"keys": keys})}
        else:
            params = {"edition": self._edition, "keys": keys}
            cached = self._records.read(statement("nodes.cached_ids"), params)[0]["ids"]
            found = {node.key: node for node in self.by_element_id(cached)}
            if moved := [key for key in keys if key not in found]:
                found |= {node.key: node for node in self.by_element_id(self._search(moved))}
        return [found[key] for key in keys if key in found]

    def by_element_id(self, ids: Iterable[str]) -> list[Node]:
        ids = list(ids)
        if not ids:
            return []
        params = {
            "ids": list(dict.fromkeys(ids)),
            "fingerprints": not self._profile.marker,
            "keyed": list(self._profile.keys),
        }
        nodes = self._read(statement("nodes.by_element_id"), params)
        found = {node.element_id: node for node in nodes}
        return [found[id] for id in ids if id in found]

    def relationship_key(self, start: Node, type: str, end: Node, properties: Properties) -> str:
        """`properties` are all that the relationship has, as stored."""
        if self._profile.marker and KEY_PROPERTY in properties:
            return str(properties[KEY_PROPERTY])
        visible = self.visible(type, properties) if type in self._profile.parallel_types else {}
        return relationship_key(start.key, type, end.key, digest(visible) if visible else "")

    def visible(self, type: str, properties: Properties) -> dict[str, Any]:
        """A relationship's properties without Clew's key and those that the user excluded."""
        visible = self._profile.options.visible((type,), properties)
        visible.pop(KEY_PROPERTY, None)
        return visible

    def _read(self, query: str, params: dict[str, Any]) -> Iterator[Node]:
        profile = self._profile
        telling, hidden = profile.telling_properties, set(profile.hidden_labels)
        rows = self._domain.read(query, {**params, "properties": telling})[0]["nodes"]
        shown: dict[tuple[str, ...], tuple[str, ...] | None] = {}
        for element_id, stored_labels, values, everything in rows:
            stored = tuple(stored_labels)
            if stored not in shown:
                inside = profile.marker in (None, *stored) and hidden.isdisjoint(stored)
                own = {profile.marker, LOADED}
                shown[stored] = tuple(sorted(set(stored) - own)) if inside else None
            if (labels := shown[stored]) is None:
                continue
            properties = everything or {
                name: value
                for name, value in zip(telling, values, strict=True)
                if value is not None
            }
            if profile.options.exclude_properties:
                properties = profile.options.visible(labels, properties)
            key = profile.key(labels, properties, element_id)
            name = profile.name(labels, properties) or key
            yield Node(key, name, labels, element_id, profile.identity(key, labels, properties))

    def _search(self, keys: Sequence[str]) -> Iterator[str]:
        """The ids of nodes that may have these keys: those made or restored since `attach`."""
        profile = self._profile
        for label in {**profile.names, **profile.keys}:
            texts = [key.removeprefix(f"{label}:") for key in keys if key.startswith(f"{label}:")]
            if not texts:
                continue
            labels = (label,) if label else ()
            if label in profile.keys:
                query = statement("nodes.by_property", labels=labels, property=profile.keys[label])
                numbers = [int(text) for text in texts if _INTEGER.fullmatch(text)]
                params: dict[str, Any] = {"values": [*texts, *numbers]}
            elif all(len(text) <= MAX_KEY_TEXT for text in texts):
                query = statement("nodes.by_name_start", labels=labels)
                params = {"names": texts, "properties": list(profile.names[label])}
            else:
                query, params = statement("nodes.by_label", labels=labels), {"labels": labels}
            yield from self._domain.read(query, params)[0]["ids"]
        for label in {key.rpartition("#")[0] for key in keys if _FINGERPRINT.search(key)}:
            labels = (label,) if label else ()
            query = statement("nodes.by_label", labels=labels)
            yield from self._domain.read(query, {"labels": labels})[0]["ids"]
