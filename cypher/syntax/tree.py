"""The syntax tree of a Cypher statement. Trees compare equal where only their layout differs."""

from __future__ import annotations

from dataclasses import dataclass, field

from clew.cypher.plan import Direction


@dataclass(frozen=True)
class Value:
    value: str | int | float | bool | None


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Call:
    """A function, by its name in lower case, or one of these:

    | name | arguments |
    |---|---|
    | an operator, such as `+`, `and`, `in`, `starts with`, `is null` or `is ::` | its operands |
    | `.` | what has the property, and its name |
    | `:` | a node, and a label or a tree of `&`, `\\|` and `!` over labels |
    | `[]`, `[..]` | a list, and an index or two bounds |
    | `[,]`, `{,}` | the items; each key and its value in turn |
    | `case` | a condition, the value where it holds, and the value otherwise |
    | `*` with none | what `count(*)` counts |
    """

    name: str
    arguments: tuple[Tree, ...] = ()
    distinct: bool = False


@dataclass(frozen=True)
class Loop:
    """A list comprehension (`kind` is `list`), or `any`, `all`, `none`, `single` or `reduce`."""

    kind: str
    variable: str
    source: Tree
    where: Tree | None = None
    result: Tree | None = None
    start: tuple[str, Tree] | None = None


@dataclass(frozen=True)
class Subquery:
    """`exists`, `count` or `collect`. A pattern is the first and its comprehension the last."""

    kind: str
    query: Query


Tree = Value | Variable | Call | Loop | Subquery


@dataclass(frozen=True)
class Element:
    """A node or a relationship in a pattern. `labels` are as in a `:` call, or its types."""

    variable: str | None = None
    labels: Tree | None = None
    properties: tuple[tuple[str, Tree], ...] = ()
    where: Tree | None = None
    direction: Direction = "both"
    hops: tuple[int, int | None] | None = None


@dataclass(frozen=True)
class Path:
    nodes: tuple[Element, ...]
    relationships: tuple[Element, ...]
    variable: str | None = None
    shortest: bool = False
    keeps_ties: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Matching:
    paths: tuple[Path, ...]
    where: Tree | None = None
    optional: bool = False


@dataclass(frozen=True)
class Projection:
    """WITH or RETURN. An item with no alias has its variable's name, or a number."""

    items: tuple[tuple[str, Tree], ...]
    is_last: bool = False
    star: bool = False
    distinct: bool = False
    order: tuple[tuple[Tree, bool], ...] = ()
    skip: Tree | None = None
    limit: Tree | None = None
    where: Tree | None = None


@dataclass(frozen=True)
class Unwinding:
    source: Tree
    variable: str


@dataclass(frozen=True)
class Calling:
    query: Query
    imports: tuple[str, ...] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Setting:
    """Each change is a call of `=`, `+=`, `:` (which adds labels), `remove` or `delete`."""

    changes: tuple[Tree, ...]


@dataclass(frozen=True)
class Creating:
    """CREATE or MERGE."""

    paths: tuple[Path, ...]
    merges: bool = False
    on_create: tuple[Tree, ...] = ()
    on_match: tuple[Tree, ...] = ()
    line: int = field(default=1, compare=False)


Clause = Matching | Projection | Unwinding | Calling | Setting | Creating


@dataclass(frozen=True)
class Query:
    parts: tuple[tuple[Clause, ...], ...]
    """The clauses of each side of its UNIONs."""
    keeps_repeats: bool = False
    line: int = field(default=1, compare=False)
