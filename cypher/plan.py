"""The plan language: one reading of a question, as a tree rooted at what is asked for.

"Which rivers flow through a country that borders Chad?" is

    Plan("list", Match("River", where=(Step("FLOWS_THROUGH", "out", Match("Country", where=(
        Step("BORDERS", "both", Match("Country", nodes=(chad,))),))),)))

Plans are immutable and hashable. They hold no Cypher; `compiler` turns them into it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Scalar = str | int | float | bool | date
Direction = Literal["out", "in", "both"]
PropertyKind = Literal["text", "number", "date", "boolean", "point", "other"]
Kind = PropertyKind | Literal["node"]
Function = Literal["value", "count", "sum", "avg", "min", "max", "median"]
Operator = Literal[
    "=", "<>", "<", "<=", ">", ">=", "contains", "starts", "ends", "matches", "present"
]
PlanKind = Literal["list", "exists", "measure", "each", "group", "path", "flow", "table", "union"]


class PlanError(ValueError):
    """The plan asks for something that has no meaning, such as the sum of a text property."""


@dataclass(frozen=True)
class Node:
    """A node of the domain graph. Its key is its identity; the rest describes or finds it."""

    key: str
    name: str = field(compare=False)
    labels: tuple[str, ...] = field(default=(), compare=False)
    element_id: str = field(default="", compare=False)
    """Checked when the node was read, and good for this turn only."""
    identity: tuple[tuple[str, Scalar], ...] = field(default=(), compare=False)
    """Property values that pick this node out among its label; empty where none do."""


@dataclass(frozen=True)
class Property:
    """A property of a node, or with `on_edge` of the relationship that led to it."""

    name: str
    kind: PropertyKind = "text"
    """What it means, however the catalog says that it is stored."""
    on_edge: bool = False
    is_list: bool = False
    """A list stands for its items: a test holds if any item passes, and a measure takes each."""


LINK = Property("", "other", on_edge=True)
"""Stands for the relationship itself."""


@dataclass(frozen=True)
class Range:
    """From `low` up to but not including `high`: a year of dates, or a decade of years.

    `=` means inside it, `<` before its start, `>` past its end, `<=` not past it, `>=` not before.
    """

    low: int | float | date
    high: int | float | date


@dataclass(frozen=True)
class Mean:
    """The mean of a test's measure over every node with the tested node's label."""


@dataclass(frozen=True)
class Measure:
    """A value worked out for a node: follow `steps`, then apply `function` to what is reached.

    What is reached is the node, or its `property`, or the `formula` worked out there. `value` takes
    it as it is, and `count` counts the distinct ones. The rest take each distinct node (or last
    relationship) once. With `per_path`, all take it once for every path that leads there.

    In bare triples one node stands for a value wherever it occurs. So a `sum`, `avg` or `median` of
    the `value` of an inferred label takes it once for each distinct last relationship.
    """

    function: Function
    steps: tuple[Step, ...] = ()
    property: Property | None = None
    formula: Formula | None = None
    per_path: bool = False


SELF = Measure("value")
"""The node in hand."""


@dataclass(frozen=True)
class Constant:
    value: Scalar | None


@dataclass(frozen=True)
class Formula:
    """One of `operations.OPERATIONS`. An operand that has several values gives its least."""

    operator: str
    operands: tuple[Expression | Clause, ...] = ()


@dataclass(frozen=True)
class Aggregate:
    """A value worked out over a table's group of rows. Missing values are left out.

    `value` lists them. `when` leaves out the rows for which it does not hold.
    """

    function: Function
    of: Expression
    distinct: bool = False
    when: Clause | None = None


@dataclass(frozen=True)
class Nested:
    """The first column of another plan, or with a `function` one figure for all of it."""

    plan: Plan
    function: Function = "value"


Expression = Measure | Constant | Formula | Aggregate | Nested


@dataclass(frozen=True)
class Test:
    """Holds where some value of the measure compares so with the value. A missing one never does.

    A `Match` as the value stands for the same measure of that match's nodes ("older than Ada").
    Against those or a `Nested` plan, `=` needs any of their values, and the others all.
    `contains`, `starts` and `ends` ignore case unless `cased`. `present` takes no value.
    """

    __test__ = False  # pytest would collect the class by its name

    measure: Expression
    operator: Operator
    value: Scalar | Range | Mean | Match | Expression | None = None
    cased: bool = False


@dataclass(frozen=True)
class Step:
    """Holds where a relationship that passes `tests` leads to a node of `target`."""

    type: str
    direction: Direction
    target: Match
    tests: tuple[Clause, ...] = ()
    hops: tuple[int, int | None] = (1, 1)
    """The fewest and the most relationships in a row, none used twice. None sets no limit."""
    also: tuple[str, ...] = ()
    """Other types that will do."""

    @property
    def types(self) -> tuple[str, ...]:
        return self.type, *self.also

    @property
    def repeats(self) -> bool:
        return self.hops != (1, 1)


@dataclass(frozen=True)
class Join(Step):
    """A step that gives a table a row for each way to take it. Joins open a measure's steps, and
    measures that open with equal joins read the same nodes of a row."""

    optional: bool = False
    """Whether a row is kept, with missing values, where there is no way."""
    apart: bool = False
    """Whether it leads to every node of its target, with no relationship."""
    number: int = 0
    """Tells apart two joins that are otherwise equal."""


@dataclass(frozen=True)
class Not:
    clause: Clause


@dataclass(frozen=True)
class AnyOf:
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class AllOf:
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Within:
    """Holds where the node is one of the match's."""

    match: Match


