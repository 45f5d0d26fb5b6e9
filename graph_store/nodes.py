"""From keys and element ids to the nodes of the domain graph."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.compiler import Projection
from clew.cypher.labels import LOADED
from clew.cypher.plan import Node
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.profile import MAX_KEY_TEXT, Profile, Properties, digest, relationship_key

_INTEGER = re.compile(r"-?[0-9]{1,18}")
_FINGERPRINT = re.compile(r"#[0-9a-f]{16}(@[^#]+)?$")

_Maker = Callable[[str, list[Any], Properties | None], Node]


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
        nodes = self._read(statement("nodes.by_element_id"), {"ids": list(dict.fromkeys(ids))})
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

    @property
    def projection(self) -> Projection:
        """What a query must read of a node for `built`."""
        profile = self._profile
        keyed = (profile.marker,) if profile.marker else tuple(profile.keys)
        return Projection(tuple(profile.telling_properties), keyed)

    def built(self, rows: Iterable[Sequence[Any]]) -> Iterator[Node]:
        """From rows that start with what `Projection` describes."""
        makers: dict[tuple[str, ...], _Maker | None] = {}
        for row in rows:
            stored = tuple(row[1])
            if stored not in makers:
                makers[stored] = self._maker(stored)
            if make := makers[stored]:
                yield make(row[0], row[2], row[3])

    def _maker(self, stored: tuple[str, ...]) -> _Maker | None:
        """What builds the nodes that have these labels. None if they are outside the graph."""
        profile = self._profile
        if profile.marker not in (None, *stored) or set(stored) & set(profile.hidden_labels):
            return None
        labels = tuple(sorted(set(stored) - {profile.marker, LOADED}))
        telling = profile.telling_properties

        def make(element_id: str, values: list[Any], everything: Properties | None) -> Node:
            properties = everything or {
                name: value
                for name, value in zip(telling, values, strict=True)
                if value is not None
            }
            if profile.options.exclude_properties:
                properties = profile.options.visible(labels, properties)
            key = profile.key(labels, properties, element_id)
            name = profile.shown(labels, properties, key)
            return Node(key, name, labels, element_id, profile.identity(key, labels, properties))

        naming = profile.name_label(labels, dict.fromkeys(telling, "any"))
        if not profile.marker or naming is None or naming not in profile.name_clashes:
            return make
        (property, *others), clashes = profile.names[naming], profile.name_clashes[naming]
        key_at, name_at = telling.index(KEY_PROPERTY), telling.index(property)

        def make_named(element_id: str, values: list[Any], everything: Properties | None) -> Node:
            """The same, sooner, for a loaded node that one text both names and picks out."""
            key, name = values[key_at], values[name_at]
            if type(name) is str and type(key) is str and name and key not in clashes:
                return Node(key, name, labels, element_id, ((property, name),))
            return make(element_id, values, everything)

        return make if others else make_named

    def _read(self, query: str, params: dict[str, Any]) -> Iterator[Node]:
        [row] = self._domain.read(query, {"p": params | vars(self.projection)})
        return self.built(row["nodes"])

    def _search(self, keys: Sequence[str]) -> Iterator[str]:
        """The ids of nodes that may have these keys: those made or restored since `attach`."""
        profile = self._profile
        for label in {**profile.marks, **profile.keys}:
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
                params = {"names": texts, "properties": list(profile.marks[label])}
            else:
                query, params = statement("nodes.by_label", labels=labels), {"labels": labels}
            yield from self._domain.read(query, params)[0]["ids"]
        for label in {key.rpartition("#")[0] for key in keys if _FINGERPRINT.search(key)}:
            labels = (label,) if label else ()
            query = statement("nodes.by_label", labels=labels)
            yield from self._domain.read(query, {"labels": labels})[0]["ids"]
