"""A plan as an English phrase.

A clause belongs to the nearest noun before it. Where it does not, brackets say so.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, timedelta

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.describe.english import is_past, is_plural, listed, plural, words
from clew.cypher.describe.relations import Phrase
from clew.cypher.describe.schema import Schema
from clew.cypher.earlier import Earlier
from clew.cypher.plan import (
    AnyOf,
    Clause,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Plan,
    Property,
    Range,
    Rank,
    Scalar,
    Step,
    Test,
)
from clew.cypher.shape import OPPOSITE, is_named

_FUNCTIONS = {"sum": "total", "avg": "average", "min": "lowest", "max": "highest"}
_DATE_FUNCTIONS = {"min": "earliest", "max": "latest"}
_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_DATE_ORDER = {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than"}
_LINK_ENDS = {"out": ("from", "to"), "in": ("to", "from"), "both": ("between", "and")}
_TEXT_VERBS = {"contains": "contain{}", "starts": "start{} with", "ends": "end{} with"}


@dataclass(frozen=True)
class _Said(Match):
    """Nodes that already have their words."""

    phrase: Phrase | None = None


_THEM = _Said(None, phrase=Phrase("them", plural=True))


def describe(plan: Plan, catalog: Catalog | None = None) -> str:
    """A phrase that completes "You asked for ..." or "You asked ...".

    The catalog tells which labels go without saying, and which types would otherwise read alike.
    """
    return _Speaker(catalog or Catalog()).plan(plan)


def heading(measure: Measure) -> str:
    """A measure's short name, as for a column: "average price", "number of wines"."""
    if measure.property is None:
        label = measure.steps[-1].target.label if measure.steps else None
        return f"number of {plural(words(label))}" if label else "count"
    name = _property(measure.property)
    if measure.function == "value":
        return name
    if measure.function == "count":
        return f"number of different {plural(name)}"
    if measure.times:
        name = f"{name} times {words(measure.times.name)}"
    names = _FUNCTIONS | (_DATE_FUNCTIONS if measure.property.kind == "date" else {})
    return f"{names[measure.function]} {name}"


