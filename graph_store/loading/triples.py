"""Adding bare triples to a graph, as labelled nodes and one relationship each."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from types import MappingProxyType
from typing import Any

from clew.cypher.catalog import VALUE_PROPERTY
from clew.cypher.labels import is_reserved
from clew.graph_store.graph import Edge, Export, Graph, Triple, Vertex
from clew.graph_store.loading.kinds import Kind, Slot, are_namesakes, infer_kinds, main_noun
from clew.graph_store.profile import labelled_key, relationship_key
from clew.graph_store.spelling import typed
from clew.graph_store.survey.profiling import choose_rules

FALLBACK_LABEL = "Entity"
_YEAR = re.compile("1[5-9][0-9]{2}|20[0-9]{2}")


def add_triples(
    graph: Graph,
    triples: Sequence[Triple],
    warnings: list[str],
    properties: Mapping[Triple, Sequence[dict[str, Any]]] = MappingProxyType({}),
) -> None:
    """Nodes that the graph has keep their keys and labels; the triples join them by name.

    A triple gives one relationship, or one for each of its entries in `properties`.
    """
    if not triples:
        return
    distinct = dict.fromkeys(triples)
    parallel = sum(len(each) - 1 for each in properties.values())
    if repeats := len(triples) - len(distinct) - parallel:
        warnings.append(f"{repeats:,} of the triples repeat an earlier one and were stored once.")
    rules = choose_rules(graph.nodes.values())
    names = {key: rules.name(*node) for key, node in graph.nodes.items()}
    held = {(names[edge.start], edge.type, names[edge.end]) for edge in graph.edges.values()}
    new = [triple for triple in distinct if triple not in held or triple in properties]
    if not new:
        return
    slots = _slots([*held, *new])
    kinds = infer_kinds(slots, _known_kinds(graph, names, slots))
    _label(kinds)
    placer = _Placer(graph, names, kinds)
    kind_of = {slot: kind for kind in kinds for slot in kind.slots}
    sides = {type: (kind_of[Slot(type, True)], kind_of[Slot(type, False)]) for type, _ in slots}
    bare: tuple[dict[str, Any]] = ({},)
    for subject, type, object in new:
        start, end = placer.key(subject, sides[type][0]), placer.key(object, sides[type][1])
        for index, own in enumerate(properties.get((subject, type, object), bare)):
            key = relationship_key(start, type, end, str(index or ""))
            graph.edges[key] = Edge(start, type, end, own)
    warnings += placer.warnings()


def label_the_unlabelled(export: Export) -> None:
    """A node with no label gets that of the largest kind that its relationships put it in."""
    export.unlabelled = {id for id, node in export.nodes.items() if not node.labels}
    if not export.unlabelled:
        return
    graph = Graph(export.nodes, {str(n): each.edge for n, each in enumerate(export.edges)})
    # With a prefix, no id is taken for a number.
    names = {id: f"#{id}" for id in export.nodes}
    slots = _slots([(names[e.start], e.type, names[e.end]) for e in graph.edges.values()])
    kinds = infer_kinds(slots, _known_kinds(graph, names, slots))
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


def _slots(triples: Sequence[Triple]) -> dict[Slot, Counter[str]]:
    by_type: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        by_type[triple[1]].append(triple)
    return {
        Slot(type, end == 0): Counter(triple[end] for triple in group if triple[end])
        for type, group in by_type.items()
        for end in (0, 2)
    }


def _known_kinds(
    graph: Graph, names: Mapping[str, str], slots: Mapping[Slot, Counter[str]]
) -> list[Kind]:
    """A kind for each label of the graph, with the slots in which that label is the commonest."""
    kinds: dict[str, Kind] = {}
    for key, node in graph.nodes.items():
        for label in node.labels if names[key] else ():
            kinds.setdefault(label, Kind(label=label)).names.add(names[key])
    seen: dict[Slot, Counter[str]] = defaultdict(Counter)
    for start, type, end, _ in graph.edges.values():
        seen[Slot(type, True)].update(graph.nodes[start].labels)
        seen[Slot(type, False)].update(graph.nodes[end].labels)
    for slot, labels in sorted(seen.items()):
        if labels:
            label = max(sorted(labels), key=labels.__getitem__)
            kinds.setdefault(label, Kind(label=label)).absorb(
                Kind({slot: slots[slot]}, set(slots[slot]))
            )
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
        self._keys: dict[tuple[str, Kind], str] = {}
        self._kinds: dict[str, list[Kind]] = defaultdict(list)
        self._shared: dict[tuple[Kind, Kind], int] = {}
        self._stored: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._degrees = Counter(key for edge in graph.edges.values() for key in edge[:3:2])
        self._split: set[str] = set()
        self._guessed: set[str] = set()
        for kind in kinds:
            for name in kind.names:
                self._kinds[name].append(kind)
        for key, node in graph.nodes.items():
            for label in node.labels or (None,):
                self._stored[names[key], label].append(key)

    def key(self, name: str, kind: Kind) -> str:
        key = self._keys.get((name, kind))
        if key is None:
            key = self._stored_key(name, kind.label) or self._place(name, kind)
            self._keys[name, kind] = key
        return key

    def warnings(self) -> list[str]:
        notes = (
            (self._split, "Names that stand for things of different kinds, now separate nodes"),
            (self._guessed, "Names that several nodes have, joined to the best connected"),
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
        return max(sorted(keys), key=self._degrees.__getitem__, default=None)

    def _place(self, name: str, kind: Kind) -> str:
        group = self._group(name, kind)
        stored = (self._stored_key(name, label) for label in (*(x.label for x in group), None))
        key = next(filter(None, stored), None) or labelled_key(str(group[0].label), name)
        labels, properties = self._graph.nodes.get(key) or ((), {"name": name})
        if kind.is_values and (value := typed(name)) is not None:
            properties = {VALUE_PROPERTY: value} | properties
        self._graph.nodes[key] = Vertex(tuple(sorted({*labels, str(kind.label)})), properties)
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
