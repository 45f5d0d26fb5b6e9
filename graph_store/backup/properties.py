"""Properties as JSON, with nothing lost. No property is a map, so a map stands for another type."""

import base64
import math
from collections.abc import Callable
from datetime import datetime
from typing import Any

import pytz  # type: ignore[import-untyped]  # The driver's own time zones.
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from clew.graph_store.errors import UserError
from clew.graph_store.values import storable

_TAG = "\0"
"""No name holds it."""


def encoded(value: Any) -> Any:
    """A value of the driver's, or a list or map of them."""
    match value:
        case float():
            return value if math.isfinite(value) else {"float": str(value)}
        case str() | int() | None:
            return value
        case list():
            return [encoded(item) for item in value]
        case dict():
            return {name: encoded(item) for name, item in value.items()}
        case bytes() | bytearray():
            return {"bytes": base64.b64encode(value).decode()}
        case Date():
            return {"date": value.iso_format()}
        case Time():
            return {"time": value.iso_format()}
        case DateTime():
            return {"datetime": [value.iso_format(), getattr(value.tzinfo, "zone", None)]}
        case Duration():
            return {"duration": [value.months, value.days, value.seconds, value.nanoseconds]}
        case Point():
            return {"point": [value.srid, *value]}
    raise UserError(f"An export cannot hold a property of the type {type(value).__name__}.")


def decoded(properties: dict[str, Any]) -> dict[str, Any]:
    """For the driver. Raises for what Neo4j could not store."""
    return {checked_name(name): _property(value) for name, value in properties.items()}


def with_tags(value: Any) -> Any:
    """A statement's parameters as JSON, for `untagged` to read back. They may hold maps."""
    kind = type(value)
    if kind in (str, int, float, bool) or value is None:
        return value
    if kind is dict:
        return {name: with_tags(item) for name, item in value.items()}
    if kind in (list, tuple):
        return [with_tags(item) for item in value]
    return {_TAG: encoded(DateTime.from_native(value) if kind is datetime else value)}


def untagged(found: dict[str, Any]) -> Any:
    return _single(found[_TAG]) if _TAG in found else found


def checked_name(name: str) -> str:
    """A label, relationship type or property name."""
    if not name.encode() or "\0" in name:
        raise ValueError(name)
    return name


def _property(value: Any) -> Any:
    if type(value) is not list:
        return _single(value)
    items = [_single(item) for item in value]
    if len(set(map(type, items))) > 1:
        raise ValueError("a list of several types")
    return items


def _single(value: Any) -> Any:
    kind = type(value)
    if kind is float or kind is bool or (kind is int and -(2**63) <= value < 2**63):
        return value
    if kind is str:
        return value if value.isascii() else value.encode().decode()
    [(tag, content)] = value.items()
    return _DECODERS[tag](content)


def _datetime(text: str, zone: str | None) -> DateTime:
    moment = DateTime.from_iso_format(text)
    return moment.as_timezone(pytz.timezone(zone)) if zone else moment


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "bytes": lambda text: base64.b64decode(text, validate=True),
    "date": Date.from_iso_format,
    "time": Time.from_iso_format,
    "datetime": lambda parts: _datetime(*parts),
    "duration": lambda n: Duration(months=n[0], days=n[1], seconds=n[2], nanoseconds=n[3]),
    "point": lambda parts: storable(dict(zip(("srid", *"xyz"), parts, strict=False))),
}
