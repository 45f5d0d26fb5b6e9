"""The rows that a query's clauses so far would give: a pattern, perhaps grouped and cut."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from clew.cypher.assembly import assembled, measure_at, ungrouped, with_cut
from clew.cypher.clauses import TRUE
from clew.cypher.compiler import Without
from clew.cypher.operations import kind_of
from clew.cypher.patterns import At, On, Pattern, things_of
from clew.cypher.plan import SELF, Aggregate, Clause, Expression, Formula, Nested, Part, Plan, Test
from clew.cypher.reader import answers
from clew.cypher.reader.expressions import Evaluator
from clew.cypher.reader.symbols import Gathered, Names, Symbol, Way
from clew.cypher.reader.values import cleaned
from clew.cypher.rows import aggregates_in
from clew.cypher.syntax import CypherError, tree
from clew.cypher.traversal import rewritten


class Rows(Evaluator):
    def __init__(self, pattern: Pattern, without: Without) -> None:
        self.pattern, self.without = pattern, without
        self.imported: dict[str, Symbol] = {}
        self.names: dict[str, Symbol] = {}
        self.keys: tuple[Expression, ...] | None = None
        """Those of the grouping, once there is one."""
        self.table = Plan("table")
        """Its having, order and cut."""
        self.union: Plan | None = None

    @abstractmethod
    def run(self, query: tree.Query, needs_return: bool = False) -> Self: ...

    @property
    def scope(self) -> dict[str, Symbol]:
        return self.imported | self.names

    @property
    def is_plain(self) -> bool:
        """Whether there is just a row for each way to match the pattern."""
        return self.keys is None and not self.table.cut and not self.union

    def twin(self) -> Self:
        twin = copy(self)
        twin.pattern, twin.names = self.pattern.copy(), dict(self.names)
        return twin

    def inner(self, names: Names) -> Self:
        """For a subquery that sees these names."""
        rows = type(self)(Pattern(self.pattern.catalog, around=self.pattern), self.without)
        rows.imported = dict(names)
        return rows

    def adopt(self, rows: Rows) -> None:
        self.pattern, self.keys, self.table = rows.pattern, rows.keys, rows.table
        self.union = rows.union

    def restart(self, names: dict[str, Symbol]) -> None:
        self.pattern = Pattern(self.pattern.catalog, around=self.pattern.around)
        self.names, self.keys, self.table = names, None, Plan("table")

    def listed(self, item: Symbol) -> Nested:
        return Nested(self.plan([self.as_expression(item)], bare=True))

    def plan(self, shown: Sequence[Symbol] | None = None, bare: bool = False) -> Plan:
        """Of the names in hand, or of these. `bare` keeps a yes or no as a column."""
        shown = _spread(self.names.values() if shown is None else shown)
        if self.union:
            return self.union
        if ways := [each for each in shown if isinstance(each, Way)]:
            return answers.path(self.pattern, ways)
        match shown:
            case [clause] if isinstance(clause, Clause) and not bare:
                if plan := answers.whether(self.pattern, clause, self.keys == (), self.is_plain):
                    return plan
        match columns := tuple(map(self.as_expression, shown)):
            case []:
                raise CypherError("it returns nothing")
            case [Nested(plan, "value")] if not self.pattern.nodes:
                return plan
            case [Aggregate("value", of, distinct, None)] if self.keys == ():
                if not self.table.having:
                    items = Plan("table", columns=(of,), distinct=distinct)
                    return assembled(self.pattern, cleaned(items))
        return assembled(self.pattern, self.as_table(columns))

    def as_table(self, columns: tuple[Expression, ...] = ()) -> Plan:
        table = replace(self.table, columns=columns)
        if self.keys is not None:
            by = tuple(each for each in self.keys if each not in columns)
            table = replace(table, by=by, distinct=not by and not aggregates_in([table]))
        return cleaned(table)

    def parts(self) -> list[Part]:
        """All that it shows, and its tests on groups."""
        shown = (x for x in _spread(self.names.values()) if isinstance(x, Expression | Clause))
        return [*map(self.as_expression, shown), *self.table.having]

    def settle(self) -> None:
        """Leave a pattern with no grouping and no cut, for further clauses to go on from."""
        if self.union:
            self._leave(self.union)
        if self.is_plain:
            return
        if self.keys == () and not self.outer_things():
            self.restart({name: self.figure(x, set()) for name, x in self.names.items()})
            return
        names = {k: x for k, x in self.names.items() if isinstance(x, Expression | Clause)}
        table = self.as_table(tuple(map(self.as_expression, names.values())))
        found = (self.pattern, table) if self.keys is None else ungrouped(self.pattern, table, True)
        if found and (pattern := with_cut(*found) if table.cut else found[0]):
            settled = zip(names.items(), found[1].columns, strict=True)
            self.names |= {name: new for (name, old), new in settled if aggregates_in([old])}
            self.pattern, self.keys, self.table = pattern, None, Plan("table")
        elif not self.outer_things() and (len(names) == 1 or (table.cut and table.cut.count == 1)):
            lists = {name: self.listed(each) for name, each in names.items()}
            self.restart(dict(lists))
            self.names |= {k: self.node_in(x) for k, x in lists.items() if kind_of(x) == "node"}
        elif table.cut:
            raise CypherError("it goes on after a LIMIT that is not by one figure of a node")
        else:
            raise CypherError("it goes on after a grouping that is not by one node")

    def _leave(self, union: Plan) -> None:
        """Only its first column can be worked on further."""
        first, *others = self.names
        if others and not all(part.kind == "list" for part in union.parts):
            raise CypherError("it goes on from a UNION of several columns")
        self.names, self.union = {first: Formula("items", (Nested(union),))}, None

    def node_in(self, nodes: Nested) -> At:
        """A new node of the pattern, with a row for each of these."""
        label = nodes.plan.subject.label if nodes.plan.kind == "list" else None
        return self.new_node(label, Test(SELF, "=", nodes))

    def new_node(self, label: str | None, clause: Clause) -> At:
        node = self.pattern.node(label)
        self.pattern.require(On((clause,), node))
        self.pattern.per.add(node)
        return self.pattern.value(node)

    def figure(self, symbol: Symbol, outer: set[int]) -> Symbol:
        """What this subquery's aggregates give, for the query around it."""
        if isinstance(symbol, Gathered) and isinstance(rows := symbol.rows, Rows):
            if not outer:
                return symbol
            listed = Aggregate("value", rows.as_expression(symbol.item))
            return rows.figure(listed, rows.outer_things())
        value = self.as_expression(symbol)
        if not aggregates_in([value]):
            return value
        if not outer:
            return self.listed(value)
        pattern, node = self.with_outer(outer), min(outer)
        own = {each for each, _ in pattern.conditions if things_of([each]) <= outer}

        def measured(part: Part) -> Part:
            if not isinstance(part, Aggregate):
                return part
            found = len(outer) == 1 and node in pattern.nodes and measure_at(pattern, node, part)
            if not found or self.table.cut or own - {TRUE, Test(part.of, "present")}:
                raise CypherError("it has a subquery whose result depends on several things")
            return found

        return rewritten(cleaned(value), measured, (Aggregate, Nested, At))

    def outer_things(self) -> set[int]:
        """Those of the queries around it that this subquery is about."""
        own = [*self.parts(), *(each for each, _ in self.pattern.conditions)]
        found, around = things_of(own) | {*self.pattern.nodes}, self.pattern.around
        for each in self.names.values():
            if isinstance(each, Gathered) and each not in self.imported.values():
                assert isinstance(each.rows, Rows)
                found |= each.rows.outer_things()
        return {thing for thing in found if around and around.holder(thing)}

    def with_outer(self, outer: set[int]) -> Pattern:
        pattern = self.pattern.copy()
        for thing in outer:
            holder = pattern.holder(thing)
            if holder and thing in holder.nodes:
                pattern.nodes[thing] = holder.nodes[thing]
        pattern.per -= outer
        return pattern


def _spread(symbols: Iterable[Symbol]) -> list[Symbol]:
    """A map is a column for each of its keys."""
    return [x for each in symbols for x in (each.values() if isinstance(each, dict) else [each])]
