"""The one way through a plan's tree. It knows no construct, so a new one needs nothing here."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from types import UnionType
from typing import Any, TypeVar, cast

from clew.cypher.plan import Part

P = TypeVar("P", bound=Part)
Kinds = type | UnionType | tuple[type, ...]


def children(part: Part) -> Iterator[Part]:
    for name in part.__dataclass_fields__:
        yield from _parts_in(getattr(part, name))


def find(part: Part, kind: type[P], outside: Kinds = ()) -> Iterator[P]:
    """Every part of that kind, parents first. It does not look into those that are `outside`."""
    if isinstance(part, kind):
        yield part
    if not isinstance(part, outside):
        for child in children(part):
            yield from find(child, kind, outside)


def rebuilt(part: P, change: Callable[[Any], Any]) -> P:
    """The part with each of its children changed."""
    changed: dict[str, Any] = {}
    for name in part.__dataclass_fields__:
        old = getattr(part, name)
        if held := _parts_in(old):
            new = tuple(map(change, held))
            if any(one is not other for one, other in zip(new, held, strict=True)):
                changed[name] = new if isinstance(old, tuple) else new[0]
    return replace(part, **changed) if changed else part


def rewritten(part: P, change: Callable[[Any], Any], outside: Kinds = ()) -> P:
    """The part with `change` applied to everything in it, children first."""
    if not isinstance(part, outside):
        part = rebuilt(part, lambda child: rewritten(child, change, outside))
    return cast(P, change(part))


def _parts_in(value: object) -> tuple[Part, ...]:
    if isinstance(value, tuple):
        return value if value and isinstance(value[0], Part) else ()
    return (value,) if isinstance(value, Part) else ()
