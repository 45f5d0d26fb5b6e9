"""From what the grammar gathered, which is close to the words, to a plan.

The grammar gives each column, key and figure a bare route. A route goes through the same nodes as a
clause that takes the same steps: in "who gave the most accepted answers", the answers that are
counted are those that are accepted.
"""

from copy import copy
from dataclasses import dataclass, replace
from typing import NoReturn, TypeVar, cast

from clew.cypher.assembly import assembled, measure_at
from clew.cypher.catalog import Catalog
from clew.cypher.clauses import all_of, any_of, chained, conjuncts, tidied
from clew.cypher.operations import has_several, is_value
from clew.cypher.patterns import At, On, Pattern, things_of, unbound
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    AllOf,
    AnyOf,
    Clause,
    Cut,
    Expression,
    Formula,
    Join,
    Match,
    Measure,
    Nested,
    Not,
    Order,
    Part,
    Plan,
    PlanError,
    Rank,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import aggregates_in, as_join, as_step, things_in
from clew.cypher.traversal import find, rebuilt

P = TypeVar("P", bound=Part)


@dataclass(frozen=True)
class Request(Plan):
    """A plan whose routes are bare. `distinct` says that it groups by values, not by nodes."""


@dataclass(frozen=True)
class Anew(Step):
    """Opens a route that shares no clause's nodes, and that a node need not have."""


@dataclass(frozen=True)
class There(Formula):
    """Its operand, worked out at the end of the steps."""

    steps: tuple[Step, ...] = ()


def built(plan: Plan, catalog: Catalog) -> Plan:
    """Raises `PlanError` where the parts do not fit together."""
    if plan.parts:
        return replace(plan, parts=tuple(built(each, catalog) for each in plan.parts))
    if not isinstance(plan, Request):
        return plan
    if plan.kind == "exists":
        return Plan("exists", _match(plan.subject, catalog))
    return _table(plan, catalog)


def schema_plan(kind: str, owner: str | None, is_counted: bool, catalog: Catalog) -> Plan:
    """The graph's labels, types or patterns, or the properties of a label or a type."""

    def items(function: str, thing: Measure) -> Formula:
        return Formula("items", (Formula(function, (thing,)),))

    thing, label = SELF, None
    if kind in ("labels", "keys") or not catalog.patterns:
        listed, label = items("keys" if owner else "labels", thing), owner
    else:
        first, *others = [owner] if owner else dict.fromkeys(x.type for x in catalog.patterns)
        far = Measure("value", (as_join(Step(first, "out", Match(None), also=(*others,))),))
        thing = replace(far, property=LINK)
        listed = items("keys", thing) if owner else Formula("type", (thing,))
        if kind == "schema":
            ends = items("labels", SELF), listed, items("labels", far)
            return Plan("table", columns=ends, distinct=True)
    columns = (listed, Aggregate("count", thing, True)) if is_counted else (listed,)
    return Plan("table", Match(label), columns=columns, distinct=True)


def _table(request: Request, catalog: Catalog) -> Plan:
    subject, columns, rank = request.subject, request.columns, request.subject.rank
    is_total = all(aggregates_in([each]) or not things_in([each]) for each in columns)
    having: list[Clause] = []
    if request.distinct:
        having = [each for each in subject.where if aggregates_in([each])]
        subject = replace(subject, where=tuple(x for x in subject.where if x not in having))
    order, cut = request.order, request.cut
    if rank and not is_total and (request.distinct or _leaves_the_node(rank.measure)):
        order = (Order(rank.measure, rank.descending), *order)
        subject, cut = replace(subject, rank=None), Cut(rank.count, rank.skip)
    figures = [each.by for each in order]
    figures += [rank.measure] if rank and subject.rank and not is_total else []
    is_a_list = columns == (SELF,) and subject.rank and not order
    if (rank or len(columns) == 1) and not is_a_list:
        columns += tuple(each for each in dict.fromkeys(figures[:1]) if each not in columns)
    hung = _Hung(_match(subject, catalog, keeps_steps=True), catalog)
    is_grouped = request.distinct or is_total
    table = Plan(
        "table", columns=columns, by=request.by, having=tuple(having), order=order, cut=cut
    )
    table = rebuilt(
        table,
        lambda each: each if isinstance(each, Match) else hung.bound(each, hung.root, is_grouped),
    )
    if request.distinct:
        keys = (
            Formula("items", (x,)) if is_value(x) and has_several(x) else x for x in table.columns
        )
        table = replace(table, columns=tuple(keys), distinct=not aggregates_in([table]))
    if not things_of([table]):
        return replace(table, subject=Match(None))
    plan = assembled(hung.pattern, table)
    return replace(plan, subject=_rank_last(plan.subject))


