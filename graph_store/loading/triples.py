"""Adding bare triples to a graph, as labelled nodes and one relationship each."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from types import MappingProxyType
from typing import Any

import numpy as np

from clew.cypher.catalog import VALUE_PROPERTY
from clew.cypher.labels import is_reserved
from clew.graph_store.graph import Edge, Export, Graph, Vertex, label_set
from clew.graph_store.loading.keys import another_key
from clew.graph_store.loading.kinds import Kind, Slot, are_namesakes, infer_kinds, main_noun
from clew.graph_store.profile import labelled_key, relationship_key
from clew.graph_store.spelling import typed
from clew.graph_store.survey.profiling import choose_rules
from clew.graph_store.survey.wiring import Wiring
from clew.graph_store.triples import Triple, Triples, grouped, repeated

FALLBACK_LABEL = "Entity"
_YEAR = re.compile("1[5-9][0-9]{2}|20[0-9]{2}")


def add_triples(
    graph: Graph,
    triples: Triples,
    warnings: list[str],
    properties: Mapping[Triple, Sequence[dict[str, Any]]] = MappingProxyType({}),
) -> dict[str, str]:
    """Nodes that the graph has keep their keys and labels; the triples join them by name.

    A triple gives one relationship, or one for each of its entries in `properties`. Returns the
    discriminators in the keys of those.
    """
    if not triples:
        return {}
    is_repeat = repeated(triples.table)
    parallel = sum(len(each) - 1 for each in properties.values())
    if repeats := int(is_repeat.sum()) - parallel:
        warnings.append(f"{repeats:,} of the triples repeat an earlier one and were stored once.")
    rules = choose_rules(graph.nodes.values())
    names = {key: rules.name(*node) for key, node in graph.nodes.items()}
    wiring = Wiring.of(graph)
    held = _named(wiring, names)
    is_bare = ~(is_repeat | triples.among(held) | triples.among(Triples(properties)))
    if not (properties or is_bare.any()):
        return {}
    held.extend(triples)
    slots = _slots(held)
    del held
    kinds = infer_kinds(slots, _known_kinds(graph, wiring, names, slots))
    _label(kinds)
    placer = _Placer(graph, names, kinds)
    kind_of = {slot: kind for kind in kinds for slot in kind.slots}
    rows, texts = triples.table[is_bare], triples.texts
    for number, positions in grouped(rows[:, 1]):
        rows[positions, 1] = graph.bare.numbered([texts[number]])
        for column in (0, 2):
            kind = kind_of[Slot(texts[number], column == 0)]
            distinct, places = np.unique(rows[positions, column], return_inverse=True)
            keys = (placer.key(texts[name], kind) for name in distinct.tolist())
            rows[positions, column] = graph.bare.numbered(keys)[places]
    graph.bare.add_rows(rows)
    edges, discriminators = {}, {}
    for (subject, type, object), entries in properties.items():
        start = placer.key(subject, kind_of[Slot(type, True)])
        end = placer.key(object, kind_of[Slot(type, False)])
        for index, own in enumerate(entries):
            key = relationship_key(start, type, end, mark := str(index or ""))
            edges[key], discriminators[key] = Edge(start, type, end, own), mark
    graph.unpack({edge.start for edge in edges.values()})
    graph.edges |= edges
    warnings += placer.warnings()
    return discriminators


def label_the_unlabelled(export: Export) -> None:
    """A node with no label gets that of the largest kind that its relationships put it in."""
    export.unlabelled = {id for id, node in export.nodes.items() if not node.labels}
    if not export.unlabelled:
        return
    graph = Graph(export.nodes, bare=Triples(each.edge[:3] for each in export.edges))
    # With a prefix, no id is taken for a number.
    names, wiring = {id: f"#{id}" for id in export.nodes}, Wiring.of(graph)
    slots = _slots(_named(wiring, names))
    kinds = infer_kinds(slots, _known_kinds(graph, wiring, names, slots))
    _label(kinds)
    labels = {name: str(kind.label) for kind in reversed(kinds) for name in kind.names}
    for id in export.unlabelled:
        label = labels.get(names[id], FALLBACK_LABEL)
        export.nodes[id] = Vertex((label,), export.nodes[id].properties)


def inferred_labels(graph: Graph) -> set[str]:
    """The labels made up for triples: those that some key is built from."""
    return {
        label
        for key, (labels, properties) in graph.nodes.items()
        for label in labels
        if key == labelled_key(label, properties.get("name"))
    }


def _named(wiring: Wiring, names: Mapping[str, str]) -> Triples:
    """The relationships, with names for keys."""
    named, types = Triples(), np.zeros(max(wiring.types, default=0) + 1, np.int32)
    nodes = named.numbered(names[key] for key in wiring.keys)
    types[list(wiring.types)] = named.numbered(wiring.types.values())
    starts, middles, ends = wiring.table.T
    named.add_rows(np.stack([nodes[starts], types[middles], nodes[ends]], axis=1))
    return named


def _slots(triples: Triples) -> dict[Slot, Counter[str]]:
    table, texts = triples.table[~repeated(triples.table)], np.array(triples.texts, object)
    slots = {}
    for type, rows in grouped(table[:, 1]):
        for end in (0, 2):
            names, counts = np.unique(table[rows, end], return_counts=True)
            held = slots[Slot(texts[type], end == 0)] = Counter[str]()
            dict.update(held, zip(texts[names], counts.tolist(), strict=True))
            del held[""]
    return slots


def _known_kinds(
    graph: Graph, wiring: Wiring, names: Mapping[str, str], slots: Mapping[Slot, Counter[str]]
) -> list[Kind]:
    """A kind for each label of the graph, with the slots in which that label is the commonest."""
    kinds: dict[str, Kind] = defaultdict(Kind)
    for key, node in graph.nodes.items():
        for label in node.labels if names[key] else ():
            kinds[label].names.add(names[key])
    seen: dict[Slot, Counter[str]] = defaultdict(Counter)
    for starts, type, ends, rows in wiring.shapes(graph):
        seen[Slot(type, True)].update(dict.fromkeys(starts, len(rows)))
        seen[Slot(type, False)].update(dict.fromkeys(ends, len(rows)))
    for slot, labels in sorted(seen.items()):
        if labels:
            label = max(sorted(labels), key=labels.__getitem__)
            kinds[label].absorb(Kind({slot: slots[slot]}, set(slots[slot])))
    for label, kind in kinds.items():
        kind.label = label
    return [kinds[label] for label in sorted(kinds)]


def _label(kinds: Sequence[Kind]) -> None:
    taken = {kind.label for kind in kinds}
    for kind in sorted(kinds, key=lambda kind: not kind.has_subjects):
        if kind.label is None:
            stem = "".join(word.capitalize() for word in main_noun(kind))
            if not stem or is_reserved(stem):
                stem = "Year" if all(map(_YEAR.fullmatch, kind.names)) else FALLBACK_LABEL
            numbered = (stem + (str(number) if number > 1 else "") for number in count(1))
            kind.label = next(label for label in numbered if label not in taken)
            taken.add(kind.label)


class _Placer:
    """Finds or makes the node that a name of some kind stands for."""

    def __init__(self, graph: Graph, names: Mapping[str, str], kinds: Sequence[Kind]) -> None:
        self._graph = graph
        self._others = set(graph.nodes)
        self._keys: dict[Kind, dict[str, str]] = {kind: {} for kind in kinds}
        self._kinds: dict[str, tuple[Kind, ...]] = {}
        self._shared: dict[tuple[Kind, Kind], int] = {}
        self._stored: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._split: set[str] = set()
        self._guessed: set[str] = set()
        for kind in kinds:
            alone = (kind,)
            for name in kind.names:
                self._kinds[name] = self._kinds.get(name, ()) + alone
        for key, node in graph.nodes.items():
            for label in node.labels or (None,):
                self._stored[names[key], label].append(key)

    def key(self, name: str, kind: Kind) -> str:
        key = self._keys[kind].get(name)
        if key is None:
            key = self._stored_key(name, kind.label) or self._place(name, kind)
            self._keys[kind][name] = key
        return key

    def warnings(self) -> list[str]:
        notes = (
            (self._split, "Names that stand for things of different kinds, now separate nodes"),
            (self._guessed, "Names that several nodes have, so the triples were joined to none"),
        )
        return [
            f"{text} ({len(names):,}): {', '.join(sorted(names)[:5])}{', ...' * (len(names) > 5)}"
            for names, text in notes
            if names
        ]

    def _stored_key(self, name: str, label: str | None) -> str | None:
        keys = self._stored.get((name, label), ())
        if len(keys) > 1:
            self._guessed.add(name)
        return keys[0] if len(keys) == 1 else None

    def _place(self, name: str, kind: Kind) -> str:
        group = self._group(name, kind)
        stored = (self._stored_key(name, label) for label in (*(x.label for x in group), None))
        if not (key := next(filter(None, stored), None)):
            key = labelled_key(str(group[0].label), name)
            while key in self._others:
                key = another_key(key)
        labels, properties = self._graph.nodes.get(key) or ((), {"name": name})
        if kind.is_values and (value := typed(name)) is not None:
            properties = {VALUE_PROPERTY: value} | properties
        self._graph.nodes[key] = Vertex(label_set((*labels, str(kind.label))), properties)
        return key

    def _group(self, name: str, kind: Kind) -> list[Kind]:
        """The kinds, largest first, in which the name means the same as it does in this one."""
        groups: list[list[Kind]] = []
        for each in self._kinds[name]:
            for group in groups:
                if not any(self._differ(name, each, member) for member in group):
                    group.append(each)
                    break
            else:
                groups.append([each])
        if len(groups) > 1:
            self._split.add(name)
        return next(group for group in groups if kind in group)

    def _differ(self, name: str, a: Kind, b: Kind) -> bool:
        if (a, b) not in self._shared:
            self._shared[a, b] = len(a.names & b.names)
        return are_namesakes(name, a, b, self._shared[a, b])
