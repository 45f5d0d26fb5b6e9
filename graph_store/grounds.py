"""Why nodes belong to a match, found by walking the plan from the answers back to what is named.

A step costs one query for all the answers together, or none where running it left witnesses.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clew.cypher.compiler import Without, to_samples
from clew.cypher.describe import heading
from clew.cypher.earlier import Earlier, Witnesses
from clew.cypher.plan import AnyOf, Clause, Match, Measure, Node, Not, Plan, Step, Test
from clew.graph_store.running import SHOWN, TIMEOUT_SECONDS, Ids, run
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

    def add(self, other: Grounds) -> None:
        self.relationships += other.relationships
        self.reads += other.reads
        self.measured += other.measured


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

    def nodes(self, plan: Plan, ids: Sequence[str]) -> dict[str, Grounds]:
        """For answers that are nodes."""
        found = self._match(plan.subject, ids)
        if plan.kind == "each" and plan.measure:
            _merge(found, self._measure(plan.measure, ids, plan.subject.label))
        subject = plan.subject
        if subject.rank and subject.nodes and found:  # a comparison shows the losers too
            losers = tuple(node for node in subject.nodes if node.element_id not in found)
            beaten = self._compared(subject.rank.measure, Match(subject.label, losers))
            for grounds in found.values():
                grounds.add(beaten)
        return found

    def values(self, plan: Plan, samples: Sequence[Sequence[Ids]]) -> list[Grounds]:
        """For answers that are values, from the paths that came back with each."""
        paths = [path for sample in samples for path in sample]
        if plan.kind == "exists" and not paths:
            return [self._failed_tests(plan.subject)]
        subjects = self._match(plan.subject, [path[0] for path in paths])
        along = self._along(plan.measure or Measure("count"), paths)
        answers = []
        for sample in samples:
            answers.append(grounds := Grounds())
            for path in sample:
                grounds.add(subjects[path[0]])
                if plan.group_by:
                    grounds.reads.append((path[0], plan.group_by.name))
                grounds.add(along[path])
        return answers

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
                if measure.function == "value" and measure.steps:
                    measure = replace(measure, function="max" if rank.descending else "min")
                _merge(found, self._measure(measure, list(found), match.label))
        return found

    def _clause(self, clause: Clause, ids: list[str], label: str | None) -> dict[str, Grounds]:
        match clause:
            case Step():
                return self._step(clause, ids, label)
            case Test():
                found = self._measure(clause.measure, ids, label, clause)
                if isinstance(clause.value, Match):
                    compared = self._compared(clause.measure, clause.value)
                    for grounds in found.values():
                        grounds.add(compared)
                return found
            case AnyOf():
                found = {id: Grounds() for id in ids}
                for option in clause.clauses:
                    if holding := self._holding(option, ids, label):
                        _merge(found, self._clause(option, holding, label))
                return found
            case Not(Not(inner)):
                return self._clause(inner, ids, label)
            case Not(Test() as test):
                return self._clause(replace(test, operator="present"), ids, label)
        return {}  # no fact shows that a relationship is absent

    def _step(self, step: Step, ids: list[str], label: str | None) -> dict[str, Grounds]:
        measure = Measure("count", (step,))
        samples = self._samples(measure, ids, label, count=1, valued=False)
        paths = {id: tuple(trails[0]) for id, _, trails in samples if trails}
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
        along = self._along(measure, [tuple(path) for *_, trails in samples for path in trails])
        found = {}
        for id, values, trails in samples:
            found[id] = Grounds(measured=[(id, heading(measure), value) for value in values])
            for path in trails:
                found[id].add(along[tuple(path)])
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
                read = test.measure.property
                if test.measure.steps or not (read and read.on_edge):
                    _merge(stops, self._clause(test, list(stops), step.target.label))
            for path, grounds in found.items():
                parts = [Grounds([path[2 * position - 1]]), stops[path[2 * position]]]
                for part in reversed(parts) if inward else parts:
                    grounds.add(part)
        for read in (measure.property, measure.times):
            if read and not read.on_edge:
                for path, grounds in found.items():
                    grounds.reads.append((path[-1], read.name))
        return found

    def _compared(self, measure: Measure, match: Match) -> Grounds:
        """One side of a comparison: a few of the match's nodes, with their measure."""
        nodes = self._known.get(match, match).nodes
        if nodes is None or (match not in self._known and (match.where or match.rank)):
            nodes = run(self._space, Plan("list", match), without=self._without, limit=SHOWN).nodes
        ids = [node.element_id for node in nodes[:SHOWN]]
        found = self._match(match, ids)
        _merge(found, self._measure(measure, ids, match.label))
        whole = Grounds()
        for grounds in found.values():
            whole.add(grounds)
        return whole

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
        [row] = self._space.domain.read(query.text, query.parameters, timeout=TIMEOUT_SECONDS)
        return list(row["items"])


def _merge(found: dict[str, Grounds], more: Mapping[str, Grounds]) -> None:
    for id, grounds in more.items():
        found[id].add(grounds)
