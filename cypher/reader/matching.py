"""A MATCH clause, added to a pattern."""

from dataclasses import replace
from itertools import combinations, count

from clew.cypher.clauses import TRUE, conjuncts
from clew.cypher.patterns import At, Link, On, Pattern, is_read, things_of, unbound
from clew.cypher.plan import Clause, Direction, Match, Step, Test, Within
from clew.cypher.reader.symbols import Reader, Symbol, Way
from clew.cypher.reader.values import Values
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call, Element, Matching, Tree, Value

_groups = count(1)


def add_match(clause: Matching, reader: Reader, names: dict[str, Symbol]) -> None:
    pattern, before = reader.pattern, {*reader.pattern.nodes, *reader.pattern.links}
    elements = [node for path in clause.paths for node in path.nodes]
    known = [names[each.variable] for each in elements if each.variable in names]
    optional = next(_groups) if clause.optional and (pattern.nodes or known) else 0
    if not optional:
        _require(pattern, {each.thing for each in known if isinstance(each, At)})
    placed: list[tuple[Element, int]] = []
    for path in clause.paths:
        nodes = [_node(each, reader, names, optional) for each in path.nodes]
        placed += zip(path.nodes, nodes, strict=True)
        for element, near, far in zip(path.relationships, nodes, nodes[1:], strict=False):
            step = _step(element, pattern, near, far)
            if not path.shortest:
                placed.append((element, _link(pattern, near, step, far, optional)))
                if element.variable in names:
                    raise CypherError("it matches one relationship twice")
                if element.variable:
                    names[element.variable] = pattern.value(placed[-1][1])
            elif path.variable and len(nodes) == 2 and not (element.where or element.properties):
                along = step if element.labels else replace(step, type="", also=())
                names[path.variable] = Way(near, along, far)
            else:
                raise CypherError("it sets a condition on the relationships of a shortest path")
    links = [thing for _, thing in placed if thing in pattern.links]
    _infer(pattern, [(e, x) for e, x in placed if x in links], before)
    for element, thing in placed:
        _conditions(element, thing, reader, names, optional)
    if clause.where:
        pattern.require(reader.condition(clause.where, names), optional)
    pattern.per |= {x for x in (*pattern.nodes, *pattern.links) if x not in before}
    for one, other in combinations(links, 2):
        pattern.require(_not_twice(pattern, one, other), optional)


def _require(pattern: Pattern, nodes: set[int]) -> None:
    """A MATCH from a node that a row may lack drops the rows that lack it."""
    while groups := {
        x.optional
        for x in pattern.links.values()
        if x.optional and {x.near, x.far} & nodes & pattern.optional
    }:
        group = min(groups)
        for number, link in pattern.links.items():
            if link.optional == group:
                pattern.links[number] = replace(link, optional=0)
                nodes |= {link.near, link.far}
                pattern.optional -= {number, max(link.near, link.far)}
        pattern.conditions = [(x, 0 if own == group else own) for x, own in pattern.conditions]


def _node(element: Element, reader: Reader, names: dict[str, Symbol], optional: int) -> int:
    pattern = reader.pattern
    if element.variable in names:
        known = names[element.variable]
        if not is_read(known) or known.property or known.steps:
            raise CypherError(f"it matches {element.variable!r}, which is no node")
        pattern.nodes[known.thing] = pattern.label(known.thing)
        return known.thing
    node = pattern.node(None, optional)
    for clause in conjuncts(reader.labelled(node, element.labels)) if element.labels else ():
        match clause:
            case On((Within(Match(label)),)) if pattern.nodes[node] is None:
                pattern.nodes[node] = label
    if element.variable:
        names[element.variable] = pattern.value(node)
    return node


def _step(element: Element, pattern: Pattern, near: int, far: int) -> Step:
    known = [*dict.fromkeys(each.type for each in pattern.catalog.patterns)]
    types = _types(element.labels) if element.labels else known
    if not types:
        raise CypherError("the graph has no relationships")
    if unknown := [each for each in types if each not in known]:
        raise CypherError(f"the graph has no relationship type {unknown[0]!r}")
    return Step(
        types[0], element.direction, Match(None), (), element.hops or (1, 1), tuple(types[1:])
    )


def _types(labels: Tree) -> list[str]:
    if isinstance(labels, Value):
        return [str(labels.value)]
    if not isinstance(labels, Call) or labels.name != "|":
        raise CypherError("it gives a relationship's type by negation")
    return [*dict.fromkeys(type for each in labels.arguments for type in _types(each))]


