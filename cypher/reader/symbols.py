"""What a query's variables and expressions stand for, before they are parts of a plan."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.clauses import FALSE, TRUE, all_of, any_of, unless
from clew.cypher.compiler import Without
from clew.cypher.labels import LOADED
from clew.cypher.patterns import On, Pattern, is_read
from clew.cypher.plan import (
    LINK,
    Clause,
    Constant,
    Expression,
    Formula,
    Match,
    Operator,
    Property,
    Step,
    Test,
    Within,
)
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call, Subquery, Tree, Value


@dataclass(frozen=True)
class Way:
    """A shortest path, or with `part` its `stops`, its `links`, one `stop` or its `length`."""

    start: int
    step: Step
    goal: int
    part: str = ""


@dataclass(frozen=True, eq=False)
class Gathered:
    """A list with an item for each of some rows: its first `count`, or the one `at`."""

    item: Symbol
    rows: Reader
    count: int | None = None
    at: int | None = None


@dataclass(frozen=True)
class Bound:
    """A comparison with the value at some place of a ranking, which is a cut that keeps ties."""

    key: Symbol
    operator: Operator
    picked: Gathered


Symbol = Expression | Clause | Way | Gathered | Bound | list["Symbol"] | dict[str, "Symbol"]
Names = Mapping[str, Symbol]


class Reader(ABC):
    """Reads expressions as symbols about the things of its pattern."""

    pattern: Pattern
    without: Without

    @abstractmethod
    def symbol(self, tree: Tree, names: Names) -> Symbol: ...

    @abstractmethod
    def subquery(self, tree: Subquery, names: Names) -> Symbol: ...

    @abstractmethod
    def listed(self, item: Symbol) -> Expression:
        """The item's value for each of this reader's rows."""

    def expression(self, tree: Tree, names: Names) -> Expression:
        return self.as_expression(self.symbol(tree, names))

    def as_expression(self, symbol: Symbol) -> Expression:
        if isinstance(symbol, Expression):
            return symbol
        if isinstance(symbol, Clause):
            return Formula("if", (symbol, Constant(False), Constant(True)))
        if isinstance(symbol, Gathered) and symbol.at is None and symbol.count is None:
            return symbol.rows.listed(symbol.item)
        if isinstance(symbol, list) and len(symbol) > 1:
            return reduce(lambda *two: Formula("pair", two), map(self.as_expression, symbol))
        what = {Way: "a path", dict: "a map"}.get(type(symbol), "a list")
        raise CypherError(f"it uses {what} as a value")

    def condition(self, tree: Tree, names: Names) -> Clause:
        match symbol := self.symbol(tree, names):
            case Constant(bool() | None):
                return TRUE if symbol.value else FALSE
            case _ if isinstance(symbol, Clause):
                return symbol
        return Test(self.as_expression(symbol), "=", True)

    def labelled(self, node: int, labels: Tree) -> Clause:
        catalog = self.pattern.catalog
        if isinstance(labels, Call):
            parts = [self.labelled(node, each) for each in labels.arguments]
            if labels.name == "!":
                return unless(parts[0])
            return all_of(parts) if labels.name == "&" else any_of(parts)
        label = str(labels.value if isinstance(labels, Value) else labels)
        is_everywhere = catalog.marker and label in (catalog.marker, LOADED)
        if is_everywhere or label == self.pattern.label(node):
            return TRUE
        if label in catalog.hidden_labels:
            return FALSE
        if label not in catalog.schema_names("labels"):
            raise CypherError(f"the graph has no label {label!r}")
        return On((Within(Match(label)),), node)

    def read(self, owner: Symbol, name: str) -> Symbol:
        if isinstance(owner, Gathered) and owner.at is not None:
            return replace(owner, item=self.read(owner.item, name))
        if isinstance(owner, dict):
            return owner.get(name, Constant(None))
        if not is_read(owner) or owner.property not in (None, LINK):
            raise CypherError(f"it reads .{name} of something that is no node or relationship")
        read = replace(owner, property=Property(name, on_edge=owner.property == LINK))
        if name == KEY_PROPERTY and self.pattern.catalog.marker:
            return read
        if (info := self.pattern.info(read)) is None:
            raise CypherError(f"{self.pattern.owner(read) or 'the graph'} has no property {name!r}")
        return replace(read, property=info.as_property(owner.property == LINK))


def given(symbol: Symbol | None) -> object:
    """Its value, if it is a constant."""
    return symbol.value if isinstance(symbol, Constant) else None
