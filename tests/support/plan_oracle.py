"""The plan language evaluated in plain Python, straight from its definition."""

from __future__ import annotations

import math
import operator
import re
import statistics
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from clew.cypher.plan import (
    LINK,
    Aggregate,
    AllOf,
    AnyOf,
    Clause,
    Constant,
    Expression,
    Formula,
    Join,
    Match,
    Mean,
    Measure,
    Nested,
    Not,
    Plan,
    Range,
    Step,
    Test,
    Within,
)

ORDER = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ORDER["<>"] = operator.ne
TEXT = {"contains": str.__contains__, "starts": str.startswith, "ends": str.endswith}
FORMULAS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda one, other: one / other if other else None,
    "share": lambda one, other: 100 * one / other if other else None,
    "abs": abs,
    "lower": str.lower,
    "length": len,
    "year": lambda iso: int(iso[:4]),
    "month": lambda iso: iso[:7],
    "quarter": lambda iso: f"{iso[:4]}-Q{(int(iso[5:7]) + 2) // 3}",
}
TEXTS = ("lower", "month", "quarter")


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


Place = tuple[Edge | None, Vertex | None]
Row = dict[tuple[Step, ...], Place]
"""Where each run of joins has led."""


def as_kind(value: Any, kind: str) -> Any:
    """The value in a form that sorts, or None if it is not of the kind."""
    if kind == "date":
        text = value.isoformat().replace("+00:00", "Z") if isinstance(value, date) else value
        return text if isinstance(text, str) and re.match(r"\d{4}-\d\d-\d\d", text) else None
    types = {"number": (int, float), "text": (str,), "boolean": (bool,)}.get(kind)
    return value if types is None or (type(value) in types and value == value) else None