class _Speaker:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._schema = Schema(catalog)

    def plan(self, plan: Plan) -> str:
        subject, measure = plan.subject, plan.measure or Measure("count")
        match plan.kind:
            case "list":
                return self._nodes(subject).text
            case "exists":
                return self._whether(subject)
            case "measure":
                return self._measure(measure, subject).text
            case "each":
                each = self._measure(measure, _THEM).text
                return f"for each of {self._nodes(subject).enclosed}, {each}"
            case "group":
                key = words(plan.group_by.name) if plan.group_by else "value"
                measured = self._measure(measure, subject).text
                if plan.keep is None:
                    return f"for each {key}, {measured}"
                if measure == Measure("count"):
                    common = "most" if plan.keep == "most" else "least"
                    return f"the {common} common {key} among {self._nodes(subject).text}"
                extreme = "highest" if plan.keep == "most" else "lowest"
                return f"the {key} that is {extreme} by {measured}"
        start, goal = self._nodes(subject), self._nodes(plan.goal or Match(None))
        if plan.kind == "flow":
            return f"the route that leads from {start.enclosed} to {goal.text}"
        return f"how {start.enclosed} {'are' if start.plural else 'is'} connected to {goal.text}"

    def _whether(self, subject: Match) -> str:
        if subject.nodes is None or not (subject.where or subject.rank):
            if isinstance(subject, Earlier) or subject.nodes is not None:
                return f"whether the graph holds {self._nodes(subject).text}"
            return f"whether there are {self._nodes(subject, article='any ').text}"
        if subject.rank:
            return f"whether anything is {self._nodes(subject).text}"
        named = self._named(subject.label, subject.nodes)
        match () if subject.excluding else tuple(map(self._simplified, subject.where)):
            case [Step() as step]:
                near = self._end(Match(subject.label, subject.nodes), _reversed(step, subject))
                notes, other = self._notes(step), self._end(step.target, step)
                said = self._schema.relation(step)
                text = said.sentence(near, other, step.direction != "in", bool(notes))
                return f"whether {text}{notes}"
            case [Test(Measure("value", (), Property(on_edge=False))) as test]:
                return f"whether {self._test(test, False, owner=named)}"
        return f"whether {named} is among {self._nodes(replace(subject, nodes=None)).text}"

    def _nodes(self, match: Match, article: str = "the ") -> Phrase:
        rank, many = match.rank, True
        if isinstance(match, Earlier):
            return Phrase(f"#{match.number}")
        if isinstance(match, _Said) and match.phrase:
            if not match.where:
                return match.phrase
            head = f"those of {match.phrase.enclosed}"
        elif match.nodes is not None:
            head, many = self._named(match.label, match.nodes, "and" if rank else "or"), False
            if match.where or match.excluding:
                head, many = f"those of {head}", True
            elif rank:
                several = rank.count > 1
                best = f"{'have' if several else 'has'} {self._extreme(rank)}"
                return Phrase(f"whichever {f'{rank.count} ' * several}of {head} {best}", long=True)
        elif by_role := self._by_role(match, article):
            return by_role
        else:
            noun = self._schema.noun(match.label) or "thing"
            head = plural(noun)
            if rank and not match.where and not match.excluding:
                count = f"{rank.count} " * (rank.count > 1)
                return Phrase(f"{article}{count}{head} with {self._extreme(rank)}", True, True)
            if not (article or match.where or match.excluding):
                return Phrase(head, plural=True, kind=noun)
            head = article + head
        text = head + self._qualifiers(match)
        return Phrase(text, many, long=text != head)

    def _by_role(self, match: Match, article: str) -> Phrase | None:
        """As in "the owners of ...", where the relationship's noun says all about the nodes."""
        step = match.where[0] if len(match.where) == 1 and not match.rank else None
        if not isinstance(step, Step):
            return None
        said = self._schema.relation(step)
        mutual = said.is_mutual and step.direction == "both"
        if said.form != "role" or not (step.direction == "in" or mutual):
            return None
        if not self._schema.implies(step.type, OPPOSITE[step.direction], match.label):
            return None
        several = mutual or article != "the " or self._schema.leads_to_several(step.type)
        noun = plural(said.head) if several else said.head
        one_way = said.is_mutual and not mutual and is_plural(noun)
        notes = self._notes(replace(step, direction="in"), "in that direction only" * one_way)
        other = self._end(step.target, step)
        if other == _THEM.phrase and article == "the " and not match.excluding:
            return Phrase(f"their {noun}{notes}", is_plural(noun))
        but = f", other than {self._named(None, match.excluding, 'and')}," * bool(match.excluding)
        text = f"{article}{noun}{but} of {other.enclosed if notes else other.text}{notes}"
        return Phrase(text, is_plural(noun) or other.plural, long=True)

    def _end(self, match: Match, step: Step) -> Phrase:
        """The nodes that a step leads to. Names need no noun that the relationship implies."""
        implied = self._schema.implies(step.type, step.direction, match.label)
        if implied and is_named(match) and not match.excluding:
            return Phrase(self._named(None, match.nodes or ()))
        phrase = self._nodes(match, "the " if match.where or match.rank else "")
        return replace(phrase, implied=True) if implied and phrase.kind else phrase

    def _qualifiers(self, match: Match) -> str:
        wanted = [clause for clause in match.where if not _is_exception(clause)]
        unwanted = [c.clause for c in match.where if isinstance(c, Not) and _is_exception(c)]
        text = ""
        if match.excluding:
            text += f" other than {self._named(None, match.excluding, 'and')}"
        for position, clause in enumerate([*wanted, *unwanted]):
            closed = position < len(match.where) - 1 or match.rank is not None
            if position < len(wanted):
                text += " and " if position else " "
            else:
                text += ", except those " if position == len(wanted) else " and those "
            text += self._clause(clause, closed)
        if match.rank:
            count = f"the {match.rank.count}" if match.rank.count > 1 else "those"
            text += f", keeping {count} with {self._extreme(match.rank)}"
        return text

    def _clause(self, clause: Clause, closed: bool) -> str:
        match clause := self._simplified(clause):
            case Step():
                return self._step(clause, closed)
            case Not(Step() as step) if not _is_exception(clause):
                return self._step(step, closed, negated=True)
            case Test():
                return self._test(clause, closed)
            case Not():
                return f"that are not ones {self._clause(clause.clause, closed)}"
        options = [
            f"({self._clause(option, False)})"
            if isinstance(option, AnyOf)
            else self._clause(option, closed or position < len(clause.clauses))
            for position, option in enumerate(clause.clauses, 1)
        ]
        return f"either {' or '.join(options)}" if options else "that meet one of no conditions"

    def _step(self, step: Step, closed: bool, negated: bool = False) -> str:
        notes, other = self._notes(step), self._end(step.target, step)
        said = self._schema.relation(step)
        return said.clause(other, step.direction != "in", closed or bool(notes), negated) + notes

    def _notes(self, step: Step, *more: str) -> str:
        """What a step's own words leave out, in brackets."""
        notes = [
            f"as {step.type}" * self._schema.has_lookalike(step),
            "in either direction" * (step.direction == "both"),
            *more,
            *(self._test(test, True, of_step=True) for test in step.tests),
        ]
        return f" ({', '.join(filter(None, notes))})" if any(notes) else ""

    def _simplified(self, clause: Clause) -> Clause:
        """A step that only tests a value of bare triples, as a test of the node's own."""
        match clause:
            case Step(target=Match(label, None, [Test() as test], (), None)):
                step, measure = replace(clause, target=Match(label)), test.measure
                given = not isinstance(test.value, Match | Mean)
                if given and measure.function == "value" and not measure.steps:
                    own = self._as_own(replace(measure, steps=(step,)))
                    return clause if own.steps else replace(test, measure=own)
        return clause

    def _as_own(self, measure: Measure) -> Measure:
        """A value of bare triples is a node one step away, but reads best as a property."""
        match measure:
            case Measure(_, [Step(_, "out", target, ()) as step], Property() as read, None):
                said = self._schema.relation(step)
                plain = target == Match(target.label) and not self._schema.has_lookalike(step)
                if plain and said.form == "role" and self._catalog.is_literal(target.label, read):
                    return Measure(measure.function, property=replace(read, name=said.head))
        return measure

    def _test(self, test: Test, closed: bool, of_step: bool = False, owner: str = "") -> str:
        """A relative clause or, about an `owner`, a sentence."""
        measure = self._as_own(test.measure)
        read = measure.property
        own = read if measure.function == "value" and not measure.steps else None
        if own is None:
            name, many = f"for which {self._measure(measure, _THEM).enclosed}", False
        else:
            name = _property(own)
            many = is_plural(name)
            if test.operator == "=" and test.value is True and not of_step and not own.is_list:
                return f"{owner} is marked “{name}”" if owner else f"marked “{name}”"
            if owner:
                name = f"the {name} of {owner}"
            else:
                name = f"where the {name}" if own.on_edge else f"whose {name}"
            if own.is_list and test.operator == "=" and not isinstance(test.value, Range):
                return f"{name} {'include' if many else 'includes'} {self._operand(test, closed)}"
        verb = "are" if many else "is"
        if test.operator == "present":
            return f"{name} {verb} known"
        if test.operator in _TEXT_VERBS:
            verb = _TEXT_VERBS[test.operator].format("" if many else "s")
        elif test.operator != "=":
            dated = read and read.kind == "date" and measure.function != "count"
            verb += " " + (_DATE_ORDER if dated else _ORDER)[test.operator]
        elif isinstance(test.value, Range):
            verb += " within"
        return f"{name} {verb} {self._operand(test, closed)}"

    def _operand(self, test: Test, closed: bool) -> str:
        match test.value:
            case Mean():
                return "the average"
            case Match() as others:
                phrase = self._nodes(others)
                return f"that of {phrase.enclosed if closed else phrase.text}"
            case Range() as span:
                return _span(span)
        return _quoted(test.value)

    def _extreme(self, rank: Rank) -> str:
        measure, function = self._as_own(rank.measure), "max" if rank.descending else "min"
        steps = rank.measure.steps
        if (
            measure.function in ("min", "max")
            and steps
            and all(map(self._schema.leads_to_one, steps))
        ):
            measure = replace(measure, function="value")
        dated = measure.property and measure.property.kind == "date" and measure.function != "count"
        word = (_DATE_FUNCTIONS if dated else _FUNCTIONS)[function]
        if not measure.steps:
            return f"the {word} {heading(measure)}"
        text = self._measure(measure, _THEM).text
        return f"the {word} {text.removeprefix('the ')}"

    def _measure(self, measure: Measure, origin: Match) -> Phrase:
        measure = self._as_own(measure)
        before = reached = origin
        for step in measure.steps:
            before, reached = reached, step.target
            if reached.rank or isinstance(reached, Earlier):
                reached = _Said(reached.label, phrase=self._nodes(reached))
            reached = replace(reached, where=(*reached.where, _reversed(step, before)))
        if measure.property is None:
            if reached is _THEM:
                return Phrase("their number")
            plain = reached.nodes is None and not isinstance(reached, Earlier | _Said)
            text = self._nodes(reached, article="").text
            return Phrase(f"the number of {'' if plain else 'nodes among '}{text}", long=True)
        if reached is _THEM:
            return Phrase(f"their {heading(measure)}")
        if measure.property.on_edge and measure.steps:
            holder = f"on {self._links(before, measure.steps[-1])}"
        else:
            holder = f"of {self._nodes(reached).text}"
        return Phrase(f"the {heading(measure)} {holder}", long=True)

    def _links(self, origin: Match, step: Step) -> str:
        first, second = _LINK_ENDS[step.direction]
        notes = self._notes(replace(step, direction="out"))
        near, far = self._end(origin, _reversed(step, origin)), self._end(step.target, step)
        ends = f"{first} {near.enclosed} {second} {far.enclosed if notes else far.text}"
        return f"the “{words(step.type)}” links {ends}{notes}"

    def _named(self, label: str | None, nodes: tuple[Node, ...], conjunction: str = "or") -> str:
        if not nodes:
            return "nothing"
        names = listed([_name(node) for node in nodes], conjunction)
        if (noun := self._schema.noun(label)) is None:
            return names
        return f"the {plural(noun) if conjunction == 'and' and len(nodes) > 1 else noun} {names}"


