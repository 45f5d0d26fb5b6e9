"""A plan as the grammar would gather it: all conditions on its subject, and bare routes elsewhere.

What no wording tells is left out: rounding, how often a row repeats, and what settles a tie.
"""

from dataclasses import dataclass, replace

from clew.agent.parser.sources import Unspellable
from clew.cypher.catalog import Catalog
from clew.cypher.clauses import chained, conjuncts
from clew.cypher.operations import is_value, kind_of
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    AllOf,
    Clause,
    Constant,
    Expression,
    Formula,
    Join,
    Match,
    Measure,
    Nested,
    Order,
    Part,
    Plan,
    Rank,
    Step,
    Test,
)
from clew.cypher.rows import (
    Route,
    aggregates_in,
    as_step,
    as_table,
    routes_in,
    things_in,
)
from clew.cypher.shape import is_named
from clew.cypher.traversal import find, rewritten

_SILENT = ("round", "whole", "number", "text", "lower", "upper", "trim", "abs", "items")
_CALLED = {"month number": "month", "weekday number": "weekday", "day number": "day"}
_UNITS = {60: "minutes", 3_600: "hours", 86_400: "days"}


@dataclass(frozen=True)
class Outline:
    subject: Match
    columns: tuple[Expression, ...] = ()
    by: tuple[Expression, ...] = ()
    order: tuple[Order, ...] = ()
    is_grouped: bool = False
    some: int | None = None
    """How many rows will do, where it makes no difference which."""


def outline_of(plan: Plan, catalog: Catalog) -> Outline:
    plan = rewritten(plan, lambda each: _with_rows_taken_in(each, catalog))
    if plan.kind == "exists":
        return Outline(_measures_said(plan.subject))
    if plan.kind == "each" and plan.measure and plan.measure.steps:
        plan = replace(
            plan,
            subject=replace(plan.subject, where=(*plan.subject.where, chained(plan.measure.steps))),
        )
    is_short = plan.kind == "group"
    table = rewritten(
        as_table(plan, catalog), lambda each: _unjoined(each, is_short), (Nested, Match)
    )
    columns = [*dict.fromkeys(map(plain, table.columns))]
    columns.sort(
        key=lambda each: (
            bool(aggregates_in([each])) or (isinstance(each, Measure) and each.function != "value")
        )
    )
    keys = [each for each in columns if not aggregates_in([each]) and things_in([each])]
    grouped = bool(keys or table.by) and bool(
        aggregates_in([*columns, *table.order, *table.having])
    )
    subject, order = (
        _gathered(table),
        [each for each in table.order if kind_of(each.by) != "node" or len(table.order) == 1],
    )
    rows = (each for each in table.where if not _is_bookkeeping(each))
    subject = replace(subject, where=(*subject.where, *rows, *table.having))
    if table.cut and (subject.rank or not table.cut.count or (table.cut.skip and not order)):
        raise Unspellable("a limit beside a rank")
    some = table.cut.count if table.cut and not order else None
    if table.cut and table.cut.count and order:
        first = order[0]
        subject = replace(
            subject, rank=Rank(first.by, first.descending, table.cut.count, table.cut.skip)
        )
        order = []
    elif is_short or plan.kind == "each":
        order = []
    if subject.rank and len(columns) > 1:
        columns = [each for each in columns if each != plain(subject.rank.measure)] or columns
    if (
        len(columns) == 2
        and order
        and columns[1] == plain(order[0].by)
        and not aggregates_in(columns)
    ):
        columns = columns[:1] if is_value(columns[1]) else columns
    is_default = (
        grouped
        and len(order) == 1
        and plain(order[0].by) in keys
        and isinstance(plain(order[0].by), Formula)
    )
    by = tuple(each for each in table.by if grouped and plain(each) not in columns)
    subject = _measures_said(_hoisted(subject) if keys and not grouped else subject)
    return Outline(subject, tuple(columns), by, () if is_default else tuple(order), grouped, some)


def plain(term: Expression) -> Expression:
    match term:
        case Formula(operator, (inner, *_)) if operator in _SILENT and isinstance(
            inner, Expression
        ):
            return plain(inner)
        case Formula("else", (inner, Constant())) if isinstance(inner, Expression):
            return plain(inner)
        case Formula(operator) if operator in _CALLED:
            return plain(replace(term, operator=_CALLED[operator]))
        case Formula("/", (inner, Constant(size))) if isinstance(inner, Expression):
            found = plain(inner)
            if isinstance(found, Formula) and found.operator == "seconds" and size in _UNITS:
                return replace(found, operator=_UNITS[int(size)])  # type: ignore[arg-type]
        case Formula("/", (Aggregate(when=when), Aggregate())) if when:
            return replace(term, operator="share")
        case Formula(operator, (Formula("day", (inner,)), *rest)) if isinstance(inner, Expression):
            return plain(Formula(operator, (inner, *rest)))
        case Formula(operator, (first, Formula("day", (inner,)))):
            return plain(Formula(operator, (first, inner)))
        case Aggregate():
            return replace(
                term, of=plain(term.of), distinct=term.distinct and term.function == "count"
            )
    return term


