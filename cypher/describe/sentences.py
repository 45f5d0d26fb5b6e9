"""Sets of nodes, and what is worked out for them, as English phrases.

A clause belongs to the nearest noun before it. Where it does not, brackets say so.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import assert_never

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.describe.english import indefinite, is_plural, listed, plural, words
from clew.cypher.describe.headings import extreme, heading, noun_of, quoted, summary
from clew.cypher.describe.relations import Phrase
from clew.cypher.describe.schema import Schema
from clew.cypher.earlier import Earlier
from clew.cypher.operations import OPERATIONS, has_several, is_value, kind_of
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
    Plan,
    PlanError,
    Property,
    Range,
    Rank,
    Step,
    Test,
    Within,
)
from clew.cypher.rows import OWN_SCOPE, as_step
from clew.cypher.shape import OPPOSITE, is_named
from clew.cypher.traversal import find

_ORDER = {"<>": "not", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_DATE_ORDER = {
    "<>": "not within",
    "<": "before",
    "<=": "no later than",
    ">": "after",
    ">=": "no earlier than",
}
_LINK_ENDS = {"out": ("from", "to"), "in": ("to", "from"), "both": ("between", "and")}
_TEXT_VERBS = {
    "contains": "contain{}",
    "starts": "start{} with",
    "ends": "end{} with",
    "matches": "fit{} the pattern",
}


@dataclass(frozen=True)
class _Said(Match):
    """Nodes that already have their words."""

    phrase: Phrase | None = None


THEM = _Said(None, phrase=Phrase("them", plural=True))


class Speaker(ABC):
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._schema = Schema(catalog)

    @abstractmethod
    def plan(self, plan: Plan) -> str: ...

    def _expression(self, expression: Expression, origin: Match) -> Phrase:
        """What it gives for the nodes of `origin`."""
        match expression:
            case Measure():
                return self._measure(expression, origin)
            case Constant():
                return Phrase(quoted(expression.value))
            case Nested(plan, function):
                whole = self.plan(plan)
                return Phrase(whole if function == "value" else summary(function, whole), long=True)
            case Aggregate():
                return self._aggregate(expression, origin)
            case Formula():
                return self._formula(expression, origin)
        assert_never(expression)

    def _aggregate(self, aggregate: Aggregate, origin: Match) -> Phrase:
        function, of = aggregate.function, aggregate.of
        if isinstance(of, Formula) and of.operator == "items" and is_value(of.operands[0]):
            of = of.operands[0]
        if isinstance(of, Constant) and function == "count":
            of = SELF
        counts_values = function == "count" and kind_of(of) != "node" and not aggregate.distinct
        if function == "value":
            said = self._expression(of, origin).text
        elif is_value(of) and of.property == LINK:
            said = f"the number of {self._expression(of, origin).text.removeprefix('the ')}"
        elif is_value(of) and not counts_values:
            said = self._measure(replace(of, function=function), origin).text
        else:
            said = summary(function, self._expression(of, origin).text)
        if aggregate.when:
            said += f" (only those {self._clause(aggregate.when, False)})"
        return Phrase(said, long=" of " in said)

    def _formula(self, formula: Formula, origin: Match) -> Phrase:
        if origin is not THEM and not any(find(formula, Aggregate, OWN_SCOPE)):
            if not any(isinstance(each, Measure) for each in formula.operands[1:]):
                return self._filled(formula, origin)
            return Phrase(
                f"{self._filled(formula, THEM).text}, of {self._nodes(origin).text}", long=True
            )
        return self._filled(formula, origin)

    def _filled(self, formula: Formula, origin: Match) -> Phrase:
        said = []
        for each in formula.operands:
            if not isinstance(each, Expression):
                said.append(f"for those {self._clause(each, True)}")
                continue
            phrase = self._expression(each, origin)
            is_sum = isinstance(each, Formula) and len(each.operands) > 1
            said.append(f"({phrase.text})" if is_sum else phrase.text)
        english = OPERATIONS[formula.operator].english
        article = "the " * (english[0] != "{" and bool(said))
        return Phrase(article + english.format(*said), long=True)

    def _whether(self, subject: Match) -> str:
        if subject.nodes is None or not (subject.where or subject.rank):
            if isinstance(subject, Earlier) or subject.nodes is not None:
                return f"whether the graph holds {self._nodes(subject).text}"
            return f"whether there are {self._nodes(subject, article='any ').text}"
        if subject.rank:
            return f"whether anything is {self._nodes(subject).text}"
        named = self._named(subject.label, subject.nodes)
        match () if subject.excluding else tuple(map(self._simplified, subject.where)):
            case [Within(Match(label, None, (), (), None))] if label:
                return f"whether {self._named(None, subject.nodes)} is {indefinite(words(label))}"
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
        said, noun = self._schema.relation(step), self._schema.noun(match.label)
        is_theirs = step.target is THEM and not (self._notes(step) or match.excluding)
        if is_theirs and noun and self._schema.goes_without_saying(step, match.label):
            return Phrase(f"their {plural(noun)}", plural=True)
        mutual = said.is_mutual and step.direction == "both"
        if said.form != "role" or step.also or not (step.direction == "in" or mutual):
            return None
        if not self._schema.implies(step.type, OPPOSITE[step.direction], match.label):
            return None
        several = mutual or article != "the " or self._schema.leads_to_several(step.type)
        noun = plural(said.head) if several else said.head
        one_way = said.is_mutual and not mutual and is_plural(noun)
        notes = self._notes(replace(step, direction="in"), "in that direction only" * one_way)
        other = self._end(step.target, step)
        if other == THEM.phrase and article == "the " and not match.excluding:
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
            said = self._clause(clause, closed)
            is_bare = position and not said.startswith(("that", "whose", "for ", "either", "both"))
            text += "that are " * bool(is_bare) + said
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
            case Within(match):
                phrase = self._nodes(match, "the " if match.where or match.rank else "")
                among = "among " * (not phrase.kind)
                return f"that are {among}{phrase.enclosed if closed else phrase.text}"
            case AnyOf() | AllOf():
                return self._several(clause, closed)
        assert_never(clause)

    def _several(self, clause: AnyOf | AllOf, closed: bool) -> str:
        options = [
            f"({self._clause(option, False)})"
            if isinstance(option, AnyOf | AllOf)
            else self._clause(option, closed or position < len(clause.clauses))
            for position, option in enumerate(clause.clauses, 1)
        ]
        if isinstance(clause, AllOf):
            return f"both {' and '.join(options)}" if options else "of any sort"
        heads = {option.partition("“")[0] for option in options if option.count("“") == 1}
        if len(heads) == 1 and all(
            option.endswith("”") and option.count("“") == 1 for option in options
        ):
            return heads.pop() + listed([option[option.index("“") :] for option in options], "or")
        return f"either {' or '.join(options)}" if options else "that meet one of no conditions"

    def _step(self, step: Step, closed: bool, negated: bool = False) -> str:
        notes, other = self._notes(step), self._end(step.target, step)
        said = self._schema.relation(step)
        return said.clause(other, step.direction != "in", closed or bool(notes), negated) + notes

    def _notes(self, step: Step, *more: str) -> str:
        """What a step's own words leave out, in brackets."""
        notes = [
            f"as {step.type}" * self._schema.has_lookalike(step),
            *(f"or by “{words(type)}”" for type in step.also),
            "in either direction" * (step.direction == "both"),
            _reach(*step.hops),
            *more,
            *(
                self._test(test, True, of_step=True)
                if isinstance(test, Test)
                else self._clause(test, True)
                for test in step.tests
            ),
        ]
        return f" ({', '.join(filter(None, notes))})" if any(notes) else ""

    def _simplified(self, clause: Clause) -> Clause:
        """A step that only tests a value of bare triples, as a test of the node's own."""
        match clause:
            case Step(target=Match(label, None, [Test(Measure() as measure) as test], (), None)):
                step = replace(clause, target=Match(label))
                given = not isinstance(test.value, Match | Mean | Expression)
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
        measure = self._as_own(test.measure) if isinstance(test.measure, Measure) else test.measure
        own = measure.property if is_value(measure) and not measure.steps else None
        if measure == SELF and test.operator in ("=", "<>"):
            return f"that are {'not ' * (test.operator == '<>')}{self._operand(test, closed)}"
        if own is None:
            name, many = f"for which {self._expression(measure, THEM).enclosed}", False
        else:
            name = noun_of(own)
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
            verb += " " + (_DATE_ORDER if _kind(measure) == "date" else _ORDER)[test.operator]
        elif isinstance(test.value, Range):
            verb += " within"
        return f"{name} {verb} {self._operand(test, closed)}{' (in that case)' * test.cased}"

    def _operand(self, test: Test, closed: bool) -> str:
        match test.value:
            case Mean():
                return "the average"
            case Match() as others:
                phrase = self._nodes(others)
                return f"that of {phrase.enclosed if closed else phrase.text}"
            case Range() as span:
                return _span(span)
            case value if isinstance(value, Expression):
                phrase = self._expression(value, THEM)
                among = "among " * (test.operator == "=" and has_several(value))
                return among + (phrase.enclosed if closed else phrase.text)
        return quoted(test.value)

    def _extreme(self, rank: Rank) -> str:
        word = extreme(_kind(rank.measure), rank.descending, rank.skip, rank.count)
        if not isinstance(rank.measure, Measure):
            said = self._expression(rank.measure, THEM).text
            return f"the {word} {said.removeprefix('the ').removeprefix('their ')}"
        measure, steps = self._as_own(rank.measure), rank.measure.steps
        if (
            measure.function in ("min", "max")
            and steps
            and all(map(self._schema.leads_to_one, steps))
        ):
            measure = replace(measure, function="value")
        if not measure.steps:
            return f"the {word} {heading(measure)}"
        text = self._measure(measure, THEM).text
        return f"the {word} {text.removeprefix('the ')}"

    def _measure(self, measure: Measure, origin: Match) -> Phrase:
        measure = self._as_own(measure)
        before = reached = origin
        for step in measure.steps:
            before, reached = reached, step.target
            if isinstance(step, Join) and step.apart:
                continue
            if reached.rank or isinstance(reached, Earlier):
                reached = _Said(reached.label, phrase=self._nodes(reached))
            reached = replace(reached, where=(*reached.where, _reversed(step, before)))
        if measure.property is None and measure.formula is None:
            if measure.function == "value":
                return self._nodes(reached)
            if reached is THEM:
                return Phrase("their number")
            if (own := self._nodes(reached).text).startswith("their "):
                return Phrase(f"the number of {own}", long=True)
            plain = reached.nodes is None and not isinstance(reached, Earlier | _Said)
            text = self._nodes(reached, article="").text
            return Phrase(f"the number of {'' if plain else 'nodes among '}{text}", long=True)
        if reached is THEM:
            return Phrase(f"their {heading(measure)}")
        if measure.property == LINK and measure.steps:
            links = self._links(before, measure.steps[-1])
            return Phrase(
                links if measure.function == "value" else summary("count", links), True, True
            )
        if measure.property and measure.property.on_edge and measure.steps:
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
    return replace(as_step(step), direction=OPPOSITE[step.direction], target=origin)


def _reach(least: int, most: int | None) -> str:
    if most is None:
        return "directly or indirectly" + ", or themselves" * (least == 0)
    if least == most:
        return f"at {most} steps" * (most > 1)
    return f"within {most} steps" if least == 1 else f"at {least} to {most} steps"


def _kind(expression: Expression) -> str:
    """A plan with no meaning still has words."""
    try:
        return kind_of(expression)
    except PlanError:
        return "other"


def _is_exception(clause: Clause) -> bool:
    """Whether it is a negation that no "not" or "no" inside its clause would say exactly."""
    if not isinstance(clause, Not):
        return False
    return not isinstance(clause.clause, Step) or bool(clause.clause.tests)


def _name(node: Node) -> str:
    """A node that its name does not pick out has what does beside it."""
    values = [str(value) for _, value in node.identity]
    if not values or " ".join(values) == node.name:
        return f"“{node.name}”"
    known_by = [f"{'key' if k == KEY_PROPERTY else words(k)} {v}" for k, v in node.identity]
    return f"“{node.name}” ({', '.join(known_by)})"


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