def _reversed(step: Step, origin: Match) -> Step:
    return replace(step, direction=OPPOSITE[step.direction], target=origin)


def _is_exception(clause: Clause) -> bool:
    """Whether it is a negation that no "not" or "no" inside its clause would say exactly."""
    if not isinstance(clause, Not):
        return False
    return not isinstance(clause.clause, Step) or bool(clause.clause.tests)


def _property(property: Property) -> str:
    """A property as a noun: `opened` and `opened_at` are "opened date"."""
    name = words(property.name)
    first, *rest = name.split() or [name]
    if property.kind == "date" and is_past(first) and rest in ([], ["at"], ["on"]):
        return f"{first} date"
    return f"{name} value" if property.kind == "number" and is_past(first) and not rest else name


def _name(node: Node) -> str:
    """A node that its name does not pick out has what does beside it."""
    values = [str(value) for _, value in node.identity]
    if not values or " ".join(values) == node.name:
        return f"“{node.name}”"
    known_by = [f"{'key' if k == KEY_PROPERTY else words(k)} {v}" for k, v in node.identity]
    return f"“{node.name}” ({', '.join(known_by)})"


def _quoted(value: Scalar | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"“{value}”" if isinstance(value, str) else str(value)


def _span(span: Range) -> str:
    low, high = span.low, span.high
    if type(low) is date and type(high) is date and low < high:
        last = high - timedelta(days=1)
        if low.day == high.day == 1 and low.year == last.year:
            if (low.month, last.month) == (1, 12):
                return f"the year {low.year}"
            if low.month == last.month:
                return f"{low:%B} {low.year}"
        return f"the period {low} to {last}"
    return f"the range {low} to just under {high}"
