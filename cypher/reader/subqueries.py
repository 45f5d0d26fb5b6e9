"""Queries inside a query: EXISTS, COUNT, COLLECT, CALL, and the sides of a UNION."""

from dataclasses import replace

from clew.cypher.assembly import ROW, assembled, match_at, measure_at
from clew.cypher.clauses import all_of, any_of
from clew.cypher.patterns import On
from clew.cypher.plan import Aggregate, Clause, Constant, Match, Nested, Plan, Test, Within
from clew.cypher.reader.answers import first_match
from clew.cypher.reader.rows import Rows
from clew.cypher.reader.symbols import Gathered, Names, Symbol, Way
from clew.cypher.reader.values import plain
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Query, Subquery


def subquery(around: Rows, tree: Subquery, names: Names) -> Symbol:
    rows = around.inner(names).run(tree.query)
    shown, outer = list(rows.names.values()), rows.outer_things()
    if tree.kind == "collect" and len(shown) != 1:
        raise CypherError("it has a COLLECT that does not return one column")
    if tree.kind == "collect" and rows.keys == ():
        return [rows.figure(shown[0], outer)]
    if not outer:
        return Gathered(shown[0], rows) if tree.kind == "collect" else _size(rows, tree.kind)
    is_distinct = len(rows.keys or ()) == 1 and {*rows.parts()} == {*(rows.keys or ())}
    if not is_distinct:
        rows.settle()
    if tree.kind == "exists":
        return _holds(rows, outer)
    of = plain(rows.as_expression(shown[0])) if tree.kind == "collect" or is_distinct else ROW
    return rows.figure(
        Aggregate("count" if tree.kind == "count" else "value", of, is_distinct), outer
    )


def _size(rows: Rows, kind: str) -> Symbol:
    """How many rows a subquery has that owes nothing to the rest, or whether it has any."""
    if not rows.is_plain:
        size = Nested(rows.plan(bare=True), "count")
    elif kind == "exists":
        size = Nested(Plan("list", first_match(rows.pattern)), "count")
    else:
        size = Nested(assembled(rows.pattern, Plan("table", columns=(Aggregate("count", ROW),))))
    return Test(size, ">", 0) if kind == "exists" else size


def _holds(rows: Rows, outer: set[int]) -> Clause:
    """Whether a subquery has a row, as a clause about the things around it."""
    pattern, own = rows.with_outer(outer), rows.pattern.nodes
    for node in sorted(outer, reverse=True) if len(outer) == 2 else ():
        holder = pattern.around and pattern.around.holder(node)
        if holder and node in holder.nodes and holder.is_named(node):
            pattern.require(On(holder.own_match(node).where, node))
            outer = outer - {node}
            break
    match sorted(outer, key=lambda thing: (thing not in own, thing)):
        case [node] if node in pattern.nodes:
            match = match_at(pattern, node)
            is_a_set = match.rank or match.nodes or match.excluding
            return On((Within(match),) if is_a_set else match.where, node)
        case [node, other] if node in pattern.nodes and other in own:
            reached = measure_at(pattern, node, Aggregate("value", pattern.value(other), True))
            if reached and not match_at(pattern.only({node}), node).where:
                return Test(reached, "=", pattern.value(other))
    raise CypherError("it has a subquery that depends on several things around it")


def call(around: Rows, query: Query) -> None:
    around.settle()
    rows, pattern = around.inner(around.scope).run(query, needs_return=True), around.pattern
    if not pattern.nodes:
        around.adopt(rows)
        around.names = rows.names if rows.union else around.names | rows.names
    elif rows.keys == () or not (rows.pattern.nodes or rows.union):
        outer = rows.outer_things()
        around.names |= {name: rows.figure(each, outer) for name, each in rows.names.items()}
    elif rows.is_plain or any(isinstance(each, Way) for each in rows.names.values()):
        pattern.nodes |= rows.pattern.nodes
        pattern.links |= rows.pattern.links
        pattern.conditions += rows.pattern.conditions
        pattern.per |= rows.pattern.per
        pattern.optional |= rows.pattern.optional
        around.names |= rows.names
    else:
        raise CypherError("it has a CALL that groups or limits the rows of each thing")


def unite(rows: Rows, query: Query) -> None:
    """A union of nodes is a node that is within one of its sides."""
    sides = [rows.twin().run(Query((each,)), needs_return=True) for each in query.parts]
    if any(each.outer_things() for each in sides):
        raise CypherError("it has a UNION that depends on the rows before it")
    parts = tuple(each.plan(bare=True) for each in sides)
    if any(part.kind != "list" or part.subject.rank for part in parts):
        rows.union = Plan("union", parts=parts)
        rows.names = dict.fromkeys(sides[0].names, Constant(None))
        return
    label, *others = {part.subject.label for part in parts}
    is_alike = all(replace(part.subject, where=()) == Match(label) for part in parts)
    options = (all_of(x.subject.where) if is_alike else Within(x.subject) for x in parts)
    node = rows.new_node(None if others else label, any_of(options))
    rows.names = dict.fromkeys(sides[0].names, node)
