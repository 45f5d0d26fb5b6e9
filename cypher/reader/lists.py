"""What a query does with lists: their sizes, their items, and conditions on those."""

from dataclasses import replace

from clew.cypher.clauses import TRUE, all_of, any_of, conjuncts, negated, unless
from clew.cypher.operations import has_several, kind_of
from clew.cypher.patterns import At, On, Pattern
from clew.cypher.plan import (
    LINK,
    Aggregate,
    AnyOf,
    Clause,
    Constant,
    Expression,
    Formula,
    Nested,
    Step,
    Test,
)
from clew.cypher.reader.idioms import spelled
from clew.cypher.reader.symbols import Gathered, Names, Reader, Symbol, Way, given
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call, Loop
from clew.cypher.traversal import find

_PARTS = {"nodes": "stops", "relationships": "links", "length": "length"}
_ENDS = {"head": 0, "last": -1}
_FUNCTIONS = ("[]", "[..]", "size", "isempty", "labels", "keys", *_ENDS, *_PARTS)


def of_a_list(reader: Reader, tree: Call, names: Names) -> Symbol | None:
    """None if the call is not about a list, or says what no plan can."""
    name = tree.name
    if name == "+" and tree.arguments[0] == Call("[,]"):
        return reader.symbol(tree.arguments[1], names)
    if name not in _FUNCTIONS or not tree.arguments or (name == "[]" and any(spelled(tree))):
        return None
    source, *rest = (reader.symbol(each, names) for each in tree.arguments)
    index = given(rest[-1]) if rest else _ENDS.get(name)
    match name, source:
        case _, Way(part="") if name in _PARTS:
            return replace(source, part=_PARTS[name])
        case "labels" | "keys", At(function="value", property=None):
            return Formula(name, (source,))
        case "[..]", Gathered() if given(rest[0]) in (None, 0) and isinstance(index, int):
            return replace(source, count=index) if isinstance(rest[0], Constant) else None
        case "[]" | "head" | "last", _ if isinstance(index, int):
            return _item(source, index, reader.pattern)
        case "size", On(clauses=(Step() as step,), thing=thing):
            return At("count", (step,), per_path=True, thing=thing)
        case "size" | "length" | "isempty", _ if isinstance(source, Gathered | Expression):
            if has_several(listed := reader.as_expression(source)):
                return Test(_size(listed), "=", 0) if name == "isempty" else _size(listed)
    return None


def _item(source: Symbol, index: int, pattern: Pattern) -> Symbol | None:
    match source:
        case list() if -len(source) <= index < len(source):
            return source[index]
        case Gathered(item=list() as row, at=int()):
            cell = _item(row, index, pattern)
            return None if cell is None else replace(source, item=cell)
        case Gathered() if index >= 0:
            return replace(source, at=index)
        case Gathered(count=int() as count) if index == -1:
            return replace(source, at=count - 1)
        case Formula("labels") if index == 0 and pattern.catalog.has_single_labels:
            return Formula("items", (source,))
    return None


def _size(listed: Expression) -> Expression:
    is_things = isinstance(listed, At) and listed.steps and listed.property in (None, LINK)
    if isinstance(listed, Aggregate | Nested) or (isinstance(listed, At) and is_things):
        return replace(listed, function="count")
    return Formula("size", (listed,))


def loop(reader: Reader, tree: Loop, names: Names) -> Symbol:
    source = reader.symbol(tree.source, names)
    if isinstance(source, Way):
        return _along(reader, source, tree, names)
    if isinstance(source, list) and tree.kind in ("any", "all") and tree.where:
        parts = [reader.condition(tree.where, {**names, tree.variable: x}) for x in source]
        return any_of(parts) if tree.kind == "any" else all_of(parts)
    listed = reader.as_expression(source)
    item = Formula("items", (listed,))
    is_nodes = tree.kind == "list" and isinstance(listed, At) and kind_of(listed) == "node"
    inner = {**names, tree.variable: listed if is_nodes else item}
    test = reader.condition(tree.where, inner) if tree.where else TRUE
    if tree.kind == "list" and _keeps_all(test, item, reader.pattern):
        if isinstance(listed, Aggregate) and tree.result:
            of = reader.expression(tree.result, {**names, tree.variable: listed.of})
            return replace(listed, of=of)
        result = reader.symbol(tree.result, inner) if tree.result else item
        if result == item or isinstance(result, At):
            return listed if result == item else result
    if tree.kind in ("any", "none", "all") and has_several(listed):
        found = _for_some(negated(test) if tree.kind == "all" else test, item)
        return found if tree.kind == "any" else unless(found)
    what = "a list comprehension" if tree.kind == "list" else f"{tree.kind}()"
    raise CypherError(f"no plan can say {what} as it is used here")


def _along(reader: Reader, way: Way, tree: Loop, names: Names) -> Symbol:
    """Only a condition that always holds, as the compiler's own do, can be set on a path."""
    if tree.kind == "list" and way.part == "stops" and not tree.where:
        return way
    if tree.kind == "all" and tree.where:
        pattern, before = reader.pattern, reader.pattern.copy()
        node = pattern.node(None)
        thing = node if way.part == "stops" else pattern.link(node, way.step, node)
        test = reader.condition(tree.where, {**names, tree.variable: pattern.value(thing)})
        pattern.nodes, pattern.links = before.nodes, before.links
        if test == TRUE:
            return test
    raise CypherError("it sets a condition on the nodes or relationships of a path")


def _keeps_all(test: Clause, item: Formula, pattern: Pattern) -> bool:
    """Whether a comprehension's filter passes every label or property that the catalog shows."""
    if test in (TRUE, Test(item, "present")):
        return True
    options = test.clauses if isinstance(test, AnyOf) else (test,)
    allowed = {each.value for each in options if isinstance(each, Test) and each.measure == item}
    listed = item.operands[0]
    return isinstance(listed, Formula) and allowed >= pattern.catalog.schema_names(listed.operator)


def _for_some(test: Clause, item: Formula) -> Clause:
    """A test of a list's item, as a test of the list."""
    if isinstance(test, AnyOf):
        return any_of(_for_some(each, item) for each in test.clauses)
    if test == TRUE:
        test = Test(item, "present")
    parts = [x for x in conjuncts(test) if not (isinstance(x, Test) and x.operator == "present")]
    match parts or conjuncts(test)[:1]:
        case [Test(Formula("items", (listed,))) as only] if isinstance(listed, Expression):
            if not isinstance(only.value, Expression) or item not in find(only.value, Formula):
                return replace(only, measure=listed)
        case [Test(value=Formula("items", (listed,))) as only] if isinstance(listed, Expression):
            if not isinstance(listed, Nested) or only.operator[0] not in "<>":
                return replace(only, value=listed)
            if only.operator != "<>":
                easiest = replace(listed, function="min" if ">" in only.operator else "max")
                return replace(only, value=easiest)
    raise CypherError("it sets several conditions on the items of a list")
