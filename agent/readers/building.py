"""Collecting nodes and relationships that have ids, in a form that Neo4j can hold."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

from clew.agent.readers.decoding import malformed
from clew.agent.readers.limits import MAX_TYPE_LENGTH
from clew.agent.readers.lookalikes import lookalikes
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import is_reserved
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Export, ExportedEdge, Vertex

_SRIDS = {"cartesian": 7203, "cartesian-3d": 9157, "wgs-84": 4326, "wgs-84-3d": 4979}


class Builder:
    """What is wrong with the input is raised as a `ValueError`, for `blamed` to give it a place."""

    def __init__(self, path: str) -> None:
        self.export = Export(path)
        self._as_text: set[str] = set()
        self._edges: dict[str, Edge] = {}

    def node(self, id: str, labels: Iterable[Any], properties: Mapping[Any, Any]) -> None:
        node = self.vertex(labels, properties)
        if self.export.nodes.setdefault(id, node) != node:
            raise ValueError(f"the id {id!r} already belongs to a different node")

    def edge(
        self,
        start: str,
        type: object,
        end: str,
        properties: Mapping[Any, Any],
        id: str = "",
        line: int = 0,
    ) -> None:
        name = checked_name(type, "a relationship's type")
        edge = Edge(start, name, end, self.properties(properties))
        if not id or self._edges.get(id) != edge:
            self._edges[id] = edge
            self.export.edges.append(ExportedEdge(id, edge, line))

    def vertex(self, labels: Iterable[Any], properties: Mapping[Any, Any]) -> Vertex:
        names = {checked_name(label, "a label") for label in labels}
        if reserved := sorted(filter(is_reserved, names)):
            raise ValueError(f"the label {reserved[0]} is one of Clew's own")
        return Vertex(tuple(sorted(names)), self.properties(properties))

    def properties(self, found: Mapping[Any, Any]) -> dict[str, Any]:
        if KEY_PROPERTY in found:
            raise ValueError(f"the property {KEY_PROPERTY} is Clew's own")
        properties = {}
        for name, value in found.items():
            if value is None:
                continue
            stored = _value(value)
            if stored is None:
                self._as_text.add(name)
                stored = json.dumps(value, ensure_ascii=False, default=str)
            properties[checked_name(name, "a property's name")] = stored
        return properties

    def finish(self, warnings: list[str]) -> Export:
        path, nodes, edges = self.export.path, self.export.nodes.values(), self.export.edges
        warnings += lookalikes(path, "the labels", (each for node in nodes for each in node.labels))
        warnings += lookalikes(path, "the relationships", (each.edge.type for each in edges))
        if self._as_text:
            warnings.append(
                f"{path}: Neo4j has no property type for some values of "
                f"{', '.join(sorted(self._as_text))}; they were stored as JSON text."
            )
        return self.export


@contextmanager
def blamed(path: Path, line: int = 0) -> Iterator[None]:
    """Turn what went wrong inside into a message that names the file, and the line if known."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        problem = str(error)
        if isinstance(error, RecursionError):
            problem = "it is nested too deeply"
        elif isinstance(error, UnicodeEncodeError):
            problem = "a \\u escape is half of a character"
        raise (
            malformed(path, line, problem) if line else UserError(f"{path}: {problem}.")
        ) from None


def checked_name(value: object, what: str) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_TYPE_LENGTH or "\0" in value:
        raise ValueError(f"{what} must be a text of 1 to {MAX_TYPE_LENGTH:,} characters")
    return value


def _value(value: Any) -> Any:
    """The value as Neo4j can hold it in a property, or None where it cannot."""
    if type(value) in (str, bool, date):
        return value
    if isinstance(value, list):
        items: list[Any] = [None if isinstance(item, list) else _value(item) for item in value]
        kinds = {float if type(item) is int else type(item) for item in items}
        systems = {item["srid"] for item in items if isinstance(item, dict)}
        if len(kinds) > 1 or len(systems) > 1 or None in items:
            return None
        return list(map(float, items)) if float in map(type, items) else items
    if isinstance(value, dict):
        return _point(value)
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, datetime):
        return value.isoformat()
    return int(value) if isinstance(value, int) and -(2**63) <= value < 2**63 else None


def _point(value: dict[str, Any]) -> dict[str, Any] | None:
    crs = str(value.get("crs"))
    if crs not in _SRIDS:
        return None
    axes = ("longitude", "latitude", "height") if "latitude" in value else ("x", "y", "z")
    found = [value.get(axis) for axis in axes[: 3 if crs.endswith("3d") else 2]]
    numbers = [float(number) for number in found if isinstance(number, int | float)]
    if len(numbers) < len(found) or (crs.startswith("wgs") and abs(numbers[1]) > 90):
        return None
    return {"srid": _SRIDS[crs], **dict(zip("xyz", numbers, strict=False))}
