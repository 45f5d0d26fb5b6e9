"""The two renderings of a plan: how each spells names, values and given nodes.

Neo4j plans every new query text, which costs far more than a typical query does. So the rendering
that runs keeps all that it can out of the text. The rendering for people keeps everything in it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.compiler.syntax import all_of, any_of
from clew.cypher.earlier import Earlier
from clew.cypher.labels import LOADED, OWN, SPACE_RECORDS, UNLABELLED
from clew.cypher.plan import Direction, Match, Node, PlanError
from clew.cypher.text import identifier, literal

Without = Sequence[tuple[Node, str, Node]]
"""Facts that no step may use, each as (start, type, end)."""

SMALL_SCAN = 5_000
"""Reading this many nodes costs less than planning a query that names their label or property."""
SMALL_HUB = 50_000
"""Skipping this many relationships costs less than planning a query that names the wanted type."""


@dataclass(frozen=True)
class Statement:
    text: str
    parameters: dict[str, object]


@dataclass(frozen=True)
class Pattern:
    """What goes between a pattern's brackets, and the conditions that complete it."""

    text: str
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Start:
    """Clauses that bind given nodes. They end in a MATCH, which `conditions` complete."""

    lines: tuple[str, ...]
    conditions: tuple[str, ...]
    paths: str = "1"


class Dialect(ABC):
    is_run: bool
    """Whether it counts the paths to each node, keeps some for evidence, and checks each value's
    type even where the catalog knows it."""

    def __init__(self, catalog: Catalog, without: Without) -> None:
        self.catalog = catalog
        self.without = without
        self._variables = 0

    def fresh(self, stem: str) -> str:
        """A new variable. Its number keeps it apart from the others and from keywords."""
        self._variables += 1
        return f"{stem}{self._variables}"

    def scanned(self, variable: str, *labels: str | None) -> Pattern:
        """Any node of the graph that has these labels."""
        return self._node(variable, labels, never=SPACE_RECORDS if any(labels) else ())

    def reached(self, variable: str, label: str | None) -> Pattern:
        """A node with the label, at the far end of a relationship. None leads to Clew's own."""
        return self._node(variable, (label,), never=OWN)

    def _node(self, variable: str, labels: Sequence[str | None], never: Sequence[str]) -> Pattern:
        """`never` holds hidden labels that the node cannot have, and so needs no check for."""
        marker = self.catalog.marker
        named = "&".join(identifier(label) for label in dict.fromkeys((marker, *labels)) if label)
        text = f"{variable}:{named}" if named else variable
        if UNLABELLED in labels:
            own = literal([marker, LOADED] if marker else [])
            return Pattern(text, (f"all(label IN labels({variable}) WHERE label IN {own})",))
        hidden = "|".join(identifier(x) for x in self.catalog.hidden_labels if x not in never)
        return Pattern(text, (f"NOT {variable}:{hidden}",) if hidden else ())

    def relationship(
        self, variable: str, types: Sequence[str], label: str | None, direction: Direction
    ) -> Pattern:
        """A usable relationship of one of the types, followed from a node with the label."""
        named = "|".join(map(identifier, types))
        return Pattern(f"{variable}:{named}", self.usable(variable, types))

    def pointing(self, node: str, edge: str, direction: Direction) -> tuple[Direction, list[str]]:
        """The direction to write in a pattern that leaves a node, and what it leaves to check."""
        return direction, []

    def property(self, variable: str, name: str) -> str:
        return f"{variable}.{identifier(name)}"

    def not_among(self, variable: str, nodes: Sequence[Node]) -> str:
        return f"NOT coalesce({self.among(variable, nodes)}, false)"

    @abstractmethod
    def node_variable(self, label: str | None) -> str: ...

    @abstractmethod
    def value(self, value: object) -> str: ...

    @abstractmethod
    def among(self, variable: str, nodes: Sequence[Node]) -> str: ...

    @abstractmethod
    def start(self, variable: str, match: Match, nodes: Sequence[Node]) -> Start: ...

    @abstractmethod
    def usable(self, variable: str, types: Sequence[str]) -> tuple[str, ...]:
        """Conditions that keep a relationship (of any type, if none is given) off `without`."""


class Literal(Dialect):
    """For people: self-contained, so that it can be pasted into Neo4j."""

    is_run = False

    def node_variable(self, label: str | None) -> str:
        word = re.match(r"[A-Za-z]+", label or "")
        return self.fresh(word.group().lower() if word else "node")

    def value(self, value: object) -> str:
        return literal(value)

    def among(self, variable: str, nodes: Sequence[Node]) -> str:
        return self._identify(variable, nodes, known=())

    def start(self, variable: str, match: Match, nodes: Sequence[Node]) -> Start:
        first = nodes[0].labels if nodes else ()
        shared = [label for label in first if all(label in node.labels for node in nodes)]
        pattern = self.scanned(variable, match.label, *shared)
        picked = self._identify(variable, nodes, known=shared)
        return Start((f"MATCH ({pattern.text})",), (picked, *pattern.conditions))

    def usable(self, variable: str, types: Sequence[str]) -> tuple[str, ...]:
        facts = [
            all_of(
                [f"type({variable}) = {literal(wrong)}"] * (len(types) != 1)
                + [self.among(f"startNode({variable})", [start])]
                + [self.among(f"endNode({variable})", [end])]
            )
            for start, wrong, end in self.without
            if wrong in types or not types
        ]
        return tuple(f"NOT coalesce({fact}, false)" for fact in facts)

    def _identify(self, variable: str, nodes: Sequence[Node], known: Sequence[str]) -> str:
        """Nodes that differ only in their last identifying value share one `IN`."""
        groups: dict[tuple[str, ...], list[object]] = {}
        for node in dict.fromkeys(nodes):
            if not node.identity:
                groups.setdefault((f"elementId({variable})",), []).append(_element_id(node))
                continue
            *others, (name, value) = node.identity
            key = (
                *(f"{variable}:{identifier(label)}" for label in node.labels if label not in known),
                *(f"{self.property(variable, k)} = {literal(v)}" for k, v in others),
                self.property(variable, name),
            )
            groups.setdefault(key, []).append(value)
        told = any_of(
            [all_of([*key[:-1], _one_of(key[-1], found)]) for key, found in groups.items()]
        )
        if not self.catalog.marker or all(KEY_PROPERTY in dict(node.identity) for node in nodes):
            return told
        # Names are for the reader; in a loaded space it is the key that has an index.
        keys: list[object] = [*dict.fromkeys(node.key for node in nodes)]
        return all_of([told, _one_of(self.property(variable, KEY_PROPERTY), keys)])


