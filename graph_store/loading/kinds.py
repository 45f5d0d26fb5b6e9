"""Inferring kinds of node from bare triples.

A slot is one end of one relationship type. Slots that hold largely the same names are one kind.
A name left in two kinds is one node with two labels, so that no chain of facts breaks, unless the
evidence says that it is a coincidence.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from clew.graph_store.loading.english import PERSON, PLACE, WORK, Noun, ends, head
from clew.graph_store.spelling import spelled_words, typed

MANY = 5
"""This many shared names are judged by their share; fewer may always be chance."""
SAME_KIND_SHARE = 0.08
RARE_SHARE = 0.01
VOCABULARY_SHARE = 0.25
VOCABULARY_USES = 5
VALUE_SHARE = 0.9


class Slot(NamedTuple):
    type: str
    is_subject: bool

    @property
    def noun(self) -> Noun:
        return ends(self.type)[0 if self.is_subject else 1]


@dataclass(eq=False)
class Kind:
    slots: dict[Slot, Counter[str]] = field(default_factory=dict)
    """How often each name stands in each slot."""
    names: set[str] = field(default_factory=set)
    label: str | None = None
    """Set from the start for a label that the space already has."""

    @cached_property
    def typed_share(self) -> float:
        return sum(typed(name) is not None for name in self.names) / max(1, len(self.names))

    @property
    def has_subjects(self) -> bool:
        return any(slot.is_subject for slot in self.slots)

    @property
    def is_values(self) -> bool:
        return self.typed_share >= VALUE_SHARE

    def says(self, noun: Noun) -> bool:
        return any(slot.noun == noun for slot in self.slots)

    def absorb(self, other: Kind) -> None:
        self.slots |= other.slots
        self.names |= other.names
        self.label = self.label or other.label
        self.__dict__.pop("typed_share", None)


def infer_kinds(slots: Mapping[Slot, Counter[str]], known: Iterable[Kind]) -> list[Kind]:
    """Sort the slots that no known kind has yet into kinds, largest first."""
    kinds = list(known)
    placed = {slot for kind in kinds for slot in kind.slots}
    kinds += [Kind({slot: slots[slot]}, set(slots[slot])) for slot in sorted(slots.keys() - placed)]
    while _merge_overlapping(kinds) or _merge_same_noun(kinds):
        pass
    return sorted(kinds, key=lambda kind: -len(kind.names))


def are_namesakes(name: str, a: Kind, b: Kind, shared: int) -> bool:
    """Whether a name that two kinds share, among `shared` in all, means two things."""
    if _contrary(a, b):
        return True
    smaller, larger = sorted((len(a.names), len(b.names)))
    if not (a.has_subjects or b.has_subjects):
        return shared <= RARE_SHARE / 5 * larger
    for described, other in ((a, b), (b, a)):
        # One loose relationship, like "is in", is said of all sorts; several make a portrait.
        if sum(slot.is_subject and name in held for slot, held in described.slots.items()) < 2:
            continue
        if shared <= RARE_SHARE * smaller:
            return True
        uses = sum(held.total() for held in other.slots.values())
        is_vocabulary = not other.has_subjects and uses >= VOCABULARY_USES * len(other.names)
        if is_vocabulary and shared <= VOCABULARY_SHARE * smaller:
            return True
    return False


def _merge_overlapping(kinds: list[Kind]) -> bool:
    holders: dict[str, list[int]] = defaultdict(list)
    for position, kind in enumerate(kinds):
        for name in kind.names:
            holders[name].append(position)
    shared: Counter[tuple[int, int]] = Counter()
    for positions, count in Counter(map(tuple, holders.values())).items():
        for pair in combinations(positions, 2):
            shared[pair] += count
    merges = []
    for pair, count in shared.items():
        small, large = sorted(pair, key=lambda position: len(kinds[position].names))
        if _same_kind(kinds[small], kinds[large], count):
            share = _least_share(count, len(kinds[small].names))
            merges.append((-share, -len(kinds[large].names), small, large))
    absorbed: set[int] = set()
    grown: set[int] = set()
    for _, _, small, large in sorted(merges):
        if absorbed.intersection((small, large)) or small in grown:
            continue  # judged again next round, as it then stands
        if not (kinds[small].label and kinds[large].label):
            kinds[large].absorb(kinds[small])
            absorbed.add(small)
            grown.add(large)
    kinds[:] = [kind for position, kind in enumerate(kinds) if position not in absorbed]
    return bool(absorbed)


def _same_kind(small: Kind, large: Kind, shared: int) -> bool:
    size = len(small.names)
    if small.label and large.label:
        return False
    if _contrary(small, large):
        return shared >= MANY and 2 * shared >= size
    if shared >= MANY:
        return _least_share(shared, size) >= SAME_KIND_SHARE
    if shared == size:
        return True
    if 10 * shared < len(large.names):
        return shared > 2 and 2 * shared >= size
    # A small graph: one link in a chain of the same relationship, or half of the names.
    chained = any(Slot(slot.type, not slot.is_subject) in large.slots for slot in small.slots)
    return (chained and 3 * shared >= size) or (shared > 1 and 2 * shared >= size)


def _contrary(a: Kind, b: Kind) -> bool:
    """Numbers are not the things named after them, and people are not their works."""
    return any(
        (one.is_values and not one.has_subjects and other.typed_share <= 0.5)
        or (one.says(PERSON) and not one.says(WORK) and other.says(WORK) and not other.says(PERSON))
        for one, other in ((a, b), (b, a))
    )


def _least_share(shared: int, size: int) -> float:
    """The low end of Wilson's 95% interval: the share that the counts make all but certain."""
    share, spread = shared / size, 1.96**2 / size
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return (share + spread / 2 - margin) / (1 + spread)


def _merge_same_noun(kinds: list[Kind]) -> bool:
    """Kinds that English calls the same are one, even if they share no name."""
    first: dict[Noun, Kind] = {}
    count = len(kinds)
    for kind in sorted(kinds, key=lambda kind: kind.label is None):
        noun = tuple(spelled_words(kind.label)) if kind.label else main_noun(kind)
        if not noun:
            continue
        if noun in first and not kind.label and kind.is_values == first[noun].is_values:
            first[noun].absorb(kind)
            kinds.remove(kind)
        first.setdefault(noun, kind)
    return len(kinds) < count


def main_noun(kind: Kind) -> Noun:
    """The noun that its relationships give to most of a kind's names, if there is one."""
    covered: dict[Noun, set[str]] = defaultdict(set)
    for slot, held in kind.slots.items():
        if slot.noun and not (kind.is_values and slot.noun in (PERSON, PLACE, WORK)):
            for noun in {slot.noun, (head(slot.noun),)}:
                covered[noun].update(held)
    # Some of a kind being people makes all of it people; some being capitals does not.
    needed: dict[Noun, float] = {PERSON: 0.2, PLACE: 0.5, WORK: 0.5}
    fitting = [x for x in covered if len(covered[x]) >= needed.get(x, 0.8) * len(kind.names)]
    return max(
        fitting, key=lambda x: (x != WORK, len(covered[x]), x != PLACE, len(x), x), default=()
    )
