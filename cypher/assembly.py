"""What is asked about a pattern, as the plainest plan that means the same."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from clew.cypher.clauses import REVERSED, all_of
from clew.cypher.operations import has_several, is_value
from clew.cypher.patterns import At, On, Pattern, Tree, in_order, is_read, things_of, unbound
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Constant,
    Expression,
    Formula,
    Match,
    Measure,
    Nested,
    Order,
    Part,
    Plan,
    PlanError,
    Rank,
    Test,
    Within,
)
from clew.cypher.rows import aggregates_in, has_items, is_grouped, keys_of, row_parts
from clew.cypher.traversal import rebuilt, rewritten

ROW = Constant(1)
"""What `count(*)` counts."""


def assembled(pattern: Pattern, table: Plan) -> Plan:
    """`table` has no subject: its expressions are about the pattern's things."""
    if not pattern.nodes:
        return table
    pattern, table = pattern.copy(), _with_nodes_for_names(pattern, table)
    if is_grouped(table) and (plain := ungrouped(pattern, table)):
        pattern, table = plain
    if not _counts_repeats(table):
        pattern.per = set()
    root = _root(pattern, table)
    pattern = _without_strays(pattern, root, things_of(row_parts(table)))
    table, per = _counted(pattern, root, table)
    read = things_of(row_parts(table)) | per
    if read <= {root} and not is_grouped(table):
        table, rank = _as_rank(table)
        subject = match_at(pattern, root)
        subject = _ranked(subject, rank) if rank else subject
        return _plainest(replace(rebuilt(table, unbound), subject=subject))
    tree = Tree(pattern, root, read)
    idle = [node for node, (_, link) in tree.above.items() if not link and node not in read]
    where = [*tree.across, *(Test(pattern.value(node), "present") for node in idle)]
    table = replace(table, where=tuple(where), per=tuple(map(pattern.value, sorted(per))))
    return _plainest(replace(rebuilt(table, tree.placed), subject=tree.subject))


def match_at(pattern: Pattern, node: int) -> Match:
    """The nodes that can stand in this place of the pattern."""
    pattern = _without_strays(replace(pattern, per=set()), node, {node})
    tree = Tree(pattern, _required(pattern, node), {node})
    if len(tree.routes) == 1 and not tree.across:
        return tree.subject
    joined = [
        Test(pattern.value(each), "present")
        for each in tree.routes
        if each in pattern.nodes and not tree.is_optional(each) and each != tree.root
    ]
    rows = Plan("table", columns=(pattern.value(node),), where=(*tree.across, *joined))
    rows = replace(rebuilt(rows, tree.placed), subject=tree.subject)
    return Match(pattern.nodes[node], where=(Test(SELF, "=", Nested(rows)),))


