"""The short form of a shape, for plans of one column. It is stored with what users teach.

list :Wine  in Winery-MAKES->Wine  @node Winery  end  :Wine.price < @number  end
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from clew.agent.parser.mentions import Mention
from clew.agent.parser.schema import Element, Schema
from clew.agent.parser.slots import Unfit, values_of, way_to
from clew.cypher.plan import (
    AnyOf,
    Clause,
    Formula,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Plan,
    Rank,
    Step,
    Test,
)

_WAYS = ("out", "in", "both")
_SUMS = ("sum", "avg")
_FUNCTIONS = ("count", *_SUMS, "min", "max")


def title_of(step: Step, label: str | None) -> str:
    ends = (step.target.label, label) if step.direction == "in" else (label, step.target.label)
    return f"{ends[0]}-{step.type}->{ends[1]}"


class Writer:
    """Writes what it can. Only reading that back shows whether it was all."""

    def __init__(self, slots: Mapping[Mention, str]) -> None:
        self._slots = slots
        self.used: list[Mention] = []

    def plan(self, plan: Plan) -> list[str]:
        subject, measure, label = self._match(plan.subject), plan.measure, plan.subject.label
        if plan.goal:
            return [plan.kind, subject[0], self._match(plan.goal)[0]]
        if measure is None:
            return ["ask" if plan.kind == "exists" else plan.kind, *subject]
        if plan.group_by:
            key = f":{label}.{plan.group_by.name}"
            rest = [] if plan.keep else self._measure(measure, label)
            return [plan.keep or "by", *subject, key, *rest]
        if plan.kind == "each":
            return ["each", *subject, *self._measure(measure, label)]
        function = "get" if measure.function == "value" else measure.function
        return [function, *subject, *self._measured(measure, label)]

    def _match(self, match: Match) -> list[str]:
        named = (m for node in match.nodes or () for m in self._slots if node in m.nodes)
        titles = [*map(self._slot, dict.fromkeys(named))] or [f":{match.label}"]
        for clause in match.where:
            titles += self._clause(clause, match.label)
        titles += ["other"] * bool(match.excluding)
        if rank := match.rank:
            titles += ["top" if rank.descending else "bottom"]
            titles += [self._value(rank.count)] if rank.count > 1 else []
            titles += self._measure(rank.measure, match.label)
        return [*titles, "end"]

    def _clause(self, clause: Clause, owner: str | None) -> list[str]:
        match clause:
            case Not():
                return ["not", *self._clause(clause.clause, owner)]
            case AnyOf():
                return [x for each in clause.clauses for x in ("or", *self._clause(each, owner))][
                    1:
                ]
            case Step():
                title = title_of(clause, owner)
                tests = (x for each in clause.tests for x in self._clause(each, title))
                return [f"{clause.direction} {title}", *tests, *self._match(clause.target)]
            case Test(measure, "present" as word) | Test(measure, "=", True as word):
                return [*self._measure(measure, owner), str(word).lower()]
            case Test(measure, operator, value):
                return [*self._measure(measure, owner), operator, self._value(value)]
        raise Unfit

    def _measure(self, measure: object, owner: str | None) -> list[str]:
        if not isinstance(measure, Measure):
            raise Unfit
        return [measure.function] * (measure.function != "value") + self._measured(measure, owner)

    def _measured(self, measure: Measure, label: str | None) -> list[str]:
        titles, link, read = list[str](), label, measure.property
        for step in measure.steps:
            titles += self._clause(step, label)
            link, label = title_of(step, label), step.target.label
        titles.append(f":{link if read.on_edge else label}.{read.name}" if read else "end")
        return titles + ["end"] * (measure.function in _SUMS)

    def _value(self, value: object) -> str:
        if isinstance(value, Mean | Match):
            return "mean" if isinstance(value, Mean) else self._match(value)[0]
        alike = [m for m in self._slots if way_to(value, m) and not m.nodes]
        return self._slot(min(alike, key=self.used.count)) if alike else "zero"

    def _slot(self, mention: Mention) -> str:
        self.used.append(mention)
        return self._slots[mention]


def read(shape: Sequence[str], schema: Schema, mentions: Sequence[Mention]) -> Plan:
    """Raises `Unfit`."""
    try:
        return _Reader(shape, schema, mentions, factors=True).whole()
    except Unfit:
        return _Reader(shape, schema, mentions, factors=False).whole()


class _Reader:
    """`mentions` fill the slots in turn. With `factors`, a sum ends in a second factor or `end`."""

    def __init__(
        self, shape: Sequence[str], schema: Schema, mentions: Sequence[Mention], factors: bool
    ) -> None:
        self._titles, self._schema, self._mentions = [*shape], schema, [*mentions]
        self._factors = factors
        self._named: list[Node] = []

    def whole(self) -> Plan:
        plan = self._plan()
        if self._titles:
            raise Unfit
        return plan

    def _plan(self) -> Plan:
        kind: Any = self._take()
        if kind in ("path", "flow"):
            return Plan(kind, self._nodes(), goal=self._nodes())
        subject = self._match()
        if kind in ("list", "ask"):
            return Plan("list" if kind == "list" else "exists", subject)
        if kind == "each":
            return Plan("each", subject, self._measure())
        if kind in ("by", "most", "fewest"):
            key, keep = self._element().prop, None if kind == "by" else kind
            return Plan("group", subject, Measure("count") if keep else self._measure(), key, keep)
        return Plan("measure", subject, self._measured("value" if kind == "get" else kind))

    @property
    def _next(self) -> str:
        return self._titles[0] if self._titles else ""

    def _take(self) -> str:
        if not self._titles:
            raise Unfit
        return self._titles.pop(0)

    def _accept(self, title: str) -> bool:
        return self._next == title and bool(self._take())

    def _element(self, title: str | None = None) -> Element:
        index = self._schema.titled.get(self._take()[1:] if title is None else title)
        if index is None:
            raise Unfit
        return self._schema.elements[index]

    def _mention(self) -> Mention:
        if not self._take().startswith("@"):
            raise Unfit
        return self._mentions.pop(0)

    def _nodes(self) -> Match:
        mention = self._mention()
        self._named += mention.nodes
        return Match(mention.label, mention.nodes)

    def _match(self) -> Match:
        match = self._nodes() if self._next.startswith("@") else Match(self._element().name)
        before = len(self._named)
        while not self._accept("end"):
            if self._next.startswith("@"):
                match = replace(match, nodes=(*(match.nodes or ()), *(self._nodes().nodes or ())))
            elif self._accept("other"):
                own = (x for x in self._named[before:] if match.label in (*x.labels, ""))
                match = replace(match, excluding=tuple(dict.fromkeys(own)))
            elif self._next in ("top", "bottom"):
                descending = self._take() == "top"
                count = self._mention().number if self._next.startswith("@") else 1
                if not isinstance(count, int) or not 0 < count < 2**31:
                    raise Unfit
                match = replace(match, rank=Rank(self._measure(), descending, count))
            elif self._accept("or"):
                *rest, last = match.where
                options = last.clauses if isinstance(last, AnyOf) else (last,)
                match = replace(match, where=(*rest, AnyOf((*options, self._clause()))))
            else:
                match = replace(match, where=(*match.where, self._clause()))
        return match

    def _clause(self) -> Clause:
        if self._accept("not"):
            return Not(self._clause())
        return self._step() if self._next.partition(" ")[0] in _WAYS else self._test()

    def _step(self) -> Step:
        way, _, title = self._take().partition(" ")
        type, tests = self._element(title).name, []
        while self._next.startswith(f":{title}."):
            tests.append(self._test())
        return Step(type, cast(Any, way), self._match(), tuple(tests))

    def _measure(self) -> Measure:
        if self._next in _FUNCTIONS:
            return self._measured(self._take())
        return Measure("value", (), self._element().prop)

    def _measured(self, function: Any) -> Measure:
        steps = []
        while self._next.partition(" ")[0] in _WAYS:
            steps.append(self._step())
        read = None if self._accept("end") else self._element().prop
        if function in _SUMS and self._factors and not self._accept("end"):
            factors = (Measure("value", (), each) for each in (read, self._element().prop))
            return Measure(function, tuple(steps), formula=Formula("*", tuple(factors)))
        return Measure(function, tuple(steps), read)

    def _test(self) -> Test:
        holder = self._element(self._next[1:]) if self._next.startswith(":") else None
        measure, operator = self._measure(), cast(Any, self._take())
        if operator in ("present", "true"):
            return Test(measure, "present") if operator == "present" else Test(measure, "=", True)
        if self._next in ("zero", "mean"):
            return Test(measure, operator, 0 if self._take() == "zero" else Mean())
        if self._next.startswith("@node"):
            return Test(measure, operator, self._nodes())
        mention = self._mention()
        if own := mention.holder:
            held = self._schema.held(own.owner, own.property)
            if holder not in [self._schema.elements[index] for index in held]:
                raise Unfit
        kind = measure.property.kind if measure.property and measure.function != "count" else ""
        given = values_of(mention)
        unit = f"in {holder.info.unit}" if holder and holder.info else ""
        way = {"text": "text", "date": "period"}.get(kind, unit if unit in given else "number")
        if way not in given:
            raise Unfit
        return Test(measure, operator, given[way])
