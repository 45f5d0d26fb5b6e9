"""A pattern of numbered nodes and relationships, and the tree of matches that it comes to.

People, and Cypher, say what they want of several things at once. A plan hangs it all on one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TypeGuard, TypeVar

from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.clauses import all_of, conjuncts, tidied
from clew.cypher.operations import is_value
from clew.cypher.plan import (
    LINK,
    AllOf,
    AnyOf,
    Clause,
    Match,
    Measure,
    Nested,
    Not,
    Part,
    Plan,
    PlanError,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import Route, as_join, fixed_by, is_one
from clew.cypher.shape import OPPOSITE
from clew.cypher.traversal import children, rebuilt

P = TypeVar("P", bound=Part)
_numbers = count(1)


@dataclass(frozen=True)
class At(Measure):
    """The measure, taken at one of a pattern's things."""

    thing: int = 0

    @staticmethod
    def of(thing: int, measure: Measure) -> At:
        return At(**{name: getattr(measure, name) for name in _MEASURE}, thing=thing)

    def plain(self) -> Measure:
        return Measure(**{name: getattr(self, name) for name in _MEASURE})


_MEASURE = tuple(Measure.__dataclass_fields__)


@dataclass(frozen=True)
class On(AllOf):
    """The clauses, as they hold for one of a pattern's nodes."""

    thing: int = 0


@dataclass(frozen=True)
class Link:
    near: int
    step: Step
    """As it is taken from `near`. Its target says nothing."""
    far: int
    optional: int = 0
    """Links and conditions with the same number, other than 0, are found together or not at all."""


@dataclass
class Pattern:
    catalog: Catalog
    nodes: dict[int, str | None] = field(default_factory=dict)
    """Each with its label."""
    links: dict[int, Link] = field(default_factory=dict)
    conditions: list[tuple[Clause, int]] = field(default_factory=list)
    """Each with the number of the optional part that it belongs to."""
    per: set[int] = field(default_factory=set)
    """There is a row for each combination of these things."""
    optional: set[int] = field(default_factory=set)
    """The things that a row may lack."""
    around: Pattern | None = None
    """That of the query around a subquery."""

    def copy(self) -> Pattern:
        return self.only({*self.nodes, *self.links, *things_of(c for c, _ in self.conditions)})

    def node(self, label: str | None, optional: int = 0) -> int:
        self.nodes[number := next(_numbers)] = label
        self.optional |= {number} if optional else set()
        return number

    def link(self, near: int, step: Step, far: int, optional: int = 0) -> int:
        self.links[number := next(_numbers)] = Link(near, step, far, optional)
        self.optional |= {number} if optional else set()
        return number

    def require(self, clause: Clause, optional: int = 0) -> None:
        self.conditions += [(each, optional) for each in conjuncts(clause)]

    def value(self, thing: int) -> At:
        is_link = thing in (self.holder(thing) or self).links
        return At("value", property=LINK if is_link else None, thing=thing)

    def holder(self, thing: int) -> Pattern | None:
        if thing in self.nodes or thing in self.links:
            return self
        return self.around and self.around.holder(thing)

    def label(self, node: int) -> str | None:
        return (self.holder(node) or self).nodes.get(node)

    def owner(self, read: At) -> str | None:
        """The label or the type whose property it reads."""
        link = (self.holder(read.thing) or self).links.get(read.thing)
        step = read.steps[-1] if read.steps else link and link.step
        if step and read.property and read.property.on_edge:
            return None if step.also else step.type
        return step.target.label if step else self.label(read.thing)

    def info(self, read: At) -> PropertyInfo | None:
        held = read.property
        return self.catalog.property(self.owner(read), held.name, held.on_edge) if held else None

    def different(self, one: int, other: int) -> Clause:
        """That two nodes are not the same. Where one is named, that is a fact of the other."""
        for named, rest in ((one, other), (other, one)):
            if named in self.nodes and self.is_named(named):
                return On((Not(Within(self.own_match(named))),), rest)
        return Test(self.value(one), "<>", self.value(other))

    def own_match(self, node: int) -> Match:
        """What is asked of the node by itself."""
        own = (each for each, _ in self.conditions if things_of([each]) == {node})
        return tidied(Match(self.nodes[node], where=tuple(map(unbound, own))))

    def is_one(self, node: int) -> bool:
        return is_one(self.own_match(node), self.catalog)

    def is_named(self, node: int) -> bool:
        """Whether it is one node, or the namesakes of one."""
        tests = (x for x in self.own_match(node).where if isinstance(x, Test) and x.operator == "=")
        given = {
            x.measure.property.name for x in tests if is_value(x.measure) and x.measure.property
        }
        names = self.catalog.label(label).name_properties if (label := self.nodes[node]) else ()
        return self.is_one(node) or (bool(names) and given.issuperset(names))

    def component(self, node: int) -> set[int]:
        """The things that links connect to it."""
        found, size = {node}, 0
        while size < (size := len(found)):
            for number, link in self.links.items():
                found |= {number, link.near, link.far} if found & {link.near, link.far} else set()
        return found

    def only(self, things: Set[int]) -> Pattern:
        return Pattern(
            self.catalog,
            {number: label for number, label in self.nodes.items() if number in things},
            {number: link for number, link in self.links.items() if number in things},
            [each for each in self.conditions if things_of(each[:1]) <= things],
            self.per & things,
            self.optional & things,
            self.around,
        )


