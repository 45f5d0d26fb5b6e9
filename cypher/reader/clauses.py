"""A query's clauses, followed one by one without running them, until its RETURN gives a plan."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from clew.cypher.assembly import ROW, assembled, match_at, measure_at, ungrouped, with_cut
from clew.cypher.catalog import Catalog
from clew.cypher.clauses import TRUE, all_of, any_of, conjuncts
from clew.cypher.compiler import Without, to_cypher
from clew.cypher.operations import has_several, kind_of
from clew.cypher.patterns import At, On, Pattern, things_of
from clew.cypher.plan import (
    SELF,
    Aggregate,
    Clause,
    Constant,
    Cut,
    Expression,
    Formula,
    Function,
    Match,
    Measure,
    Nested,
    Not,
    Order,
    Part,
    Plan,
    PlanError,
    Test,
    Within,
)
from clew.cypher.reader.expressions import Bound, Evaluator, Gathered, Names, Symbol, Way
from clew.cypher.reader.matching import add_match
from clew.cypher.reader.values import plain
from clew.cypher.rows import aggregates_in, has_items, keys_of
from clew.cypher.syntax import CypherError, parse, tree
from clew.cypher.traversal import P, rewritten

MAX_CHARACTERS = 20_000


def read_cypher(cypher: str, catalog: Catalog, without: Without = ()) -> Plan:
    """The plan that gives what a read query gives on the catalog's graph.

    It raises `CypherError`, which names what stopped it. Conditions that keep the query off the
    facts `without` are left out, since a plan is run without them.
    """
    if len(cypher) > MAX_CHARACTERS:
        raise CypherError(f"it has more than {MAX_CHARACTERS:,} characters")
    query = parse(cypher)
    try:
        plan = _Rows(Pattern(catalog), without).run(query, needs_return=True).plan()
        to_cypher(plan, catalog)
    except PlanError as error:
        raise CypherError(f"no plan can say it: {error}") from error
    return plan


class _Rows(Evaluator):
    """What the clauses so far would give."""

    def __init__(self, pattern: Pattern, without: Without) -> None:
        self.pattern, self.without = pattern, without
        self.imported: dict[str, Symbol] = {}
        self.names: dict[str, Symbol] = {}
        self.keys: tuple[Expression, ...] | None = None
        """Those of the grouping, once there is one."""
        self.table = Plan("table")
        """Its having, order and cut."""
        self.union: Plan | None = None

    def run(self, query: tree.Query, needs_return: bool = False) -> _Rows:
        if len(query.parts) > 1:
            parts = [self._twin().run(tree.Query((each,)), True) for each in query.parts]
            if any(each._outer_things() for each in parts):
                raise CypherError("it has a UNION that depends on the rows before it")
            self.union = Plan("union", parts=tuple(each.plan(bare=True) for each in parts))
            self.names = dict.fromkeys(parts[0].names, Constant(None))
            self._from_a_union()
            return self
        for clause in query.parts[0]:
            match clause:
                case tree.Matching():
                    self._settle()
                    names = self._scope()
                    add_match(clause, self, names)
                    self.names = {
                        k: x for k, x in names.items() if k in self.names or k not in self.imported
                    }
                    self.table = Plan("table")
                case tree.Projection():
                    self._project(clause)
                case tree.Unwinding():
                    self._unwind(clause)
                case tree.Calling():
                    self._call_query(clause.query)
                case tree.Setting() | tree.Creating():
                    raise CypherError("it writes to the graph")
        last = query.parts[0][-1]
        if needs_return and not (isinstance(last, tree.Projection) and last.is_last):
            raise CypherError("it does not end in RETURN")
        return self

    def plan(self, shown: Sequence[Symbol] | None = None, bare: bool = False) -> Plan:
        """Of the names in hand, or of these. `bare` keeps a yes or no as a column."""
        shown = [
            x for each in (self.names.values() if shown is None else shown) for x in _spread(each)
        ]
        if self.union:
            return self.union
        if ways := [each for each in shown if isinstance(each, Way)]:
            return self._path(ways)
        if (
            len(shown) == 1
            and isinstance(shown[0], Clause)
            and not bare
            and (plan := self._whether(shown[0]))
        ):
            return plan
        columns = tuple(self.as_expression(each) for each in shown)
        if not columns:
            raise CypherError("it returns nothing")
        match columns:
            case [Nested(plan, "value")] if not self.pattern.nodes:
                return plan
            case [Aggregate("value", of, distinct, None)] if (
                self.keys == () and not self.table.having
            ):
                return assembled(
                    self.pattern, _clean(Plan("table", columns=(of,), distinct=distinct))
                )
        return assembled(self.pattern, self._table(columns))

    def listed(self, gathered: Gathered) -> Expression:
        assert isinstance(gathered.table, _Rows)
        return Nested(gathered.table.plan([gathered.table.as_expression(gathered.item)], bare=True))

    def subquery(self, tree: tree.Subquery, names: Names) -> Symbol:
        rows = self._inner(names).run(tree.query)
        shown, outer = list(rows.names.values()), rows._outer_things()
        if tree.kind == "collect" and rows.keys == () and len(shown) == 1:
            return [rows._figure(shown[0], outer)]
        if not outer:
            size = None if tree.kind == "collect" else rows._size(tree.kind == "exists")
            return Gathered(shown[0], rows) if size is None else size
        shows_keys = (
            rows.keys is not None and {*rows.keys} == {*rows._parts()} and len(rows.keys) == 1
        )
        if not shows_keys:
            rows._settle()
        if tree.kind == "exists":
            return rows._holds(outer)
        of = plain(rows.as_expression(shown[0])) if tree.kind == "collect" or shows_keys else ROW
        function: Function = "count" if tree.kind == "count" else "value"
        return rows._figure(Aggregate(function, of, shows_keys), outer)

    def _size(self, is_a_test: bool) -> Symbol:
        """How many rows a subquery has that owes nothing to the rest, or whether it has any."""
        if self.keys is not None or self.table.cut or self.union:
            size = Nested(self.plan(bare=True), "count")
        elif is_a_test:
            size = Nested(Plan("list", self._first()), "count")
        else:
            size = Nested(
                assembled(self.pattern, Plan("table", columns=(Aggregate("count", ROW),)))
            )
        return Test(size, ">", 0) if is_a_test else size

    def _holds(self, outer: set[int]) -> Clause:
        """Whether this subquery has a row, as a clause about the things around it."""
        pattern = self._with_outer(outer)
        holders = {
            thing: self.pattern.around and self.pattern.around.holder(thing) for thing in outer
        }
        named = [x for x, held in holders.items() if held and x in held.nodes and held.is_named(x)]
        if len(outer) == 2 and named and (held := holders[named[-1]]):
            pattern.require(On(held.own_match(named[-1]).where, named[-1]))
            outer = outer - {named[-1]}
        first, *others = sorted(outer, key=lambda thing: thing not in self.pattern.nodes)
        if not others and first in pattern.nodes:
            match = match_at(pattern, first)
            return On(
                (Within(match),) if match.rank or match.nodes or match.excluding else match.where,
                first,
            )
        reached = (
            len(others) == 1
            and first in pattern.nodes
            and others[0] in self.pattern.nodes
            and measure_at(pattern, first, Aggregate("value", pattern.value(others[0]), True))
        )
        if not reached or match_at(pattern.only({first}), first).where:
            raise CypherError("it has a subquery that depends on several things around it")
        return Test(reached, "=", pattern.value(others[0]))

    def _figure(self, symbol: Symbol, outer: set[int]) -> Symbol:
        """What this subquery's aggregates give, for the query around it."""
        if isinstance(symbol, Gathered) and not outer:
            return symbol
        if isinstance(symbol, Gathered) and isinstance(rows := symbol.table, _Rows):
            return rows._figure(
                Aggregate("value", rows.as_expression(symbol.item)), rows._outer_things()
            )
        value = self.as_expression(symbol)
        if not aggregates_in([value]):
            return value
        if not outer:
            return Nested(self.plan([value], bare=True))
        pattern, node = self._with_outer(outer), min(outer)
        own = [each for each, _ in pattern.conditions if things_of([each]) <= outer]

        def measured(part: Part) -> Part:
            if not isinstance(part, Aggregate):
                return part
            found = len(outer) == 1 and node in pattern.nodes and measure_at(pattern, node, part)
            if not found or self.table.cut or any(not _tests_presence(x, part) for x in own):
                raise CypherError("it has a subquery whose result depends on several things")
            return found

        return rewritten(_clean(value), measured, (Aggregate, Nested, At))

    def _project(self, clause: tree.Projection) -> None:
        scope = self._scope()
        if any(isinstance(each, Way) for each in scope.values()):
            self.names = {name: _of_a_way(item, scope, self) for name, item in clause.items}
            return
        if self.union and [x for _, x in clause.items] == [*map(tree.Variable, self.names)]:
            self.names = {name: Constant(None) for name, _ in clause.items}
            return
        aggregates = any(_aggregates(item) for _, item in clause.items)
        finer: tuple[Expression, ...] = ()
        if aggregates and self._gathers(clause, scope):
            return
        if aggregates and self.keys is not None and self._summed_up(clause):
            return
        if aggregates and self.keys and not self.table.cut and not aggregates_in(self._parts()):
            finer, self.keys = self.keys, None
            self.pattern.per = self._things(finer)
        if aggregates or self.union or (clause.distinct and self.table.cut):
            self._settle()
            scope = self._scope()
        names = dict(self.names) if clause.star else {}
        self.names = names | {name: self.symbol(item, scope) for name, item in clause.items}
        if aggregates or (clause.distinct and not aggregates_in(self._parts())):
            self._group(finer, is_settled=not aggregates)
        scope = scope | self._scope()
        self._order(clause, scope)
        self._filter(clause.where, scope)

    def _group(self, finer: tuple[Expression, ...], is_settled: bool) -> None:
        """By what is shown. `finer` are the keys by which the rows were distinct before."""
        shown = tuple(each for each in self._parts() if isinstance(each, Expression))
        keys = tuple(keys_of(Plan("table", columns=shown)))
        if not all(each in keys or self._follows(each, finer) for each in finer):
            raise CypherError("it groups rows that are distinct by a value, without that value")
        if is_settled and not self.table.having and all(self._follows(x, keys) for x in keys):
            self.pattern.per, self.keys = things_of(keys), None
        else:
            self.keys, self.table = keys, Plan("table", having=self.table.having)

    def _follows(self, key: Expression, keys: Sequence[Expression]) -> bool:
        """Whether it is the same for all rows that agree in the things among these keys."""
        return not has_items(key) and things_of([key]) <= self._things(keys)

    def _order(self, clause: tree.Projection, scope: Names) -> None:
        keys = [(key, down) for key, down in clause.order if not _is_null_check(key)]
        order = tuple(Order(self.expression(key, scope), down) for key, down in keys)
        skip, limit = (
            _count(self.symbol(each, scope) if each else None)
            for each in (clause.skip, clause.limit)
        )
        if self.table.cut and order[:1] == self.table.order[:1] and not (skip or limit):
            return
        if self.table.cut and (order or skip or limit):
            if not (skip or limit) and clause.is_last:
                with suppress(CypherError):
                    self._settle()
                if self.table.cut:
                    return
            self._settle()
            order = tuple(Order(self.expression(key, self._scope()), down) for key, down in keys)
        if limit == 0:
            raise CypherError("it has LIMIT 0")
        cut = Cut(limit, skip or 0, ties=False) if skip or limit else self.table.cut
        self.table = replace(self.table, order=order or self.table.order, cut=cut)

    def _filter(self, where: tree.Tree | None, scope: Names) -> None:
        if where is None:
            return
        parts = [self.symbol(each, scope) for each in _conjuncts(where)]
        if all(isinstance(each, Bound) for each in parts):
            for bound in (each for each in parts if isinstance(each, Bound)):
                self._cut_at(bound)
            return
        if self.table.cut:
            self._settle()
            scope = self._scope()
        for clause in conjuncts(self.condition(where, scope)):
            if aggregates_in([clause]):
                self.table = replace(self.table, having=(*self.table.having, clause))
            else:
                self.pattern.require(clause)

    def _cut_at(self, bound: Bound) -> None:
        order, cut, at = self.table.order, self.table.cut or Cut(None), bound.picked.at or 0
        if not order or not bound.key == bound.picked.item == order[0].by or not cut.ties:
            raise CypherError("it compares with an item of a list by its position")
        if (bound.operator == "=" and at == 0) or bound.operator == (
            ">=" if order[0].descending else "<="
        ):
            cut = replace(cut, count=at + 1 - cut.skip)
        elif bound.operator == ("<=" if order[0].descending else ">=") and cut.count is None:
            cut = replace(cut, skip=at)
        else:
            raise CypherError("it compares with an item of a list by its position")
        self.table = replace(self.table, cut=cut)

    def _gathers(self, clause: tree.Projection, scope: Names) -> bool:
        """Collecting every row keeps them, to be unwound again or looked in."""
        match clause.items:
            case [(name, tree.Call("collect", (item,), False))] if not (
                clause.star or clause.where
            ):
                if not self._outer_things() or not clause.is_last:
                    gathered = Gathered(self.symbol(item, scope), self._twin())
                    self._restart({name: gathered})
                    return True
        return False

    def _summed_up(self, clause: tree.Projection) -> bool:
        """Aggregates over groups that are no nodes are figures of a nested plan."""
        if self.keys == () or self._outer_things() or ungrouped(self.pattern, self._table(())):
            return False
        is_distinct = not self.table.cut and not aggregates_in(self._parts())
        if is_distinct and self._things(self.keys or ()):
            return False
        if not all(_aggregates(item) for _, item in clause.items):
            return False
        cells = {name: Nested(self.plan([x], bare=True)) for name, x in self.names.items()}
        first = next(iter(cells.values()))
        rows = replace(first, plan=self.plan([self.as_expression(ROW)], bare=True))

        def figure(part: Part) -> Part:
            if not isinstance(part, Aggregate):
                return part
            of = (
                rows
                if part.of == ROW
                else part.of.operands[0]
                if isinstance(part.of, Formula) and part.of.operator == "items"
                else None
            )
            if not isinstance(of, Nested) or part.when or (part.distinct and len(cells) > 1):
                raise CypherError(
                    "it aggregates the result of an aggregation in a way that no plan can"
                )
            return replace(of, function=part.function)

        scope = self.imported | {name: Formula("items", (cell,)) for name, cell in cells.items()}
        values = {name: self.expression(item, scope) for name, item in clause.items}
        self._restart(
            {name: rewritten(x, figure, (Aggregate, Nested)) for name, x in values.items()}
        )
        return True

    def _unwind(self, clause: tree.Unwinding) -> None:
        source = self.symbol(clause.source, self._scope())
        if isinstance(source, Way) and source.part == "stops":
            self.names[clause.variable] = replace(source, part="stop")
            return
        is_alone = not self.pattern.nodes and self.keys is None
        if isinstance(source, Gathered) and is_alone and not self._is_one_of_several(source):
            assert isinstance(source.table, _Rows)
            self._adopt(source.table._twin())
            if source.count:
                self.table = replace(self.table, cut=Cut(source.count, ties=False))
            self.names[clause.variable] = source.item
            return
        self._settle()
        listed = self.expression(clause.source, self._scope())
        if isinstance(listed, Nested) and kind_of(listed) == "node":
            node = self.pattern.node(
                listed.plan.subject.label if listed.plan.kind == "list" else None
            )
            self.pattern.require(On((Test(SELF, "=", listed),), node))
            self.pattern.per.add(node)
            self.names[clause.variable] = self.pattern.value(node)
        elif has_several(listed):
            self.names[clause.variable] = Formula("items", (listed,))
        else:
            raise CypherError("it unwinds something that is no list of the graph's")

    def _is_one_of_several(self, gathered: Gathered) -> bool:
        """Whether it lists nodes that may yet be paired with another list's."""
        return isinstance(gathered.item, At) and len(self._scope()) > 1

    def _adopt(self, rows: _Rows) -> None:
        self.pattern, self.keys, self.table = rows.pattern, rows.keys, rows.table
        self.union = rows.union

    def _call_query(self, query: tree.Query) -> None:
        self._settle()
        scope = self._scope()
        rows = self._inner(scope).run(query, needs_return=True)
        outer = rows._outer_things()
        if self.pattern.nodes and (rows.keys == () or not (rows.pattern.nodes or rows.union)):
            self.names |= {name: rows._figure(each, outer) for name, each in rows.names.items()}
        elif not self.pattern.nodes:
            self._adopt(rows)
            self.names = rows.names if rows.union else self.names | rows.names
        elif any(isinstance(x, Way) for x in rows.names.values()) or (
            rows.keys is None and not rows.table.cut and not rows.union
        ):
            self.pattern.nodes |= rows.pattern.nodes
            self.pattern.links |= rows.pattern.links
            self.pattern.conditions += rows.pattern.conditions
            self.pattern.per |= rows.pattern.per
            self.pattern.optional |= rows.pattern.optional
            self.names |= rows.names
        else:
            raise CypherError("it has a CALL that groups or limits the rows of each thing")

    def _from_a_union(self) -> None:
        """A union of nodes is a node that is within one of its sides."""
        assert self.union is not None
        if all(part.kind == "list" and not part.subject.rank for part in self.union.parts):
            labels = {part.subject.label for part in self.union.parts}
            if len(labels) == 1 and all(
                replace(x.subject, where=()) == Match(next(iter(labels))) for x in self.union.parts
            ):
                options = any_of(all_of(part.subject.where) for part in self.union.parts)
            else:
                options = any_of(Within(part.subject) for part in self.union.parts)
            node = self.pattern.node(labels.pop() if len(labels) == 1 else None)
            self.pattern.require(On((options,), node))
            self.pattern.per.add(node)
            self.names, self.union = dict.fromkeys(self.names, self.pattern.value(node)), None

    def _leave_the_union(self) -> None:
        """Only its first column can be worked on further."""
        assert self.union is not None
        first, *others = self.names
        if others and not all(part.kind == "list" for part in self.union.parts):
            raise CypherError("it goes on from a UNION of several columns")
        self.names, self.union = {first: Formula("items", (Nested(self.union),))}, None

    def _settle(self) -> None:
        """Leave a pattern with no grouping and no cut, for further clauses to go on from."""
        if self.union:
            self._leave_the_union()
        if self.keys is None and not self.table.cut:
            return
        names = {k: x for k, x in self.names.items() if isinstance(x, Expression | Clause)}
        table = self._table(tuple(map(self.as_expression, names.values())))
        pattern: Pattern | None = self.pattern
        if self.keys == () and not self._outer_things():
            self._restart({name: self._figure(x, set()) for name, x in self.names.items()})
            return
        if self.keys is not None:
            if found := ungrouped(self.pattern, table):
                pattern, table = found
            else:
                pattern = None
        if pattern and table.cut:
            pattern = with_cut(pattern, table)
        if pattern:
            settled = zip(names.items(), table.columns, strict=True)
            self.names |= {name: new for (name, old), new in settled if aggregates_in([old])}
            self.pattern, self.keys, self.table = pattern, None, Plan("table")
        elif not self._outer_things() and ((table.cut and table.cut.count == 1) or len(names) == 1):
            self._restart({name: Nested(self.plan([x], bare=True)) for name, x in names.items()})
            for name, each in self.names.items():
                if isinstance(each, Nested) and kind_of(each) == "node":
                    self._unwind(tree.Unwinding(tree.Variable(name), name))
        else:
            what = (
                "a LIMIT that is not by one figure of a node"
                if table.cut
                else "a grouping that is not by one node"
            )
            raise CypherError(f"it goes on after {what}")

    def _whether(self, clause: Clause) -> Plan | None:
        match clause:
            case Test(Aggregate("count", of, _, None), ">", 0) | Not(
                Test(Aggregate("count", of, _, None), "=", 0)
            ) if self.keys == ():
                pattern = self.pattern.copy()
                pattern.require(TRUE if of == ROW else Test(of, "present"))
                return Plan("exists", self._first(pattern))
            case Test(Nested(plan, "count"), ">", 0) if (
                plan.kind == "list" and not self.pattern.nodes
            ):
                return replace(plan, kind="exists")
        if self.keys is None and not self.table.cut and (things := things_of([clause])):
            whole = all(self.pattern.is_named(x) for x in things if x in self.pattern.nodes)
            if whole:
                pattern = self.pattern.copy()
                pattern.require(_clean(clause))
                return Plan("exists", self._first(pattern))
        return None

    def _first(self, pattern: Pattern | None = None) -> Match:
        """The match of the first node that is named, or else of the first."""
        pattern = pattern or self.pattern
        nodes = [each for each in pattern.nodes if each not in pattern.optional]
        if not nodes:
            raise CypherError("it matches nothing")
        return match_at(pattern, next(filter(pattern.is_named, nodes), nodes[0]))

    def _path(self, ways: list[Way]) -> Plan:
        way, pattern = ways[0], self.pattern.copy()
        pattern.conditions = [
            each for each in pattern.conditions if things_of(each[:1]) != {way.start, way.goal}
        ]
        if way.goal in pattern.component(way.start):
            raise CypherError("it has a shortest path between nodes that are linked otherwise too")
        start, goal = (
            match_at(pattern.only(pattern.component(x)), x) for x in (way.start, way.goal)
        )
        if way.step.direction == "in":
            start, goal = goal, start
        length = Measure("count") if all(each.part == "length" for each in ways) else None
        kind = "path" if way.step.direction == "both" else "flow"
        return Plan(kind, start, length, goal=goal, along=way.step.types * bool(way.step.type))  # type: ignore[arg-type]

    def _table(self, columns: tuple[Expression, ...]) -> Plan:
        table = replace(self.table, columns=columns)
        if self.keys is not None:
            by = tuple(each for each in self.keys if each not in columns)
            table = replace(table, by=by, distinct=not by and not aggregates_in([table]))
        return _clean(table)

    def _parts(self) -> list[Part]:
        found = [x for each in self.names.values() for x in _spread(each)]
        return [
            *(
                x if isinstance(x, Expression) else self.as_expression(x)
                for x in found
                if isinstance(x, Expression | Clause)
            ),
            *self.table.having,
        ]

    def _things(self, keys: Sequence[Expression]) -> set[int]:
        """Those of the keys that are whole nodes or relationships."""
        return {x.thing for x in keys if isinstance(x, At) and x == self.pattern.value(x.thing)}

    def _scope(self) -> dict[str, Symbol]:
        return self.imported | self.names

    def _twin(self) -> _Rows:
        twin = copy(self)
        twin.pattern, twin.names = self.pattern.copy(), dict(self.names)
        return twin

    def _restart(self, names: dict[str, Symbol]) -> None:
        self.pattern = Pattern(self.pattern.catalog, around=self.pattern.around)
        self.names, self.keys, self.table = names, None, Plan("table")

    def _inner(self, names: Names) -> _Rows:
        rows = _Rows(Pattern(self.pattern.catalog, around=self.pattern), self.without)
        rows.imported = dict(names)
        return rows

    def _outer_things(self) -> set[int]:
        """Those of the queries around it that this subquery is about."""
        own = [*self._parts(), *(each for each, _ in self.pattern.conditions)]
        found = things_of(own) | {*self.pattern.nodes}
        for each in self.names.values():
            if (
                isinstance(each, Gathered)
                and isinstance(each.table, _Rows)
                and each not in self.imported.values()
            ):
                found |= each.table._outer_things()
        return {
            thing for thing in found if self.pattern.around and self.pattern.around.holder(thing)
        }

    def _with_outer(self, outer: set[int]) -> Pattern:
        pattern = self.pattern.copy()
        for thing in outer:
            holder = pattern.holder(thing)
            if holder and thing in holder.nodes:
                pattern.nodes[thing] = holder.nodes[thing]
        pattern.per -= outer
        return pattern


