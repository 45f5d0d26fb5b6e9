"""A paraphrase: one way to say a message so that it needs no earlier turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from clew.agent.english.referents import Referent
from clew.agent.memory.results import Substitution
from clew.agent.results import Ambiguity
from clew.cypher.describe.english import listed
from clew.graph_store.told import Told

Group = tuple[Referent, ...]
_NAMES_SAID = 3


@dataclass(frozen=True)
class Pin:
    """The characters from `start` up to `end` mean these nodes, and no namesake."""

    start: int
    end: int
    group: Group


@dataclass(frozen=True)
class Paraphrase:
    text: str
    weight: float = 0.0
    """In log space."""
    reason: str = ""
    ambiguity: Ambiguity | None = None
    pins: tuple[Pin, ...] = ()
    among: Group = ()
    """The answers must be among these: "which of those"."""
    without: Group = ()
    """The answers must not be among these: "what else"."""
    recount: Literal["count", "list"] | None = None
    """It asks only for the number or the names of what its text asks for."""
    shape: tuple[str, ...] = ()
    """That of the plan by which these words, about another thing, were answered before."""
    told: tuple[Told, ...] = ()
    """The told facts that gave it a name."""
    sources: tuple[str, ...] = ()
    """The ids of those, and of the turns that did."""
    before_told: str = ""
    earlier: str = ""
    """The plan that these words change, as `following` stores it."""

    @property
    def as_said(self) -> str:
        """Its text before told facts gave it any name."""
        return self.before_told or self.text

    @property
    def signature(self) -> str:
        """Tells it from the other paraphrases of its message."""
        groups = (*(pin.group for pin in self.pins), self.among)
        keys = (each.key or each.text for group in groups for each in group[:3])
        return "|".join(
            [self.text, self.recount or "", *keys, *[self.earlier] * bool(self.earlier)]
        )

    def edited(self, start: int, end: int, words: str, group: Group = ()) -> "Paraphrase":
        """With other words for some characters. Those that name the group are pinned to it."""
        shift = len(words) - (end - start)
        pins = [
            pin if pin.end <= start else Pin(pin.start + shift, pin.end + shift, pin.group)
            for pin in self.pins
            if pin.end <= start or pin.start >= end
        ]
        if group:
            at = start + words.index(said(group))
            pins.append(Pin(at, at + len(said(group)), group))
        return replace(self, text=self.text[:start] + words + self.text[end:], pins=tuple(pins))

    def because(self, reason: str, weight: float, ambiguity: Ambiguity) -> "Paraphrase":
        reasons = "; ".join(filter(None, (self.reason, reason)))
        return replace(self, reason=reasons, weight=self.weight + weight, ambiguity=ambiguity)


def with_told_names(paraphrase: Paraphrase, substitutions: Sequence[Substitution]) -> Paraphrase:
    """With "my home town" replaced by the town."""
    edited = replace(paraphrase, before_told=paraphrase.text) if substitutions else paraphrase
    for start, end, found in reversed(substitutions):
        names = [each.name for each in found.answers]
        facts = (fact for each in found.answers for fact in each.facts)
        reason = f'"{edited.text[start:end]}" is {listed(names, "and")}, as you told me'
        edited = edited.edited(start, end, listed(names, "or")).because(reason, 0.0, "referential")
        edited = replace(
            edited, told=(*facts, *edited.told), sources=found.sources + edited.sources
        )
    return edited


def said(group: Sequence[Referent]) -> str:
    names = list(dict.fromkeys(each.text for each in group))
    if len(names) > _NAMES_SAID:
        names[_NAMES_SAID - 1 :] = [f"{len(names) - _NAMES_SAID + 1} more"]
    return listed(names, "and")
