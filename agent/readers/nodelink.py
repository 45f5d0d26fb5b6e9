"""Node-link JSON, as NetworkX, D3 and Cytoscape write it, and NetworkX's own graph objects."""

import json
import math
from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from clew.agent.readers.attributed import Attributed, Attributes, Link

_ENDS = (("source", "target"), ("from", "to"), ("start", "end"))


@runtime_checkable
class NetworkGraph(Protocol):
    """Any of NetworkX's four classes. Clew does not import it."""

    @property
    def nodes(self) -> Any: ...

    @property
    def edges(self) -> Any: ...

    def is_multigraph(self) -> bool: ...


def from_networkx(graph: NetworkGraph) -> Attributed:
    found = Attributed()
    for node, attributes in graph.nodes(data=True):
        _add_node(found, _id(node), _plain(attributes))
    keyed = {"keys": True} if graph.is_multigraph() else {}
    for start, end, *key, attributes in graph.edges(data=True, **keyed):
        named = {"key": key[0]} if key and isinstance(key[0], str) else {}
        found.links.append(Link(_id(start), _id(end), named | _plain(attributes)))
    # Text that cannot be encoded would fail only halfway through the load.
    json.dumps([found.nodes, found.links], ensure_ascii=False, default=str, skipkeys=True).encode()
    return found


def from_node_link(whole: Any) -> Attributed:
    for wrapper in ("elements", "graph"):
        if isinstance(whole, dict) and "nodes" not in whole:
            whole = whole.get(wrapper, whole)
    if not isinstance(whole, dict) or "nodes" not in whole:
        raise ValueError('expected "nodes" with "links" or "edges", or APOC\'s objects')
    nodes = [_attributes(each) for each in _listed(whole, "nodes")]
    key = next((k for k in ("id", "key", "name") if all(k in each for each in nodes)), None)
    if key is None and any("id" in each for each in nodes):
        raise ValueError('every node needs an "id"')
    found = Attributed()
    ids = [_id(each[key]) if key else str(index) for index, each in enumerate(nodes)]
    for id, each in zip(ids, nodes, strict=True):
        _add_node(found, id, {n: v for n, v in each.items() if n != key or key == "name"})
    names = [name for name in ("links", "edges", "relationships") if name in whole]
    if "adjacency" in whole:
        raise ValueError("this is NetworkX's adjacency format. Save it with node_link_data")
    for number, each in enumerate((e for name in names for e in _listed(whole, name)), 1):
        attributes = _attributes(each)
        pair = next((pair for pair in _ENDS if set(pair) <= attributes.keys()), None)
        if pair is None:
            raise ValueError(f'link {number} needs a "source" and a "target"')
        start, end = (_end(attributes.pop(side), ids, found) for side in pair)
        if type(attributes.get("key")) is int:  # only tells parallel edges apart
            del attributes["key"]
        id = _id(attributes.pop("id", ""))
        found.links.append(Link(start, end, attributes, id))
    return found


def _listed(whole: Mapping[str, Any], name: str) -> list[Any]:
    if not isinstance(items := whole[name], list):
        raise ValueError(f'"{name}" must be a list')
    return items


def _attributes(item: object) -> Attributes:
    if not isinstance(item, dict):
        return {"id": item}
    attributes = dict(item)
    for name in ("data", "attributes", "properties"):
        if isinstance(attributes.get(name), dict):
            attributes = attributes.pop(name) | attributes
    return _plain(attributes)


def _add_node(found: Attributed, id: str, attributes: Attributes) -> None:
    if id in found.nodes:
        raise ValueError(f"two nodes have the id {id!r}")
    found.nodes[id] = attributes


def _end(end: Any, ids: list[str], found: Attributed) -> str:
    """Older files give a node's position in the list."""
    id = _id(end.get("id") if isinstance(end, dict) else end)
    by_position = type(end) is int and id not in found.nodes and 0 <= end < len(ids)
    return ids[end] if by_position and not ids[0].isdigit() else id


def _id(node: Any) -> str:
    if isinstance(node, float) and node.is_integer():
        node = int(node)
    return str(tuple(node) if isinstance(node, list) else node)


def _plain(attributes: Mapping[Any, Any]) -> Attributes:
    """Without NumPy's types, and without pandas' NaN for a missing value."""
    plain = {}
    for name, value in attributes.items():
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, tuple | set | frozenset):
            value = list(value) if isinstance(value, tuple) else sorted(value, key=str)
        if not (isinstance(value, float) and math.isnan(value)):
            plain[str(name)] = str(value) if isinstance(value, str) else value
    return plain
