"""A plan as an English phrase.

A clause belongs to the nearest noun before it. Where it does not, brackets say so.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.describe.english import is_past, is_plural, listed, plural, words
from clew.cypher.describe.relations import Phrase, relation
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
from clew.cypher.shape import OPPOSITE

_VAGUE = re.compile(r"Entity\d*")
"""What the loader calls nodes whose relationships suggest no better word."""
_FUNCTIONS = {"sum": "total", "avg": "average", "min": "lowest", "max": "highest"}
_DATE_FUNCTIONS = {"min": "earliest", "max": "latest"}
_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_DATE_ORDER = {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than"}
_TEXT_VERBS = {"contains": "contain{}", "starts": "start{} with", "ends": "end{} with"}


@dataclass(frozen=True)
class _Said(Match):
    """Nodes that already have their words."""

    phrase: Phrase | None = None


_THEM = _Said(None, phrase=Phrase("them", plural=True))


def describe(plan: Plan, catalog: Catalog | None = None) -> str:
    """A phrase that completes "You asked for ..." or "You asked ...".

    The catalog tells which labels are made up, and which types would otherwise read alike.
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
        self._vague = {x.name for x in catalog.labels if x.inferred and _VAGUE.fullmatch(x.name)}
        self._labels = frozenset(words(label.name) for label in catalog.labels)
        self._types = {pattern.type for pattern in catalog.patterns}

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
        else:
            head = plural(self._noun(match.label))
            if rank and not match.where and not match.excluding:
                count = f"{rank.count} " * (rank.count > 1)
                return Phrase(f"{article}{count}{head} with {self._extreme(rank)}", True, True)
            head = article + head
        text = head + self._qualifiers(match)
        return Phrase(text, many, long=text != head)

    def _qualifiers(self, match: Match) -> str:
        wanted = [clause for clause in match.where if not isinstance(clause, Not)]
        unwanted = [clause.clause for clause in match.where if isinstance(clause, Not)]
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
        match clause:
            case Step():
                return self._step(clause, closed)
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

    def _step(self, step: Step, closed: bool) -> str:
        nouns = self._labels | {words(step.target.label or "")}
        said = relation(step.type, nouns)
        notes = []
        same = replace(said, inverted=False)
        if any(
            replace(relation(t, nouns), inverted=False) == same for t in self._types - {step.type}
        ):
            notes.append(f"as {step.type}")
        if step.direction == "both":
            notes.append("in either direction")
        notes += [self._test(test, True, of_step=True) for test in step.tests]
        target = step.target
        other = self._nodes(target, "the " if target.where or target.rank else "")
        text = said.clause(other, step.direction != "in", closed or bool(notes))
        return f"{text} ({', '.join(notes)})" if notes else text

    def _test(self, test: Test, closed: bool, of_step: bool = False) -> str:
        measure, read = test.measure, test.measure.property
        own = read if measure.function == "value" and not measure.steps else None
        if own is None:
            name, many = f"for which {self._measure(measure, _THEM).enclosed}", False
        else:
            name = _property(own)
            many = is_plural(name)
            if test.operator == "=" and test.value is True and not of_step and not own.is_list:
                return f"marked “{name}”"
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
        measure, function = rank.measure, "max" if rank.descending else "min"
        dated = measure.property and measure.property.kind == "date" and measure.function != "count"
        word = (_DATE_FUNCTIONS if dated else _FUNCTIONS)[function]
        if not measure.steps:
            return f"the {word} {heading(measure)}"
        return f"the {word} {self._measure(measure, _THEM).text.removeprefix('the ')}"

    def _measure(self, measure: Measure, origin: Match) -> Phrase:
        reached = origin
        for step in measure.steps:
            back = replace(step, direction=OPPOSITE[step.direction], target=reached)
            reached = step.target
            if reached.rank or isinstance(reached, Earlier):
                reached = _Said(reached.label, phrase=self._nodes(reached))
            reached = replace(reached, where=(*reached.where, back))
        if measure.property is None:
            if reached is _THEM:
                return Phrase("their number")
            plain = reached.nodes is None and not isinstance(reached, Earlier | _Said)
            text = self._nodes(reached, article="").text
            return Phrase(f"the number of {'' if plain else 'nodes among '}{text}", long=True)
        if reached is _THEM:
            return Phrase(f"their {heading(measure)}")
        holder = "of"
        if measure.property.on_edge and measure.steps:
            holder = f"on the “{words(measure.steps[-1].type)}” links to"
        return Phrase(f"the {heading(measure)} {holder} {self._nodes(reached).text}", long=True)

    def _noun(self, label: str | None) -> str:
        return "thing" if not label or label in self._vague else words(label)

    def _named(self, label: str | None, nodes: tuple[Node, ...], conjunction: str = "or") -> str:
        if not nodes:
            return "nothing"
        names = listed([_name(node) for node in nodes], conjunction)
        if not label or label in self._vague:
            return names
        noun = words(label)
        return f"the {plural(noun) if conjunction == 'and' and len(nodes) > 1 else noun} {names}"


def _property(property: Property) -> str:
    """A property as a noun: `opened` and `opened_at` are "opened date"."""
    name = words(property.name)
    first, *rest = name.split() or [name]
    if property.kind == "date" and is_past(first) and rest in ([], ["at"], ["on"]):
        return f"{first} date"
    return name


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