def _with_rows_taken_in(part: Part, catalog: Catalog) -> Part:
    """Being among the nodes of a table's rows is meeting its conditions."""
    if not isinstance(part, Match):
        return part
    part = replace(part, where=tuple(_unrolled(each, part.label) for each in part.where))
    for clause in part.where:
        match clause:
            case Test(own, "=", Nested(rows, "value")) if (own,) == (SELF,) == rows.columns:
                inner = outline_of(rows, catalog).subject
                if inner.label == part.label and not (inner.rank or inner.nodes):
                    where = (*inner.where, *(each for each in part.where if each != clause))
                    return replace(part, where=where, excluding=part.excluding + inner.excluding)
    return part


def _unrolled(clause: Clause, label: str | None) -> Clause:
    """Exactly two steps are one and then another."""
    if type(clause) is not Step or clause.hops not in ((2, 2), (3, 3)):
        return clause
    one = replace(clause, hops=(1, 1))
    return chained((*[replace(one, target=Match(label))] * (clause.hops[0] - 1), one))


def _unjoined(part: Part, is_required: bool) -> Part:
    """A named node that nothing links to the rest is a plan of its own."""
    if isinstance(part, Join) and is_required:
        return replace(part, optional=False)
    if (
        isinstance(part, Measure)
        and part.steps
        and isinstance(join := part.steps[0], Join)
        and join.apart
    ):
        if not is_named(join.target):
            raise Unspellable("two sets with no link between them")
        rest = replace(part, steps=tuple(map(as_step, part.steps[1:])))
        return Nested(Plan("table", join.target, columns=(rest,)))
    return part


def _gathered(table: Plan) -> Match:
    """The subject, with a clause for each join that has a condition at it or beyond it."""
    routes = routes_in(table)

    def at(match: Match, route: Route) -> Match:
        steps = []
        for each in (each for each in routes if each[:-1] == route):
            step = replace(as_step(each[-1]), target=at(each[-1].target, each))
            if step.tests or step.target != Match(step.target.label):
                if each[-1].optional:
                    raise Unspellable("a condition on an optional join")
                steps.append(step)
        return replace(match, where=(*steps, *match.where))

    return at(table.subject, ())


def _measures_said(match: Match) -> Match:
    """With a clause for the conditions of a measure that leaves out the nodes that have none."""

    def change(part: Part) -> Part:
        if not isinstance(part, Match):
            return part
        tests = (
            x
            for x in part.where
            if isinstance(x, Test) and x.operator in (">", ">=", "=") and x.value != 0
        )
        keys = [x.measure for x in tests] + [x.measure for x in [part.rank] if x and x.descending]
        where = list(_with_bounds(part.where))
        for measure in (
            x for key in keys for x in find(key, Measure, (Measure, Nested, Aggregate))
        ):
            if (
                measure.function != "value"
                and measure.steps
                and not isinstance(measure.steps[0], Join)
            ):
                clause = chained(measure.steps)
                own = [
                    x
                    for x in where
                    if type(x) is Step
                    and (x.type, x.direction, x.target.label)
                    == (clause.type, clause.direction, clause.target.label)
                ]
                if _is_bare(clause):
                    where = [x for x in where if not (x in own and _is_bare(x))]
                elif not own:
                    where.append(clause)
        return replace(part, where=tuple(where))

    return rewritten(match, change, Nested)


def _with_bounds(clauses: tuple[Clause, ...]) -> list[Clause]:
    """A test that a value is present says nothing beside another of the same value."""
    tested = {
        each.measure for x in clauses for each in find(x, Test, Step) if each.operator != "present"
    }
    flat = conjuncts(AllOf(clauses))
    return [
        x
        for x in flat
        if not (isinstance(x, Test) and x.operator == "present" and x.measure in tested)
    ]


def _hoisted(match: Match) -> Match:
    """The maker of the cheapest wine is the maker whose wine is cheapest."""
    steps: list[Step] = []
    inner = match
    while (
        inner.rank is None
        and inner.nodes is None
        and len(inner.where) == 1
        and type(step := inner.where[0]) is Step
    ):
        steps.append(step)
        inner = step.target
    rank = inner.rank
    if not steps or not rank or rank.count > 1 or not is_value(rank.measure) or rank.measure.steps:
        return match
    steps[-1] = replace(steps[-1], target=replace(inner, rank=None))
    bare = tuple(replace(each, target=Match(each.target.label), tests=()) for each in steps)
    clause = chained(
        (*(replace(x, target=replace(x.target, where=())) for x in steps[:-1]), steps[-1])
    )
    where = () if _is_bare(clause) else (clause,)
    return replace(
        match, where=where, rank=replace(rank, measure=replace(rank.measure, steps=bare))
    )


def _is_bare(step: Step) -> bool:
    matches = (
        replace(x, where=()) == Match(x.label) and all(type(y) is Step for y in x.where)
        for x in find(step, Match)
    )
    return all(matches) and not any(find(step, Test))


def _is_bookkeeping(clause: Clause) -> bool:
    """That two relationships differ, or that a pair comes once."""
    if not isinstance(clause, Test):
        return False
    read = clause.measure
    is_id = isinstance(read, Formula) and read.operator == "id"
    return is_id or clause.operator == "present" or (is_value(read) and read.property == LINK)