def _of_a_way(item: tree.Tree, scope: Names, rows: _Rows) -> Symbol:
    """Whatever is shown of a path's stops stands for their names."""
    stops = [name for name, each in scope.items() if isinstance(each, Way) and each.part == "stop"]
    return scope[stops[0]] if stops and not _aggregates(item) else rows.symbol(item, scope)


def _spread(symbol: Symbol) -> list[Symbol]:
    return list(symbol.values()) if isinstance(symbol, dict) else [symbol]


def _clean(part: P) -> P:
    return rewritten(part, lambda x: plain(x) if isinstance(x, Expression) else x)


def _tests_presence(clause: Clause, aggregate: Aggregate) -> bool:
    return clause in (TRUE, Test(aggregate.of, "present"))


def _aggregates(item: tree.Tree) -> bool:
    if isinstance(item, tree.Loop):
        return _aggregates(item.source)
    return isinstance(item, tree.Call) and (
        item.name in ("count", "sum", "avg", "min", "max", "collect", "percentilecont")
        or any(map(_aggregates, item.arguments))
    )


def _conjuncts(where: tree.Tree) -> list[tree.Tree]:
    if isinstance(where, tree.Call) and where.name == "and":
        return [part for each in where.arguments for part in _conjuncts(each)]
    return [where]


def _is_null_check(key: tree.Tree) -> bool:
    return isinstance(key, tree.Call) and key.name == "is null"


def _count(symbol: Symbol | None) -> int | None:
    if symbol is not None and not (
        isinstance(symbol, Constant) and type(symbol.value) is int and symbol.value >= 0
    ):
        raise CypherError("its SKIP or LIMIT is not a plain number")
    return getattr(symbol, "value", None)
