"""Random small graphs, with awkward names and mistyped values, and random plans over them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime
from random import Random
from typing import Any

from clew.cypher.plan import (
    AnyOf,
    Clause,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Plan,
    Property,
    Range,
    Rank,
    Step,
    Test,
)
from support.plan_oracle import Edge, Vertex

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
            return Plan(kind, self.match(0.7), goal=self.match(0.7))
        subject = self.match(0.15)
        if kind in ("list", "exists"):
            return Plan(kind, subject)
        if kind != "group":
            return Plan(kind, subject, self.measure())
        measure = self.measure(("count", "count", "sum", "avg", "max"))
        keep = self.random.choice((None, "most", "fewest"))
        return Plan(kind, subject, measure, self.property(on_edge=False), keep)

    def match(self, named: float) -> Match:
        where = []
        nodes = self.some_nodes() if self.chance(named) else None
        while self.spend((0.15 if nodes else 0.85) if not where else 0.35):
            where.append(self.clause())
        rank = None
        if self.spend(0.2):
            rank = Rank(self.measure(), self.chance(0.5), self.random.randint(1, 3))
        excluding = self.some_nodes() if self.chance(0.1) else ()
        label = self.random.choice((None, None, *LABELS))
        return Match(label, nodes, tuple(where), excluding, rank)

    def clause(self) -> Clause:
        if self.chance(0.15):
            return Not(self.clause())
        if self.spend(0.15):
            return AnyOf((self.clause(), self.clause()))
        return self.step() if self.chance(0.65) else self.test(self.measure())

    def step(self) -> Step:
        tests = ()
        if self.spend(0.2):
            tests = (self.test(Measure("value", property=self.property(self.chance(0.8)))),)
        direction = self.random.choice(("in", "out", "both"))
        return Step(self.random.choice(TYPES), direction, self.match(0.45), tests)

    def measure(self, functions: Sequence[Any] = ()) -> Measure:
        function = self.random.choice(
            functions or ("value", "value", "value", "count", "count", "sum", "avg", "min", "max")
        )
        steps = []
        if self.chance(0.3 if function == "value" else 0.7):
            self.budget -= 1  # nested measures are by far the slowest for Neo4j to plan
            steps.append(self.step())
        if steps and self.spend(0.3):
            steps.append(self.step())
        if function == "count" and self.chance(0.7):
            return Measure(function, tuple(steps))
        kind = "number" if function in ("sum", "avg") else None
        property = self.property(bool(steps) and self.chance(0.5), kind)
        times = None
        if function not in ("value", "count") and property.kind == "number" and self.chance(0.3):
            times = self.property(bool(steps) and self.chance(0.5), "number")
        return Measure(function, tuple(steps), property, times)

    def test(self, measure: Measure) -> Test:
        kind = (
            measure.property.kind if measure.property and measure.function != "count" else "number"
        )
        operators: list[Any] = ["=", "=", "<", "<=", ">", ">=", "present"]
        operator = self.random.choice(operators + ["contains", "starts", "ends"] * (kind == "text"))
        if operator == "present":
            return Test(measure, operator)
        if self.spend(0.25):
            return Test(measure, operator, self.match(0.8))
        if kind == "number" and measure.function != "avg" and self.chance(0.25):
            return Test(measure, operator, Mean())
        return Test(measure, operator, self.random.choice(GIVEN[kind]))

    def property(self, on_edge: bool, kind: str | None = None) -> Property:
        fitting = [p for p in STORED if p.on_edge == on_edge and kind in (None, p.kind)]
        return self.random.choice(fitting)

    def some_nodes(self) -> tuple[Node, ...]:
        return tuple(self.random.sample(self.nodes, self.random.randint(1, 3)))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def spend(self, probability: float) -> bool:
        if self.budget <= 0 or not self.chance(probability):
            return False
        self.budget -= 1
        return True