Clause = Step | Test | Not | AnyOf | AllOf | Within


@dataclass(frozen=True)
class Rank:
    """Keep the `count` best nodes by a measure after the first `skip`, and any that tie with them.

    Nodes that have no value are dropped; a `count` or `sum` over nothing is 0.
    """

    measure: Expression
    descending: bool
    count: int = 1
    skip: int = 0
    ties: bool = True


@dataclass(frozen=True)
class Match:
    """A set of nodes: those with the label, among `nodes` if given, that meet every clause.

    A match means the same set wherever it stands in a plan. `rank` applies last.
    """

    label: str | None
    nodes: tuple[Node, ...] | None = None
    where: tuple[Clause, ...] = ()
    excluding: tuple[Node, ...] = ()
    rank: Rank | None = None


@dataclass(frozen=True)
class Order:
    """Missing values come last."""

    by: Expression
    descending: bool = False


@dataclass(frozen=True)
class Cut:
    """Keep `count` rows after the first `skip`, and with `ties` any that the first key of the order
    cannot tell from them. Rows that lack that key are dropped."""

    count: int | None
    skip: int = 0
    ties: bool = True


@dataclass(frozen=True)
class Plan:
    """What to return about the `subject` nodes.

    | kind | result |
    |---|---|
    | list | the nodes |
    | exists | yes if there are any, else no |
    | measure | `measure` over all of them together; for `value`, the distinct values |
    | each | a table of every node with its own `measure` |
    | group | a table of every value of `group_by` with `measure` over the nodes that have it |
    | table | `columns`, with the fields that follow it |
    | union | the distinct rows of all its `parts` |
    | path | the shortest ways to a node of `goal`, along relationships in either direction |
    | flow | the same, forwards along relationships only |

    A `group` plan with `keep` returns only the best values: "the commonest colour". A path or flow
    with a `measure` returns its length.

    A table has a row for each combination of the nodes and relationships that its columns read, so
    a thing that is reached in two ways counts once. Where it has an `Aggregate`, the columns that
    have none are the grouping.
    """

    kind: PlanKind
    subject: Match = Match(None)
    measure: Measure | None = None
    group_by: Property | None = None
    keep: Literal["most", "fewest"] | None = None
    goal: Match | None = None
    along: tuple[str, ...] = ()
    """The types that a path may use. None given allows all."""
    parts: tuple[Plan, ...] = ()
    columns: tuple[Expression, ...] = ()
    where: tuple[Clause, ...] = ()
    """Tests on a row, for those that compare its joins."""
    per: tuple[Measure, ...] = ()
    """Further nodes and relationships of a row, for each of which it counts again."""
    by: tuple[Expression, ...] = ()
    """Further keys of the grouping, which are not shown."""
    distinct: bool = False
    """Whether equal rows are one, as in a grouping."""
    having: tuple[Clause, ...] = ()
    order: tuple[Order, ...] = ()
    cut: Cut | None = None


Part = Plan | Match | Rank | Order | Clause | Expression
