"""Queries from outside that must not see the labels and properties that a space excludes."""

from collections.abc import Collection
from typing import Any

from clew.cypher.guard import tokens_of

_WHOLESALE = frozenset(("properties", "keys", "call", "$"))
"""These reach properties and labels without naming them."""
_ALONG_PATHS = frozenset(("nodes", "startnode", "endnode"))
_OF_ONE_VALUE = frozenset(
    ("count", "collect", "sum", "avg", "min", "max", "size", "type", "labels")
)


def objection(query: str, labels: Collection[str], properties: Collection[str]) -> str | None:
    """Why the query might reach one of them, or None."""
    tokens = [each.strip("`") for each in tokens_of(query)]
    barred = {name.lower() for name in (*labels, *properties)}
    padded = ["", *tokens, "", "", "", ""]
    for at, token in enumerate(tokens):
        before, after = padded[at], padded[at + 2 : at + 6]
        if token in barred and before in (".", ":", "&", "|", "!", "{", ",", "is", "("):
            return f"{token} is excluded"
        follows_value = before[-1:].isalnum() or before[-1:] in ("_", ")", "]", "}")
        is_lookup = token == "[" and follows_value and before != "in" and not after[0].isdigit()
        if token in _WHOLESALE or is_lookup or (before, token) == (".", "*"):
            return "each property must be named"
        if labels and (token in _ALONG_PATHS or _is_any_node(before, token, after)):
            return "each node must be given a label, as in (b:Boat)"
    return None


def _is_any_node(before: str, token: str, after: list[str]) -> bool:
    if token in ("!", "%") and before in (":", "&", "|", "!", "(", "is"):
        return True
    if (token == "*" and after[0] not in (")", "")) or (token in "+{" and before in "->"):
        return True  # A path of several steps passes nodes that it does not name.
    ends = (")", "{", "where")
    return token == "(" and before not in _OF_ONE_VALUE and not {*after[:2]}.isdisjoint(ends)


def without(value: Any, properties: Collection[str]) -> Any:
    """Rows, with these properties taken off their nodes and relationships."""
    if isinstance(value, dict):
        return {k: without(v, properties) for k, v in value.items() if k not in properties}
    return [without(each, properties) for each in value] if isinstance(value, list) else value