def items_of(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def kind_of(of: Expression) -> str:
    if getattr(of, "function", None) == "count":
        return "number"
    match of:
        case Measure(formula=Formula() as inner) | Aggregate(of=inner) | Formula("items", (inner,)):
            return kind_of(inner)
        case Measure():
            return of.property.kind if of.property else "node"
        case Nested(plan):
            return kind_of(plan.columns[0] if plan.columns else plan.measure or Measure("value"))
    return "text" if getattr(of, "operator", None) in TEXTS else "number"


def summed(function: str, values: list[Any], kind: str) -> list[Any]:
    """One figure, or none."""
    if function == "count":
        return [len(values)]
    found = [value for each in values if (value := as_kind(each, kind)) is not None]
    if function == "sum":
        return [sum(found)]
    functions = {"min": min, "max": max, "avg": statistics.fmean, "median": statistics.median}
    return [functions[function](found)] if found else []


def on_the_row(part: Any) -> Iterator[Any]:
    """The measures that a table's expression or clause reads on its row, and its aggregates."""
    match part:
        case Measure():
            yield part
        case Step() | Within():
            yield Measure("value")
        case tuple():
            yield from (found for each in part for found in on_the_row(each))
        case Aggregate():
            yield from (part, *on_the_row((part.of, part.when)))
        case Formula(_, inner) | Not(inner) | AnyOf(inner) | AllOf(inner):
            yield from on_the_row(inner)
        case Test():
            yield from on_the_row((part.measure, part.value))


def joins_of(measure: Measure) -> tuple[Step, ...]:
    return tuple(step for step in measure.steps if isinstance(step, Join))


class Oracle:
    def __init__(
        self, vertices: Sequence[Vertex], edges: Sequence[Edge], inferred: Collection[str] = ()
    ) -> None:
        self.inferred = inferred
        self.vertices = vertices
        self.edges = edges
        self._members: dict[Match, set[Vertex]] = {}

    def table(self, plan: Plan) -> list[tuple[Any, ...]]:
        """The result's rows, in no order. A node is itself, and several values are a list."""
        subject = self.members(plan.subject)
        measure = plan.measure or Measure("count")
        match plan.kind:
            case "list":
                return [(vertex,) for vertex in subject]
            case "exists":
                return [("yes" if subject else "no",)]
            case "measure":
                return [(value,) for value in set(self.values(measure, subject))]
            case "each":
                return [(vertex, self.cell(measure, {(): (None, vertex)})) for vertex in subject]
            case "union":
                return list({row for part in plan.parts for row in self.table(part)})
            case "table":
                return self._rows(plan)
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

    def _rows(self, plan: Plan) -> list[tuple[Any, ...]]:
        shown = (*plan.columns, *(each.by for each in plan.order))
        read = list(on_the_row((*shown, *plan.where, *plan.having, *plan.per)))
        aggregates = [each for each in read if isinstance(each, Aggregate)]
        rows: list[Row] = [{(): (None, vertex)} for vertex in self.members(plan.subject)]
        routes = (joins_of(each) for each in read if isinstance(each, Measure))
        for route in sorted({x[: n + 1] for x in routes for n in range(len(x))}, key=len):
            lacking = [(None, None)] * any(step.optional for step in route)
            rows = [
                row | {route: place}
                for row in rows
                for place in list(self.follow(route[-1], row[route[:-1]][1])) or lacking
            ]
        rows = [row for row in rows if all(self.holds(x, row, None) for x in plan.where)]
        keys = [each for each in shown if not any(x in aggregates for x in on_the_row(each))]
        groups: dict[object, dict[object, Row]] = {} if keys else {(): {}}
        for row in rows:
            things = self._things((*(aggregates or shown), *plan.per), row)
            key = tuple(repr(self.cell(each, row)) for each in keys)
            groups.setdefault(key if aggregates or plan.distinct else things, {})[things] = row
        found = []
        for group in groups.values():
            row: Any = dict(next(iter(group.values()), {}))
            row |= {each: self._aggregated(each, group.values()) for each in aggregates}
            if all(self.holds(each, row, None) for each in plan.having):
                found.append(row)
        if plan.cut:
            [order] = plan.order
            scores = [self.best(order.by, row, order.descending) for row in found]
            kept = self._kept(scores, order.descending, plan.cut.skip, plan.cut.count)
            found = [row for row, score in zip(found, scores, strict=True) if score in kept]
        return [tuple(self.cell(each, row) for each in plan.columns) for row in found]

    @staticmethod
    def _things(parts: tuple[Any, ...], row: Row) -> tuple[Any, ...]:
        reads = [each for each in on_the_row(parts) if isinstance(each, Measure)]
        on_edge = (x.steps == joins_of(x) and x.property and x.property.on_edge for x in reads)
        return tuple(row[joins_of(x)][not edge] for x, edge in zip(reads, on_edge, strict=True))

    def _aggregated(self, aggregate: Aggregate, rows: Collection[Row]) -> list[Any]:
        kept = (row for row in rows if not aggregate.when or self.holds(aggregate.when, row, None))
        values = [value for row in kept for value in self.evaluate(aggregate.of, row)]
        values = list(set(values)) if aggregate.distinct else values
        return summed(aggregate.function, values, kind_of(aggregate.of))

    @staticmethod
    def _kept(scores: list[Any], descending: bool, skip: int, count: int | None) -> list[Any]:
        ranked = sorted((each for each in scores if each is not None), reverse=descending)
        return ranked[skip:][:count]

    def distance(self, plan: Plan, most: int) -> int | None:
        assert plan.goal
        edges = [edge for edge in self.edges if edge.type in plan.along or not plan.along]
        lengths = []
        for origin in self.members(plan.subject):
            reached, goals = {origin}, self.members(plan.goal) - {origin}
            for length in range(1, most + 1):
                onward = {edge.end for edge in edges if edge.start in reached}
                if plan.kind == "path":
                    onward |= {edge.start for edge in edges if edge.end in reached}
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
                and all(self.holds(each, {(): (None, vertex)}, match.label) for each in match.where)
            }
            if rank := match.rank:
                scores = {
                    v: self.best(rank.measure, {(): (None, v)}, rank.descending) for v in found
                }
                kept = self._kept(list(scores.values()), rank.descending, rank.skip, rank.count)
                found = {vertex for vertex, score in scores.items() if score in kept}
            self._members[match] = found
        return self._members[match]

    def holds(self, clause: Clause, row: Row, label: str | None) -> bool:
        match clause:
            case Step():
                return any(self.follow(clause, row[()][1]))
            case Not():
                return not self.holds(clause.clause, row, label)
            case AnyOf() | AllOf():
                quantifier = any if isinstance(clause, AnyOf) else all
                return quantifier(self.holds(each, row, label) for each in clause.clauses)
            case Within():
                return row[()][1] in self.members(clause.match)
        return self.passes(clause, self.evaluate(clause.measure, row), row, label)

    def follow(self, step: Step, vertex: Vertex | None) -> Iterator[Place]:
        """A repeated step gives each end once, and no relationship."""
        if step.hops == (1, 1):
            return (x for x in self._onward(step, vertex) if x[1] in self.members(step.target))
        (least, most), ends = step.hops, set()
        trails = {(vertex, frozenset[Edge]())} if vertex else set()
        seen = set(trails)
        for length in range((most or len(self.vertices)) + 1):
            ends |= {end for end, _ in trails} if length >= least else set()
            trails = {
                # With no limit, only the first relationship of a way can keep it from an end.
                (end, used | {edge} if most or not used else used)
                for at, used in trails
                for edge, end in self._onward(step, at)
                if edge not in used
            }
            trails, seen = trails if most else trails - seen, seen | trails
        return ((None, end) for end in ends & self.members(step.target))

    def _onward(self, step: Step, vertex: Vertex | None) -> Iterator[tuple[Edge, Vertex]]:
        for edge in (each for each in self.edges if each.type in step.types):
            ends = {edge.end} if edge.start == vertex and step.direction != "in" else set()
            ends |= {edge.start} if edge.end == vertex and step.direction != "out" else set()
            for end in ends:
                if all(self._passes_on_step(test, step, edge, end) for test in step.tests):
                    yield edge, end

    def _passes_on_step(self, test: Any, step: Step, edge: Edge, end: Vertex) -> bool:
        row: Row = {(): (edge, end)}
        values, read = self.evaluate(test.measure, row), test.measure.property
        if read.on_edge and isinstance(test.value, Mean | Match):
            back = {"in": "out", "out": "in", "both": "both"}[step.direction]
            way = back if isinstance(test.value, Mean) else "both"
            like = Step(step.type, way, Match(None), also=step.also)
            test = replace(test, measure=replace(test.measure, steps=(like,)))
        return self.passes(test, values, row, step.target.label)

    def cell(self, expression: Expression, row: Row) -> Any:
        values = self.evaluate(expression, row)
        if isinstance(expression, Measure) and expression.function == "value":
            is_list = expression.property and expression.property.is_list
            if is_list or expression.steps != joins_of(expression):
                return sorted(map(str, values)) or None
        return next(iter(values), None)

    def best(self, expression: Expression, row: Row, greatest: bool) -> Any:
        values = summed(
            "max" if greatest else "min", self.evaluate(expression, row), kind_of(expression)
        )
        return next(iter(values), None)

    def evaluate(self, expression: Expression, row: Any) -> list[Any]:
        """Its values as they are stored."""
        match expression:
            case Aggregate():
                return row[expression]
            case Constant():
                return [expression.value]
            case Nested(plan, function):
                values = [first for first, *_ in self.table(plan) if first is not None]
                return (
                    values
                    if function == "value"
                    else summed(function, values, kind_of(replace(expression, function="value")))
                )
            case Formula(name, operands):
                given = [self.best(each, row, False) for each in operands]
                return [] if None in given else items_of(FORMULAS[name](*given))
        joins = joins_of(expression)
        edge, vertex = row[joins]
        rest = replace(expression, steps=expression.steps[len(joins) :])
        return self.values(rest, {vertex} - {None}, edge)

    def values(self, measure: Measure, vertices: set[Any], edge: Edge | None = None) -> list[Any]:
        reached: list[Place] = [(edge, vertex) for vertex in vertices]
        for step in measure.steps:
            onward = [vertex for _, vertex in reached]
            onward = onward if measure.per_path else list(set(onward))
            reached = [place for vertex in onward for place in self.follow(step, vertex)]
        reads = list(on_the_row(measure.formula)) or [replace(measure, steps=())]
        repeats = (
            measure.function in ("sum", "avg", "median")
            and measure.property
            and (measure.property.name, measure.property.on_edge) == ("value", False)
            and any(step.target.label in self.inferred for step in measure.steps[-1:])
        )
        if not (measure.per_path or repeats):
            reached = list({self._things(tuple(reads), {(): x}): x for x in reached}.values())
        found = [value for place in reached for value in self._read(measure, place)]
        if measure.function == "value":
            return found
        if measure.function == "count" and not measure.per_path:
            found = list(set(found))
        return summed(measure.function, found, kind_of(replace(measure, function="value")))

    def _read(self, measure: Measure, place: Any) -> list[Any]:
        if measure.formula:
            return self.evaluate(measure.formula, {(): place})
        holder = place[not (measure.property and measure.property.on_edge)]
        if measure.property in (None, LINK):
            return [holder]
        return items_of(holder.properties.get(measure.property.name))

    def passes(self, test: Test, stored: list[Any], row: Row, label: str | None) -> bool:
        if test.operator == "present":
            return bool(stored)
        kind, other = kind_of(test.measure), test.value

        def sortable(values: list[Any]) -> list[Any]:
            return [value for each in values if (value := as_kind(each, kind)) is not None]

        values = sortable(stored)
        if isinstance(other, Mean | Match | Expression):
            if isinstance(other, Expression):
                others = sortable(self.evaluate(other, row))
            else:
                whose = self.members(other if isinstance(other, Match) else Match(label))
                others = sortable(
                    [x for v in whose for x in self.evaluate(test.measure, {(): (None, v)})]
                )
            if isinstance(other, Mean) and others:
                others = [sum(others) / len(others)]
            is_all = test.operator[0] in "<>" and isinstance(other, Mean | Match | Nested)
            is_open = (
                test.operator == "<>"
                and getattr(other, "function", "value") == "value"
                and not isinstance(other, Mean)
            )
            return (bool(others) or (is_all and is_open)) and any(
                (all if is_all else any)(_compare(value, test, each) for each in others)
                for value in values
            )
        if isinstance(other, date):
            other = Range(other, other + timedelta(days=1))
        if not isinstance(other, Range):
            return any(_compare(value, test, other) for value in values)
        low, high = as_kind(other.low, kind), as_kind(other.high, kind)
        places = [-1 if value < low else 0 if value < high else 1 for value in values]
        return any(ORDER[test.operator](place, 0) for place in places)


def _compare(value: Any, test: Test, other: Any) -> bool:
    if test.operator not in TEXT:
        return ORDER[test.operator](value, other)
    return TEXT[test.operator](*(each if test.cased else each.lower() for each in (value, other)))
