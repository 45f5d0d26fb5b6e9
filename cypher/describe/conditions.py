"""What holds of some nodes, as relative clauses."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import assert_never

from clew.cypher.describe.english import is_past, is_plural, listed, words
from clew.cypher.describe.headings import kind_or_other, noun_of
from clew.cypher.describe.relations import Phrase
from clew.cypher.describe.sets import Sets, counted_step, implied_step, is_ranked_in_place
from clew.cypher.describe.values import quoted, reach, span
from clew.cypher.operations import has_several, is_value
from clew.cypher.plan import (
    SELF,
    Aggregate,
    AllOf,
    AnyOf,
    Clause,
    Expression,
    Match,
    Mean,
    Measure,
    Nested,
    Not,
    Plan,
    Property,
    Range,
    Rank,
    Step,
    Test,
    Within,
)

_ORDER = {"<>": "not", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_NUMBERS = _ORDER | {"=": "exactly", "<>": "other than", "<": "fewer than"}
_DATE_ORDER = {
    "<>": "not within",
    "<": "before",
    "<=": "no later than",
    ">": "after",
    ">=": "no earlier than",
}
_TEXT_VERBS = {
    "contains": "contain{}",
    "starts": "start{} with",
    "ends": "end{} with",
    "matches": "fit{} the pattern",
}
_OPENINGS = ("that ", "whose ", "for ", "with ", "where ", "either ", "both ")


class Conditions(Sets):
    """`closed` says that more text follows a clause, which must not seem to continue it."""

    @abstractmethod
    def _expression(self, expression: Expression, origin: Match) -> Phrase: ...

    def _qualifiers(self, match: Match) -> str:
        rank = match.rank
        if rank and is_ranked_in_place(match):
            return f" {self._best(rank)}"
        implied = rank and implied_step(rank)
        where = [self._simplified(each) for each in match.where if each != implied]
        wanted = [each for each in where if not _is_exception(each)]
        unwanted = [each.clause for each in where if isinstance(each, Not) and _is_exception(each)]
        text = f" other than {self._named(None, match.excluding, 'and')}" * bool(match.excluding)
        if wanted:
            text += f" {self._all_of(wanted, bool(unwanted or rank))}"
        for at, clause in enumerate(unwanted, 1):
            said = self._clause(clause, at < len(unwanted) or rank is not None)
            text += f", except those {said}" if at == 1 else f" and those {said}"
        return text + self._keeping(rank) if rank else text

    def _keeping(self, rank: Rank) -> str:
        return f", keeping {f'the {rank.count}' if rank.count > 1 else 'those'} {self._best(rank)}"

    def _best(self, rank: Rank) -> str:
        if (counted := counted_step(rank.measure)) and not rank.skip:
            return self._step(counted, False, "the most" if rank.descending else "the fewest")
        return f"with {self._extreme(rank)}"

    def _all_of(self, clauses: Sequence[Clause], closed: bool) -> str:
        """Those that have clauses of their own go last, where they need no brackets."""
        ordered, said = sorted(clauses, key=_is_long), list[str]()
        while ordered:
            clause = ordered.pop(0)
            upper = next((each for each in ordered if _is_upper_bound(each, clause)), None)
            text = self._clause(clause, closed or bool(ordered))
            if isinstance(upper, Test):
                ordered.remove(upper)
                text = re.sub(" (at least|no earlier than) ", " between ", text, count=1)
                text += f" and {self._operand(upper, True)}"
            said.append(text if not said or text.startswith(_OPENINGS) else f"that are {text}")
            self._heard += [clause] if isinstance(clause, Step) else []
        alike = (list(each) for _, each in groupby(said, _before_a_name))
        return " and ".join(_merged(each, "and") for each in alike)

    def _clause(self, clause: Clause, closed: bool) -> str:
        match clause := self._simplified(clause):
            case Step():
                return self._step(clause, closed)
            case Not(Step() as step) if not _is_exception(clause):
                return self._step(step, closed, "no")
            case Test():
                return self._count(clause, closed) or self._test(clause, closed)
            case Not():
                return f"that are not ones {self._clause(clause.clause, closed)}"
            case Within(match):
                phrase = self._nodes(match, "" if match == Match(match.label) else "the ")
                return f"that are {'among ' * (not phrase.kind)}{phrase.last(closed)}"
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
        heads = set(map(_before_a_name, options))
        if len(heads) == 1 and None not in heads:
            return _merged(options, "or")
        return f"either {' or '.join(options)}" if options else "that meet one of no conditions"

    def _step(self, step: Step, closed: bool, quantity: str = "") -> str:
        """`quantity` is how many of the target's nodes it must reach, such as "no"."""
        notes, other = self._notes(step), self._end(step.target, step)
        said, outward = self._schema.relation(step), step.direction != "in"
        return said.clause(other, outward, closed or bool(notes), quantity) + notes

    def _notes(self, step: Step, direction: bool = True) -> str:
        """What a step's own words leave out, in brackets."""
        notes = [
            f"as {step.type}" * self._schema.has_lookalike(step),
            *(f"or by “{words(type)}”" for type in step.also),
            self._schema.direction_note(step) * direction,
            reach(*step.hops),
            *(
                self._test(test, True) if isinstance(test, Test) else self._clause(test, True)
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
                    own = self._schema.as_own(replace(measure, steps=(step,)))
                    return clause if own.steps else replace(test, measure=own)
        return clause

    def _count(self, test: Test, closed: bool) -> str:
        """As in "that make more than 3 wines". Empty for any other test."""
        measure = test.measure
        is_count = isinstance(measure, Measure | Aggregate) and measure.function == "count"
        if not is_count or type(test.value) is not int or test.operator not in _NUMBERS:
            return ""
        quantity = f"{_NUMBERS[test.operator]} {test.value}"
        if step := counted_step(measure):
            return self._step(step, closed, quantity)
        figure = self._expression(measure, self._them)
        if figure.counted:
            return f"with {figure.counted.quantified(quantity).last(closed)}"
        return f"for which {figure.enclosed} is {quantity}"

    def _test(self, test: Test, closed: bool, owner: str = "") -> str:
        """A relative clause or, about an `owner`, a sentence."""
        measure, operator = test.measure, test.operator
        measure = self._schema.as_own(measure) if isinstance(measure, Measure) else measure
        if measure == SELF and operator in ("=", "<>"):
            return f"that are {'not ' * (operator == '<>')}{self._operand(test, closed)}"
        own = measure.property if is_value(measure) and not measure.steps else None
        if own is None:
            phrase = self._expression(measure, self._them)
            name, many = f"for which {phrase.enclosed}", phrase.plural
        elif operator == "=" and isinstance(test.value, bool) and not (own.is_list or own.on_edge):
            return _flag(own, test.value, owner)
        else:
            noun = noun_of(own)
            name = f"where the {noun}" if own.on_edge else f"whose {noun}"
            name, many = f"the {noun} of {owner}" if owner else name, is_plural(noun)
            if own.is_list and operator == "=" and not isinstance(test.value, Range):
                return f"{name} {'include' if many else 'includes'} {self._operand(test, closed)}"
        verb = "are" if many else "is"
        if operator == "present":
            return f"{name} {verb} known"
        if operator in _TEXT_VERBS:
            verb = _TEXT_VERBS[operator].format("" if many else "s")
        elif operator != "=":
            verb += " " + (_DATE_ORDER if kind_or_other(measure) == "date" else _ORDER)[operator]
        elif isinstance(test.value, Range):
            verb += " " + span(test.value)[0]
        operand = self._operand(test, closed)
        if many and operand.startswith("that of "):
            operand = operand.replace("that", "those", 1)
        return f"{name} {verb} {operand}{' (matching case)' * test.cased}"

    def _operand(self, test: Test, closed: bool) -> str:
        match test.value:
            case Mean():
                return "the average"
            case Match() as others:
                return f"that of {self._nodes(others).last(closed)}"
            case Nested(Plan("measure", others, measure), "value") if measure == test.measure:
                return f"that of {self._nodes(others).last(closed)}"
            case Range() as range:
                return span(range)[1]
            case value if isinstance(value, Expression):
                among = "among " * (test.operator == "=" and has_several(value))
                return among + self._expression(value, self._them).last(closed)
        return quoted(test.value)


def _before_a_name(clause: str) -> str | None:
    """Its words up to the one name or value in it, if it ends with that."""
    return clause.partition("“")[0] if clause.endswith("”") and clause.count("“") == 1 else None


def _merged(clauses: list[str], conjunction: str) -> str:
    """Clauses that differ only in a last name say the rest once."""
    head = _before_a_name(clauses[0])
    if head is None:
        return f" {conjunction} ".join(clauses)
    both = "both " * (conjunction == "and" and len(clauses) == 2)
    return head + both + listed([each.removeprefix(head) for each in clauses], conjunction)


def _flag(property: Property, value: bool, owner: str) -> str:
    """`isBanned` and `resolved` say a state, `hasLift` a possession; any other is a mark."""
    name, no = noun_of(property), "not " * (not value)
    first, _, rest = name.partition(" ")
    if first == "has" and rest:
        have = ("has" if owner else "have") + " no" * (not value)
        return f"{owner or 'that'} {have} {rest}"
    state = rest if first == "is" and rest else name if is_past(name) else f"marked “{name}”"
    return f"{owner} is {no}{state}" if owner else f"that are {no}{state}"


def _is_exception(clause: Clause) -> bool:
    """Whether it is a negation that no "not" or "no" inside its clause would say exactly."""
    if not isinstance(clause, Not):
        return False
    return not isinstance(clause.clause, Step) or bool(clause.clause.tests)


def _is_long(clause: Clause) -> bool:
    match clause:
        case Step(target=match) | Within(match) | Test(value=Match() as match):
            return bool(match.where or match.rank)
        case Not():
            return _is_long(clause.clause)
        case Test(measure, _, value):
            step = counted_step(measure)
            return isinstance(value, Nested) or bool(step and _is_long(step))
    return False


def _is_upper_bound(upper: Clause, lower: Clause) -> bool:
    """Whether the two hold one property between two values."""
    match lower, upper:
        case Test(Measure("value", (), Property(is_list=False)), ">="), Test(same, "<="):
            given = not any(isinstance(x.value, Match | Mean | Expression) for x in (lower, upper))
            return given and same == lower.measure
    return False
