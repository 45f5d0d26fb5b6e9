"""What is read or worked out for some nodes, as noun phrases."""

from abc import abstractmethod
from dataclasses import replace
from typing import assert_never

from clew.cypher.clauses import chained
from clew.cypher.describe.conditions import Conditions
from clew.cypher.describe.english import is_plural, plural, words
from clew.cypher.describe.headings import extreme, heading, kind_or_other, summary, topped
from clew.cypher.describe.relations import Phrase
from clew.cypher.describe.sets import Said, is_them
from clew.cypher.describe.values import quoted
from clew.cypher.earlier import Earlier
from clew.cypher.operations import OPERATIONS, is_value
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Constant,
    Expression,
    Formula,
    Function,
    Join,
    Match,
    Measure,
    Nested,
    Plan,
    Property,
    Rank,
    Step,
)
from clew.cypher.rows import OWN_SCOPE, as_step
from clew.cypher.shape import OPPOSITE
from clew.cypher.traversal import find

_LINK_ENDS = {"out": ("from", "to"), "in": ("to", "from"), "both": ("between", "and")}


class Figures(Conditions):
    @abstractmethod
    def plan(self, plan: Plan) -> Phrase: ...

    def _expression(self, expression: Expression, origin: Match) -> Phrase:
        """What it gives for the nodes of `origin`."""
        match expression:
            case Measure():
                return self._measure(expression, origin)
            case Constant():
                return Phrase(quoted(expression.value))
            case Nested(plan, function):
                whole = self._about(plan.subject.label).plan(plan)
                return whole if function == "value" else _summed(function, whole)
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
        is_thing = is_value(of) and of.property in (None, LINK)
        counts_values = function == "count" and not is_thing and not aggregate.distinct
        if is_value(of) and not counts_values:
            said = self._measure(replace(of, function=function), origin)
        else:
            said = self._expression(of, origin)
            said = said if function == "value" else _summed(function, said)
        if aggregate.when:
            return Phrase(f"{said.text} (only those {self._clause(aggregate.when, False)})")
        return said

    def _formula(self, formula: Formula, origin: Match) -> Phrase:
        """One that reads the nodes more than once describes them once, at its end."""
        match formula:
            case Formula("point", [Measure("value", steps), Measure("value", same)]):
                if steps == same:
                    return self._measure(Measure("value", steps, Property("position")), origin)
            case Formula("*", [Constant(1), Measure() as figure]):
                return self._measure(figure, origin)
        reads = list(find(formula, Measure, (*OWN_SCOPE, Aggregate)))
        if len(reads) > 1 and (nodes := self._nodes(origin)).long:
            return Phrase(f"{self._formula(formula, self._them).text}, for {nodes.text}", long=True)
        operands, is_long = [], False
        for each in formula.operands:
            if not isinstance(each, Expression):
                operands.append(f"for those {self._clause(each, True)}")
                continue
            phrase = self._expression(each, origin)
            is_sum = isinstance(each, Formula) and len(each.operands) > 1
            is_followed = len(operands) + 1 < len(formula.operands)
            operands.append(f"({phrase.text})" if is_sum else phrase.last(is_followed))
            is_long = phrase.long and not is_sum
        english = OPERATIONS[formula.operator].english
        article = "the " * (english[0] != "{" and bool(operands))
        return Phrase(article + english.format(*operands), long=is_long)

    def _extreme(self, rank: Rank) -> str:
        """As in "the highest price" or "the most wines"."""
        by, end = rank.measure, "max" if rank.descending else "min"
        if isinstance(by, Aggregate) and by.function == end and not by.when:
            by = by.of
        if isinstance(by, Measure):
            by = self._schema.as_own(by)
            is_one = by.steps and all(map(self._schema.leads_to_one, by.steps))
            if by.steps and (by.function == end or (by.function in ("min", "max") and is_one)):
                by = replace(by, function="value")
        said = self._expression(by, self._them)
        if said.counted and not rank.skip:
            return said.counted.quantified("the most" if rank.descending else "the fewest").text
        word = extreme(kind_or_other(by), rank.descending, rank.skip, rank.count)
        return f"the {topped(word, said.text.removeprefix('the ').removeprefix('their '))}"

    def _measure(self, measure: Measure, origin: Match) -> Phrase:
        measure = self._schema.as_own(measure)
        steps, read = measure.steps, measure.property
        if read and read.on_edge and steps:
            holder, preposition = self._links(steps, origin), "on"
        else:
            reached = self._reached(steps, origin)
            is_counted = measure.function == "count" and not (read or measure.formula)
            holder, preposition = self._nodes(reached, "" if is_counted else "the "), "of"
            if is_counted and is_them(reached):
                holder = self._nodes(Match(reached.label), "")
            elif is_counted and (reached.nodes is not None or isinstance(reached, Earlier)):
                holder = replace(holder, text=f"nodes among {holder.text}")
        if read in (None, LINK) and not measure.formula:
            return holder if measure.function == "value" else _summed("count", holder)
        name = heading(measure)
        if holder.text == "them":
            return Phrase(f"their {name}", is_plural(name))
        return Phrase(f"the {name} {preposition} {holder.text}", is_plural(name), holder.long)

    def _reached(self, steps: tuple[Step, ...], origin: Match) -> Match:
        """The nodes at the end of the steps. Those that were described before are "those"."""
        reached, taken = origin, 0
        if is_them(origin) and steps:
            taken = next((n for n in range(len(steps), 0, -1) if self._was_said(steps[:n])), 0)
            if taken:
                label = steps[taken - 1].target.label
                noun = plural(self._schema.noun(label) or "thing")
                reached = Said(label, phrase=Phrase(f"those {noun}", plural=True))
            else:
                self._hear(steps)
        for step in steps[taken:]:
            before, reached = reached, step.target
            if isinstance(step, Join) and step.apart:
                continue
            if reached.rank or isinstance(reached, Earlier):
                reached = Said(reached.label, phrase=self._nodes(reached))
            reached = replace(reached, where=(*reached.where, reversed_step(step, before)))
        return reached

    def _hear(self, steps: tuple[Step, ...]) -> None:
        if not any(isinstance(step, Join) and (step.apart or step.number) for step in steps):
            self._heard.append(chained(tuple(map(as_step, steps))))

    def _was_said(self, steps: tuple[Step, ...], links: bool = False) -> bool:
        """Whether "those" would mean these nodes or links, and spare saying conditions again."""
        last, whole = steps[-1], chained(tuple(map(as_step, steps)))
        if whole not in self._heard or any(isinstance(x, Join) and x.number for x in steps):
            return False
        said = {each for heard in self._heard for each in find(heard, Step)}
        if links:
            return sum(each.type == last.type for each in said) == 1
        label = last.target.label
        is_theirs = self._theirs(Match(label, where=(reversed_step(last, self._them),)))
        is_wordy = len(steps) > 1 or last.target.where or last.target.rank or not is_theirs
        is_alone = sum(each.target.label == label for each in said) == 1
        return bool(is_wordy) and is_alone and label != self._them.label

    def _links(self, steps: tuple[Step, ...], origin: Match) -> Phrase:
        """The relationships that the last of the steps takes."""
        step, links = steps[-1], f"“{words(steps[-1].type)}” links"
        if is_them(origin) and self._was_said(steps, links=True):
            return Phrase(f"those {links}", plural=True)
        before = self._reached(steps[:-1], origin)
        if is_them(origin) and len(steps) == 1:
            self._hear(steps)
        near, far = self._end(before, reversed_step(step, before)), self._end(step.target, step)
        first, second = _LINK_ENDS[step.direction]
        notes = self._notes(step, direction=step.direction != "both")
        text = f"{links} {first} {near.last(not far.implied or bool(notes))}"
        if not far.implied or step.direction == "both":
            text += f" {second} {far.last(bool(notes))}"
        return Phrase(f"the {text}{notes}", True, near.long or far.long, bare=text + notes)


def reversed_step(step: Step, origin: Match) -> Step:
    return replace(as_step(step), direction=OPPOSITE[step.direction], target=origin)


def _summed(function: Function, of: Phrase) -> Phrase:
    counted = None
    if function == "count":
        bare = of.bare or of.text.removeprefix("their ")
        counted = replace(of, plural=True, bare="" if bare.startswith(("the ", "those ")) else bare)
    return Phrase(summary(function, of.text), long=of.long, counted=counted)
