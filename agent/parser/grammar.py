"""The grammar of plans: which actions may come next, and the plan that a run of them builds.

Each rule is a generator that yields a `Choice` and is sent the action taken. Only what the schema
holds, and only what type-checks, is offered. An action first points at what the words speak of,
and a route to it follows: `show Wine where “Chile” <MAKES here end end`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import cast

from clew.agent.parser.actions import KEYWORD, KEYWORDS
from clew.agent.parser.building import Request, schema_plan
from clew.agent.parser.mentions import Mention
from clew.agent.parser.routes import Choice, Place, Rule, Spot
from clew.agent.parser.schema import Sort
from clew.agent.parser.terms import Terms
from clew.cypher.clauses import all_of, chained
from clew.cypher.operations import kind_of
from clew.cypher.plan import (
    SELF,
    AllOf,
    AnyOf,
    Clause,
    Cut,
    Expression,
    Formula,
    Match,
    Mean,
    Measure,
    Nested,
    Node,
    Not,
    Operator,
    Order,
    Plan,
    PlanKind,
    Range,
    Rank,
    Scalar,
    Test,
    Within,
)
from clew.cypher.units import UNITS, converted

MAX_ACTIONS = 64
SEVERAL = 5
"""How many of the best a plural asks for when it gives no number."""
NUMBERS = {"zero": 0, "one": 1, "two": 2}
_KINDS = KEYWORDS[: KEYWORD["keys"] + 1]
_ORDER = ("=", "<>", "<", "<=", ">", ">=", "between")
_TEXT = ("contains", "starts", "ends")


@dataclass
class Builder(Terms):
    """Builds one plan. `quote` gives the words that start at a word, as text to look for."""

    quote: Callable[[int], Mention] | None = None
    named: list[Node] = field(default_factory=list)

    def plan(self, kinds: tuple[str, ...] = _KINDS) -> Rule[Plan | None]:
        if len(self.offered("node")) < 2:
            kinds = tuple(each for each in kinds if each not in ("path", "flow"))
        self.parent = yield self.choose(Place.KIND, Spot(), kinds)
        kind, at, catalog = KEYWORDS[self.parent], Spot(), self.actions.schema.catalog
        if kind == "none":
            return None
        if kind in ("path", "flow"):
            return (yield from self._path(kind))
        if kind in ("labels", "types"):
            is_counted = (yield self.choose(Place.COLUMN, at, ("end", "count"))) == KEYWORD["count"]
            return schema_plan(kind, None, is_counted, catalog)
        if kind == "schema":
            return schema_plan(kind, None, False, catalog)
        if kind == "keys":
            elements = self.actions.schema.elements
            owners = {
                x: elements[i] for x, i in self.actions.elements.items() if not elements[i].prop
            }
            owner = owners[(yield self.choose(Place.SUBJECT, at, (), owners.keys))]
            return schema_plan(
                "keys" if owner.second < 0 else "link keys", owner.name, False, catalog
            )
        if kind == "ask":
            label = yield from self._subject(at)
            return Request("exists", (yield from self.body(at, Match(label))))
        columns: list[Expression] = []
        while True:
            keywords = self.term_keywords("any") + (
                ["where"] if columns else ["from"] * (at.label < 0)
            )
            action = yield self.choose(Place.COLUMN, at, keywords, lambda: self.pointers("any"))
            if action == KEYWORD["where"]:
                break
            if action == KEYWORD["from"]:
                yield from self._subject(at)
            else:
                columns.append((yield from self.term_from(action, at)))
        plan = Request("table", columns=tuple(columns), distinct=kind == "group")
        return (yield from self._table(plan, at))

    def body(self, at: Spot, match: Match) -> Rule[Match]:
        while (action := (yield self._clause_choice(at, match))) != KEYWORD["end"]:
            match = yield from self._with(action, at, match)
        return match

    def _table(self, plan: Request, at: Spot) -> Rule[Plan]:
        match = Match(self.actions.schema.elements[at.label].name if at.label >= 0 else None)
        self.parent = KEYWORD["where"]
        while True:
            further = ["up", "down", "also", *["per"] * plan.distinct] * (not self.nesting)
            further += ["any"] * bool(self.counts() and not (self.nesting or plan.cut))
            action = yield self._clause_choice(at, match, *further)
            if action == KEYWORD["end"]:
                return replace(plan, subject=match)
            if action == KEYWORD["also"]:
                self.nesting += 1
                other = yield from self.plan(("show", "group"))
                return Plan("union", parts=(replace(plan, subject=match), cast(Plan, other)))
            if action == KEYWORD["any"]:
                amount = self.take((yield self.choose(Place.KEY, at, (), self.counts))).number
                plan = replace(plan, cut=Cut(cast(int, amount), ties=False))
            elif action in (KEYWORD["up"], KEYWORD["down"], KEYWORD["per"]):
                self.parent = action
                key = yield from self.term(at, place=Place.KEY)
                order = (*plan.order, Order(key, action == KEYWORD["down"]))
                plan = (
                    replace(plan, by=(*plan.by, key))
                    if action == KEYWORD["per"]
                    else replace(plan, order=order)
                )
                self.parent = KEYWORD["where"]
            else:
                match = yield from self._with(action, at, match)

    def _subject(self, at: Spot) -> Rule[str]:
        labels = [*map(self.actions.element, self.actions.hops)]
        at.label = self.actions.elements[(yield self.choose(Place.SUBJECT, at, (), lambda: labels))]
        return self.actions.schema.elements[at.label].name

    def _path(self, kind: str) -> Rule[Plan]:
        ends = []
        for _ in range(2):
            mention = self.take(
                (yield self.choose(Place.SUBJECT, Spot(), (), lambda: self.offered("node")))
            )
            ends.append(Match(mention.label, mention.nodes))
        elements, plan = (
            self.actions.schema.elements,
            Plan(cast(PlanKind, kind), ends[0], goal=ends[1]),
        )
        types = {
            x: elements[i].name for x, i in self.actions.elements.items() if elements[i].second >= 0
        }
        while (
            action := (yield self.choose(Place.PATH, Spot(), ("end", "length"), types.keys))
        ) in types:
            plan = replace(plan, along=tuple(dict.fromkeys((*plan.along, types[action]))))
        return replace(plan, measure=Measure("count")) if action == KEYWORD["length"] else plan

    def _clause_choice(self, at: Spot, match: Match, *further: str) -> Choice:
        keywords = ["end", *further]
        if at.label < 0:
            return self.choose(Place.CLAUSE, at, keywords)
        keywords += ["or"] * bool(match.where) + ["top", "bottom"] * (not match.rank)
        keywords += ["and"] * bool(match.where)
        keywords += ["other"] * bool(not match.excluding and self._others(at))
        return self._condition_choice(Place.CLAUSE, at, *keywords)

    def _condition_choice(self, place: Place, at: Spot, *keywords: str) -> Choice:
        own = ["not", "isnt", "is", "same", *self.term_keywords("any")]
        allowed = [*keywords, *(each for each in own if each != "of")]
        return self.choose(
            place, at, allowed, lambda: self.pointers("any") + self.offered("node", "value")
        )

    def _others(self, at: Spot) -> tuple[Node, ...]:
        label = self.actions.schema.elements[at.label].name
        return tuple(
            node
            for node in dict.fromkeys(self.named)
            if label in (*node.labels, *[""] * (not node.labels))
        )

    def _with(self, action: int, at: Spot, match: Match) -> Rule[Match]:
        keyword = KEYWORDS[action] if action < len(KEYWORDS) else ""
        if keyword == "other":
            return replace(match, excluding=self._others(at))
        if keyword in ("top", "bottom"):
            return replace(match, rank=(yield from self._rank(action, at)))
        if keyword not in ("or", "and"):
            return replace(match, where=(*match.where, (yield from self._condition(action, at))))
        *before, last = match.where
        options = last.clauses if isinstance(last, AnyOf) else (last,)
        clause = yield from self._condition((yield self._condition_choice(Place.CONDITION, at)), at)
        options = (
            (*options, clause) if keyword == "or" else (*options[:-1], AllOf((options[-1], clause)))
        )
        return replace(match, where=(*before, AnyOf(options)))

    def _rank(self, action: int, at: Spot) -> Rule[Rank]:
        outer, self.parent = self.parent, action
        rank = Rank(SELF, action == KEYWORD["top"])
        amounts = self.counts() + self.counts("ordinal")
        keywords = ["several", *self.term_keywords("any")]
        action = yield self.choose(Place.KEY, at, keywords, lambda: self.pointers("any") + amounts)
        if action in (*amounts, KEYWORD["several"]):
            mention = self.take(action) if action in amounts else None
            number = cast(int, mention.number) if mention else SEVERAL
            rank = (
                replace(rank, skip=number - 1)
                if mention and mention.kind == "ordinal"
                else replace(rank, count=number)
            )
            key = yield from self.term(at, place=Place.KEY)
        else:
            key = yield from self.term_from(action, at)
        self.parent = outer
        return replace(rank, measure=key)

    def _condition(self, action: int, at: Spot) -> Rule[Clause]:
        keyword = KEYWORDS[action] if action < len(KEYWORDS) else ""
        if keyword == "not":
            return Not(
                (
                    yield from self._condition(
                        (yield self._condition_choice(Place.CONDITION, at)), at
                    )
                )
            )
        if keyword == "isnt":
            action = yield self.choose(
                Place.CONDITION, at, (), lambda: self.offered("node", "value")
            )
            return (yield from self._chain(action, at, is_denied=True))
        if keyword == "is":
            return Within(Match((yield from self._subject(Spot()))))
        if keyword == "same":
            action = yield self.choose(Place.CONDITION, at, (), lambda: self.pointers("any"))
            read = self.actions.schema.elements[self.actions.elements[action]].prop
            one, other = (
                (yield from self.route(at, action))[0],
                (yield from self.route(at, action))[0],
            )
            return Test(Measure("value", one, read), "=", Measure("value", other, read))
        if keyword:
            return (yield from self._test((yield from self.term_from(action, at)), at))
        return (yield from self._chain(action, at))

    def _chain(self, action: int, at: Spot, is_denied: bool = False) -> Rule[Clause]:
        """Something at the end of a route, with whatever else is said of the node there."""
        schema, mention = self.actions.schema, self.actions.mentions.get(action)
        steps, there = yield from self.route(at, action)
        clause: Clause = AllOf(())
        if mention and self.take(action).holder:
            held = (
                schema.held(mention.holder.owner, mention.holder.property) if mention.holder else []
            )
            read = next(
                x
                for x in (schema.elements[i] for i in held)
                if x.first in (there.label, there.pattern)
            )
            clause = Test(Measure("value", (), read.prop), "=", mention.stored)
            if is_denied:
                clause = Not(clause) if read.sort == Sort.LIST else replace(clause, operator="<>")
        elif mention:
            self.named += mention.nodes
            clause = Within(Match(mention.label, mention.nodes))
            clause = Not(clause) if is_denied else clause
        elif property := schema.elements[self.actions.elements[action]].prop:
            clause = yield from self._test(Measure("value", (), property), there, action)
        if not steps:
            return clause
        outer, self.parent, self.nesting = self.parent, action, self.nesting + 1
        target = yield from self.body(
            there, replace(steps[-1].target, where=(clause,) * (clause != AllOf(())))
        )
        self.parent, self.nesting = outer, self.nesting - 1
        return chained((*steps[:-1], replace(steps[-1], target=target)))

    def _test(self, measure: Expression, at: Spot, action: int | None = None) -> Rule[Clause]:
        kind = kind_of(measure)
        element = self.actions.schema.elements[self.actions.elements[action]] if action else None
        operators = {"boolean": (), "text": ("=", "<>", *_TEXT), "node": ("=", "<>")}.get(
            kind, _ORDER
        )
        if kind == "boolean" or (element and element.sort == Sort.FLAG):
            operators = (*operators, "true", "false")
        operator = KEYWORDS[
            (yield self.choose(Place.OPERATOR, at, (*operators, "present", "missing")))
        ]
        if operator in ("present", "missing"):
            return (
                Test(measure, "present") if operator == "present" else Not(Test(measure, "present"))
            )
        if operator in ("true", "false"):
            return Test(
                measure, "=", operator == "true" if kind == "boolean" else int(operator == "true")
            )
        unit = (
            element.info.unit
            if element and element.info
            else measure.operator
            if isinstance(measure, Formula)
            else ""
        )
        unit = {"distance": "m"}.get(unit, unit)
        if operator == "between":
            low = yield from self._value(">=", kind, unit, at)
            high = yield from self._value("<=", kind, unit, at)
            if isinstance(low, Range) and isinstance(high, Range):
                return Test(measure, "=", Range(low.low, high.high))
            return all_of([Test(measure, ">=", low), Test(measure, "<=", high)])
        return Test(
            measure, cast(Operator, operator), (yield from self._value(operator, kind, unit, at))
        )

    def _value(
        self, operator: str, kind: str, unit: str, at: Spot
    ) -> Rule[Scalar | Range | Mean | Match | Expression | None]:
        mentions, is_text = self.actions.mentions, operator in _TEXT
        keywords = [*NUMBERS, "mean"] * (kind == "number") + ["today"] * (kind == "date")
        keywords += ["nested", "+", "-", "*", "/"][: 5 if kind == "number" else 1] * (
            self.nesting < 3 and not is_text
        )

        def others() -> list[int]:
            if is_text:
                return [*self.offered("quoted"), *self.actions.words]
            given = self.offered("quoted") if kind == "text" else []
            if kind in ("number", "date"):
                field = "number" if kind == "number" else "period"
                given = [
                    x
                    for x in self.offered("number", "date")
                    if getattr(mentions[x], field) is not None
                ]
            peers = [x for x in self.offered("node") if self.owners(x) == (at.label,)]
            return given + peers + self.pointers(kind) * (kind in ("number", "date", "text"))

        action = yield self.choose(Place.VALUE, at, keywords, others)
        if action in self.actions.words and self.quote:
            self.used.append(self.quote(self.actions.words[action]))
            return self.used[-1].text
        if action in mentions:
            mention = self.take(action)
            self.named += mention.nodes
            if mention.nodes:
                return Match(mention.label, mention.nodes)
            if kind == "number" and isinstance(mention.number, int | float):
                return converted(mention.number, mention.unit, UNITS.get(unit.lower()))
            return (
                mention.text
                if kind == "text"
                else mention.number
                if kind == "number"
                else mention.period
            )
        keyword = KEYWORDS[action] if action < len(KEYWORDS) else ""
        if keyword == "nested":
            outer, self.nesting = self.parent, self.nesting + 1
            plan = yield from self.plan(("show", "group"))
            self.parent, self.nesting = outer, self.nesting - 1
            return Nested(cast(Plan, plan))
        if keyword in (*NUMBERS, "mean"):
            return NUMBERS.get(keyword, Mean())
        return (yield from self.term_from(action, at, kind, 0))
