"""A plan as the actions that build it, or one that asks the same, in one agreed order.

Training takes its labels from here, and a follow-up the plan that it may change.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from clew.agent.parser.actions import KEYWORDS, Pointed, Token
from clew.agent.parser.building import Anew
from clew.agent.parser.grammar import SEVERAL
from clew.agent.parser.mentions import Holder, Mention
from clew.agent.parser.outlines import Outline, outline_of, plain
from clew.agent.parser.schema import Hop, Schema, Sort
from clew.agent.parser.sources import Said, Unspellable, as_period
from clew.cypher.clauses import REVERSED, chained, conjuncts
from clew.cypher.operations import is_value, kind_of
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    AllOf,
    AnyOf,
    Clause,
    Constant,
    Expression,
    Formula,
    Join,
    Match,
    Mean,
    Measure,
    Nested,
    Node,
    Not,
    Part,
    Plan,
    Range,
    Rank,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import as_step, route_of
from clew.cypher.shape import is_named
from clew.cypher.traversal import find, rewritten

Tokens = list[Token]
_LAST = 10_000
_OF_THE_SCHEMA = ("labels", "keys", "type")


def transcribed(plan: Plan | None, schema: Schema, sources: Said) -> Tokens:
    """Raises `Unspellable`."""
    return ["none"] if plan is None else _Scribe(schema, sources).plan(plan)


class _Scribe:
    def __init__(self, schema: Schema, sources: Said) -> None:
        self._schema, self._sources = schema, sources
        self._is_first = False
        """Whether no pointer has set the subject yet."""

    def plan(self, plan: Plan) -> Tokens:
        if plan.goal:
            ends = [self._sources.nodes(each) for each in (plan.subject, plan.goal)]
            if any(len(each) != 1 for each in ends):
                raise Unspellable("a path between sets")
            along = map(self._of_the_type, plan.along)
            return [plan.kind, *ends[0], *ends[1], *along, "length" if plan.measure else "end"]
        if plan.parts:
            return [
                *self.plan(plan.parts[0])[:-1],
                "also",
                *self.plan(
                    replace(plan, parts=plan.parts[1:]) if plan.parts[2:] else plan.parts[1]
                ),
            ]
        if about := [x for x in find(plan, Formula, Nested) if x.operator in _OF_THE_SCHEMA]:
            return self._of_the_schema(plan, about)
        outline = outline_of(plan, self._schema.catalog)
        label = self._label(outline.subject)
        if plan.kind == "exists":
            return ["ask", self._pointed(label), *self._body(outline.subject, label, None), "end"]
        return self._table(outline, label)

    def _of_the_schema(self, plan: Plan, about: list[Formula]) -> Tokens:
        if plan.subject.where or plan.subject.nodes or plan.cut or plan.where:
            raise Unspellable("a node's labels")
        if len({each.operator for each in about}) > 1:
            return ["schema"]
        if about[0].operator != "keys":
            kind = "labels" if about[0].operator == "labels" else "types"
            return [kind, "count" if plan.columns[1:] else "end"]
        types = [step.type for step in find(about[0], Step)]
        return ["keys", self._of_the_type(types[0]) if types else Pointed(plan.subject.label or "")]

    def _of_the_type(self, type: str) -> Pointed:
        patterns = (x.title for x in self._schema.elements if x.second >= 0 and x.name == type)
        return Pointed(next(patterns, type))

    def _table(self, outline: Outline, label: int) -> Tokens:
        subject = outline.subject
        first = next(find(outline.columns[0], Measure, (Nested, Measure)), SELF)
        is_on_a_link = len(first.steps) == 1 and first.property and first.property.on_edge
        self._is_first = (not first.steps and not first.formula) or bool(
            is_on_a_link and is_value(first)
        )
        tokens: Tokens = ["group" if outline.is_grouped else "show"]
        tokens += [] if self._is_first else ["from", self._pointed(label)]
        for column in outline.columns:
            tokens += self._term(column, label, subject)
        self._is_first = False
        tokens += ["where", *self._body(subject, label, None)]
        for key in outline.by:
            tokens += ["per", *self._term(key, label, subject)]
        for each in outline.order:
            tokens += ["down" if each.descending else "up", *self._term(each.by, label, subject)]
        if outline.some:
            if isinstance(amount := self._sources.number(outline.some), str):
                raise Unspellable("no mention gives the amount")
            tokens += ["any", amount]
        return [*tokens, "end"]

    def _body(self, match: Match, label: int, hop: Hop | None) -> Tokens:
        named = [Within(Match(match.label, match.nodes))] * (match.nodes is not None)
        is_other = bool(match.excluding) and self._is_named_elsewhere(match)
        left_out = [
            Not(Within(Match(match.label, (node,)))) for node in match.excluding * (not is_other)
        ]
        parts = [
            self._clause(each, label, hop, match) for each in (*named, *match.where, *left_out)
        ]
        tokens = [token for each in sorted(parts, key=_position) for token in each]
        tokens += ["other"] * is_other
        return tokens + (self._rank(match.rank, label, match) if match.rank else [])

    def _is_named_elsewhere(self, match: Match) -> bool:
        below = (each.nodes or () for clause in match.where for each in find(clause, Match))
        return {node for nodes in below for node in nodes} >= {*match.excluding}

    def _rank(self, rank: Rank, label: int, match: Match) -> Tokens:
        tokens: Tokens = ["top" if rank.descending else "bottom"]
        if rank.skip and rank.count > 1:
            raise Unspellable("several rows after some others")
        if rank.skip:
            tokens.append(self._amount(rank.skip + 1, "ordinal"))
        elif rank.count > 1:
            tokens.append(self._amount(rank.count, "number"))
        return tokens + self._term(rank.measure, label, match, is_idle=rank.descending)

    def _amount(self, number: int, kind: str) -> Token:
        try:
            found = self._sources.number(number, kind=kind)
        except Unspellable:
            found = ""
        if isinstance(found, str) and not (kind == "number" and SEVERAL <= number <= 2 * SEVERAL):
            raise Unspellable("no mention gives the amount")
        return "several" if isinstance(found, str) else found

    def _clause(self, clause: Clause, label: int, hop: Hop | None, match: Match) -> Tokens:
        def inner(each: Clause) -> Tokens:
            return self._clause(each, label, hop, match)

        match clause:
            case AnyOf() | AllOf() if clause.clauses:
                parts = sorted(map(inner, clause.clauses), key=_position)
                return _between(parts, "or" if isinstance(clause, AnyOf) else "and")
            case Within(Match(name, None, (), (), None)) if name:
                return ["is", Pointed(name)]
            case Within(inside) if is_named(inside):
                return _between([[each, "here"] for each in self._sources.nodes(inside)], "or")
            case Not(Within(inside)) if is_named(inside):
                return [x for each in self._sources.nodes(inside) for x in ("isnt", each, "here")]
            case Not(Test(measure, "present")):
                return [*self._term_tested(measure, label, hop, match), "missing"]
            case Not(Test(_, "=", bool() as value) as test):
                return inner(replace(test, value=not value))
            case Not(Test(measure, "=", str()) as test) if is_value(measure) and not measure.steps:
                return inner(replace(test, operator="<>"))
            case Not(AnyOf(options)):
                return [token for each in options for token in inner(Not(each))]
            case Not(each) if not isinstance(each, AllOf):
                return ["not", *inner(each)]
            case Step():
                return self._chain(clause, label)
            case Test():
                return self._test(clause, label, hop, match)
        raise Unspellable("a set within a set")

    def _chain(self, step: Step, label: int) -> Tokens:
        """What is said first of the node at its end, with the whole route to it in between."""
        steps = [step]
        while not (step.tests or step.repeats) and replace(
            step.target, where=(), excluding=()
        ) == Match(step.target.label):
            if len(step.target.where) != 1 or type(step.target.where[0]) is not Step:
                break
            steps.append(step := step.target.where[0])
        named = step.target.nodes or ()
        route, end, hop = self._route(steps, label, named * (len(named) == 1))
        body = self._body(replace(step.target, where=(*step.target.where, *step.tests)), end, hop)
        head = 2 if body[:1] == ["isnt"] else 1
        if not body or isinstance(body[head - 1], str) or body[head : head + 1] != ["here"]:
            return [self._pointed(end), *route, *body, "end"]
        return [*body[:head], *route, *body[head + 1 :], "end"]

    def _test(self, test: Test, label: int, hop: Hop | None, match: Match) -> Tokens:
        measure, operator, value = plain(test.measure), test.operator, test.value
        value = plain(value) if isinstance(value, Expression) else value
        match measure, value:
            case Formula("day", (Measure() as measure,)), Formula("day", (Measure() as value,)):
                pass
        if is_value(measure) and is_value(value):
            if measure.property == value.property and operator in ("=", "<>"):
                one, other = sorted((measure, value), key=lambda each: -len(each.steps))
                read = self._read(one, label, hop)
                return [
                    *["not"] * (operator == "<>"),
                    "same",
                    *read,
                    *self._read(other, label, hop)[1:],
                ]
            if measure.steps and not value.steps and operator in REVERSED:
                measure, operator, value = value, REVERSED[operator], measure
        if is_value(measure) and measure.steps:
            if isinstance(value, Expression) and not isinstance(value, Nested):
                raise Unspellable("a comparison of two neighbours")
            *steps, last = map(as_step, measure.steps)
            own = replace(test, measure=replace(measure, steps=()))
            last = replace(last, target=replace(last.target, where=(*last.target.where, own)))
            return self._chain(chained((*steps, last)), label)
        if (
            is_value(measure)
            and measure.property
            and isinstance(value, str)
            and operator in ("=", "<>")
        ):
            owner = hop.pattern if hop and measure.property.on_edge else label
            holder = Holder(self._schema.elements[owner].name, measure.property.name)
            if kind_of(measure) == "text" and (mention := self._sources.value(holder, value)):
                return [*["isnt"] * (operator == "<>"), mention, "here"]
        is_idle = operator in (">", ">=") or (operator == "=" and value != 0)
        tested = self._term_tested(measure, label, hop, match, is_idle)
        return tested + self._compared(
            replace(test, measure=measure, operator=operator, value=value),
            tested,
            label,
            hop,
            match,
        )

    def _compared(
        self, test: Test, tested: Tokens, label: int, hop: Hop | None, match: Match
    ) -> Tokens:
        operator, value, kind = test.operator, test.value, kind_of(test.measure)
        index = self._schema.titled.get(tested[0].title) if isinstance(tested[0], Pointed) else None
        element = self._schema.elements[index] if index is not None else None
        unit = (
            element.info.unit
            if element and element.info
            else {"distance": "m"}.get(str(tested[0]), str(tested[0]))
        )
        is_flag = element and element.sort == Sort.FLAG and value in (0, 1)
        if operator == "present":
            return [operator]
        if (isinstance(value, bool) or is_flag) and operator in ("=", "<>"):
            return ["true" if bool(value) == (operator == "=") else "false"]
        if operator not in KEYWORDS or value is None:
            raise Unspellable("a pattern of text")
        if isinstance(value, Mean | Match | Expression):
            return [operator, *self._other(test, value, label, hop, match)]
        if kind == "date" and operator not in ("contains", "starts", "ends"):
            return self._period(operator, as_period(value))
        if isinstance(value, str) or kind == "text":
            return [operator, self._sources.quotation(str(value), operator not in ("=", "<>"))]
        if isinstance(value, Range) and operator == "=":
            return self._bounds(value, unit)
        if not isinstance(value, int | float | Range):
            raise Unspellable("a date against a number")
        if isinstance(value, int) and "count" in tested and operator in (">=", ">"):
            other = (">", value - 1) if operator == ">=" else (">=", value + 1)
            with suppress(Unspellable):
                if not isinstance(found := self._sources.number(value), str):
                    return [operator, found]
            with suppress(Unspellable):
                if not isinstance(found := self._sources.number(other[1]), str):
                    return [other[0], found]
        return [operator, self._sources.number(value, unit)]

    def _bounds(self, span: Range, unit: str) -> Tokens:
        try:
            return ["=", self._sources.number(span)]
        except Unspellable:
            assert isinstance(span.low, int | float) and isinstance(span.high, int | float)
            return [
                "between",
                self._sources.number(span.low, unit),
                self._sources.number(span.high, unit),
            ]

    def _period(self, operator: str, span: Range) -> Tokens:
        try:
            return [*self._sources.period(operator, span)]
        except Unspellable:
            if operator != "=":
                raise
        (first, low), (_, high) = self._sources.period(">=", span), self._sources.period("<=", span)
        if first != ">=":
            raise Unspellable("a period that starts after a mention")
        return ["between", low, high]

    def _other(
        self,
        test: Test,
        value: Mean | Match | Expression,
        label: int,
        hop: Hop | None,
        match: Match,
    ) -> Tokens:
        """What a value is compared with, where that is not given outright."""
        if isinstance(value, Nested):
            plan = value.plan
            columns = outline_of(plan, self._schema.catalog).columns if not plan.parts else ()
            first, *_ = columns or (None,)
            own = plain(test.measure)
            if value.function != "value" and first is not None:
                first = Aggregate(value.function, first, value.function == "count")
                plan = Plan("table", plan.subject, columns=(first,))
            if first == Aggregate("avg", own) and plan.subject == Match(match.label):
                value = Mean()
            elif first == own and is_named(plan.subject) and plan.subject.label == match.label:
                value = plan.subject
            else:
                return ["nested", *self.plan(plan)]
        if isinstance(value, Mean):
            return ["mean"]
        if isinstance(value, Match):
            found = self._sources.nodes(value) if is_named(value) else []
            return (
                [*found]
                if len(found) == 1
                else ["nested", *self.plan(Plan("table", value, columns=(test.measure,)))]
            )
        return self._read(value, label, hop) if is_value(value) else self._term(value, label, match)

    def _term_tested(
        self, measure: Expression, label: int, hop: Hop | None, match: Match, is_idle: bool = False
    ) -> Tokens:
        if is_value(measure):
            if measure.steps:
                raise Unspellable("a neighbour that lacks a value")
            return self._read(measure, label, hop)
        return self._term(measure, label, match, is_idle, hop)

    def _term(
        self,
        term: Expression,
        label: int,
        match: Match,
        is_idle: bool = False,
        hop: Hop | None = None,
    ) -> Tokens:
        """`is_idle` says that nodes with nothing to measure make no difference."""

        def inner(each: object) -> Tokens:
            if not isinstance(each, Expression):
                raise Unspellable("a choice between values")
            return self._term(each, label, match, is_idle, hop)

        match term := plain(term):
            case Constant(value) if value is not None and not isinstance(value, str):
                if isinstance(value, int | float):
                    return [self._sources.number(value)]
                return [self._sources.period("=", as_period(value))[1]]
            case Nested(plan, "value") if is_named(plan.subject) and not plan.parts:
                self._is_first, [named, *_] = False, self._sources.nodes(plan.subject)
                [column, *_] = outline_of(plan, self._schema.catalog).columns
                return [
                    "of",
                    named,
                    *self._term(column, self._label(plan.subject), plan.subject, True),
                ]
            case Formula("now"):
                return ["today"]
            case Formula("point", (Measure() as latitude, _)):
                return self._read(replace(latitude, property=None), label, hop, match)
            case Formula("share", (Aggregate(when=when) as part, Aggregate())) if when:
                return ["share", *self._aggregate(part, label, match)[1:]]
            case Formula("point", (Nested(plan, "value"), _)) if is_named(plan.subject):
                self._is_first, [named, *_] = False, self._sources.nodes(plan.subject)
                return ["of", named, self._pointed(self._label(plan.subject)), "here"]
            case Formula(operator, operands) if operator in KEYWORDS:
                keyword = "percent" if operator == "share" else operator
                return [keyword, *(token for each in operands for token in inner(each))]
            case Aggregate():
                return self._aggregate(term, label, match)
            case Measure() if is_value(term):
                return self._read(term, label, hop, match)
            case Measure() if joins := route_of(term):
                route, end, _ = self._route(joins, label)
                rest = replace(term, steps=term.steps[len(joins) :])
                there = _along(match, joins)
                return ["at", self._pointed(end), *route, *self._term(rest, end, there, is_idle)]
            case Measure():
                return self._measure(term, label, match, is_idle)
        raise Unspellable(f"the formula {getattr(term, 'operator', type(term).__name__)}")

    def _measure(self, measure: Measure, label: int, match: Match, is_idle: bool) -> Tokens:
        """A figure of one node. It shares the nodes of a clause that takes its first step."""
        steps = measure.steps
        shared = [x for x in match.where if type(x) is Step and steps and _same_way(x, steps[0])]
        has_own = any(x.tests or x.target != Match(x.target.label) for x in steps)
        is_shared = (bool(shared) and (has_own or _is_bare(shared[0]))) or (
            is_idle and not shared and not has_own
        )
        bare = tuple(replace(x, target=Match(x.target.label), tests=()) for x in steps)
        when = None
        if has_own and not is_shared:
            if steps[:-1] != bare[:-1] or steps[-1].tests:
                raise Unspellable("conditions along a measure's way")
            when = Within(steps[-1].target)
        if steps and not is_shared:
            bare = (Anew(**vars(bare[0])), *bare[1:])
        of: Expression = Measure("value", bare, measure.property)
        if measure.formula:
            of = rewritten(
                measure.formula,
                lambda x: replace(x, steps=bare + x.steps) if isinstance(x, Measure) else x,
                Measure,
            )
        if measure.function == "value":
            return self._term(of, label, match)
        return self._aggregate(
            Aggregate(measure.function, of, when=when), label, Match(match.label)
        )

    def _aggregate(self, aggregate: Aggregate, label: int, match: Match) -> Tokens:
        of = plain(aggregate.of)
        if aggregate.function == "value":
            return self._term(of, label, match)
        if (
            aggregate.function == "count"
            and is_value(of)
            and of.property
            and of.property != LINK
            and not aggregate.distinct
        ):
            of = replace(of, property=LINK if of.property.on_edge else None)
        tokens = [aggregate.function, *self._term(of, label, match)]
        if aggregate.when is None:
            return tokens
        steps = of.steps if isinstance(of, Measure) else ()
        end = self._route(steps, label)[1]
        kept = Match(
            self._schema.elements[end].name, where=conjuncts(_from_there(aggregate.when, steps))
        )
        if isinstance(aggregate.when, Within):
            kept = aggregate.when.match
        return ["only", *tokens, *self._body(kept, end, None), "end"]

    def _read(
        self, read: Measure, label: int, hop: Hop | None, match: Match | None = None
    ) -> Tokens:
        """A pointer and its route. In `match`, a clause may take the same way to other nodes."""
        route, end, last = self._route(read.steps, label)
        hop, first = last or hop, read.steps[:1]
        owner = hop.pattern if hop and read.property and read.property.on_edge else end
        title = self._schema.elements[owner].title
        pointed = Pointed(
            title
            if read.property in (None, LINK)
            else f"{title}.{getattr(read.property, 'name', '')}"
        )
        if self._is_first:
            self._is_first = False
            return [pointed, *route[:-1]]
        is_optional = first and isinstance(first[0], Join) and first[0].optional
        return [
            pointed,
            *["optional"] * bool(is_optional),
            *["all"] * bool(first and isinstance(first[0], Anew)),
            *route,
        ]

    def _route(
        self, steps: Sequence[Step], label: int, goal: Sequence[Node] = ()
    ) -> tuple[Tokens, int, Hop | None]:
        tokens: Tokens = []
        hop = None
        for step in steps:
            target = self._schema.labels.get(
                step.target.label or "", None if step.target.label is None else -1
            )
            ways = [
                x
                for x in self._schema.hops[label]
                if self._schema.elements[x.pattern].name in step.types
                and step.direction in (x.direction, "both")
            ]
            ways.sort(key=lambda x: (x.direction != step.direction, target not in (None, x.target)))
            if (
                not ways
                or (target not in (None, ways[0].target) and not step.repeats)
                or (isinstance(step, Join) and step.apart)
            ):
                raise Unspellable("a step that the schema lacks")
            hop = ways[0]
            tokens.append(self._pointed(hop.pattern, hop.direction))
            for type in (
                each for each in step.types if each != self._schema.elements[hop.pattern].name
            ):
                beside = (
                    x
                    for end in (hop.source, hop.target)
                    for x in self._schema.hops[end]
                    if x.direction == hop.direction
                )
                other = next(
                    (x for x in beside if self._schema.elements[x.pattern].name == type), None
                )
                tokens += ["also", self._pointed(other.pattern, other.direction)] if other else []
            if step.repeats:
                least, most = step.hops
                tokens += self._reach(least, most)
            tokens += ["other"] * any(node in step.target.excluding for node in goal)
            label = hop.target if target is None else target
        return [*tokens, "here"], label, hop

    def _reach(self, least: int, most: int | None) -> Tokens:
        with suppress(Unspellable):
            if most and least == 1 and not isinstance(found := self._sources.number(most), str):
                return ["up to", found]
        if most is not None and most < 5:
            raise Unspellable("a number of steps that no mention gives")
        return ["repeat" if least else "or itself"]

    def _label(self, match: Match) -> int:
        if match.label not in self._schema.labels:
            raise Unspellable("a set with no label")
        return self._schema.labels[match.label]

    def _pointed(self, index: int, way: str = "out") -> Pointed:
        return Pointed(self._schema.elements[index].title, way)


def _position(tokens: Tokens) -> int:
    """Clauses go in the order of their words, after those that an earlier plan had."""
    mentions = [each for each in tokens if isinstance(each, Mention)]
    return min(
        (m.start if m.is_said else -1 if m.earlier else _LAST for m in mentions), default=_LAST + 1
    )


def _between(parts: Iterable[Tokens], keyword: str) -> Tokens:
    return [token for each in parts for token in (keyword, *each)][1:]


def _same_way(one: Step, other: Step) -> bool:
    return (
        all(getattr(one, x) == getattr(other, x) for x in ("type", "direction", "hops"))
        and one.target.label == other.target.label
    )


def _is_bare(step: Step) -> bool:
    return not any(find(step, Test)) and not any(each.nodes for each in find(step, Match))


def _along(match: Match, steps: Sequence[Step]) -> Match:
    """The match at the end of the clauses that take these steps."""
    for step in steps:
        alike = (x.target for x in match.where if type(x) is Step and _same_way(x, step))
        match = next(alike, Match(step.target.label))
    return match


def _from_there(clause: Clause, steps: Sequence[Step]) -> Clause:
    """A test of a row, as one of the node at the end of these steps."""

    def moved(part: Part) -> Part:
        if not isinstance(part, Measure):
            return part
        shared = len(
            [*takewhile(lambda pair: _same_way(*pair), zip(steps, part.steps, strict=False))]
        )
        if shared < len(steps):
            raise Unspellable("a condition on another node than is counted")
        return replace(part, steps=part.steps[shared:])

    return rewritten(clause, moved, (Measure, Step, Nested))
