"""The driver's values as Python's own, and as JSON's."""

import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any

from neo4j import graph, spatial
from neo4j import time as temporal

_PLAIN = frozenset({str, int, float, bool, type(None)})


class Months(str):
    """A duration as ISO 8601 text. A month has no fixed length, so no `timedelta` holds it."""


def native(value: Any) -> Any:
    """The value without the driver's types. A node or relationship becomes its properties."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is list:
        return [item if type(item) in _PLAIN else native(item) for item in value]
    if kind is dict or isinstance(value, Mapping):
        return {key: native(item) for key, item in value.items()}
    match value:
        case temporal.Date() | temporal.DateTime() | temporal.Time():
            return value.to_native()
        case temporal.Duration() if value.months:
            return Months(value.iso_format())
        case temporal.Duration():
            return timedelta(value.days, value.seconds, value.nanoseconds // 1000)
        case spatial.Point():
            return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
        case graph.Path():
            return [native(part) for part in _parts(value)]
    return value.to_native() if hasattr(value, "to_native") else value


def json_safe(value: Any) -> Any:
    """The value in the types that JSON has. Nodes keep their labels, relationships their type."""
    match value:
        case float() if not math.isfinite(value):
            return str(value)
        case None | str() | int() | float():
            return value
        case graph.Node():
            return {"labels": sorted(value.labels), "properties": json_safe(dict(value))}
        case graph.Relationship():
            return {"type": value.type, "properties": json_safe(dict(value))}
        case graph.Path():
            return [json_safe(part) for part in _parts(value)]
        case temporal.Date() | temporal.DateTime() | temporal.Time() | temporal.Duration():
            return value.iso_format()
        case date() | time():
            return value.isoformat()
        case spatial.Point():
            return native(value)
        case Mapping():
            return {key: json_safe(item) for key, item in value.items()}
        case list() | tuple():
            return [json_safe(item) for item in value]
        case bytes() | bytearray():
            return value.hex()
    return json_safe(value.to_native()) if hasattr(value, "to_native") else str(value)


def _parts(path: graph.Path) -> list[graph.Node | graph.Relationship]:
    parts: list[graph.Node | graph.Relationship] = [path.start_node]
    for relationship, node in zip(path.relationships, path.nodes[1:], strict=True):
        parts += [relationship, node]
    return parts


def storable(value: Any) -> Any:
    """A property's value for the driver: the inverse of `native` for points."""
    if isinstance(value, dict):
        kind = spatial.WGS84Point if value["srid"] in (4326, 4979) else spatial.CartesianPoint
        return kind([value[axis] for axis in "xyz" if axis in value])
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [storable(item) for item in value]
    return value
