"""A plan as JSON, and back. Of a node only the key is kept, so it has to be looked up again."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from typing import Any

from clew.cypher import plan

Swap = Callable[[Any, str], Any]
"""Given a part and the name of one of its fields, what to store for that field; None for itself."""
_KIND = ""


def dumped(value: Any, swap: Swap = lambda *_: None) -> Any:
    if isinstance(value, tuple):
        return [dumped(each, swap) for each in value]
    if isinstance(value, date):
        return {_KIND: type(value).__name__, "at": value.isoformat()}
    if not is_dataclass(value):
        return value
    given = (x.name for x in fields(value) if x.compare and getattr(value, x.name) != x.default)
    own = {name: swap(value, name) or dumped(getattr(value, name), swap) for name in given}
    return {_KIND: type(value).__name__, **own}


def loaded(stored: Any, fill: Callable[[Any], Any] = lambda each: each) -> Any:
    """`fill` gives the value for what a `Swap` stored. In a tuple, a list stands for its items."""
    if isinstance(stored, list):
        items = (loaded(each, fill) for each in stored)
        return tuple(x for each in items for x in (each if isinstance(each, list) else [each]))
    if not isinstance(stored, dict):
        return stored
    if _KIND not in stored:
        return fill(stored)
    kind, own = stored[_KIND], {k: loaded(v, fill) for k, v in stored.items() if k != _KIND}
    if "at" in own:
        return (date if kind == "date" else datetime).fromisoformat(own["at"])
    return plan.Node(own["key"], "") if kind == "Node" else getattr(plan, kind)(**own)
