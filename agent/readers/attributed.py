"""Graphs whose nodes and edges only have attributes: which of them are labels, types and names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.tables.wording import FALLBACK_TYPE
from clew.graph_store.graph import Export
from clew.graph_store.loading.triples import label_the_unlabelled
from clew.graph_store.survey.naming import is_opaque

_LABELS = ("labelv", "labels", ":label", "~label", "node_type", "entity_type", "type", "kind")
_TYPES = (
    *("labele", ":type", "~label", "relation", "relationship", "predicate", "rel", "edge_type"),
    *("type", "label", "interaction", "kind", "key"),
)

Attributes = dict[Any, Any]


class Link(NamedTuple):
    start: str
    end: str
    attributes: Attributes
    id: str = ""
    line: int = 0


@dataclass
class Attributed:
    nodes: dict[str, Attributes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)


def as_export(graph: Attributed, path: Path, warnings: list[str]) -> Export:
    """An end that no node describes is a node too, as NetworkX has it."""
    nodes = dict(graph.nodes)
    ends = (end for link in graph.links for end in link[:2])
    if missing := [end for end in dict.fromkeys(ends) if end not in nodes]:
        nodes |= {end: {"name": end} for end in missing}
        warnings.append(
            f"{path}: {len(missing):,} ends of edges, such as {missing[0]!r}, are not among its "
            "nodes, and became nodes with only a name."
        )
    builder = Builder(str(path))
    label_key = _label_key(graph.nodes)
    id_key = _id_key(graph.nodes, label_key)
    with blamed(path):
        for id, attributes in nodes.items():
            properties: Attributes = {id_key: id} if id_key else {}
            properties |= {name: each for name, each in attributes.items() if each is not None}
            builder.node(id, _labels(properties.pop(label_key, ())), properties)
    type_key = _first_key(_TYPES, [link.attributes for link in graph.links])
    for start, end, attributes, id, line in graph.links:
        properties = attributes.copy()
        type = properties.pop(type_key, None) or FALLBACK_TYPE
        with blamed(path, line):
            builder.edge(start, str(type), end, properties, id, line)
    label_the_unlabelled(builder.export)
    return builder.finish(warnings)


def _label_key(nodes: Mapping[str, Attributes]) -> str | None:
    """`label` is a kind to some programs and a caption to others. Kinds repeat."""
    rows = list(nodes.values())
    if key := _first_key(_LABELS, rows):
        return key
    key = _first_key(("label",), rows)
    values = [str(row[key]) for row in rows if key in row]
    named = _first_key(("name", "title"), rows)
    return key if len(set(values)) <= len(values) * (0.8 if named else 0.5) else None


def _id_key(nodes: Mapping[str, Attributes], label_key: str | None) -> str | None:
    """The property that keeps a node's id: its name, unless it has a better one."""
    keys = {str(key).lower() for row in nodes.values() for key in row if key != label_key}
    worded = sum(not any(map(str.isdigit, id)) and not is_opaque(id) for id in nodes)
    if 2 * worded > len(nodes):
        return "id" if {"name", "label"} & keys else "name"
    return None if any(key.endswith(("name", "title", "label")) for key in keys) else "name"


def _first_key(wanted: Iterable[str], rows: Sequence[Attributes]) -> str | None:
    """The first of these, in any letter case, under which half of the rows have text."""
    keys = {str(key).lower(): key for row in rows for key in row}
    for key in (keys[each] for each in wanted if each in keys):
        if 2 * sum(isinstance(row.get(key), str | list) for row in rows) >= len(rows):
            return str(key)
    return None


def _labels(value: object) -> list[str]:
    """APOC writes `:Person:Actor`, and TinkerPop `person::actor`."""
    if isinstance(value, list | tuple):
        return [str(each) for each in value]
    text = str(value)
    return list(filter(None, text.split(":" if text.startswith(":") else "::")))
