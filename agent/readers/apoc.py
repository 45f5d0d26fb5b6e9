"""The JSON lines that `apoc.export.json` writes: a node or a relationship on each."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clew.agent.readers.decoding import malformed
from clew.agent.readers.triples import MAX_TYPE_LENGTH
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import is_reserved
from clew.graph_store.graph import Edge, Export, ExportedEdge, Vertex

_SRIDS = {"cartesian": 7203, "cartesian-3d": 9157, "wgs-84": 4326, "wgs-84-3d": 4979}
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def looks_like_export(path: Path, lines: Sequence[str]) -> bool:
    first = next(line for line in lines if line.strip())
    return path.suffix.lower() in (".json", ".jsonl") or bool(re.match(r'\s*\{\s*"', first))


def read_export(path: Path, lines: Sequence[str], warnings: list[str]) -> Export:
    reader = _Reader(Export(str(path)))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
            if _SURROGATE_ESCAPE.search(line):
                json.dumps(item, ensure_ascii=False).encode()
            reader.add(item, number)
        except json.JSONDecodeError as error:
            problem = f"each line must be one JSON object ({error.msg} at column {error.colno})"
            raise malformed(path, number, problem) from None
        except UnicodeEncodeError:
            raise malformed(path, number, "a \\u escape is half of a character") from None
        except RecursionError:
            raise malformed(path, number, "it is nested too deeply") from None
        except ValueError as error:
            raise malformed(path, number, str(error)) from None
    if reader.as_text:
        warnings.append(
            f"{path}: Neo4j has no property type for some values of "
            f"{', '.join(sorted(reader.as_text))}; they were stored as JSON text."
        )
    reader.export.nodes = reader.ends | reader.export.nodes
    return reader.export


class _Reader:
    def __init__(self, export: Export) -> None:
        self.export = export
        self.ends: dict[str, Vertex] = {}
        """Nodes that a relationship describes in full; a line of their own outranks that."""
        self.as_text: set[str] = set()
        self._edges: dict[str, Edge] = {}

    def add(self, item: Any, line: int) -> None:
        kind = item.get("type") if isinstance(item, dict) else None
        if kind == "node":
            id, node = _id(item, "the node"), self._node(item)
            if self.export.nodes.setdefault(id, node) != node:
                raise ValueError(f"the id {id!r} already belongs to a different node")
        elif kind == "relationship":
            start, end = self._end(item, "start"), self._end(item, "end")
            type = _name(item.get("label"), 'the relationship\'s "label"')
            edge = Edge(start, type, end, self._properties(item))
            id = _id(item, "the relationship") if "id" in item else ""
            if not id or self._edges.get(id) != edge:
                self._edges[id] = edge
                self.export.edges.append(ExportedEdge(id, edge, line))
        else:
            raise ValueError('expected an object whose "type" is "node" or "relationship"')

    def _end(self, item: dict[str, Any], side: str) -> str:
        end = item.get(side)
        id = _id(end, f'the relationship\'s "{side}"')
        if isinstance(end, dict) and "properties" in end and id not in self.export.nodes:
            self.ends[id] = self._node(end)
        return id

    def _node(self, item: dict[str, Any]) -> Vertex:
        labels = item.get("labels") or []
        if not isinstance(labels, list):
            raise ValueError('"labels" must be a list')
        for label in labels:
            if is_reserved(_name(label, "a label")):
                raise ValueError(f"the label {label} is one of Clew's own")
        return Vertex(tuple(sorted(set(labels))), self._properties(item))

    def _properties(self, item: dict[str, Any]) -> dict[str, Any]:
        found = item.get("properties") or {}
        if not isinstance(found, dict):
            raise ValueError('"properties" must be an object')
        if KEY_PROPERTY in found:
            raise ValueError(f"the property {KEY_PROPERTY} is Clew's own")
        properties = {}
        for name, value in found.items():
            if value is None:
                continue
            stored = _value(value)
            if stored is None:
                self.as_text.add(name)
                stored = json.dumps(value, ensure_ascii=False)
            properties[_name(name, "a property's name")] = stored
        return properties


def _id(item: object, what: str) -> str:
    id = item.get("id") if isinstance(item, dict) else None
    if type(id) not in (str, int) or id == "":
        raise ValueError(f'{what} needs an "id"')
    return str(id)


def _name(value: object, what: str) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_TYPE_LENGTH or "\0" in value:
        raise ValueError(f"{what} must be a text of 1 to {MAX_TYPE_LENGTH:,} characters")
    return value


def _value(value: Any) -> Any:
    """The value as Neo4j can hold it in a property, or None where it cannot."""
    if isinstance(value, list):
        items = [None if isinstance(item, list) else _value(item) for item in value]
        kinds = {float if type(item) is int else type(item) for item in items}
        systems = {item["srid"] for item in items if isinstance(item, dict)}
        return items if len(kinds) <= 1 and len(systems) <= 1 and None not in items else None
    if isinstance(value, dict):
        return _point(value)
    if isinstance(value, float) and math.isnan(value):
        return None
    return None if isinstance(value, int) and not -(2**63) <= value < 2**63 else value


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
