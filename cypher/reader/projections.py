"""WITH and RETURN: what they show, how they group, and which rows they keep."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from clew.cypher.assembly import ROW, ungrouped
from clew.cypher.clauses import conjuncts
from clew.cypher.patterns import At, things_of
from clew.cypher.plan import (
    Aggregate,
    Constant,
    Cut,
    Expression,
    Formula,
    Nested,
    Order,
    Part,
    Plan,
)
from clew.cypher.reader.expressions import AGGREGATES
from clew.cypher.reader.rows import Rows
from clew.cypher.reader.symbols import Bound, Gathered, Names, Way, given
from clew.cypher.rows import aggregates_in, has_items, keys_of
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call, Loop, Projection, Tree, Variable
from clew.cypher.traversal import rewritten


def project(rows: Rows, clause: Projection) -> None:
    if any(isinstance(each, Way) for each in rows.scope.values()):
        _show_a_way(rows, clause)
        return
    if rows.union and [item for _, item in clause.items] == [*map(Variable, rows.names)]:
        rows.names = {name: Constant(None) for name, _ in clause.items}
        return
    aggregates = any(_aggregates(item) for _, item in clause.items)
    if aggregates and (_gathers(rows, clause) or _sums_up(rows, clause)):
        return
    finer: tuple[Expression, ...] = ()
    if aggregates and rows.keys and _is_only_distinct(rows):
        finer, rows.keys = rows.keys, None
        rows.pattern.per = _whole_things(rows, finer)
    if aggregates or rows.union or (clause.distinct and rows.table.cut):
        rows.settle()
    before, kept = rows.scope, rows.names if clause.star else {}
    rows.names = kept | {name: rows.symbol(item, before) for name, item in clause.items}
    if aggregates or (clause.distinct and not aggregates_in(rows.parts())):
        _group(rows, finer, aggregates)
    scope = before | rows.scope
    _order(rows, clause, scope)
    if clause.where:
        _filter(rows, clause.where, scope)


def _show_a_way(rows: Rows, clause: Projection) -> None:
    """Whatever is shown of a path's stops stands for their names."""
    scope = rows.scope
    stops = [each for each in scope.values() if isinstance(each, Way) and each.part == "stop"]
    rows.names = {
        name: stops[0] if stops and not _aggregates(item) else rows.symbol(item, scope)
        for name, item in clause.items
    }


def _gathers(rows: Rows, clause: Projection) -> bool:
    """Collecting every row keeps them, to be unwound again or looked in."""
    match clause:
        case Projection([(name, Call("collect", (item,), False))], star=False, where=None):
            if not (clause.is_last and rows.outer_things()):
                rows.restart({name: Gathered(rows.symbol(item, rows.scope), rows.twin())})
                return True
    return False


def _sums_up(rows: Rows, clause: Projection) -> bool:
    """Aggregates over groups that are no nodes are figures of a nested plan."""
    if not rows.keys or rows.outer_things() or not all(_aggregates(x) for _, x in clause.items):
        return False
    if _is_only_distinct(rows) and _whole_things(rows, rows.keys):
        return False
    if ungrouped(rows.pattern, rows.as_table(), several=True):
        return False
    cells, whole = {name: rows.listed(x) for name, x in rows.names.items()}, rows.listed(ROW)

    def figure(part: Part) -> Part:
        match part:
            case Aggregate(function, of, distinct, None) if not distinct or len(cells) == 1:
                cell = (
                    of.operands[0] if isinstance(of, Formula) and of.operator == "items" else None
                )
                if isinstance(listed := whole if of == ROW else cell, Nested):
                    return replace(listed, function=function)
        if isinstance(part, Aggregate):
            raise CypherError(
                "it aggregates the result of an aggregation in a way that no plan can"
            )
        return part

    scope = rows.imported | {name: Formula("items", (cell,)) for name, cell in cells.items()}
    values = {name: rows.expression(item, scope) for name, item in clause.items}
    rows.restart({name: rewritten(x, figure, (Aggregate, Nested)) for name, x in values.items()})
    return True