def measure_at(pattern: Pattern, node: int, aggregate: Aggregate) -> At | None:
    """The aggregate over each node's own rows, as a measure of that node, if it is one."""
    pattern, function, of = pattern.copy(), aggregate.function, aggregate.of
    whole = Tree(pattern, node)
    if any(not link for _, link in whole.above.values()) or node != _required(pattern, node):
        return None
    is_plain = aggregate.distinct or function in ("min", "max")
    if function == "count" and not is_plain and of in (ROW, pattern.value(node)):
        finest = _finest(pattern, whole, {node})
        deepest = max(pattern.per - {node}, key=lambda thing: len(whole.line(thing)), default=node)
        counted = finest or whole.end(deepest)
        if counted in pattern.optional or counted not in (*pattern.nodes, *pattern.links):
            return None
        of = pattern.value(counted)
    if isinstance(of, Formula) and of.operator == "items" and isinstance(of.operands[0], At):
        of = of.operands[0]
    elif isinstance(of, At) and has_several(of):
        return None
    held = things_of([of])
    if len(ends := set(map(whole.end, held))) != 1:
        return None
    line = whole.line(ends.pop())[1:]
    if aggregate.when:
        tested = things_of([aggregate.when])
        if not set(map(whole.end, tested)) <= {*line}:
            return None
        pattern.require(aggregate.when, max(link.optional for link in pattern.links.values()))
    tree = Tree(pattern, node, held)
    per_path = False
    if not is_plain:
        along = {node, *line, *(whole.above[each][1] for each in line)}
        per_path = not whole.fixed_by({node, *held}) >= pattern.per
        is_exact = (
            whole.fixed_by(along) >= pattern.per and whole.fixed_by({node, *pattern.per}) >= along
        )
        if per_path and not is_exact:
            return None
    if tree.across or (
        aggregate.distinct and function not in ("count", "min", "max") and not _is_thing(of)
    ):
        return None
    steps, read = tree.steps(line), unbound(of)
    if function == "count" and not aggregate.distinct and not _is_thing(of):
        if (
            not whole.fixed_by({node, *held}) >= {node, *line, *(whole.above[x][1] for x in line)}
            and not per_path
        ):
            return None
        per_path = True  # it counts values that may be equal
    if is_value(read) and not read.steps:
        return At.of(node, Measure(function, steps, read.property, per_path=per_path))
    if isinstance(read, Measure):
        read = Formula("+", (read, Constant(0)))
    if not isinstance(read, Formula) or function == "value":
        return None
    return At.of(node, Measure(function, steps, formula=read, per_path=per_path))


def ungrouped(pattern: Pattern, table: Plan, several: bool = False) -> tuple[Pattern, Plan] | None:
    """Where each group is one node, the same with measures of that node for aggregates.

    `several` is for going on after a grouping, which no table can. A group may then be a few
    nodes, if all that it takes in hangs on one of them.
    """
    keys = keys_of(replace(table, having=(), order=()))
    nodes = [*dict.fromkeys(in_order(key for key in keys if _identifies(pattern, key)))]
    groups = [(node, {node}) for node in nodes] + [(node, {*nodes}) for node in nodes if several]
    for node, group in groups:
        if group & pattern.optional or any(map(has_items, keys)):
            continue
        fixed, aggregates = Tree(pattern, node).fixed_by(group), aggregates_in(row_parts(table))
        own = pattern if len(group) == 1 else _branches(pattern, node, fixed, things_of(aggregates))
        if own is None or not fixed >= things_of(keys):
            continue
        measures = {
            each: measure_at(own, node, each) or (_rows_at(own, node, each) if several else None)
            for each in aggregates
        }
        if None in measures.values():
            continue
        table = rewritten(table, lambda part: measures.get(part) or part, (Aggregate, Nested, At))  # noqa: B023
        pattern = replace(pattern.copy(), per=group)
        pattern.require(all_of(table.having))
        return pattern, replace(table, by=(), having=(), distinct=False)
    return None


def _branches(pattern: Pattern, node: int, fixed: set[int], read: set[int]) -> Pattern | None:
    """The node with the things that are not fixed, unless they have to do with others that are."""
    free = {*pattern.nodes, *pattern.links} - fixed
    ties = [{number, link.near, link.far} for number, link in pattern.links.items()]
    ties += [things_of([clause]) for clause, _ in pattern.conditions]
    is_apart = all(each <= free | {node} for each in [read, *(x for x in ties if x & free)])
    return pattern.only(free | {node}) if is_apart else None


def _rows_at(pattern: Pattern, node: int, aggregate: Aggregate) -> At | None:
    """A count of something that every row has is a count of the rows."""
    match aggregate:
        case Aggregate("count", At(thing=thing) as of, False) if _is_thing(of):
            if thing not in pattern.optional:
                return measure_at(pattern, node, replace(aggregate, of=ROW))
    return None


def with_cut(pattern: Pattern, table: Plan) -> Pattern | None:
    """The pattern held to the rows that the table's cut keeps, where those are one node's."""
    rank, (node, *others) = _as_rank(table)[1], things_of(table.order) or {0}
    if not rank or others or node not in pattern.nodes or node in pattern.optional:
        return None
    if not Tree(pattern, node).fixed_by({node}) >= pattern.per:
        return None
    pattern, best = pattern.copy(), _ranked(match_at(pattern, node), rank)
    pattern.require(On((Within(best),), node))
    return pattern