class Parameterised(Dialect):
    """For running. All values travel in one map, since Neo4j plans a text again for each size of
    list or string that it gets as a parameter of its own."""

    is_run = True

    def __init__(self, catalog: Catalog, without: Without) -> None:
        super().__init__(catalog, without)
        self._values: dict[str, object] = {}
        self._may_use_index: set[str] = set()

    def statement(self, lines: Sequence[str]) -> Statement:
        return Statement("\n".join(lines), {"p": self._values})

    def node_variable(self, label: str | None) -> str:
        return self.fresh("n")

    def value(self, value: object) -> str:
        name = f"v{len(self._values)}"
        self._values[name] = value
        return f"$p.{name}"

    def property(self, variable: str, name: str) -> str:
        if variable in self._may_use_index:
            return super().property(variable, name)
        return f"{variable}[{self.value(name)}]"

    def scanned(self, variable: str, *labels: str | None) -> Pattern:
        if self.catalog.marker and self.catalog.nodes <= SMALL_SCAN and len(labels) == 1:
            return self.reached(variable, *labels)
        if any(info.count > SMALL_SCAN for info in self.catalog.labels if info.name in labels):
            self._may_use_index.add(variable)
        return super().scanned(variable, *labels)

    def reached(self, variable: str, label: str | None) -> Pattern:
        if not label:
            return super().reached(variable, label)
        inside = super().reached(variable, None)
        return Pattern(
            inside.text, (*inside.conditions, f"{self.value(label)} IN labels({variable})")
        )

    def relationship(
        self, variable: str, types: Sequence[str], label: str | None, direction: Direction
    ) -> Pattern:
        if len(types) > 1 or self._largest_hub(types[0], label, direction) > SMALL_HUB:
            return super().relationship(variable, types, label, direction)
        typed = f"type({variable}) = {self.value(types[0])}"
        return Pattern(variable, (typed, *self.usable(variable, types)))

    def pointing(self, node: str, edge: str, direction: Direction) -> tuple[Direction, list[str]]:
        if self.catalog.relationships > SMALL_HUB:
            return super().pointing(node, edge, direction)
        end = self.value(("out", "in", "both").index(direction))
        return "both", [f"{node} = [startNode({edge}), endNode({edge}), {node}][{end}]"]

    def among(self, variable: str, nodes: Sequence[Node]) -> str:
        return f"elementId({variable}) IN {self.value([*dict.fromkeys(map(_element_id, nodes))])}"

    def start(self, variable: str, match: Match, nodes: Sequence[Node]) -> Start:
        support = match.support if isinstance(match, Earlier) else (1,) * len(nodes)
        paths = dict(zip(map(_element_id, nodes), support, strict=True))
        ids, counts = self.value(list(paths)), self.value(list(paths.values()))
        index, pattern = self.fresh("i"), self.reached(variable, match.label)
        return Start(
            (f"UNWIND range(0, size({ids}) - 1) AS {index}", f"MATCH ({pattern.text})"),
            (f"elementId({variable}) = {ids}[{index}]", *pattern.conditions),
            f"{counts}[{index}]",
        )

    def usable(self, variable: str, types: Sequence[str]) -> tuple[str, ...]:
        facts = [
            [_element_id(start), wrong, _element_id(end)]
            for start, wrong, end in self.without
            if wrong in types or not types
        ]
        if not facts:
            return ()
        start, end = f"elementId(startNode({variable}))", f"elementId(endNode({variable}))"
        return (f"NOT [{start}, type({variable}), {end}] IN {self.value(facts)}",)

    def _largest_hub(self, type: str, label: str | None, direction: Direction) -> int:
        """The most relationships of one other type that a node with the label could have."""
        largest = 0
        for other in self.catalog.patterns:
            if other.type != type and direction != "in" and label in (None, other.start):
                largest = max(largest, other.count - other.starts + 1)
            if other.type != type and direction != "out" and label in (None, other.end):
                largest = max(largest, other.count - other.ends + 1)
        return largest


def _one_of(expression: str, values: Sequence[object]) -> str:
    if len(values) == 1:
        return f"{expression} = {literal(values[0])}"
    return f"{expression} IN {literal(values)}"


def _element_id(node: Node) -> str:
    if not node.element_id:
        raise PlanError(f"The node {node.name!r} was not read from the graph, so it has no id.")
    return node.element_id
