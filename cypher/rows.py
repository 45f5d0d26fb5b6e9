"""A table's rows: its joins, what its expressions read of them, and how they are grouped."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from clew.cypher.catalog import Catalog
from clew.cypher.operations import BUCKETS, is_figure, kind_of
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Cut,
    Expression,
    Formula,
    Join,
    Match,
    Measure,
    Nested,
    Order,
    Part,
    Plan,
    PlanError,
    Step,
    Test,
    Within,
)
from clew.cypher.shape import OPPOSITE
from clew.cypher.traversal import children, find, rewritten

Route = tuple[Join, ...]
"""The joins that lead from the subject to one node of a row."""
OWN_SCOPE = (Measure, Step, Within, Nested, Match)
"""What is inside these is not worked out for the row."""


def route_of(measure: Measure) -> Route:
    joined = takewhile(lambda step: isinstance(step, Join), measure.steps)
    return tuple(step for step in joined if isinstance(step, Join))


def row_parts(plan: Plan) -> tuple[Part, ...]:
    return (*plan.columns, *plan.by, *plan.where, *plan.having, *plan.order, *plan.per)


def things_in(parts: Iterable[Part]) -> list[Measure]:
    """The nodes and relationships of a row that these read, each as the measure that gives it."""
    return list(dict.fromkeys(thing for part in parts for thing in _things(part)))


def _things(part: Part) -> Iterator[Measure]:
    if isinstance(part, Measure):
        route = route_of(part)
        if route != part.steps:
            yield Measure("value", route)
        elif part.formula:
            for inner in _things(part.formula):
                yield replace(inner, steps=route)
        else:
            yield Measure("value", route, LINK if part.property and part.property.on_edge else None)
    elif isinstance(part, Step | Within):
        yield SELF
    elif not isinstance(part, OWN_SCOPE):
        for child in children(part):
            yield from _things(child)


def routes_in(plan: Plan) -> list[Route]:
    """Each of a table's joins as the route that ends in it, after those that it goes on from."""
    whole = (route_of(thing) for thing in things_in(row_parts(plan)))
    return list(dict.fromkeys(each[: end + 1] for each in whole for end in range(len(each))))


def aggregates_in(parts: Iterable[Part]) -> list[Aggregate]:
    outside = (*OWN_SCOPE, Aggregate)
    return list(dict.fromkeys(each for part in parts for each in find(part, Aggregate, outside)))


def has_items(part: Part) -> bool:
    return any(each.operator == "items" for each in find(part, Formula, OWN_SCOPE))


def is_grouped(plan: Plan) -> bool:
    return bool(plan.distinct or plan.by or aggregates_in(row_parts(plan)))


def keys_of(plan: Plan) -> list[Expression]:
    """What a grouping table's groups differ in: all that it reads outside its aggregates."""

    def keys(part: Part) -> Iterator[Expression]:
        if isinstance(part, Expression) and not aggregates_in([part]):
            yield from [part] * bool(things_in([part]))
        elif not isinstance(part, (Aggregate, *OWN_SCOPE)):
            for child in children(part):
                yield from keys(child)

    parts = (*plan.columns, *plan.by, *plan.having, *plan.order)
    return list(dict.fromkeys(key for part in parts for key in keys(part)))


def all_things(routes: Iterable[Route]) -> list[Measure]:
    found = [SELF]
    for route in routes:
        found += [Measure("value", route, LINK)] * has_link(route[-1]) + [Measure("value", route)]
    return found


def has_link(step: Step) -> bool:
    """Whether it takes exactly one relationship."""
    return not step.repeats and not (isinstance(step, Join) and step.apart)


def fixed_by(
    known: Iterable[Expression], subject: Match, routes: list[Route], catalog: Catalog
) -> set[Expression]:
    """With those that are known, the things of a row that the catalog says they leave no choice."""
    matches = {route: route[-1].target for route in routes} | {(): subject}
    fixed = {Measure("value", route) for route, each in matches.items() if is_one(each, catalog)}
    found: set[Expression] = {*known, *fixed}
    rules: list[tuple[set[Measure], set[Measure]]] = []
    for route in filter(lambda route: has_link(route[-1]), routes):
        step, label = route[-1], matches[route[:-1]].label
        near, far = Measure("value", route[:-1]), Measure("value", route)
        link, whole = replace(far, property=LINK), {near, far, replace(far, property=LINK)}
        ends = step.types, step.direction, label, step.target.label
        back = step.types, OPPOSITE[step.direction], step.target.label, label
        patterns = catalog.between(*ends)
        enough = [{near, link}] + [{near}] * catalog.leads_to_one(*ends)
        enough += [{near, far}] * (len(patterns) == 1 and not patterns[0][0].parallel)
        if not step.optional:
            enough += [{far, link}] + [{far}] * catalog.leads_to_one(*back)
            enough += [{link}] * (step.direction != "both")
        rules += [(each, whole) for each in enough]
    while more := {x for needs, gives in rules if needs <= found for x in gives} - found:
        found |= more
    return found


