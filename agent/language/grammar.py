"""The grammar of plans: which actions may come next, and the plan that a run of them builds.

Each rule is a generator that yields a `Choice` and is sent the action taken. Only what the schema
holds is ever offered, so a finished plan always names things that exist.
"""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeVar, cast

from clew.agent.language.actions import KEYWORD, KEYWORDS, Actions
from clew.agent.language.mentions import Mention
from clew.cypher.plan import (
    AnyOf,
    Clause,
    Formula,
    Function,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Operator,
    Plan,
    Property,
    Range,
    Rank,
    Scalar,
    Step,
    Test,
)

MAX_ACTIONS = 40
_AGGREGATED = {
    "sum": ("number",),
    "avg": ("number",),
    "min": ("number", "date"),
    "max": ("number", "date"),
}
_AGGREGATES = tuple(_AGGREGATED)
_ORDER = ("=", "<", "<=", ">", ">=")
_TEXT = ("contains", "starts", "ends")
_KINDS = (*KEYWORDS[:10], "count", *_AGGREGATES)


class Place(IntEnum):
    """Where in a plan a choice is made."""

    KIND = 0
    SUBJECT = 1
    TARGET = 2
    CLAUSE = 3
    CONDITION = 4
    FUNCTION = 5
    MEASURED = 6
    TIMES = 7
    OPERATOR = 8
    VALUE = 9
    GROUP = 10


@dataclass(frozen=True)
class Choice:
    place: Place
    options: list[int]
    label: int
    """The schema's index of the label being described, or -1."""
    parent: int
    """The action that opened the part being built."""
    depth: int


_T = TypeVar("_T")
Rule = Generator[Choice, int, _T]