def _rank_last(match: Match) -> Match:
    """The best are chosen among those that have what the columns read."""
    for clause in match.where:
        if isinstance(clause, Within) and (rank := clause.match.rank) and not match.rank:
            where = (*clause.match.where, *(each for each in match.where if each != clause))
            return _ranked(replace(clause.match, where=where), rank)
    return match


def _ranked(match: Match, rank: Rank | None) -> Match:
    """The nodes with the most of something need no clause to say that they have any."""
    match = tidied(replace(match, rank=None))
    steps = rank.measure.steps if rank and isinstance(rank.measure, Measure) else ()
    idle = chained(steps) if rank and rank.descending and steps else None
    return replace(match, where=tuple(x for x in match.where if x != idle), rank=rank or match.rank)


def _match(match: Match, catalog: Catalog, keeps_steps: bool = False) -> Match:
    """With each aggregate as a measure of the node. `keeps_steps` keeps those that one implies."""
    plain = [each for each in match.where if not aggregates_in([each])]
    where = [_clause(each, catalog) for each in plain]
    hung = _Hung(tidied(replace(match, where=tuple(where), rank=None)), catalog)
    rank, needed = match.rank, list[Clause]()
    for clause in (each for each in match.where if each not in plain):
        measured = (
            rebuilt(clause, lambda each: hung.measured(each, needed))
            if not isinstance(clause, Test)
            else hung.measured(clause, needed)
        )
        where.append(_clause(measured, catalog))
    if rank:
        measure = hung.measured(rank.measure, [] if rank.descending else needed)
        rank = replace(rank, measure=_inner(measure, catalog))
    match = _ranked(replace(match, where=(*where, *needed)), rank)
    steps = (x for x in where if keeps_steps and type(x) is Step and x not in match.where)
    return replace(match, where=(*match.where, *steps))


def _clause(clause: Clause, catalog: Catalog) -> Clause:
    match clause:
        case Step():
            on_the_link = [
                x for x in clause.target.where if any(y.property for y in things_in([x]))
            ]
            rest = tuple(each for each in clause.target.where if each not in on_the_link)
            tests = conjuncts(all_of(_clause(each, catalog) for each in on_the_link))
            target = _match(replace(clause.target, where=rest), catalog)
            return replace(as_step(clause), target=target, tests=tests)
        case AnyOf():
            options = [_clause(each, catalog) for each in clause.clauses]
            named = [x.match for x in options if isinstance(x, Within) and x.match.nodes]
            if len(named) < len(options):
                return any_of(options)
            return Within(
                Match(named[0].label, tuple(node for x in named for node in x.nodes or ()))
            )
        case AllOf():
            return all_of(_clause(each, catalog) for each in clause.clauses)
        case Not():
            return Not(_clause(clause.clause, catalog))
    return _inner(clause, catalog)


def _inner(part: P, catalog: Catalog) -> P:
    """With its nested plans built, and its routes as plain steps."""
    if isinstance(part, Nested):
        plan = (
            part.plan
            if isinstance(part.plan, Request) or part.plan.parts
            else Request(**vars(part.plan))
        )
        return replace(part, plan=built(plan, catalog))
    if isinstance(part, Step):
        return cast(P, as_step(part))
    return part if isinstance(part, Match) else rebuilt(part, lambda each: _inner(each, catalog))


def _leaves_the_node(key: Expression) -> bool:
    """Whether it reads a value, and no aggregate, at the end of a route."""
    reads = find(key, Measure, (Aggregate, Nested))
    return any(each.steps for each in reads) or any(find(key, There, Nested))


