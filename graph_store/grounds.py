"""Why nodes belong to a match, found by walking the plan from the answers back to what is named.

A step costs one query for all the answers together, or none where running it left witnesses.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, assert_never

from clew.cypher.arithmetic import operands
from clew.cypher.compiler import Statement, Without, to_routes, to_samples
from clew.cypher.describe import heading
from clew.cypher.earlier import Earlier, Witnesses
from clew.cypher.plan import (
    AllOf,
    AnyOf,
    Clause,
    Expression,
    Match,
    Measure,
    Nested,
    Node,
    Not,
    Part,
    Plan,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import OWN_SCOPE, as_table, route_of, routes_in, row_parts, things_in
from clew.cypher.traversal import find
from clew.graph_store.running import SHOWN, TIMEOUT_SECONDS, Ids, Outcome, run
from clew.graph_store.space import Space

_FEW = 50


@dataclass
class Grounds:
    """Evidence by element id."""

    relationships: list[str] = field(default_factory=list)
    reads: list[tuple[str, str]] = field(default_factory=list)
    """(node, property)"""
    measured: list[tuple[str, str, object]] = field(default_factory=list)
    """(node, heading, value)"""

    def add(self, *others: Grounds) -> Grounds:
        for other in others:
            self.relationships += other.relationships
            self.reads += other.reads
            self.measured += other.measured
        return self


class Tracer:
    def __init__(
        self,
        space: Space,
        known: Mapping[Match, Match],
        without: Without,
        witnesses: Mapping[Match, Witnesses],
    ) -> None:
        self._space = space
        self._known = known
        self._without = without
        self._witnesses = dict(witnesses) | {
            part: found.witnesses for part, found in known.items() if isinstance(found, Earlier)
        }
        self.bare: dict[str, tuple[str, str, str, object]] = {}
        """The start, type, end and properties of the witnesses that came with all of those."""
        self.given: list[Node] = []
        """The nodes that the plan or its sub-questions supplied, so far as the walk met them."""

    def answers(
        self, plan: Plan, outcome: Outcome, limit: int
    ) -> list[tuple[str, Node | None, Grounds]]:
        """The first answers, each with its node if it is one. For a path plan, each path."""
        if plan.kind in ("path", "flow"):
            paths = outcome.samples[0][:limit] if outcome.samples else ()
            return [(outcome.names[-1], None, Grounds(list(path[1::2]))) for path in paths]
        names, nodes = outcome.names[:limit], outcome.nodes[:limit]
        if plan.kind == "list":
            found = self._listed(plan.subject, [node.element_id for node in nodes])
            return [(node.name, node, found[node.element_id]) for node in nodes]
        if plan.kind == "union":
            parts = {name: each for part in plan.parts for name, _, each in self._own(part, limit)}
            grounds = [parts.get(name, Grounds()) for name in names]
        elif plan.kind == "exists" and not outcome.matched:
            grounds = [self._failed_tests(plan.subject)]
        else:
            table = replace(plan, kind="list") if plan.kind == "exists" else plan
            grounds = self._rows(as_table(table, self._space.catalog), outcome.samples[:limit])
        return list(zip(names, nodes or [None] * len(names), grounds, strict=False))

    def _own(self, plan: Plan, limit: int) -> list[tuple[str, Node | None, Grounds]]:
        return self.answers(plan, run(self._space, plan, without=self._without), limit)

    def _listed(self, subject: Match, ids: Sequence[str]) -> dict[str, Grounds]:
        found = self._match(subject, ids)
        if subject.rank and subject.nodes and found:  # a comparison shows the losers too
            losers = tuple(node for node in subject.nodes if node.element_id not in found)
            beaten = self._compared(subject.rank.measure, Match(subject.label, losers))
            for grounds in found.values():
                grounds.add(beaten)
        return found

    def _rows(self, plan: Plan, samples: Sequence[Sequence[Ids]]) -> list[Grounds]:
        """For each answer of a table, from the rows that came back with it."""
        routes, rows = [(), *routes_in(plan)], {row: Grounds() for each in samples for row in each}
        reads = dict.fromkeys(x for part in row_parts(plan) for x in find(part, Measure, OWN_SCOPE))
        for at, route in enumerate(routes):
            held = [row for row in rows if row[2 * at]]
            if route:
                near = 2 * routes.index(route[:-1])
                paths = {row: (row[near], *row[2 * at - 1 : 2 * at + 1]) for row in held}
                along = self._along(Measure("count", route[-1:]), list(paths.values()))
                reached = {row: along[path] for row, path in paths.items()}
            else:
                subjects = self._match(plan.subject, [row[0] for row in held])
                reached = {row: subjects[row[0]] for row in held}
            ids, label = (
                [row[2 * at] for row in held],
                (route[-1].target if at else plan.subject).label,
            )
            read = {id: Grounds() for id in ids}
            for measure in (each for each in reads if route_of(each) == route):
                onward = replace(measure, steps=measure.steps[len(route) :])
                _merge(read, self._measure(onward, list(read), label))
            for row in held:
                rows[row].add(reached[row], read[row[2 * at]])
        nested = self._nested(row_parts(plan)) if samples else Grounds()
        return [Grounds().add(*(rows[row] for row in each), nested) for each in samples]

    def _nested(self, parts: Iterable[Part]) -> Grounds:
        plans = (each.plan for part in parts for each in find(part, Nested, OWN_SCOPE))
        return Grounds().add(
            *(x for each in dict.fromkeys(plans) for *_, x in self._own(each, SHOWN))
        )

    def _expression(
        self, expression: Expression, ids: Sequence[str], label: str | None
    ) -> dict[str, Grounds]:
        nested = self._nested([expression]) if ids else Grounds()
        found = {id: Grounds().add(nested) for id in ids}
        for measure in dict.fromkeys(find(expression, Measure, OWN_SCOPE)):
            _merge(found, self._measure(measure, ids, label))
        return found

    def _failed_tests(self, subject: Match) -> Grounds:
        """For a 'no' about named nodes, the values that were tested."""
        grounds = Grounds()
        for test in subject.where:
            if subject.nodes and isinstance(test, Test):
                for side in (Match(subject.label, subject.nodes), test.value):
                    if isinstance(side, Match):
                        grounds.add(self._compared(test.measure, side))
        return grounds

    def _match(self, match: Match, ids: Iterable[str]) -> dict[str, Grounds]:
        found = {id: Grounds() for id in ids}
        if found:
            self.given += self._known.get(match, match).nodes or ()
            witnesses = self._witnesses.get(match, {})
            for clause in match.where:
                if isinstance(clause, Step) and found.keys() <= witnesses.keys():
                    _merge(found, self._witnessed(clause, list(found), witnesses))
                else:
                    _merge(found, self._clause(clause, list(found), match.label))
            if rank := match.rank:
                measure = rank.measure
                if isinstance(measure, Measure) and measure.function == "value" and measure.steps:
                    measure = replace(measure, function="max" if rank.descending else "min")
                _merge(found, self._expression(measure, list(found), match.label))
        return found

    def _clause(self, clause: Clause, ids: list[str], label: str | None) -> dict[str, Grounds]:
        match clause:
            case Step():
                return self._step(clause, ids, label)
            case Test():
                if isinstance(clause.measure, Measure):
                    found = self._measure(clause.measure, ids, label, clause)
                else:
                    found = self._expression(clause.measure, ids, label)
                if isinstance(clause.value, Expression):
                    _merge(found, self._expression(clause.value, list(found), label))
                if isinstance(clause.value, Match):
                    compared = self._compared(clause.measure, clause.value)
                    for grounds in found.values():
                        grounds.add(compared)
                return found
            case Within():
                return self._match(clause.match, ids)
            case AnyOf() | AllOf():
                found = {id: Grounds() for id in ids}
                for option in clause.clauses:
                    if holding := self._holding(option, ids, label):
                        _merge(found, self._clause(option, holding, label))
                return found
            case Not(Not(inner)):
                return self._clause(inner, ids, label)
            case Not(Test() as test):
                return self._clause(replace(test, operator="present"), ids, label)
            case Not():
                return {}  # no fact shows that a relationship is absent
        assert_never(clause)

    def _step(self, step: Step, ids: list[str], label: str | None) -> dict[str, Grounds]:
        measure = Measure("count", (step,))
        samples = self._samples(measure, ids, label, count=1, valued=False)
        paths = {id: trails[0] for id, _, trails in samples if trails}
        return self._inward(step, paths)

    def _witnessed(self, step: Step, ids: list[str], witnesses: Witnesses) -> dict[str, Grounds]:
        paths: dict[str, Ids] = {}
        for id in ids:
            relationship, other, starts, properties = witnesses[id]
            paths[id] = id, relationship, other
            if properties is not None:
                start, end = (id, other) if starts else (other, id)
                self.bare[relationship] = start, step.type, end, properties
        return self._inward(step, paths)

    def _inward(self, step: Step, paths: Mapping[str, Ids]) -> dict[str, Grounds]:
        along = self._along(Measure("count", (step,)), list(paths.values()), inward=True)
        return {id: along[path] for id, path in paths.items()}

    def _measure(
        self, measure: Measure, ids: Sequence[str], label: str | None, test: Test | None = None
    ) -> dict[str, Grounds]:
        if not ids:
            return {}
        if not measure.steps:
            own = self._along(measure, [(id,) for id in ids])
            return {path[0]: grounds for path, grounds in own.items()}
        is_value = measure.function == "value"
        samples = self._samples(
            measure,
            ids,
            label,
            count=1 if measure.function in ("min", "max") else SHOWN,
            passing=test if is_value else None,
            valued=not is_value,
        )
        along = self._along(measure, [path for *_, trails in samples for path in trails])
        found = {}
        for id, values, trails in samples:
            found[id] = Grounds(measured=[(id, heading(measure), value) for value in values])
            for path in trails:
                found[id].add(along[path])
        return found

    def _along(
        self, measure: Measure, paths: Sequence[Ids], inward: bool = False
    ) -> dict[Ids, Grounds]:
        """The facts of each path, why its stops qualify, and what is read at its end.

        `inward` says that the path runs towards the named nodes, whose facts then come first.
        """
        found = {path: Grounds() for path in paths}
        for position, step in enumerate(measure.steps, 1):
            stops = self._match(step.target, [path[2 * position] for path in found])
            for test in step.tests:
                if not any(thing.property for thing in things_in([test])):
                    _merge(stops, self._clause(test, list(stops), step.target.label))
            ends = {path: (path[2 * position - 2], path[2 * position]) for path in found}
            chains = self._chains(step, set(ends.values()))
            for path, grounds in found.items():
                links = chains.get(ends[path], [*filter(None, [path[2 * position - 1]])])
                parts = [Grounds(links[:: -1 if inward else 1]), stops[path[2 * position]]]
                for part in reversed(parts) if inward else parts:
                    grounds.add(part)
        inner = find(measure.formula, Measure, OWN_SCOPE) if measure.formula else ()
        for read in (measure.property, *(each.property for each in inner if not each.steps)):
            if read and not read.on_edge:
                held = self._space.catalog.holders(read.name, False)
                names = [x for _, info in held if info.formula for x in operands(info.formula)]
                for path, grounds in found.items():
                    grounds.reads += ((path[-1], name) for name in (read.name, *names))
        return found

    def _compared(self, measure: Expression, match: Match) -> Grounds:
        """One side of a comparison: a few of the match's nodes, with their measure."""
        nodes = self._known.get(match, match).nodes
        if nodes is None or (match not in self._known and (match.where or match.rank)):
            nodes = run(self._space, Plan("list", match), without=self._without, limit=SHOWN).nodes
        ids = [node.element_id for node in nodes[:SHOWN]]
        found = self._match(match, ids)
        _merge(found, self._expression(measure, ids, match.label))
        return Grounds().add(*found.values())

    def _chains(self, step: Step, ends: set[tuple[str, str]]) -> dict[tuple[str, str], list[str]]:
        """The relationships along a shortest way to take a repeated step between two nodes."""
        if not step.repeats or not ends:
            return {}
        query = to_routes(step, sorted(ends), self._space.catalog, self._without)
        return {(near, far): links for (near, far), links in self._items(query)}

    def _holding(self, clause: Clause, ids: list[str], label: str | None) -> list[str]:
        if isinstance(clause, Step | AnyOf):
            return ids  # these find nothing where they do not hold
        nodes = tuple(Node(id, id, element_id=id) for id in ids)
        plan = Plan("list", Match(label, nodes, (clause,)))
        return [node.element_id for node in run(self._space, plan, without=self._without).nodes]

    def _worked_out(self, match: Match) -> Match:
        """A few nodes that a sub-question found are as good as named, and share that query text."""
        known = self._known.get(match)
        if known is None or known.nodes is None:
            return match
        return Match(known.label, known.nodes) if len(known.nodes) <= _FEW else known

    def _samples(
        self, measure: Measure, ids: Sequence[str], label: str | None, **options: Any
    ) -> list[list[Any]]:
        if not ids:
            return []
        steps = [replace(s, target=self._worked_out(s.target)) for s in measure.steps]
        measure = replace(measure, steps=tuple(steps))
        query = to_samples(measure, ids, label, self._space.catalog, self._without, **options)
        return [
            [id, values, [tuple(part or "" for part in trail) for trail in trails]]
            for id, values, trails in self._items(query)
        ]

    def _items(self, query: Statement) -> list[Any]:
        [row] = self._space.domain.read(query.text, query.parameters, timeout=TIMEOUT_SECONDS)
        return list(row["items"])


def _merge(found: dict[str, Grounds], more: Mapping[str, Grounds]) -> None:
    for id, grounds in more.items():
        found[id].add(grounds)