def is_one(match: Match, catalog: Catalog) -> bool:
    """Whether it can hold only one node."""
    if match.nodes is not None and len(match.nodes) <= 1:
        return True
    if match.rank and match.rank.count == 1 and not match.rank.ties:
        return True
    for clause in match.where:
        match clause:
            case Test(Measure("value", (), read), "=", str() | int()) if read and match.label:
                info = catalog.property(match.label, read.name)
                if info and info.distinct == info.count and read.kind != "date":
                    return not info.is_list
    return False


def order_of(plan: Plan) -> tuple[Order, ...]:
    """A table's own order; else by rank, by time, or by its last figure from the largest down."""
    if plan.order:
        return plan.order
    if plan.subject.rank and not is_grouped(plan):
        return (Order(plan.subject.rank.measure, plan.subject.rank.descending),)
    for column in plan.columns:
        if isinstance(column, Formula) and column.operator in BUCKETS:
            is_name = column.operator == "weekday"
            return (Order(replace(column, operator="weekday number") if is_name else column),)
    figures = [each for each in plan.columns[1:] if is_figure(each) and kind_of(each) == "number"]
    return tuple(Order(each, True) for each in figures[-1:])


def as_table(plan: Plan, catalog: Catalog) -> Plan:
    """The table that a list, measure, each or group plan is short for."""
    subject = plan.subject
    if plan.kind in ("table", "union"):
        return plan
    if plan.kind == "list":
        return Plan("table", subject, columns=(SELF,))
    if plan.kind not in ("measure", "each", "group"):
        raise PlanError(f"A {plan.kind!r} plan has no rows.")
    if plan.measure is None and plan.kind != "group":
        raise PlanError(f"A {plan.kind!r} plan needs a measure.")
    measure = plan.measure or Measure("count")
    if plan.kind == "each":
        order = [Order(measure, True)] * (kind_of(measure) == "number" and not subject.rank)
        return Plan("table", subject, columns=(SELF, measure), order=tuple(order))
    column, per = _pooled(measure, plan.kind == "group", catalog)
    if plan.kind == "measure":
        return Plan("table", subject, columns=(column,), per=per, distinct=True)
    if plan.group_by is None or plan.group_by.on_edge:
        raise PlanError("A 'group' plan groups by a property of its nodes.")
    key = Measure("value", (), plan.group_by)
    return Plan(
        "table",
        subject,
        columns=(itemised(key), column),
        where=(Test(key, "present"),),
        per=per,
        order=(Order(column, plan.keep != "fewest"),),
        cut=plan.keep and Cut(1),
    )


def itemised(measure: Measure) -> Expression:
    """With a row for each item, if it is a list."""
    is_list = measure.property and measure.property.is_list
    return Formula("items", (measure,)) if is_list else measure


def as_join(step: Step, optional: bool = False, number: int = 0) -> Join:
    plain = {name: getattr(step, name) for name in Step.__dataclass_fields__}
    return Join(**plain, optional=optional, number=number)


def as_step(step: Step) -> Step:
    return Step(**{name: getattr(step, name) for name in Step.__dataclass_fields__})


def _pooled(
    measure: Measure, optional: bool, catalog: Catalog
) -> tuple[Expression, tuple[Measure, ...]]:
    """A measure over many nodes together, as a column and what it counts once for."""
    route = tuple(as_join(step, optional) for step in measure.steps)

    def on_the_row(part: Part) -> Part:
        return replace(part, steps=route + part.steps) if isinstance(part, Measure) else part

    read: Expression = itemised(Measure("value", route, measure.property))
    if measure.formula:
        read = rewritten(measure.formula, on_the_row, OWN_SCOPE)
    if measure.function == "value":
        return read, ()
    per: list[Measure] = []
    if measure.per_path:
        per = all_things(route[: end + 1] for end in range(len(route)))
    elif route and counts_each_link(measure, catalog):
        per = [Measure("value", route, LINK)]
    is_distinct = measure.function == "count" and not measure.per_path
    return Aggregate(measure.function, read, is_distinct), tuple(per)


def counts_each_link(measure: Measure, catalog: Catalog) -> bool:
    """Whether it adds up a value of bare triples, whose one node many subjects share."""
    adds = measure.function in ("sum", "avg", "median") and measure.steps
    return bool(adds) and catalog.is_literal(measure.steps[-1].target.label, measure.property)


def label_of(expression: Expression, subject: Match) -> str | None:
    """That of the node where it ends."""
    if not isinstance(expression, Measure):
        return None
    return expression.steps[-1].target.label if expression.steps else subject.label