def _ranked(match: Match, rank: Rank) -> Match:
    return replace(Match(match.label, where=(Within(match),)) if match.rank else match, rank=rank)


def _as_rank(table: Plan) -> tuple[Plan, Rank | None]:
    """Sorting by a node, after the first key, only settles ties."""
    order, cut = [each for each in table.order if not _is_thing(each.by)], table.cut
    if cut and cut.ties:
        order = order[:1]
    if len(order) != 1 or not cut or not cut.count or any(map(has_items, row_parts(table))):
        return table, None
    rank = Rank(unbound(order[0].by), order[0].descending, cut.count, cut.skip, cut.ties)
    return replace(table, order=(), cut=None), rank


def _plainest(table: Plan) -> Plan:
    first, *others = table.columns
    bare = Plan("table", table.subject, columns=table.columns, distinct=table.distinct)
    rank = table.subject.rank
    if table != bare and replace(table, order=()) == bare and not others and not rank:
        table = bare if table.order == (Order(first),) else table
    if table != bare:
        return table
    if first == SELF and others in ([], [rank and rank.measure]):
        return Plan("list", table.subject)
    if others or (rank and rank.count > 1 and not isinstance(first, Aggregate)):
        return table
    if is_value(first) and not first.steps and not has_several(first):
        return Plan("measure", table.subject, first)
    if isinstance(first, Aggregate) and is_value(first.of) and not (first.of.steps or first.when):
        is_set = first.distinct == (first.function == "count") or first.function in ("min", "max")
        if is_set and first.function != "value" and not has_several(first.of):
            return Plan("measure", table.subject, replace(first.of, function=first.function))
    return table


def _with_nodes_for_names(pattern: Pattern, table: Plan) -> Plan:
    """A column of names is one of nodes, unless that would part namesakes in a grouping."""

    def node(column: Expression) -> Expression:
        read = list(_joined_texts(column))
        things = things_of(read)
        label = pattern.nodes.get(min(things)) if len(things) == 1 else None
        if label is None or not all(is_read(x) and not x.steps for x in read):
            return column
        info = pattern.catalog.label(label)
        names = tuple(each.property.name for each in read if isinstance(each, At) and each.property)
        held = [each for each in info.properties if each.name in names]
        is_name = names == info.name_properties and all(x.count == info.count for x in held)
        is_own = not is_grouped(table) or pattern.value(min(things)) in table.by
        is_text = all(each.kind == "text" and not each.is_list for each in held)
        if names and is_name and is_text and (is_own or _identifies(pattern, column)):
            return pattern.value(min(things))
        return column

    return replace(table, columns=tuple(map(node, table.columns)))


def _joined_texts(part: Part) -> Iterator[Part]:
    if isinstance(part, Formula) and part.operator in ("joined", "trim"):
        for operand in part.operands:
            yield from _joined_texts(operand)
    elif part != Constant(" "):
        yield part


def _identifies(pattern: Pattern, key: Expression) -> bool:
    if not (is_read(key)) or key.steps or key.thing not in pattern.nodes:
        return False
    label = pattern.nodes[key.thing]
    if key.property is None or label is None:
        return key.property is None
    info = pattern.catalog.property(label, key.property.name)
    is_own = info and info.distinct == info.count == pattern.catalog.label(label).count
    named = pattern.catalog.label(label)
    return bool(is_own) and key.property.name in (named.key_property, *named.name_properties)


def _root(pattern: Pattern, table: Plan) -> int:
    plain = [each for each in table.columns if not aggregates_in([each])]
    first = next(in_order([*plain, *table.columns]), None)
    if first is None:
        first = _finest(pattern, Tree(pattern, min(pattern.nodes)), set())
    first = first or min(pattern.nodes)
    return _required(pattern, pattern.links[first].near if first in pattern.links else first)


