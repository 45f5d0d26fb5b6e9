"""Random small graphs, with awkward names and mistyped values, and random plans over them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from random import Random
from typing import Any

from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    AllOf,
    AnyOf,
    Clause,
    Constant,
    Cut,
    Expression,
    Formula,
    Match,
    Mean,
    Measure,
    Nested,
    Node,
    Not,
    Order,
    Plan,
    Property,
    Range,
    Rank,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import as_join
from support.plan_oracle import Edge, Vertex, kind_of

LABELS = ("Kiln", "Odd `label` \\u0060")
TYPES = ("FEEDS", "it's-a/`type`")
NAMES = ("O'Hara", 'say "x"', "a\\b", "`", "$p", "// no", "two\nlines", "é😀", "\\u0027", "} x {")
DATES = (
    date(2020, 1, 1),
    date(2021, 6, 5),
    datetime(2021, 6, 5, 10, 30, 15),
    datetime(2019, 12, 31, 23, 59, 59, tzinfo=UTC),
    "2020-03-04",
    "2021-02-30",
)
STORED: dict[Property, Sequence[Any]] = {
    Property("size", "number"): (1, 2, 2, 3.5, 7, -4, "seven"),
    Property("co`lour", "text"): ("Red", "red", "Dark red", "it's", 5),
    Property("since", "date"): (*DATES, "soon", 12),
    Property("lit", "boolean"): (True, False, "maybe"),
    Property("tags", "text", is_list=True): (["Red"], ["Red", "it's"], [], "red"),
    Property("marks", "number", is_list=True): ([1, 2], [2, 2, 7], 3),
    Property("weight", "number", on_edge=True): (1, 2, 2, 0.5, "heavy"),
    Property("from", "date", on_edge=True): DATES,
    Property("uses", "text", on_edge=True, is_list=True): (["Red"], ["red", "it's"]),
}
GIVEN: dict[str, Sequence[Any]] = {
    "number": (0, 1, 2, 3.5, Range(1, 3)),
    "text": ("Red", "red", "it's", "D"),
    "date": (date(2021, 6, 5), date(2020, 1, 1), Range(date(2020, 1, 1), date(2021, 1, 1))),
    "boolean": (True, False),
}


def random_graph(random: Random) -> tuple[list[Vertex], list[Edge]]:
    def properties(on_edge: bool) -> dict[str, Any]:
        return {
            property.name: random.choice(values)
            for property, values in STORED.items()
            if property.on_edge == on_edge and random.random() < 0.85
        }

    labels = [LABELS, *[(label,) for label in LABELS] * 2]
    vertices = [Vertex(name, random.choice(labels), properties(False)) for name in NAMES]
    edges = [
        Edge(
            random.choice(vertices), random.choice(TYPES), random.choice(vertices), properties(True)
        )
        for _ in range(math.ceil(random.uniform(3, 5) * len(vertices)))
    ]
    return vertices, edges


class Planner:
    """Draws plans from the whole language. `budget` bounds their size, and so planning time."""

    def __init__(self, random: Random, nodes: Sequence[Node], budget: int = 4) -> None:
        self.random = random
        self.nodes = nodes
        self.budget = budget

    def plan(self, kind: Any) -> Plan:
        if kind in ("path", "flow"):
            return Plan(
                kind,
                self.match(0.7),
                goal=self.match(0.7),
                along=TYPES[: self.random.randint(0, 1)],
            )
        if kind == "union":
            return self.union()
        subject = self.match(0.15)
        if kind in ("list", "exists"):
            return Plan(kind, subject)
        if kind in ("table", "grouping"):
            return self.table(subject, kind == "grouping")
        if kind != "group":
            return Plan(kind, subject, self.measure())
        measure = self.measure(("count", "count", "sum", "avg", "max"), lists=False)
        keep = self.random.choice((None, "most", "fewest"))
        return Plan(kind, subject, measure, self.property(on_edge=False), keep)

    def union(self) -> Plan:
        kind = self.random.choice(("node", "text"))
        return Plan("union", parts=(self.values(kind), self.values(kind)))

    def values(self, kind: str) -> Plan:
        if kind == "node":
            return Plan("list", replace(self.match(0.4), rank=None))
        return Plan(
            "measure", self.match(0.4), Measure("value", (), self.property(False, kind, False))
        )

    def table(self, subject: Match, groups: bool) -> Plan:
        routes: list[tuple[Step, ...]] = [()]
        while len(routes) < 3 and self.chance(0.6):
            routes.append(
                (*self.random.choice(routes), as_join(self.step(), self.chance(0.25), len(routes)))
            )

        def read(kind: str | None = None) -> Expression:
            route = self.random.choice(routes)
            on_edge = (
                bool(route) and not route[-1].repeats and self.chance(0.4) and kind != "boolean"
            )
            if kind is None and self.chance(0.3):
                return Measure("value", route)
            if kind in (None, "number") and self.spend(0.1):
                return Measure("count", (*route, self.step()))
            return self.formula(
                Measure("value", route, self.property(on_edge and kind != "text", kind, False)),
                read,
            )

        def figure() -> Expression:
            function: Any = self.random.choice(
                ("count", "count", "sum", "avg", "min", "max", "median")
            )
            when = self.test(read("number"), simple=True) if self.chance(0.15) else None
            if function != "count":
                return Aggregate(function, read("number"), when=when)
            if len(routes) > 1 and not routes[1][-1].repeats and self.chance(0.2):
                return Aggregate(function, Measure("value", routes[1], LINK))
            return Aggregate(function, read(), self.chance(0.5), when)

        columns = [read() for _ in range(self.random.randint(not groups, 2))]
        figures = [figure() for _ in range(self.random.randint(1, 2) * groups)]
        if len(figures) > 1 and self.chance(0.4):
            figures = [Formula(self.random.choice(("share", "-", "/")), tuple(figures))]
        plan = Plan("table", subject, columns=(*columns, *figures))
        if self.chance(0.2):
            kind = self.random.choice(("number", "date"))
            plan = replace(
                plan, where=(Test(read(kind), self.random.choice(("<", "<>", "=")), read(kind)),)
            )
        if groups and self.chance(0.3):
            plan = replace(plan, having=(Test(figure(), ">=", self.random.randint(1, 2)),))
        if groups and self.chance(0.2):
            plan = replace(plan, per=(Measure("value", self.random.choice(routes)),))
        if self.chance(0.5):
            key = self.random.choice(figures or [read("number")])
            cut = (
                Cut(self.random.randint(1, 3), self.random.choice((0, 0, 1)))
                if self.chance(0.7)
                else None
            )
            plan = replace(plan, order=(Order(key, self.chance(0.5)),), cut=cut)
        return replace(plan, distinct=not groups and not plan.order and self.chance(0.4))

    def formula(self, measure: Measure, read: Any) -> Expression:
        """The measure, or now and then something of the same kind that is worked out from it."""
        if kind_of(measure) != "number" or not self.chance(0.25):
            return measure
        if self.chance(0.3):
            return Formula("year", (read("date"),))
        other = read("number") if self.chance(0.5) else Constant(2)
        return Formula(self.random.choice("+-*"), (measure, other))

    def match(self, named: float) -> Match:
        where = []
        nodes = self.some_nodes() if self.chance(named) else None
        while self.spend((0.15 if nodes else 0.85) if not where else 0.35):
            where.append(self.clause())
        rank = None
        if self.spend(0.2):
            skip = self.random.choice((0, 0, 0, 1))
            rank = Rank(self.measure(), self.chance(0.5), self.random.randint(1, 3), skip)
        excluding = self.some_nodes() if self.chance(0.1) else ()
        label = self.random.choice((None, None, *LABELS))
        return Match(label, nodes, tuple(where), excluding, rank)

    def clause(self) -> Clause:
        if self.chance(0.15):
            return Not(self.clause())
        if self.spend(0.15):
            last = AllOf((self.clause(), self.clause())) if self.spend(0.2) else self.clause()
            return AnyOf((self.clause(), last))
        if self.chance(0.06):
            return Within(self.match(0.1))
        if self.chance(0.05):
            return Test(Measure("value", (self.step(),)), "=", SELF)
        return self.step() if self.chance(0.65) else self.test(self.measure())

    def step(self) -> Step:
        direction = self.random.choice(("in", "out", "both"))
        type, *others = self.random.sample(TYPES, 1 + self.chance(0.1))
        hops = (
            self.random.choice(((1, None), (0, None), (1, 2), (2, 2)))
            if self.chance(0.15)
            else (1, 1)
        )
        tests = ()
        if self.spend(0.2):
            read = self.property(hops != (1, 1) or self.chance(0.8))
            tests = (self.test(Measure("value", property=read), simple=hops != (1, 1)),)
        return Step(type, direction, self.match(0.45), tests, hops, tuple(others))

    def measure(self, functions: Sequence[Any] = (), lists: bool = True) -> Measure:
        function = self.random.choice(
            functions or (*["value"] * 3, "count", "count", "sum", "avg", "min", "max", "median")
        )
        steps = []
        if self.chance(0.3 if function == "value" else 0.7):
            self.budget -= 1  # nested measures are by far the slowest for Neo4j to plan
            steps.append(self.step())
        if steps and self.spend(0.3):
            steps.append(self.step())
        is_plain = bool(steps) and not any(step.repeats for step in steps)
        per_path = is_plain and function in ("count", "sum") and self.chance(0.15)
        if function == "count" and self.chance(0.7):
            return Measure(function, tuple(steps), per_path=per_path)
        kind = "number" if function in ("sum", "avg", "median") else None
        if kind and self.chance(0.2):
            reads = (self.property(is_plain and self.chance(0.5), kind, False) for _ in "ab")
            factors = tuple(Measure("value", (), each) for each in reads)
            return Measure(function, tuple(steps), formula=Formula("*", factors))
        property = self.property(is_plain and self.chance(0.5), kind, lists)
        return Measure(function, tuple(steps), property, per_path=per_path)

    def test(self, measure: Expression, simple: bool = False) -> Test:
        kind = kind_of(measure)
        operators: list[Any] = ["=", "=", "<>", "<", "<=", ">", ">=", "present"]
        operator = self.random.choice(operators + ["contains", "starts", "ends"] * (kind == "text"))
        if operator == "present":
            return Test(measure, operator)
        if not simple and self.spend(0.15):
            return Test(measure, operator, self.match(0.8))
        if not simple and self.spend(0.15):
            related = Measure("value", (self.step(),), self.property(False, kind, False))
            return Test(measure, operator, self.random.choice((related, Nested(self.values(kind)))))
        if kind == "number" and not simple and measure.function != "avg" and self.chance(0.25):
            return Test(measure, operator, Mean())
        cased = operator == "contains" and self.chance(0.3)
        return Test(measure, operator, self.random.choice(GIVEN[kind]), cased)

    def property(self, on_edge: bool, kind: str | None = None, lists: bool = True) -> Property:
        fitting = [p for p in STORED if p.on_edge == on_edge and kind in (None, p.kind)]
        return self.random.choice([each for each in fitting if lists or not each.is_list])

    def some_nodes(self) -> tuple[Node, ...]:
        return tuple(self.random.sample(self.nodes, self.random.randint(1, 3)))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def spend(self, probability: float) -> bool:
        if self.budget <= 0 or not self.chance(probability):
            return False
        self.budget -= 1
        return True