class Builder:
    """Builds one plan. `phrases` gives the text that a word stands for as a value."""

    def __init__(self, actions: Actions, max_hops: int, phrases: Sequence[str]) -> None:
        self._actions, self._max_hops, self._phrases = actions, max_hops, phrases
        self._elements = actions.schema.elements
        self.used: list[Mention] = []
        self.free = dict(actions.mentions)
        """The mentions that the plan has not taken up, by their action."""
        self.hops = 0
        """The length of the plan's longest walk."""
        self._named: list[Node] = []
        self._label, self._parent, self._depth = -1, 0, 0

    def plan(self) -> Rule[Plan | None]:
        self._parent = yield self._choice(Place.KIND, _KINDS)
        kind = KEYWORDS[self._parent]
        if kind == "none":
            return None
        if kind in ("path", "flow"):
            start = self._named_match((yield self._choice(Place.SUBJECT, (), self._nodes())))
            goal = self._named_match((yield self._choice(Place.TARGET, (), self._nodes())))
            return Plan("path" if kind == "path" else "flow", start, goal=goal)
        first = yield self._choice(Place.SUBJECT, (), [*self._actions.labels, *self._nodes()])
        subject = yield from self._match(first)
        if kind in ("list", "ask"):
            return Plan("list" if kind == "list" else "exists", subject)
        if kind == "each":
            return Plan("each", subject, (yield from self._measure()))
        if kind in ("by", "most", "fewest"):
            by = self._property((yield self._choice(Place.GROUP, (), self._properties())))
            if kind == "by":
                function = yield self._choice(Place.FUNCTION, ("count", *_AGGREGATES))
                return Plan("group", subject, (yield from self._measured(function, True)), by)
            keep = "most" if kind == "most" else "fewest"
            return Plan("group", subject, Measure("count"), by, keep)  # type: ignore[arg-type]
        return Plan("measure", subject, (yield from self._measured(KEYWORD[kind], True)))

    def _choice(self, place: Place, keywords: Iterable[str], others: Iterable[int] = ()) -> Choice:
        options = [*map(KEYWORD.__getitem__, keywords), *others]
        return Choice(place, options, self._label, self._parent, self._depth)

    def _nodes(self, label: int | None = None) -> list[int]:
        labels = self._actions.schema.labels
        wanted = labels if label is None else (self._elements[label].name,)
        return [action for action, mention in self.free.items() if mention.label in wanted]

    def _hops(self) -> Iterable[int]:
        return self._actions.hops[self._label] if self._depth < self._max_hops else ()

    def _properties(self, owner: int | None = None, function: str = "value") -> list[int]:
        held = self._actions.properties[self._label if owner is None else owner]
        kinds = _AGGREGATED.get(function)
        return [action for action in held if not kinds or self._property(action).kind in kinds]

    def _property(self, action: int) -> Property:
        index = (action - self._actions.element(0)) // 3
        return cast(Property, self._elements[index].prop)

    def _take(self, action: int) -> Mention:
        mention = self._actions.mentions[action]
        self.used += [mention] * (mention not in self.used)
        self.free = {a: other for a, other in self.free.items() if not other.overlaps(mention)}
        return mention

    def _named_match(self, action: int) -> Match:
        mention = self._take(action)
        self._named += mention.nodes
        return Match(mention.label, mention.nodes)

    def _match(self, first: int) -> Rule[Match]:
        """Leaves the match's label as the one being described."""
        if first in self._actions.labels:
            match = Match(self._elements[self._actions.labels[first]].name)
        else:
            match = self._named_match(first)
        label = self._label = self._actions.schema.labels[cast(str, match.label)]
        named_before = len(self._named)
        while True:
            self._label = label
            keywords = ["end", "not", "count", *_AGGREGATES]
            keywords += ["or"] * bool(match.where) + ["top", "bottom"] * (not match.rank)
            keywords += ["other"] * (len(self._named) > named_before and not match.excluding)
            alternatives = self._nodes(label) if match.nodes and not match.where else []
            others = [*self._hops(), *self._properties(), *alternatives]
            action = yield self._choice(Place.CLAUSE, keywords, others)
            if action == KEYWORD["end"]:
                return match
            if action in alternatives:
                nodes = (*(match.nodes or ()), *(self._named_match(action).nodes or ()))
                match = replace(match, nodes=nodes)
            elif action == KEYWORD["other"]:
                match = replace(match, excluding=tuple(self._named[named_before:]))
            elif action in (KEYWORD["top"], KEYWORD["bottom"]):
                match = replace(match, rank=(yield from self._rank(action == KEYWORD["top"])))
            elif action == KEYWORD["or"]:
                *before, last = match.where
                earlier = last.clauses if isinstance(last, AnyOf) else (last,)
                clause = yield from self._condition((yield self._condition_choice("not")))
                match = replace(match, where=(*before, AnyOf((*earlier, clause))))
            else:
                match = replace(match, where=(*match.where, (yield from self._condition(action))))

    def _condition_choice(self, *keywords: str) -> Choice:
        others = [*self._hops(), *self._properties()]
        return self._choice(Place.CONDITION, (*keywords, "count", *_AGGREGATES), others)

    def _condition(self, action: int) -> Rule[Clause]:
        if action == KEYWORD["not"]:
            return Not((yield from self._condition((yield self._condition_choice()))))
        if action in self._actions.hops[self._label]:
            return (yield from self._step(action))
        owner = self._elements[self._label].name
        return (yield from self._test((yield from self._measure(action)), owner))

    def _step(self, action: int) -> Rule[Step]:
        """Leaves the target's label as the one being described."""
        hop = self._actions.hops[self._label][action]
        type_ = self._elements[hop.pattern].name
        outer, self._parent, self._label = self._parent, action, hop.target
        self._depth += 1
        self.hops = max(self.hops, self._depth)
        tests: list[Test] = []
        while True:
            edge = self._properties(hop.pattern)
            name = self._elements[hop.target].name
            again = [
                a for a, m in self._actions.mentions.items() if m.label == name and m in self.used
            ]
            targets = [self._actions.element(hop.target), *self._nodes(hop.target), *again]
            action = yield self._choice(Place.TARGET, (), targets + edge)
            if action not in edge:
                break
            tests.append(
                (yield from self._test(Measure("value", (), self._property(action)), type_))
            )
        target = yield from self._match(action)
        self._parent, self._depth = outer, self._depth - 1
        return Step(type_, hop.direction, target, tuple(tests))

    def _rank(self, descending: bool) -> Rule[Rank]:
        counts = [
            a for a, m in self.free.items() if isinstance(m.number, int) and 0 < m.number < 2**31
        ]
        action = yield self._function_choice(counts)
        if action not in counts:
            return Rank((yield from self._measure(action)), descending)
        count = cast(int, self._take(action).number)
        return Rank((yield from self._measure()), descending, count)

    def _function_choice(self, others: Iterable[int] = ()) -> Choice:
        return self._choice(Place.FUNCTION, ("count", *_AGGREGATES), [*self._properties(), *others])

    def _measure(self, action: int | None = None) -> Rule[Measure]:
        action = (yield self._function_choice()) if action is None else action
        if action >= len(KEYWORDS):
            return Measure("value", (), self._property(action))
        return (yield from self._measured(action, False))

    def _measured(self, keyword: int, whole: bool) -> Rule[Measure]:
        """The steps and property of a function. Over the `whole` subject it needs no step."""
        function = cast(Function, "value" if keyword == KEYWORD["get"] else KEYWORDS[keyword])
        outer, self._parent = (self._label, self._parent, self._depth), keyword
        steps: list[Step] = []
        owners = [self._label] * whole
        while True:
            properties = [a for owner in owners for a in self._properties(owner, function)]
            ends = ["end"] * (function == "count" and bool(owners))
            action = yield self._choice(Place.MEASURED, ends, [*self._hops(), *properties])
            hop = self._actions.hops[self._label].get(action)
            if hop is None:
                break
            steps.append((yield from self._step(action)))
            owners, self._depth = [hop.pattern, hop.target], self._depth + 1
        prop = None if action == KEYWORD["end"] else self._property(action)
        times = None
        factors = [a for a in properties if a != action and self._property(a).kind == "number"]
        if function in ("sum", "avg") and factors:
            action = yield self._choice(Place.TIMES, ("end",), factors)
            times = None if action == KEYWORD["end"] else self._property(action)
        self._label, self._parent, self._depth = outer
        if times:
            factors_ = (Measure("value", (), prop), Measure("value", (), times))
            return Measure(function, tuple(steps), formula=Formula("*", factors_))
        return Measure(function, tuple(steps), prop)

    def _test(self, measure: Measure, owner: str) -> Rule[Test]:
        kind = (
            measure.property.kind if measure.property and measure.function != "count" else "number"
        )
        operators = {"boolean": ("true", "="), "text": ("=", *_TEXT), "other": ()}.get(kind, _ORDER)
        operator = KEYWORDS[(yield self._choice(Place.OPERATOR, (*operators, "present")))]
        if operator in ("present", "true"):
            return Test(measure, "present") if operator == "present" else Test(measure, "=", True)
        on_edge = measure.property and measure.property.on_edge and not measure.steps
        peers = [] if on_edge or operator in _TEXT else self._nodes(self._label)
        values = [a for a, m in self.free.items() if _value(m, kind, owner, measure) is not None]
        words = self._actions.words if operator in _TEXT else {}
        keywords = ("zero", "mean") if kind == "number" else ()
        action = yield self._choice(Place.VALUE, keywords, [*values, *peers, *words])
        value: Scalar | Range | Mean | Match | None
        if action in peers:
            value = self._named_match(action)
        elif action in words:
            value = self._phrases[words[action]]
        elif action in values:
            mention = self._take(action)
            value = mention.text if operator in _TEXT else _value(mention, kind, owner, measure)
        else:
            value = 0 if action == KEYWORD["zero"] else Mean()
        return Test(measure, cast(Operator, operator), value)


def _value(mention: Mention, kind: str, owner: str, measure: Measure) -> Scalar | Range | None:
    """What the mention gives a property of this kind to compare with, if anything."""
    if kind == "number":
        return mention.number
    if kind == "date":
        return mention.period
    if kind == "text" and measure.property and mention.kind in ("value", "quoted"):
        return mention.stored_as(owner, measure.property.name)
    return None
