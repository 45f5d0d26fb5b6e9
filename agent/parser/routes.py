"""The part of the grammar that finds the way from one label to something that was pointed at."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, TypeVar

from clew.agent.parser.actions import KEYWORD, KEYWORDS, Actions
from clew.agent.parser.building import Anew
from clew.agent.parser.mentions import Mention
from clew.agent.parser.schema import FAR, Hop
from clew.cypher.plan import Match, Step
from clew.cypher.rows import as_join


class Place(IntEnum):
    """Where in a plan a choice is made."""

    KIND = 0
    SUBJECT = 1
    COLUMN = 2
    CLAUSE = 3
    CONDITION = 4
    ROUTE = 5
    OPERAND = 6
    COUNTED = 7
    OPERATOR = 8
    VALUE = 9
    KEY = 10
    PATH = 11


class Choice(NamedTuple):
    place: Place
    options: Callable[[], dict[int, int]]
    """The actions allowed, each with how far out of the way it leads; -1 says nothing."""
    label: int
    """The schema's index of the label being described, or -1."""
    parent: int
    """The action that opened the part being built."""
    goal: int
    """The latest action that a route or a test is about."""
    depth: int


_T = TypeVar("_T")
Rule = Generator[Choice, int, _T]
Options = Callable[[], Iterable[int]]


@dataclass
class Spot:
    """A label, and the pattern that led there. A plan's first pointer sets the subject's."""

    label: int = -1
    pattern: int = -1
    depth: int = 0
    """How many hops from the subject."""


