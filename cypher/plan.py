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
PropertyKind = Literal["text", "number", "date", "boolean", "other"]
Function = Literal["value", "count", "sum", "avg", "min", "max"]
Operator = Literal["=", "<", "<=", ">", ">=", "contains", "starts", "ends", "present"]
PlanKind = Literal["list", "exists", "measure", "each", "group", "path", "flow"]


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
    on_edge: bool = False
    is_list: bool = False
    """A list stands for its items: a test holds if any item passes, and a measure takes each."""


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

    `value` is the property as it is. `count` counts the distinct nodes reached, or with a property
    its distinct values. The rest aggregate the property over the distinct nodes (or last
    relationships) reached, each value first multiplied by `times` where that is given.

    In bare triples one node stands for a value wherever it occurs. So a `sum` or `avg` of the
    `value` of an inferred label takes it once for each distinct last relationship.
    """

    function: Function
    steps: tuple[Step, ...] = ()
    property: Property | None = None
    times: Property | None = None


@dataclass(frozen=True)
class Test:
    """Holds where the measure compares so with the value. A missing value passes no test.

    A `Match` as the value stands for the same measure of that match's nodes ("older than Ada").
    `contains`, `starts` and `ends` ignore case. `present` takes no value.
    """

    __test__ = False  # pytest would collect the class by its name

    measure: Measure
    operator: Operator
    value: Scalar | Range | Mean | Match | None = None


@dataclass(frozen=True)
class Step:
    """Holds where a relationship that passes `tests` leads to a node of `target`."""

    type: str
    direction: Direction
    target: Match
    tests: tuple[Test, ...] = ()


@dataclass(frozen=True)
class Not:
    clause: Clause


@dataclass(frozen=True)
class AnyOf:
    clauses: tuple[Clause, ...]


Clause = Step | Test | Not | AnyOf


@dataclass(frozen=True)
class Rank:
    """Keep the `count` best nodes by a measure, and any that tie with the last of them.

    Nodes that have no value are dropped; a `count` or `sum` over nothing is 0.
    """

    measure: Measure
    descending: bool
    count: int = 1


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
class Plan:
    """What to return about the `subject` nodes.

    | kind | result |
    |---|---|
    | list | the nodes |
    | exists | yes if there are any, else no |
    | measure | `measure` over all of them together; for `value`, the distinct values |
    | each | a table of every node with its own `measure` |
    | group | a table of every value of `group_by` with `measure` over the nodes that have it |
    | path | the shortest ways to a node of `goal`, along relationships in either direction |
    | flow | the same, forwards along relationships only |

    A `group` plan with `keep` returns only the best values: "the commonest colour".
    """

    kind: PlanKind
    subject: Match
    measure: Measure | None = None
    group_by: Property | None = None
    keep: Literal["most", "fewest"] | None = None
    goal: Match | None = None
