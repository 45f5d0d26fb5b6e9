"""Keeping each node under the key that it had, since all that was learned points to it by that."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping

from clew.cypher.catalog import VALUE_PROPERTY
from clew.graph_store.graph import Vertex
from clew.graph_store.profile import MAX_KEY_TEXT, digest
from clew.graph_store.spelling import as_seen
from clew.graph_store.survey.profiling import choose_rules

Nodes = Mapping[str, Vertex]
Sign = Callable[[str, Vertex], Hashable | None]

_MARK = re.compile(r"(?<=.)~[0-9a-f]{16}$")


def plain_key(id: str) -> str:
    return id if len(id) <= MAX_KEY_TEXT else digest(id)


def another_key(key: str) -> str:
    """For a node whose key another has."""
    return f"{_stem(key)}~{digest(key)}"


def lasting_keys(new: Nodes, old: Nodes) -> dict[str, str]:
    """For those of the new nodes that are to have another key than they came with."""
    keys = matches(new, old)
    taken = set(keys.values())
    for proposed in new.keys() - keys.keys() if taken - keys.keys() else ():
        key = proposed
        while key in taken or (key != proposed and key in new):
            key = another_key(key)
        keys[proposed] = key
        taken.add(key)
    return {proposed: key for proposed, key in keys.items() if key != proposed}


def matches(new: Nodes, old: Nodes, *, by_id_alone: bool = True) -> dict[str, str]:
    """The old node that each new one is, by the surest sign that picks out one on each side."""
    found = {key: key for key, node in new.items() if old.get(key) == node} if old else {}
    if len(found) in (len(new), len(old)):
        return found
    rules = choose_rules([*new.values(), *(old[key] for key in old.keys() - new.keys())])

    def named(node: Vertex, *rest: object) -> Hashable | None:
        return (name, *rest) if (name := as_seen(rules.name(*node))) else None

    def own_id(node: Vertex) -> str:
        ids = (each for each in node.properties.items() if each[0].lower().endswith("id"))
        return repr(sorted(ids))

    def is_bare(node: Vertex) -> bool:
        return node.properties.keys() <= {"name", VALUE_PROPERTY}

    signs: list[Sign] = [
        lambda key, node: (_stem(key), node.labels, repr(sorted(node.properties.items()))),
        lambda key, node: named(node, key),
        lambda key, node: named(node, _stem(key)),
        lambda _, node: named(node, node.labels, own_id(node)),
        lambda _, node: repr(sorted(node.properties.items())) if node.properties else None,
    ]
    new, old = _without(new, found), _without(old, found)
    if by_id_alone:
        # A name in triples may come to be a table's row, and be only a name again.
        bare = {rules.name(*node) for side in (new, old) for node in side.values() if is_bare(node)}
        signs.append(lambda _, node: named(node) if rules.name(*node) in bare else None)
        signs.append(lambda key, node: (_stem(key), node.labels))
    for sign in signs:
        ours, theirs = _by_sign(new, sign), _by_sign(old, sign)
        pairs = {ours[each]: theirs[each] for each in ours.keys() & theirs.keys()}
        new, old = _without(new, pairs), _without(old, {key: key for key in pairs.values()})
        found |= pairs
        if not (new and old):
            break
    return found


def _by_sign(nodes: Nodes, sign: Sign) -> dict[Hashable, str]:
    signs = {key: sign(key, node) for key, node in nodes.items()}
    counts = Counter(signs.values())
    return {each: key for key, each in signs.items() if each is not None and counts[each] == 1}


def _without(nodes: Nodes, keys: Mapping[str, str]) -> Nodes:
    return {key: node for key, node in nodes.items() if key not in keys}


def _stem(key: str) -> str:
    return _MARK.sub("", key) if "~" in key else key
