"""The plan language evaluated in plain Python, straight from its definition."""

from __future__ import annotations

import itertools
import math
import operator
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from clew.cypher.plan import (
    AnyOf,
    Clause,
    Match,
    Mean,
    Measure,
    Not,
    Plan,
    Property,
    Range,
    Step,
    Test,
)

ORDER = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TEXT = {"contains": str.__contains__, "starts": str.startswith, "ends": str.endswith}


@dataclass(frozen=True)
class Vertex:
    name: str
    labels: tuple[str, ...] = field(compare=False)
    properties: dict[str, Any] = field(compare=False)


@dataclass(frozen=True, eq=False)
class Edge:
    start: Vertex
    type: str
    end: Vertex
    properties: dict[str, Any]


def as_kind(value: Any, kind: str) -> Any:
    """The value in a form that sorts, or None if it is not of the kind."""
    if kind == "date":
        text = value.isoformat().replace("+00:00", "Z") if isinstance(value, date) else value
        return text if isinstance(text, str) and re.match(r"\d{4}-\d\d-\d\d", text) else None
    types = {"number": (int, float), "text": (str,), "boolean": (bool,)}[kind]
    return value if type(value) in types and value == value else None


def items_of(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def kind_of(measure: Measure) -> str:
    return measure.property.kind if measure.property and measure.function != "count" else "number"


class Oracle:
    def __init__(
        self, vertices: Sequence[Vertex], edges: Sequence[Edge], inferred: Collection[str] = ()
    ) -> None:
        self.inferred = inferred
        self.vertices = vertices
        self.edges = edges
        self._members: dict[Match, set[Vertex]] = {}

    def table(self, plan: Plan) -> list[tuple[Any, ...]]:
        """The result's rows, in no order."""
        subject = self.members(plan.subject)
        measure = plan.measure or Measure("count")
        match plan.kind:
            case "list":
                return [(vertex.name,) for vertex in subject]
            case "exists":
                return [("yes" if subject else "no",)]
            case "measure":
                return [(value,) for value in set(self.values(measure, subject))]
            case "each":
                return [
                    (vertex.name, value)
                    for vertex in subject
                    for value in set(self.values(measure, {vertex})) or [None]
                ]
        assert plan.group_by
        groups: dict[Any, set[Vertex]] = {}
        for vertex in subject:
            for key in items_of(vertex.properties.get(plan.group_by.name)):
                groups.setdefault(key, set()).add(vertex)
        rows = [(key, *(self.values(measure, them) or [None])) for key, them in groups.items()]
        if plan.keep is None:
            return rows
        scores = [score for _, score in rows if score is not None]
        best = (max if plan.keep == "most" else min)(scores, default=math.nan)
        return [row for row in rows if row[1] == best]

    def distance(self, plan: Plan, most: int) -> int | None:
        assert plan.goal
        lengths = []
        for origin in self.members(plan.subject):
            reached, goals = {origin}, self.members(plan.goal) - {origin}
            for length in range(1, most + 1):
                onward = {edge.end for edge in self.edges if edge.start in reached}
                if plan.kind == "path":
                    onward |= {edge.start for edge in self.edges if edge.end in reached}
                reached |= onward
                if reached & goals:
                    lengths.append(length)
                    break
        return min(lengths, default=None)

    def members(self, match: Match) -> set[Vertex]:
        if match not in self._members:
            found = {
                vertex
                for vertex in self.vertices
                if match.label in (None, *vertex.labels)
                and (match.nodes is None or vertex.name in [n.name for n in match.nodes])
                and vertex.name not in [node.name for node in match.excluding]
                and all(self.holds(clause, vertex, match.label) for clause in match.where)
            }
            if rank := match.rank:
                best = max if rank.descending else min
                scores = {v: best(own) for v in found if (own := self.sortable(rank.measure, v))}
                kept = sorted(scores.values(), reverse=rank.descending)[: rank.count]
                found = {vertex for vertex, score in scores.items() if score in kept}
            self._members[match] = found
        return self._members[match]

    def holds(self, clause: Clause, vertex: Vertex, label: str | None) -> bool:
        match clause:
            case Step():
                return any(self.follow(clause, vertex))
            case Not():
                return not self.holds(clause.clause, vertex, label)
            case AnyOf():
                return any(self.holds(option, vertex, label) for option in clause.clauses)
        return self.passes(clause, self.values(clause.measure, {vertex}), label)

    def follow(self, step: Step, vertex: Vertex) -> Iterator[tuple[Edge, Vertex]]:
        for edge in self.edges:
            ends = {edge.end} if edge.start == vertex and step.direction != "in" else set()
            ends |= {edge.start} if edge.end == vertex and step.direction != "out" else set()
            for end in ends & self.members(step.target) if edge.type == step.type else ():
                if all(self._passes_on_step(test, step, edge, end) for test in step.tests):
                    yield edge, end

    def _passes_on_step(self, test: Test, step: Step, edge: Edge, end: Vertex) -> bool:
        read = test.measure.property
        if test.measure.steps or not (read and read.on_edge):
            return self.holds(test, end, step.target.label)
        back = {"in": "out", "out": "in", "both": "both"}[step.direction]
        like = Step(step.type, back if isinstance(test.value, Mean) else "both", Match(None))
        test = replace(test, measure=replace(test.measure, steps=(like,)))
        return self.passes(test, items_of(edge.properties.get(read.name)), step.target.label)

    def values(self, measure: Measure, vertices: set[Vertex]) -> list[Any]:
        reached: set[tuple[Edge | None, Vertex]] = {(None, vertex) for vertex in vertices}
        for step in measure.steps:
            reached = {pair for _, vertex in reached for pair in self.follow(step, vertex)}
        if measure.property is None:
            return [len({vertex for _, vertex in reached})]
        reads = [measure.property, *([measure.times] if measure.times else [])]
        repeats = (
            measure.function in ("sum", "avg")
            and (measure.property.name, measure.property.on_edge) == ("value", False)
            and any(step.target.label in self.inferred for step in measure.steps[-1:])
        )
        holders = {
            (edge if repeats else None, tuple(edge if p.on_edge else node for p in reads))
            for edge, node in reached
        }
        rows = [
            row for _, each in holders for row in itertools.product(*map(self._read, each, reads))
        ]
        if measure.function == "value":
            return [row[0] for row in rows]
        if measure.function == "count":
            return [len({row[0] for row in rows})]
        rows = [tuple(as_kind(value, measure.property.kind) for value in row) for row in rows]
        found = [math.prod(row) if measure.times else row[0] for row in rows if None not in row]
        if measure.function == "sum":
            return [sum(found)]
        function = {"min": min, "max": max, "avg": lambda them: sum(them) / len(them)}
        return [function[measure.function](found)] if found else []

    @staticmethod
    def _read(holder: Any, property: Property) -> list[Any]:
        return items_of(holder.properties.get(property.name))

    def sortable(self, measure: Measure, vertex: Vertex) -> list[Any]:
        values = (as_kind(value, kind_of(measure)) for value in self.values(measure, {vertex}))
        return [value for value in values if value is not None]

    def passes(self, test: Test, stored: list[Any], label: str | None) -> bool:
        if test.operator == "present":
            return bool(stored)
        kind, other = kind_of(test.measure), test.value
        values = [value for value in (as_kind(v, kind) for v in stored) if value is not None]
        if isinstance(other, Mean | Match):
            whose = self.members(other if isinstance(other, Match) else Match(label))
            others = [value for vertex in whose for value in self.sortable(test.measure, vertex)]
            if isinstance(other, Mean) and others:
                others = [sum(others) / len(others)]
            quantifier = all if test.operator[0] in "<>" else any
            return bool(others) and any(
                quantifier(_compare(value, test.operator, each) for each in others)
                for value in values
            )
        if isinstance(other, date):
            other = Range(other, other + timedelta(days=1))
        if not isinstance(other, Range):
            return any(_compare(value, test.operator, other) for value in values)
        low, high = as_kind(other.low, kind), as_kind(other.high, kind)
        places = [-1 if value < low else 0 if value < high else 1 for value in values]
        return any(ORDER[test.operator](place, 0) for place in places)


def _compare(value: Any, name: str, other: Any) -> bool:
    return TEXT[name](value.lower(), other.lower()) if name in TEXT else ORDER[name](value, other)
