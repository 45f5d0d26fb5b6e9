"""A plan as a DAG of sub-questions, each of which uses the answers to earlier ones."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from clew.cypher.catalog import Catalog
from clew.cypher.describe import describe
from clew.cypher.earlier import Earlier
from clew.cypher.operations import is_one_row
from clew.cypher.plan import Expression, Match, Measure, Nested, Part, Plan, Test
from clew.cypher.shape import is_anchored, is_named
from clew.cypher.traversal import find, rebuilt, rewritten

MOST_COMPARED = 4
"""A rank over more named nodes than this is one look-up, not a comparison."""


@dataclass(frozen=True)
class SubQuestion:
    id: int
    text: str
    """In English, with earlier sub-questions as #1, #2."""
    plan: Plan
    """An `Earlier` match stands for each answer that it needs."""
    needs: tuple[int, ...] = ()
    part: Match | None = None
    """The part of the whole plan whose nodes it finds, if it finds one's."""


def decompose(
    plan: Plan, catalog: Catalog | None = None, *, finely: bool = False
) -> list[SubQuestion]:
    """The sub-questions, each after those it needs. The last gives the plan's own result.

    `finely` also makes a sub-question of each named node and each filtered set.
    """
    return _Cutter(catalog, finely).all_of(plan)


def depth(plan: Plan) -> int:
    """The most hops between what it asks for and anything else in it."""
    depths = [0]

    def visit(match: Match) -> Match:
        depths.append(1 + depth(Plan("list", match)))
        return match

    map_nested(plan, visit)
    return max(depths)


def map_nested(plan: Plan, change: Callable[[Match], Match]) -> Plan:
    """Change each match that the plan refers to directly, but for its subject and its goal."""

    def visit(part: Part) -> Part:
        return change(part) if isinstance(part, Match) else rebuilt(part, visit)

    def own(part: Part) -> Part:
        return rebuilt(part, visit) if part is plan.subject or part is plan.goal else visit(part)

    return rebuilt(plan, own)


def substitute(plan: Plan, change: Callable[[Earlier], Match]) -> Plan:
    """Replace every `Earlier` match in the plan."""
    return rewritten(plan, lambda part: change(part) if isinstance(part, Earlier) else part)


class _Cutter:
    def __init__(self, catalog: Catalog | None, finely: bool) -> None:
        self._catalog = catalog
        self._finely = finely
        self._questions: list[SubQuestion] = []
        self._cut: dict[Match, Earlier] = {}

    def all_of(self, plan: Plan) -> list[SubQuestion]:
        look_ups = [self._add(map_nested(each, self._match)).id for each in _sides(plan)]
        measure = plan.measure if plan.kind == "measure" else None
        if plan.goal is not None:
            plan = replace(plan, subject=self._match(plan.subject), goal=self._match(plan.goal))
        elif measure and (measure.steps or measure.function == "value"):
            plan = replace(plan, subject=self._match(plan.subject))  # find them, then read
        last = self._add(map_nested(plan, self._match))
        if look_ups:
            compared = " and ".join(f"#{id}" for id in look_ups)
            text = f"{'joining' if plan.parts else 'comparing'} {compared}, {last.text}"
            self._questions[-1] = replace(last, text=text, needs=(*look_ups, *last.needs))
        return self._questions

    def _match(self, match: Match) -> Match:
        if isinstance(match, Earlier):
            return match
        if match in self._cut:
            return self._cut[match]
        plan = map_nested(Plan("list", match), self._match)
        narrowed = self._finely and bool(match.nodes or match.where)
        if not narrowed and (is_named(match) or not is_anchored(match)):
            return plan.subject
        self._cut[match] = Earlier(match.label, number=self._add(plan, match).id)
        return self._cut[match]

    def _add(self, plan: Plan, part: Match | None = None) -> SubQuestion:
        needs = {earlier.number for earlier in find(plan, Earlier)}
        text = describe(plan, self._catalog)
        question = SubQuestion(len(self._questions) + 1, text, plan, tuple(sorted(needs)), part)
        self._questions.append(question)
        return question


def _sides(plan: Plan) -> list[Plan]:
    """A look-up for each part of a union, each figure that the plan compares with, and each of
    the named things that it compares."""
    subject, nested = plan.subject, (each.plan for each in find(plan, Nested, Nested))
    own = [*plan.parts, *dict.fromkeys(filter(is_one_row, nested))]
    if not subject.nodes:
        return own
    sides: list[tuple[Match, Expression]] = []
    if subject.rank and 2 <= len(subject.nodes) <= MOST_COMPARED:
        sides += [(Match(subject.label, (node,)), subject.rank.measure) for node in subject.nodes]
    for test in subject.where:
        if isinstance(test, Test) and isinstance(test.value, Match) and is_named(test.value):
            sides += [
                (Match(subject.label, subject.nodes), test.measure),
                (test.value, test.measure),
            ]
    return own + [
        Plan("measure", side, read)
        if isinstance(read, Measure)
        else Plan("table", side, columns=(read,))
        for side, read in dict.fromkeys(sides)
    ]
