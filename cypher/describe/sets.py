"""Sets of nodes as noun phrases.

A clause belongs to the nearest noun before it. Where it does not, brackets say so.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

from clew.cypher.clauses import chained
from clew.cypher.describe.english import is_plural, listed, plural
from clew.cypher.describe.relations import Phrase
from clew.cypher.describe.schema import Schema
from clew.cypher.describe.values import name_of
from clew.cypher.earlier import Earlier
from clew.cypher.plan import LINK, Expression, Match, Measure, Node, Rank, Step
from clew.cypher.shape import OPPOSITE, is_named

THEM = Phrase("them", plural=True)


@dataclass(frozen=True)
class Said(Match):
    """Nodes that already have their words."""

    phrase: Phrase = THEM


def is_them(match: Match) -> bool:
    return isinstance(match, Said) and match.phrase == THEM and not match.where


class Sets(ABC):
    """Speaks about one set of nodes, which it calls "them"."""

    def __init__(self, schema: Schema, label: str | None = None) -> None:
        self._schema = schema
        self._them = Said(label)
        self._heard: list[Step] = []
        """The steps from them that have been said."""

    @abstractmethod
    def _qualifiers(self, match: Match) -> str: ...

    @abstractmethod
    def _notes(self, step: Step, direction: bool = True) -> str: ...

    @abstractmethod
    def _extreme(self, rank: Rank) -> str: ...

    def _about(self, label: str | None) -> Self:
        return type(self)(self._schema, label)

    def _nodes(self, match: Match, article: str = "the ") -> Phrase:
        if isinstance(match, Earlier):
            return Phrase(f"#{match.number}")
        if isinstance(match, Said):
            if not match.where:
                return match.phrase
            return self._qualified(f"those of {match.phrase.enclosed}", match)
        if match.nodes is not None:
            return self._chosen(match, match.nodes)
        if phrase := self._theirs(match) or self._by_role(match, article):
            return phrase
        noun = self._schema.noun(match.label) or "thing"
        if match == Match(match.label):
            return Phrase(article + plural(noun), plural=True, kind=None if article else noun)
        several = match.rank and match.rank.count > 1 and is_ranked_in_place(match)
        count = f"{match.rank.count} " if match.rank and several else ""
        phrase = self._qualified(count + plural(noun), match)
        return replace(phrase, text=article + phrase.text, bare="" if match.rank else phrase.text)

    def _qualified(self, head: str, match: Match) -> Phrase:
        qualifiers = self._about(match.label)._qualifiers(match)
        return Phrase(head + qualifiers, plural=True, long=bool(qualifiers))

    def _chosen(self, match: Match, nodes: tuple[Node, ...]) -> Phrase:
        """Among nodes that are named."""
        names = self._named(match.label, nodes, "and" if match.rank else "or")
        if match.where or match.excluding:
            return self._qualified(names if len(nodes) == 1 else f"those of {names}", match)
        if match.rank is None:
            return Phrase(names)
        best = self._about(match.label)._extreme(match.rank)
        if match.rank.count > 1:
            return Phrase(f"whichever {match.rank.count} of {names} have {best}", long=True)
        return Phrase(f"whichever of {names} has {best}", long=True)

    def _theirs(self, match: Match) -> Phrase | None:
        """As in "their orders whose ...", where a noun says all about the step back to them."""
        step = match.where[-1] if match.where else None
        if not isinstance(step, Step) or not is_them(step.target) or match.rank:
            return None
        noun = self._role(step, match.label)
        if not noun and self._schema.goes_without_saying(step, match.label):
            noun = plural(self._schema.noun(match.label) or "thing")
        if not noun or self._notes(step):
            return None
        phrase = self._qualified(noun, replace(match, where=match.where[:-1]))
        return Phrase(f"their {phrase.text}", is_plural(noun), phrase.long)

    def _by_role(self, match: Match, article: str) -> Phrase | None:
        """As in "the owners of ...", where a noun says all about the nodes' one step."""
        step = match.where[0] if len(match.where) == 1 and not match.rank else None
        if not isinstance(step, Step) or step.also:
            return None
        said, other = self._schema.relation(step), self._end(step.target, step)
        noun = self._role(step, match.label)
        if said.is_label and (other.kind or other == THEM):
            return None
        if said.is_label and other.long:
            noun = plural(self._schema.noun(match.label) or "thing")
        if not noun:
            return None
        noun = noun if article == "the " else plural(noun)
        notes = self._notes(step)
        but = f", other than {self._named(None, match.excluding, 'and')}," * bool(match.excluding)
        text = f"{noun}{but} of {other.enclosed if notes else other.text}{notes}"
        return Phrase(article + text, is_plural(noun) or other.plural, long=True)

    def _role(self, step: Step, label: str | None) -> str:
        """What nodes with this step are to its target, if that is a noun that implies the label."""
        said = self._schema.relation(step)
        mutual = said.is_mutual and step.direction == "both"
        is_theirs = mutual or step.direction == ("out" if said.inverted else "in")
        if said.form != "role" or not is_theirs:
            return ""
        if not self._schema.implies(step.type, OPPOSITE[step.direction], label):
            return ""
        several = mutual or self._schema.leads_to_several(step.type, said.inverted)
        return plural(said.head) if several else said.head

    def _end(self, match: Match, step: Step) -> Phrase:
        """The nodes that a step leads to. Names need no noun that the relationship implies."""
        implied = self._schema.implies(step.type, step.direction, match.label)
        if implied and is_named(match) and not match.excluding:
            return Phrase(self._named(None, match.nodes or ()))
        phrase = self._nodes(match, "" if match == Match(match.label) else "the ")
        return replace(phrase, implied=True) if implied and phrase.kind else phrase

    def _named(self, label: str | None, nodes: tuple[Node, ...], conjunction: str = "or") -> str:
        if not nodes:
            return "nothing"
        names = listed([name_of(node) for node in nodes], conjunction)
        if (noun := self._schema.noun(label)) is None:
            return names
        return f"the {plural(noun) if conjunction == 'and' and len(nodes) > 1 else noun} {names}"


def is_ranked_in_place(match: Match) -> bool:
    """Whether it reads "the 3 wines with ...", and not "the wines ..., keeping the 3 with ..."."""
    if match.rank is None or match.nodes is not None or isinstance(match, Said):
        return False
    return not match.excluding and set(match.where) <= {implied_step(match.rank)}


def implied_step(rank: Rank) -> Step | None:
    """The step that a node has if it has the most of something."""
    by = rank.measure
    if isinstance(by, Measure) and by.function == "count" and by.property in (None, LINK):
        return chained(by.steps) if by.steps and rank.descending and not rank.skip else None
    return None


def counted_step(expression: Expression) -> Step | None:
    """The one step whose nodes it counts, if that is all that it does."""
    match expression:
        case Measure("count", [step], None, None) if type(step) is Step:
            return step
    return None