def is_read(part: object) -> TypeGuard[At]:
    """Whether it just reads a thing, or a property."""
    return is_value(part) and isinstance(part, At)


def things_of(parts: Iterable[Part]) -> set[int]:
    return set(in_order(parts))


def in_order(parts: Iterable[Part]) -> Iterator[int]:
    for part in parts:
        if isinstance(part, At | On):
            yield part.thing
        elif not isinstance(part, Nested):
            yield from in_order(children(part))


def unbound(part: P) -> P:
    """A part about one node, and the relationship that led to it, as it stands in their match."""
    if isinstance(part, At | On):
        return part.plain() if isinstance(part, At) else all_of(part.clauses)  # type: ignore[return-value]
    return part if isinstance(part, Nested) else rebuilt(part, unbound)


class Tree:
    """A pattern hung from one node. The things in `kept`, or all, become joins."""

    def __init__(self, pattern: Pattern, root: int, kept: Set[int] | None = None) -> None:
        self._pattern, self.root = pattern.copy(), root
        self.above: dict[int, tuple[int, int]] = {}
        """For each other node, its parent and its link; 0 where nothing links them."""
        self._grow()
        self._own: dict[int, list[Clause]] = {x: [] for x in (*self._pattern.nodes, *pattern.links)}
        across = [each for each in self._pattern.conditions if not self._place(*each)]
        self._folded: set[int] = set()
        self._joined = self._with_ancestors(self._pattern.nodes if kept is None else kept)
        self.across = [
            clause
            for at, (clause, optional) in enumerate(across)
            if not self._fold(clause, optional, (c for c, _ in across[:at] + across[at + 1 :]))
        ]
        """The conditions that only a table's rows can meet."""
        self._joined |= self._with_ancestors(things_of(self.across))
        self._joined |= {node for node, (_, link) in self.above.items() if not link}
        self.subject = self._match(root)
        self.routes: dict[int, Route] = {root: ()}
        for node, (parent, link) in self.above.items():
            if node in self._joined:
                join = replace(as_join(self._step(node), self.is_optional(node)), apart=not link)
                while (*self.routes[parent], join) in self.routes.values():
                    join = replace(join, number=join.number + 1)
                self.routes[node] = (*self.routes[parent], join)

    def placed(self, part: P) -> P:
        """A part about the pattern's things, as it stands in a table."""
        if isinstance(part, On):
            return self._on_the_row(all_of(part.clauses), self.routes[part.thing])  # type: ignore[return-value]
        if isinstance(part, At):
            return replace(part.plain(), steps=self.routes[self.end(part.thing)] + part.steps)  # type: ignore[return-value]
        return part if isinstance(part, Nested) else rebuilt(part, self.placed)

    def fixed_by(self, known: Iterable[int]) -> set[int]:
        """In a tree that keeps every thing, those for which these leave no choice."""
        kept = {*self.routes, *(link for node, (_, link) in self.above.items() if link)}
        things = {thing: self.placed(self._pattern.value(thing)) for thing in kept}
        routes, given = [*filter(None, self.routes.values())], (things[each] for each in known)
        found = fixed_by(given, self.subject, routes, self._pattern.catalog)
        repeated = {number for number, link in self._pattern.links.items() if link.step.repeats}
        return {thing for thing, read in things.items() if read in found} | repeated

    def end(self, thing: int) -> int:
        """The node itself, or the one that the link leads to."""
        return next((node for node, (_, link) in self.above.items() if link == thing), thing)

    def line(self, thing: int) -> list[int]:
        """The nodes from the root down to it."""
        node = self.end(thing)
        if node != self.root and node not in self.above:
            raise PlanError("a figure of a node that nothing leads to")
        return [*self.line(self.above[node][0]), node] if node != self.root else [node]

    def steps(self, line: list[int]) -> tuple[Step, ...]:
        """Those down a line of nodes, each with its other branches as clauses."""
        return tuple(self._step(node, {*line}) for node in line)

    def is_optional(self, node: int) -> bool:
        link = self.above.get(node, (0, 0))[1]
        return bool(link and self._pattern.links[link].optional)

    def _grow(self) -> None:
        pattern, reached = self._pattern, [self.root]
        waiting = dict(sorted(pattern.links.items(), key=lambda each: each[1].optional))
        required = pattern.nodes.keys() - pattern.optional
        while waiting or len(reached) < len(pattern.nodes):
            ready = (x for x, link in waiting.items() if {link.near, link.far} & {*reached})
            number = next(ready, 0)
            if not number or (waiting[number].optional and required - {*reached}):
                reached.append(min(required - {*reached}, default=0))
                if not reached[-1]:
                    raise PlanError("an OPTIONAL MATCH that nothing before it leads to")
                self.above[reached[-1]] = self.root, 0
                continue
            link = waiting.pop(number)
            near, far = (link.near, link.far) if link.near in reached else (link.far, link.near)
            if far in reached:  # a cycle: it leads to a twin, which must be the same node
                twin = pattern.node(pattern.nodes[far], link.optional)
                pattern.require(Test(pattern.value(twin), "=", pattern.value(far)), link.optional)
                far = twin
            step = link.step
            if near != link.near:
                step = replace(step, direction=OPPOSITE[step.direction])
            pattern.links[number] = replace(link, near=near, step=step, far=far)
            self.above[far] = near, number
            reached.append(far)

    def _group(self, node: int) -> int:
        link = self.above.get(node, (0, 0))[1]
        return self._pattern.links[link].optional if link else 0

    def _place(self, clause: Clause, optional: int) -> bool:
        """Give a condition to the one node, or the one step, that it is about."""
        things = things_of([clause]) or {self.root}
        ends = set(map(self.end, things))
        if len(ends) > 1 or self._group(node := ends.pop()) != optional:
            return False
        self._own[node if things == {node} else self.above[node][1]].append(unbound(clause))
        return True

    def _fold(self, clause: Clause, optional: int, others: Iterable[Clause]) -> bool:
        """Make a comparison of two branches a test on the node where they part."""
        sides = (
            [x for x in (clause.measure, clause.value) if is_read(x)]
            if isinstance(clause, Test)
            else []
        )
        if isinstance(clause, Test) and len(sides) == 2:
            lines = [self.line(side.thing) for side in sides]
            shared = [node for node in lines[0] if node in lines[1]]
            ends = [(side, line[len(shared) :]) for side, line in zip(sides, lines, strict=True)]
            taken = {node for _, branch in ends for node in branch}
            needed = self._joined | self._with_ancestors(things_of(others)) | self._folded
            if (
                all(self._group(x) == optional for x in (*taken, shared[-1]))
                and all(self.above[x][1] and x not in needed for x in taken)
                and all(branch or side.thing in shared for side, branch in ends)
            ):
                one, other = (
                    replace(x.plain(), steps=self.steps(way) + x.steps) for x, way in ends
                )
                self._own[shared[-1]].append(replace(clause, measure=one, value=other))
                self._folded |= taken
                return True
        if optional:
            raise PlanError("an OPTIONAL MATCH whose condition compares it with another part")
        return False

    def _with_ancestors(self, things: Iterable[int]) -> set[int]:
        return {node for thing in things for node in self.line(thing)}

    def _match(self, node: int, apart_from: Set[int] = frozenset()) -> Match:
        """A join below an optional one is a clause of it too, so that they fail together."""
        steps = [
            self._step(child)
            for child, (parent, link) in self.above.items()
            if parent == node and link and child not in (*self._folded, *apart_from)
            if self._group(child) == self._group(node)
            if child not in self._joined or self._group(node)
        ]
        return tidied(Match(self._pattern.nodes[node], where=(*steps, *self._own[node])))

    def _step(self, node: int, apart_from: Set[int] = frozenset()) -> Step:
        link = self.above[node][1]
        step = self._pattern.links[link].step if link else Step("", "both", Match(None))
        tests = conjuncts(all_of([*step.tests, *self._own.get(link, ())]))
        return replace(step, target=self._match(node, apart_from), tests=tests)

    def _on_the_row(self, clause: Clause, route: Route) -> Clause:
        """A clause about the node at the end of a route, as a test of the row."""
        match clause:
            case _ if not route:
                return clause
            case Not() | AnyOf() | AllOf():
                return rebuilt(clause, lambda each: self._on_the_row(each, route))
            case Step():
                return Test(Measure("count", (*route, clause)), ">", 0)
        match = (
            clause.match
            if isinstance(clause, Within)
            else Match(route[-1].target.label, where=(clause,))
        )
        return Test(Measure("value", route), "=", Nested(Plan("list", match)))
