"""Slots: the places in a plan that a question's own names and values fill."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations, islice, product
from typing import Any

from clew.agent.parser.mentions import Mention, Question
from clew.cypher.plan import Range
from clew.cypher.units import UNITS, converted

_MOST_FILLINGS = 24
_LONGEST_QUOTATION = 3
_ALIKE = {"@date": "@number", "@word": "@quoted"}


class Unfit(ValueError):
    """The mention cannot fill the slot, or the schema lacks what the shape names."""


def slot_of(mention: Mention) -> str:
    return f"@{mention.kind} {mention.label or ''}".strip()


def numbered(used: Sequence[Mention]) -> dict[Mention, str]:
    """Their slots. Where a kind is used more than once, they are numbered in the words' order."""
    titles, ordered = {}, sorted(set(used), key=lambda each: each.start)
    for mention in ordered:
        alike = [each for each in ordered if slot_of(each) == slot_of(mention)]
        uses = sum(each in alike for each in used)
        titles[mention] = slot_of(mention) + f" #{alike.index(mention) + 1}" * (uses > 1)
    return titles


def values_of(mention: Mention) -> dict[str, Any]:
    """All that it may give a plan, by a name for each. The plainest come first."""
    found: dict[str, Any] = {"text": mention.stored or mention.text}
    number, period = mention.number, mention.period
    if number is not None:
        found["number"] = number
    if isinstance(number, int | float) and mention.kind == "ordinal":
        found["before"] = number - 1
    elif isinstance(number, int | float):
        units = (
            x for x in UNITS.values() if mention.unit and x.dimension == mention.unit.dimension
        )
        found |= {f"in {unit.name}": converted(number, mention.unit, unit) for unit in units}
    if period and isinstance(period.high, date):
        found |= {"period": period, "low": period.low, "high": period.high}
        found["last"] = period.high - timedelta(days=1)
    return found


def way_to(value: object, mention: Mention) -> str | None:
    """The name under which the mention gives it."""
    given = values_of(mention).items()
    if isinstance(value, str):
        return "text" if value.casefold() == values_of(mention)["text"].casefold() else None
    is_plain = isinstance(value, int | float | date | Range) and not isinstance(value, bool)
    return next((name for name, each in given if is_plain and each == value), None)


def quotations(question: Question) -> list[Mention]:
    """Every short run of words that could be text to look for."""
    words = question.words
    return [
        question.quoting(start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_QUOTATION, len(words)) + 1)
        if words[start].is_content and words[end - 1].is_content
    ]


def fillings(slots: Sequence[str], question: Question) -> Iterator[list[Mention]]:
    """The ways to give each slot a mention. Slots that are alike and unnumbered take one each, in
    any order, unless the question has only one for them all."""
    options = {slot: _options(slot, question) for slot in slots}
    shared = {x for x, n in Counter(slots).items() if "#" in x or len(options[x]) < n}
    keys = [(slot, 0 if slot in shared else at) for at, slot in enumerate(slots)]
    distinct = list(dict.fromkeys(keys))
    chosen = (
        dict(zip(distinct, each, strict=True))
        for each in islice(product(*(options[slot] for slot, _ in distinct)), 2_000)
    )
    fitting = (each for each in chosen if _is_in_order(each))
    return ([each[key] for key in keys] for each in islice(fitting, _MOST_FILLINGS))


def _options(slot: str, question: Question) -> list[Mention]:
    kind = slot.partition(" #")[0]
    kind = _ALIKE.get(kind, kind)
    found = [
        mention
        for mention in question.mentions
        if mention.is_said and _ALIKE.get(slot_of(mention), slot_of(mention)) == kind
    ]
    return found or quotations(question) if kind == "@quoted" else found


def _is_in_order(chosen: dict[tuple[str, int], Mention]) -> bool:
    for ((one, _), first), ((other, _), second) in combinations(chosen.items(), 2):
        is_numbered = one != other and one.partition("#")[0] == other.partition("#")[0]
        if first.overlaps(second) or (
            is_numbered and (one < other) != (first.start < second.start)
        ):
            return False
    return True
