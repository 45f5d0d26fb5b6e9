"""What the compiler writes for a value's meaning, a mean, a node's name or the graph's bounds."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache

from clew.cypher.clauses import TRUE
from clew.cypher.compiler.dialects import Literal
from clew.cypher.compiler.names import name_of
from clew.cypher.labels import UNLABELLED
from clew.cypher.patterns import At, On, is_read
from clew.cypher.plan import LINK, Expression, Formula, Kind, Match, Part, Within
from clew.cypher.reader.idioms import HOLE, holes, stored_in, template
from clew.cypher.reader.symbols import Names, Reader, Symbol
from clew.cypher.syntax import parse_expression
from clew.cypher.syntax.tree import Call, Loop, Variable
from clew.cypher.traversal import rewritten

_MEANS = {
    False: "sum({0}) / toFloat(nullIf(count({0}), 0))",
    True: "sum(DISTINCT {0}) / toFloat(nullIf(count(DISTINCT {0}), 0))",
}
_parsed = lru_cache(maxsize=256)(parse_expression)


def own_phrase(reader: Reader, tree: Call | Loop, names: Names) -> Symbol | None:
    """None if the tree is not one of the compiler's."""
    if isinstance(tree, Call) and tree.name in (".", "and", "or", "=", ":"):
        return None
    if found := stored_in(tree, reader.pattern.catalog.forms):
        return _as_kind(reader.expression(found[0], names), found[1])
    for distinct, text in _MEANS.items():
        if mean := holes(template(text), tree):
            return reader.symbol(Call("avg", (*mean,), distinct), names)
    variable = next(_variables(tree), "")
    if is_read(thing := names.get(variable)) and not thing.steps:
        for text, meant in _about(thing, reader):
            if holes(_parsed(text), tree) == [Variable(variable)]:
                return meant
    return None


def _about(thing: At, reader: Reader) -> Iterator[tuple[str, Symbol]]:
    """Each phrase about a node or a relationship, with what it means."""
    pattern, catalog, hole = reader.pattern, reader.pattern.catalog, f"{HOLE}0"
    dialect = Literal(catalog, reader.without)
    if thing.property == LINK:
        link = pattern.links.get(thing.thing)
        for types in (link.step.types if link else (), ()):
            yield from ((each, TRUE) for each in dialect.usable(hole, types))
        for side in ("startNode", "endNode"):
            yield from ((x, TRUE) for x in dialect.reached(f"{side}({hole})", None).conditions)
    elif thing.property is None:
        for label in (pattern.label(thing.thing), None) if catalog.labels else ():
            yield name_of(hole, label, catalog), thing
        bare = On((Within(Match(UNLABELLED)),), thing.thing)
        yield from ((each, bare) for each in dialect.reached(hole, UNLABELLED).conditions)


def _variables(part: object) -> Iterator[str]:
    """In the order in which they are written."""
    if isinstance(part, Variable):
        yield part.name
    elif isinstance(part, tuple):
        for each in part:
            yield from _variables(each)
    elif is_dataclass(part):
        yield from _variables(tuple(getattr(part, each.name) for each in fields(part)))


def _as_kind(value: Expression, kind: Kind) -> Expression:
    def retyped(part: Part) -> Part:
        if is_read(part) and part.property and kind != "node":
            return replace(part, property=replace(part.property, kind=kind))
        return part

    is_item = isinstance(value, Formula) and value.operator == "items"
    return rewritten(value, retyped, At) if is_item or isinstance(value, At) else value