class _Hung:
    """A match as a pattern, along whose links routes go."""

    def __init__(self, match: Match, catalog: Catalog) -> None:
        self._catalog, self.pattern = catalog, Pattern(catalog)
        self.root = self.pattern.node(match.label)
        self._anew: dict[Step, int] = {}
        self._add(match, self.root)

    def bound(self, part: P, node: int, is_grouped: bool) -> P:
        """About the pattern's things. Unless `is_grouped`, an aggregate measures the node."""
        found: Part
        match part:
            case Nested():
                found = _inner(part, self._catalog)
            case There():
                found = self.bound(part.operands[0], self._follow(part.steps, node)[0], is_grouped)
            case Measure():
                end, link = self._follow(part.steps, node)
                is_on_the_link = part.property and part.property.on_edge
                found = At.of(link if is_on_the_link else end, replace(part, steps=()))
            case Aggregate():
                found = self._aggregate(part, node) if is_grouped else self._measure(part, node)
            case _:
                found = rebuilt(part, lambda each: self.bound(each, node, is_grouped))
        return found  # type: ignore[return-value]

    def measured(self, part: P, needed: list[Clause]) -> P:
        """As it stands in the match. `needed` takes the steps that a figure needs."""
        found: Part = part
        if isinstance(part, Aggregate | There):
            twin = copy(self)
            twin.pattern, twin._anew = self.pattern.copy(), {}
            if isinstance(part, There):
                one = Aggregate("max", twin.bound(part, self.root, False))
                found = unbound(measure_at(twin.pattern, self.root, one) or _refuse())
            else:
                found = unbound(twin._measure(part, self.root))
            is_optional = any(isinstance(each, Anew | Join) for each in find(part, Step, Match))
            if isinstance(found, Measure) and found.steps and not is_optional:
                needed.append(chained(found.steps))
        elif isinstance(part, Test):
            passes_none = part.operator in ("<", "<=") or isinstance(part.value, Expression)
            found = rebuilt(
                part,
                lambda each: self.measured(
                    each, needed if passes_none and part.operator[0] == "<" else []
                ),
            )
        elif not isinstance(part, Measure | Nested | Match | Step):
            found = rebuilt(part, lambda each: self.measured(each, needed))
        return found  # type: ignore[return-value]

    def _aggregate(self, aggregate: Aggregate, node: int) -> Aggregate:
        of = self.bound(aggregate.of, node, False)
        held = sorted(things_of([of]))
        if isinstance(of, At) and has_several(of):
            of = Formula("items", (of,))
        when = aggregate.when
        if isinstance(when, Within) and held:
            end = self.pattern.links[held[0]].far if held[0] in self.pattern.links else held[0]
            when = On(
                (
                    Within(
                        _match(replace(when.match, label=self.pattern.nodes[end]), self._catalog)
                    ),
                ),
                end,
            )
            [within] = when.clauses
            if isinstance(within, Within) and replace(within.match, where=()) == Match(
                within.match.label
            ):
                when = On(within.match.where, end)
        if (
            isinstance(of, At)
            and aggregate.function in ("sum", "avg", "median")
            and self._catalog.is_literal(self.pattern.nodes.get(of.thing), of.property)
        ):
            links = self.pattern.links.items()
            self.pattern.per |= {*[x for x, link in links if of.thing in (link.near, link.far)][:1]}
        return replace(aggregate, of=of, when=when)

    def _measure(self, aggregate: Aggregate, node: int) -> At:
        pattern = self.pattern
        if any(isinstance(each, Anew | Join) for each in find(aggregate.of, Step, Match)):
            self.pattern = pattern.only({node})
        whole = self._aggregate(aggregate, node)
        found = measure_at(replace(self.pattern, per=set()), node, whole)
        self.pattern = pattern
        return found or _refuse()

    def _follow(self, steps: tuple[Step, ...], node: int) -> tuple[int, int]:
        link, optional = 0, 0
        for step in steps:
            optional = optional or node * (isinstance(step, Join) and step.optional)
            bare, label = replace(as_step(step), target=Match(None)), step.target.label
            alike = (
                number
                for number, each in self.pattern.links.items()
                if each.near == node
                and replace(each.step, tests=()) == bare
                and self.pattern.nodes[each.far] == label
                and (not isinstance(step, Anew) or self._anew.get(step) == number)
            )
            link = next(alike, 0) or self.pattern.link(
                node, bare, self.pattern.node(label, optional), optional
            )
            self._anew |= {step: link} if isinstance(step, Anew) else {}
            node = self.pattern.links[link].far
        return node, link

    def _add(self, match: Match, node: int) -> None:
        own = Match(match.label, match.nodes, (), match.excluding)
        if match.rank:
            self.pattern.require(On((Within(match),), node))
        elif own != Match(match.label):
            self.pattern.require(On((Within(own),), node))
        for clause in match.where:
            if type(clause) is Step:
                far = self.pattern.node(clause.target.label)
                self.pattern.link(node, replace(clause, target=Match(None)), far)
                self._add(clause.target, far)
            elif not match.rank:
                self.pattern.require(On((clause,), node))


def _refuse() -> NoReturn:
    raise PlanError("That is no figure of one node.")