def _link(pattern: Pattern, near: int, step: Step, far: int, optional: int) -> int:
    """Two or more relationships in a row are one, and then one or more."""
    least, most = step.hops
    if most is not None and most < max(least, 1):
        raise CypherError("it has a path of no length")
    for _ in range(least - 1 if most is None else 0):
        between = pattern.node(None, optional)
        pattern.link(near, replace(step, hops=(1, 1)), between, optional)
        near, step = between, replace(step, hops=(1, None))
    return pattern.link(near, step, far, optional)


def _infer(pattern: Pattern, links: list[tuple[Element, int]], before: set[int]) -> None:
    """The labels, types and directions that the catalog leaves no choice of."""
    for element, number in links * 2:
        link = pattern.links[number]
        step, ends = link.step, (link.near, link.far)
        labels = [None if step.repeats else pattern.nodes[end] for end in ends]
        found = pattern.catalog.between(step.types, step.direction, *labels)
        if not found or step.hops[0] == 0:
            continue
        types = step.types if element.labels else (*dict.fromkeys(x.type for x, _ in found),)
        direction: Direction = step.direction
        if len(ways := {forwards for _, forwards in found}) == 1:
            direction = "out" if ways.pop() else "in"
        step = replace(step, type=types[0], also=types[1:], direction=direction)
        pattern.links[number] = replace(link, step=step)
        for end, is_near in zip(ends, (True, False), strict=True):
            options = {each.start if forwards == is_near else each.end for each, forwards in found}
            if pattern.nodes[end] is None and end not in before and len(options) == 1:
                pattern.nodes[end] = options.pop() or None


def _conditions(
    element: Element, thing: int, reader: Reader, names: dict[str, Symbol], optional: int
) -> None:
    pattern, found = reader.pattern, list[Clause]()
    if element.labels and thing in pattern.nodes:
        found.append(reader.labelled(thing, element.labels))
    for name, tree in element.properties:
        read = reader.as_expression(reader.read(pattern.value(thing), name))
        found.append(Values(pattern).compared(read, "=", reader.expression(tree, names)))
    found += [reader.condition(element.where, names)] if element.where else []
    link = pattern.links.get(thing)
    if link and link.step.repeats:
        if things_of(found) - {thing}:
            raise CypherError("it compares the relationships of a path with something else")
        tests = tuple(unbound(each) for clause in found for each in conjuncts(clause))
        pattern.links[thing] = replace(link, step=replace(link.step, tests=tests))
        names.pop(element.variable or "", None)
        return
    for clause in found:
        pattern.require(clause, optional)


def _not_twice(pattern: Pattern, one: int, other: int) -> Clause:
    """One MATCH never uses a relationship twice. That matters only where two could be the same."""
    first, second = pattern.links[one], pattern.links[other]
    types = {*first.step.types} & {*second.step.types}
    if not types or first.step.repeats or second.step.repeats:
        return TRUE
    sames = [
        [(a, b) for a, b in zip(mine, theirs, strict=True) if a != b]
        for mine in _ends(first)
        for theirs in _ends(second)
        if mine[0] != theirs[1] and mine[1] != theirs[0]
    ]
    sames = [pairs for pairs in sames if all(_may_be_same(pattern, *pair) for pair in pairs)]
    if not sames:
        return TRUE
    is_single = not any(each.parallel for each in pattern.catalog.patterns if each.type in types)
    is_one_pair = len({frozenset(map(frozenset, x)) for x in sames}) == 1 and len(sames[0]) == 1
    if is_single and is_one_pair and not (first.step.also or second.step.also):
        return pattern.different(*sames[0][0])
    return Test(pattern.value(one), "<>", pattern.value(other))


def _ends(link: Link) -> list[tuple[int, int]]:
    """Its start and end, each way that it may run."""
    forwards = [(link.near, link.far)] * (link.step.direction != "in")
    return forwards + [(link.far, link.near)] * (link.step.direction != "out")


def _may_be_same(pattern: Pattern, one: int, other: int) -> bool:
    labels = {pattern.nodes[one], pattern.nodes[other]} - {None}
    if len(labels) > 1 and pattern.catalog.has_single_labels:
        return False
    mine, theirs = (
        {
            x.measure: x.value
            for x in pattern.own_match(node).where
            if isinstance(x, Test) and x.operator == "=" and isinstance(x.value, str | int)
        }
        for node in (one, other)
    )
    return all(theirs.get(read, value) == value for read, value in mine.items())