def _required(pattern: Pattern, node: int) -> int:
    if not (required := pattern.component(node) - pattern.optional):
        raise PlanError("an optional part is joined to nothing")
    return node if node in required else min(required)


def _counts_repeats(table: Plan) -> bool:
    aggregates = aggregates_in(row_parts(table))
    if not is_grouped(table):
        return table.cut is not None
    return any(not each.distinct and each.function not in ("min", "max") for each in aggregates)


def _counted(pattern: Pattern, root: int, table: Plan) -> tuple[Plan, set[int]]:
    """With a thing for `count(*)` to count, and the fewest things that still tell rows apart."""
    whole, grouped = Tree(pattern, root), is_grouped(table)
    keys = {
        key.thing for key in keys_of(table) if grouped and isinstance(key, At) and _is_thing(key)
    }
    counted = pattern.value(_finest(pattern, whole, keys) or root)
    table = _changed(
        table, lambda x: replace(x, of=counted) if x.of == ROW and x.function == "count" else x
    )
    read = things_of(aggregates_in(row_parts(table)) if grouped else row_parts(table))
    per = set(pattern.per)
    for thing in sorted(per, key=lambda thing: (thing in pattern.nodes, thing)):
        if thing in whole.fixed_by(keys | read | (per - {thing})):
            per.remove(thing)
    if not per and len(read) == 1:
        table = _changed(
            table,
            lambda x: replace(x, distinct=True) if x.function == "count" and _is_thing(x.of) else x,
        )
    return table, per


def _changed(table: Plan, change: Callable[[Aggregate], Aggregate]) -> Plan:
    return rewritten(table, lambda x: change(x) if isinstance(x, Aggregate) else x, (Nested, At))


def _finest(pattern: Pattern, whole: Tree, known: set[int]) -> int | None:
    """A thing of which each row has its own, given those that are known."""
    links = [number for number, link in pattern.links.items() if not link.step.repeats]
    allowed = whole.fixed_by(known | pattern.per) - known - pattern.optional
    things = [x for x in (*pattern.nodes, *links) if x in allowed]
    things.sort(key=lambda thing: thing in whole.fixed_by(known))
    return next((x for x in things if whole.fixed_by({x, *known}) >= pattern.per), None)


def _without_strays(pattern: Pattern, root: int, read: set[int]) -> Pattern:
    """A part that no link joins to the root, and that is only compared with, is a nested plan."""
    for node in list(pattern.nodes):
        if node not in pattern.nodes or root in (stray := pattern.component(node)) or stray & read:
            continue
        own, rest = pattern.only(stray), pattern.only({*pattern.nodes, *pattern.links} - stray)
        own.conditions = [each for each in own.conditions if things_of(each[:1])]
        across = [
            x for x, _ in pattern.conditions if (x, 0) not in own.conditions + rest.conditions
        ]
        if not Tree(own, _required(own, node)).fixed_by(()) >= own.per or len(across) > 1:
            continue
        if not across:
            rest.require(
                Test(Nested(Plan("list", match_at(own, _required(own, node))), "count"), ">", 0)
            )
        elif test := _against(across[0], own, stray):
            rest.require(test)
        else:
            continue
        pattern = rest
    return pattern


def _against(test: Part, own: Pattern, stray: set[int]) -> Test | None:
    if not isinstance(test, Test) or not isinstance(test.value, Expression):
        return None
    if things_of([test.measure]) <= stray and test.operator in REVERSED:
        test = Test(test.value, REVERSED[test.operator], test.measure)
    assert isinstance(test.value, Expression)
    if things_of([test.measure]) & stray or not things_of([test.value]) <= stray:
        return None
    values = assembled(own, Plan("table", columns=(test.value,)))
    if test.operator[0] not in "<>" or all(map(own.is_one, own.nodes)):
        return replace(test, value=Nested(values))
    if test.operator == "<>":
        return None
    return replace(test, value=Nested(values, "min" if ">" in test.operator else "max"))


def _is_thing(expression: Expression) -> bool:
    return is_value(expression) and not expression.steps and expression.property in (None, LINK)