@dataclass
class Router:
    actions: Actions
    max_hops: int
    used: list[Mention] = field(default_factory=list)
    hops: int = 0
    """The length of the plan's longest walk."""
    parent: int = 0
    goal: int = 0
    nesting: int = 0

    def choose(
        self, place: Place, at: Spot, keywords: Iterable[str], others: Options = tuple
    ) -> Choice:
        def options() -> dict[int, int]:
            found = {action: self._distance(at, self.owners(action)) for action in others()}
            near = {
                action: min(far, 3)
                for action, far in found.items()
                if at.depth + far <= self.max_hops
            }
            return dict.fromkeys(map(KEYWORD.__getitem__, keywords), -1) | near

        return Choice(place, options, at.label, self.parent, self.goal, self.nesting)

    def offered(self, *kinds: str) -> list[int]:
        """The mentions of these kinds whose words no other has taken."""
        return [
            action
            for action, mention in self.actions.mentions.items()
            if mention.kind in kinds
            and not any(mention.overlaps(other) for other in self.used if other is not mention)
        ]

    def take(self, action: int) -> Mention:
        mention = self.actions.mentions[action]
        self.used += [mention] * (mention not in self.used)
        return mention

    def owners(self, action: int) -> tuple[int, ...] | None:
        """The label, or the patterns, at which what an action points to is found."""
        schema = self.actions.schema
        if (index := self.actions.elements.get(action)) is not None:
            return (schema.elements[index].first if schema.elements[index].prop else index,)
        mention = self.actions.mentions.get(action)
        if mention and mention.holder:
            held = schema.held(mention.holder.owner, mention.holder.property)
            return tuple(schema.elements[each].first for each in held)
        if mention and mention.label is not None:
            return (schema.labels[mention.label],) if mention.label in schema.labels else ()
        return None

    def route(
        self, at: Spot, action: int, joins: bool = False
    ) -> Rule[tuple[tuple[Step, ...], Spot]]:
        """The steps to what the action points at. `joins` lets them be optional, or shared with no
        clause."""
        goals, self.goal = self.owners(action) or (), action
        if at.label < 0:
            return (yield from self._first(at, goals))
        steps: list[Step] = []
        last, opening, named = None, "", self.actions.mentions.get(action)
        while True:
            keywords = ["here"] * (not self._distance(at, goals) and not (opening and not steps))
            keywords += ["all", "optional"] * (joins and not steps and not opening)
            if last and not steps[-1].repeats:
                keywords += ["also"] * bool(self._beside(last))
                keywords += ["repeat", "or itself", "up to"] * self._recurs(last, steps[-1])
            if last and named and steps[-1].target == Match(named.label):
                keywords += ["other"] * bool(named.nodes)
            action = yield self._hop_choice(at, goals, keywords)
            keyword = KEYWORDS[action] if action < len(KEYWORDS) else ""
            if keyword == "here":
                break
            if keyword in ("all", "optional"):
                opening = keyword
            elif keyword == "other" and named:
                steps[-1] = replace(steps[-1], target=Match(named.label, excluding=named.nodes))
            elif keyword == "also" and last:
                others = self._beside(last)
                hop = others[(yield self._plain(at, others))]
                steps[-1] = replace(
                    self._step(hop),
                    type=steps[-1].type,
                    also=(*steps[-1].also, self._step(hop).type),
                )
                at = replace(at, label=hop.target)
            elif last and keyword:
                steps[-1], at = yield from self._repeated(keyword, last, steps[-1], at, goals)
            else:
                last = self.actions.hops[at.label][action]
                steps.append(self._step(last))
                at = Spot(last.target, last.pattern, at.depth + 1)
        self.hops = max(self.hops, at.depth)
        if opening == "optional":
            return tuple(as_join(step, optional=True) for step in steps), at
        return (Anew(**vars(steps[0])), *steps[1:]) if opening else tuple(steps), at

    def _first(self, at: Spot, goals: tuple[int, ...]) -> Rule[tuple[tuple[Step, ...], Spot]]:
        if goals[0] in self.actions.hops:
            at.label = goals[0]
            return (), at
        every = (each for hops in self.actions.hops.values() for each in hops.items())
        ways = {action: hop for action, hop in every if hop.pattern in goals}
        hop = ways[(yield self._plain(at, ways))]
        at.label, self.hops = hop.source, max(self.hops, 1)
        return (self._step(hop),), Spot(hop.target, hop.pattern, 1)

    def _repeated(
        self, keyword: str, hop: Hop, step: Step, at: Spot, goals: tuple[int, ...]
    ) -> Rule[tuple[Step, Spot]]:
        """A type that runs through several labels goes as far as the goal, if that is one."""
        most = None
        if keyword == "up to":
            most = self.take((yield self._plain(at, self.counts()))).number
        reached = {each.target for each in self.actions.schema.onward(hop)}
        label = (
            at.label if at.label in goals else next((x for x in goals if x in reached), at.label)
        )
        target = Match(self.actions.schema.elements[label].name)
        hops = int(keyword != "or itself"), most if isinstance(most, int) else None
        return replace(step, hops=hops, target=target), Spot(label, -1, at.depth)

    def counts(self, kind: str = "number") -> list[int]:
        numbers = ((action, self.actions.mentions[action].number) for action in self.offered(kind))
        return [
            action for action, number in numbers if isinstance(number, int) and 0 < number < 2**31
        ]

    def _hop_choice(self, at: Spot, goals: tuple[int, ...], keywords: list[str]) -> Choice:
        def options() -> dict[int, int]:
            found = {
                action: 1 + self._distance(Spot(hop.target, hop.pattern), goals)
                for action, hop in self.actions.hops[at.label].items()
            }
            least = min(found.values(), default=0)
            allowed = [each for each in keywords if each != "up to" or self.counts()]
            return dict.fromkeys(map(KEYWORD.__getitem__, allowed), -1) | {
                action: min(far - least, 3)
                for action, far in found.items()
                if at.depth + far <= self.max_hops
            }

        return Choice(Place.ROUTE, options, at.label, self.parent, self.goal, self.nesting)

    def _plain(self, at: Spot, actions: Iterable[int]) -> Choice:
        options = dict.fromkeys(actions, -1)
        return Choice(Place.ROUTE, lambda: options, at.label, self.parent, self.goal, self.nesting)

    def _beside(self, hop: Hop) -> dict[int, Hop]:
        """Other types that run the same way: between the same labels, or back to the first."""
        ends = ((hop.source, hop.target), (hop.target, hop.source))
        return {
            action: other
            for label in (hop.source, hop.target)
            for action, other in self.actions.hops[label].items()
            if (other.source, other.target) in ends
            and other.direction == hop.direction
            and other.pattern != hop.pattern
        }

    def _recurs(self, hop: Hop, step: Step) -> bool:
        return bool(step.also) or any(self.actions.schema.onward(hop))

    def _step(self, hop: Hop) -> Step:
        elements = self.actions.schema.elements
        return Step(elements[hop.pattern].name, hop.direction, Match(elements[hop.target].name))

    def _distance(self, at: Spot, goals: tuple[int, ...] | None) -> int:
        if goals is None or (at.label < 0 and goals):
            return -1
        schema = self.actions.schema

        def to(goal: int) -> int:
            if goal in schema.hops:
                return schema.distances[at.label][goal]
            ends = schema.elements[goal].first, schema.elements[goal].second
            return 0 if goal == at.pattern else 1 + min(schema.distances[at.label][x] for x in ends)

        return min(map(to, goals), default=FAR)
