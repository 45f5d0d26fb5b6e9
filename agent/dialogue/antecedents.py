"""What a pointer may point to, weighted by recency, prominence and agreement."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from clew.agent.dialogue.gist import Before, Gist
from clew.agent.dialogue.paraphrases import Group
from clew.agent.dialogue.people import femininity, is_person, likeness
from clew.agent.dialogue.pointers import Pointer

_MOST = 4
_TRAILS = 4.5
"""An antecedent this far behind the best, in log space, is not tried."""
_EARLIER = 1.2
"""For any turn but the last, beside the window's own decay."""
_SHADOWED = 3.0
"""For a thing of a kind that has been spoken of since."""
_MISMATCH = 6.0
_FIGURE = 3.5
"""For a year or a number that was given as an answer: it is seldom "it"."""
_SINGLED_OUT = 5
"""One of at most this many answers can be "he" or "it"."""


@dataclass(frozen=True)
class Antecedent:
    group: Group
    weight: float
    before: Before


def antecedents(pointer: Pointer, window: Sequence[Before]) -> list[Antecedent]:
    """Best first."""
    best: dict[frozenset[str], Antecedent] = {}
    seen: set[object] = set()
    for age, before in enumerate(window):
        kinds = set()
        together = named_in_turn(window) if pointer.sort == "they" and not age else ()
        for group, prominence in (
            *_groups(pointer, before.gist),
            *[(together, -1.0)] * bool(together),
        ):
            kind = group[0].label or group[0].person
            weight = math.log(before.weight) + prominence + _agreement(pointer, group)
            weight -= _EARLIER * bool(age) + _SHADOWED * (kind in seen)
            if _agreement(pointer, group) > -1.5:
                kinds.add(kind)
            identity = frozenset(each.key or each.thing or each.text.lower() for each in group)
            if identity not in best or best[identity].weight < weight:
                best[identity] = Antecedent(group, weight, before)
        seen |= kinds
    ranked = sorted(best.values(), key=lambda each: -each.weight)
    ranked = [each for each in ranked if _agreement(pointer, each.group) > -_MISMATCH]
    return [each for each in ranked[:_MOST] if each.weight > ranked[0].weight - _TRAILS]


def lists_in(gist: Gist) -> list[Group]:
    """The turn's answers, then the things of one kind that it named together."""
    return [group for group in (*_by_kind(gist.answers)[:1], *_by_kind(gist.named)) if group[1:]]


def named_in_turn(window: Sequence[Before]) -> Group:
    """The things that the latest turns put the same question about: "and Oslo?", "and Rome?"."""
    shape = window[0].gist.shape
    alike = takewhile(lambda before: shape and before.gist.shape == shape, window)
    named = {each.key: each for before in [*alike][::-1] for each in before.gist.named[:1]}
    return tuple(named.values()) if len(named) > 1 else ()


def _groups(pointer: Pointer, gist: Gist) -> Iterator[tuple[Group, float]]:
    if pointer.position is not None:
        for rank, group in enumerate(lists_in(gist)):
            if pointer.position < len(group) and not (gist.partial and pointer.position < 0):
                yield (group[pointer.position],), -3.0 * rank
        return
    answers = _by_kind(gist.answers)
    for rank, group in enumerate(answers):
        passing = -1.0 * bool(rank)  # only the first are answers; the others lay on the way
        if not gist.partial:
            yield group, passing
        if 1 < len(group) <= _SINGLED_OUT and pointer.sort != "they":
            yield from (((each,), passing - 1 - math.log(len(group))) for each in group)
    answered = {group[0].label or group[0].person for group in answers if len(group) == 1}
    for group in _by_kind(gist.named):
        behind = -2.0 * ((group[0].label or group[0].person) in answered)
        yield from (((each,), behind) for each in group)
        if group[1:]:
            yield group, -1.5 * any(each[1:] for each in answers)


def _by_kind(referents: Group) -> list[Group]:
    kinds: dict[object, Group] = {}
    for each in referents:
        kind = each.label or each.person
        kinds[kind] = (*kinds.get(kind, ()), each)
    return list(kinds.values())


def _agreement(pointer: Pointer, group: Group) -> float:
    first, sort = group[0], pointer.sort
    person = is_person(first.label) if first.label else first.person
    many = len(group) > 1 or first.plural
    score = -2.5 * (not first.key and not first.thing and first.role == "answer" and not person)
    score -= _FIGURE * (
        not pointer.noun and not any(map(str.isalpha, first.text)) and first.role == "answer"
    )
    if pointer.noun:
        fit = likeness(pointer.noun, first.label or first.text)
        if is_person(pointer.noun) is not None and person is not None:
            score -= _MISMATCH * (is_person(pointer.noun) != person)
        # "The river" needs a river; "that river" is whatever was just spoken of.
        score += 4 * (min(fit, 0.6) - 0.6) - _MISMATCH * (bool(pointer.doubt) and fit < 0.5)
    if sort == "they":
        return score - (0.0 if many else 3.0 if person is False else 2.0)
    if many:
        return -_MISMATCH
    if sort in ("he", "she"):
        leaning = femininity(first.text) * (1 if sort == "she" else -1)
        return (
            score + {True: 0.0, None: -0.7, False: -_MISMATCH}[person] + 1.6 * (leaning - 1) + 1.6
        )
    if sort in ("it", "there"):
        return score + {True: -_MISMATCH, None: -0.3, False: 0.0}[person]
    return score
