"""Describing a graph's labels, relationship patterns and properties."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime
from itertools import product
from typing import Any

import numpy as np

from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.describe.relations import relation
from clew.cypher.labels import UNLABELLED
from clew.cypher.plan import PropertyKind
from clew.graph_store.graph import Graph
from clew.graph_store.profile import Profile, Properties, as_text
from clew.graph_store.spelling import is_iso_date
from clew.graph_store.survey.meanings import position, sample_of, understood, with_currencies
from clew.graph_store.survey.naming import columns
from clew.graph_store.survey.wiring import Wiring
from clew.graph_store.triples import Table
from clew.graph_store.values import FarDate

EXAMPLES = 5
FEW_VALUES = 12
EXAMPLE_LENGTH = 60
_VECTOR_LENGTH = 32
_MUTUAL = 0.9


def describe(
    graph: Graph,
    wiring: Wiring,
    profile: Profile,
    names: Mapping[str, str],
    inferred: Collection[str],
) -> Catalog:
    members: dict[str, list[str]] = defaultdict(list)
    for key, node in graph.nodes.items():
        for label in node.labels or (UNLABELLED,):
            members[label].append(key)
    labels = []
    for label, keys in sorted(members.items()):
        named = (key for key in keys if names[key])
        hubs = heapq.nsmallest(EXAMPLES, named, key=lambda key: (-wiring.degrees[key], key))
        properties = describe_properties(graph.nodes[key].properties for key in keys)
        labels.append(
            LabelInfo(
                label,
                len(keys),
                properties,
                profile.names.get(label, ()),
                profile.keys.get(label),
                tuple(names[key][:EXAMPLE_LENGTH] for key in hubs),
                label in inferred,
                position(properties),
                caption=profile.captions.get(label, ()),
            )
        )
    return Catalog(
        tuple(labels),
        _patterns(graph, wiring),
        len(graph.nodes),
        graph.relationships,
        profile.marker,
        profile.hidden_labels,
    )


def items_of(values: Iterable[Any]) -> list[Any]:
    """The values, with each list standing for its items."""
    return [item for value in values for item in (value if isinstance(value, list) else (value,))]


def _patterns(graph: Graph, wiring: Wiring) -> tuple[Pattern, ...]:
    groups: dict[tuple[str, str, str], list[Table]] = defaultdict(list)
    for starts, type, ends, rows in wiring.shapes(graph):
        for start, end in product(starts or (UNLABELLED,), ends or (UNLABELLED,)):
            groups[start, type, end].append(rows)
    properties = [edge.properties for edge in graph.edges.values()]

    def described(pattern: tuple[str, str, str]) -> Pattern:
        rows = np.sort(np.concatenate(groups[pattern]))
        starts, ends = (len(np.unique(wiring.table[rows, end])) for end in (0, 2))
        own = (properties[row] for row in rows[rows < len(properties)].tolist())
        first, last = wiring.table[rows][:, ::2].T.astype(np.int64)
        pairs = np.unique(first * len(wiring.keys) + last)
        is_loop = pattern[0] == pattern[2]
        both_ways = is_loop and np.isin(last * len(wiring.keys) + first, pairs).mean() > _MUTUAL
        mutual = is_loop and bool(both_ways or relation(pattern[1]).is_mutual)
        sizes = len(rows), starts, ends
        return Pattern(*pattern, *sizes, describe_properties(own), len(pairs) < len(rows), mutual)

    return tuple(map(described, sorted(groups)))


def describe_properties(rows: Iterable[Properties]) -> tuple[PropertyInfo, ...]:
    return with_currencies([_property(name, values) for name, values in columns(rows).items()])


def _property(name: str, values: list[Any]) -> PropertyInfo:
    is_list = any(isinstance(value, list) for value in values)
    if all(map(_is_vector, values)):
        return PropertyInfo(name, "other", len(values), len(values), is_list)
    items = items_of(values) if is_list else values
    kind = _kind(items)
    counts = Counter(map(as_text, items))
    numbers = [item for item in items if type(item) in (int, float) and math.isfinite(item)]
    numbers = numbers if kind == "number" else []
    shown = FEW_VALUES if kind == "text" and len(counts) <= FEW_VALUES else EXAMPLES
    commonest = heapq.nsmallest(shown, counts, key=lambda text: (-counts[text], text))
    stored = PropertyInfo(
        name,
        kind,
        len(values),
        len(counts),
        is_list,
        min(numbers, default=None),
        max(numbers, default=None),
        tuple(text[:EXAMPLE_LENGTH] for text in commonest),
        _form(kind, items, len(numbers)),
    )
    info = understood(stored, sample_of(items))
    return info if info.kind == kind else replace(info, stored=kind)


def _form(kind: PropertyKind, items: list[Any], finite: int) -> str:
    types = set(map(type, items))
    if kind == "date" and types in ({date}, {datetime}):
        return "temporal"
    return "plain" if types in ({str}, {bool}) or finite == len(items) else ""


def _is_vector(value: object) -> bool:
    return isinstance(value, list) and len(value) >= _VECTOR_LENGTH and type(value[0]) is float


def _kind(items: list[Any]) -> PropertyKind:
    """The commonest kind; but one value that is no date makes the rest of them text."""
    if items and all(
        isinstance(item, date | FarDate) or (isinstance(item, str) and is_iso_date(item))
        for item in items
    ):
        return "date"
    kinds: Counter[PropertyKind] = Counter()
    for kind, count in Counter(map(type, items)).items():
        kinds[_KINDS.get(kind, "other")] += count
    return max(sorted(kinds), key=kinds.__getitem__, default="other")


_KINDS: dict[type, PropertyKind] = {str: "text", int: "number", float: "number", bool: "boolean"}
_KINDS[dict] = "point"