def _group(rows: Rows, finer: tuple[Expression, ...], aggregates: bool) -> None:
    """By what is shown. `finer` are the keys by which the rows were distinct before."""
    shown = tuple(each for each in rows.parts() if isinstance(each, Expression))
    keys, having = tuple(keys_of(Plan("table", columns=shown))), rows.table.having
    if not all(each in keys or _follows(rows, each, finer) for each in finer):
        raise CypherError("it groups rows that are distinct by a value, without that value")
    if not aggregates and not having and all(_follows(rows, each, keys) for each in keys):
        rows.pattern.per, rows.keys = things_of(keys), None
    else:
        rows.keys, rows.table = keys, Plan("table", having=having)


def _is_only_distinct(rows: Rows) -> bool:
    return not rows.table.cut and not aggregates_in(rows.parts())


def _follows(rows: Rows, key: Expression, keys: Sequence[Expression]) -> bool:
    """Whether it is the same for all rows that agree in the things among these keys."""
    return not has_items(key) and things_of([key]) <= _whole_things(rows, keys)


def _whole_things(rows: Rows, keys: Sequence[Expression]) -> set[int]:
    """Those of the keys that are nodes or relationships."""
    return {x.thing for x in keys if isinstance(x, At) and x == rows.pattern.value(x.thing)}


def _order(rows: Rows, clause: Projection, scope: Names) -> None:
    """A key that only puts missing values last says what a plan does anyway."""
    keys = [x for x in clause.order if not (isinstance(x[0], Call) and x[0].name == "is null")]
    order = tuple(Order(rows.expression(key, scope), down) for key, down in keys)
    skip, limit = _count(rows, clause.skip, scope), _count(rows, clause.limit, scope)
    cuts = bool(skip or limit)
    if limit == 0:
        raise CypherError("it has LIMIT 0")
    if rows.table.cut and not cuts and order[:1] == rows.table.order[:1]:
        return
    if rows.table.cut and (order or cuts):
        if not cuts and clause.is_last:  # The same rows are worth having in another order.
            with suppress(CypherError):
                rows.settle()
            if rows.table.cut:
                return
        rows.settle()
        order = tuple(Order(rows.expression(key, rows.scope), down) for key, down in keys)
    cut = Cut(limit, skip or 0, ties=False) if cuts else rows.table.cut
    rows.table = replace(rows.table, order=order or rows.table.order, cut=cut)


def _count(rows: Rows, tree: Tree | None, scope: Names) -> int | None:
    if tree is None:
        return None
    number = given(rows.symbol(tree, scope))
    if type(number) is not int or number < 0:
        raise CypherError("its SKIP or LIMIT is not a plain number")
    return number


def _filter(rows: Rows, where: Tree, scope: Names) -> None:
    parts = [rows.symbol(each, scope) for each in _conjuncts(where)]
    bounds = [each for each in parts if isinstance(each, Bound)]
    if len(bounds) == len(parts):
        for bound in bounds:
            rows.table = replace(rows.table, cut=_cut_at(rows.table, bound))
        return
    if rows.table.cut:
        rows.settle()
        scope = rows.scope
    for clause in conjuncts(rows.condition(where, scope)):
        if aggregates_in([clause]):
            rows.table = replace(rows.table, having=(*rows.table.having, clause))
        else:
            rows.pattern.require(clause)


def _cut_at(table: Plan, bound: Bound) -> Cut:
    cut, at = table.cut or Cut(None), bound.picked.at or 0
    if table.order and bound.key == bound.picked.item == table.order[0].by and cut.ties:
        as_good, no_better = (">=", "<=") if table.order[0].descending else ("<=", ">=")
        if bound.operator == as_good or (bound.operator == "=" and at == 0):
            return replace(cut, count=at + 1 - cut.skip)
        if bound.operator == no_better and cut.count is None:
            return replace(cut, skip=at)
    raise CypherError("it compares with an item of a list by its position")


def _aggregates(item: Tree) -> bool:
    if isinstance(item, Loop):
        return _aggregates(item.source)
    inner = item.arguments if isinstance(item, Call) else ()
    return (isinstance(item, Call) and item.name in AGGREGATES) or any(map(_aggregates, inner))


def _conjuncts(where: Tree) -> list[Tree]:
    if isinstance(where, Call) and where.name == "and":
        return [part for each in where.arguments for part in _conjuncts(each)]
    return [where]
