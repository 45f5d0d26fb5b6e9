"""The driver's values as Python's own, and as JSON's."""

import math
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Any

import pytz  # type: ignore[import-untyped]  # The driver's own time zones.
from neo4j import Record, graph, spatial
from neo4j import time as temporal

_PLAIN = frozenset({str, int, float, bool, type(None)})
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY, _CYCLE = 86_400, 146_097
"""The seconds of a day, and the days after which the calendar repeats: 400 years."""


class Months(str):
    """A duration as ISO 8601 text. A month has no fixed length, so no `timedelta` holds it."""


class FarDate(str):
    """A date or time as ISO 8601 text, since Python has no year before 1 or after 9999."""


def fields_of(record: Record) -> list[Any]:
    """A record itself raises for a value that the driver could not build."""
    return list(tuple.__iter__(record))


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
        case temporal.Duration() if value.months or abs(value.days) + abs(value.seconds) > 10**8:
            return Months(value.iso_format())
        case temporal.Duration():
            return timedelta(value.days, value.seconds, value.nanoseconds // 1000)
        case spatial.Point():
            return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
        case graph.Path():
            return [native(part) for part in _parts(value)]
    if hasattr(value, "raw_data"):
        return _far_date(value.raw_data.tag, *value.raw_data.fields)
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
    return str(value) if (own := native(value)) is value else json_safe(own)


def _far_date(tag: bytes, amount: int, nanoseconds: int = 0, zone: object = None) -> FarDate:
    """From Bolt's days or seconds since 1970, by way of a year that has the same calendar."""
    is_day = tag == b"D"
    cycles, seconds = divmod(amount * _DAY if is_day else amount, _CYCLE * _DAY)
    moment = _EPOCH + timedelta(0, seconds, nanoseconds // 1000)
    if isinstance(zone, int):
        moment = moment.astimezone(timezone(timedelta(0, zone)))
    elif zone in pytz.all_timezones_set:
        moment = moment.astimezone(pytz.timezone(zone))
    elif zone is None:
        moment = moment.replace(tzinfo=None)
    text = (moment.date() if is_day else moment).isoformat()
    year = moment.year + 400 * cycles
    return FarDate(f"{year:04}{text[4:]}" if 0 <= year <= 9999 else f"{year:+05}{text[4:]}")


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
