"""Where a plan's names and values come from: the mentions that give them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from clew.agent.parser.actions import Token
from clew.agent.parser.grammar import NUMBERS
from clew.agent.parser.mentions import Holder, Mention, Question
from clew.cypher.plan import Match, Range, Scalar
from clew.cypher.units import UNITS, converted
from clew.graph_store.folding import fold


class Unspellable(ValueError):
    """No run of the grammar's actions builds the plan from these mentions."""


class Said:
    """Finds them among a question's mentions. Each method prefers one that it has not yet given.

    `todays` are the dates that stand for the day of asking.
    """

    def __init__(self, question: Question, todays: Collection[date] = ()) -> None:
        self._question, self._todays = question, todays
        self._taken: list[Mention] = []

    def nodes(self, match: Match) -> list[Mention]:
        found = []
        for node in match.nodes or ():
            alike = (m for m in self._question.mentions if node in (*m.nodes, *dict(m.namesakes)))
            found.append(self._pick((m for m in alike if m.label == match.label), node.name))
        return list(dict.fromkeys(found))

    def value(self, holder: Holder, text: str) -> Mention | None:
        alike = [
            m
            for m in self._question.mentions
            if m.holder == holder and fold(m.stored) == fold(text)
        ]
        return self._pick(iter(alike), text) if alike else None

    def quotation(self, text: str, or_words: bool) -> Mention:
        """`or_words` allows words that are not between quotation marks."""
        wanted, words = fold(text), self._question.words
        found = [
            m for m in self._question.mentions if m.kind == "quoted" and fold(m.text) == wanted
        ]
        for start in range(len(words)) if or_words and wanted else ():
            ends = range(start + 1, min(start + 8, len(words)) + 1)
            spans = (self._question.quoting(start, end) for end in ends if words[start].folded)
            found += [each for each in spans if fold(each.text) in (wanted, wanted + "s")][:1]
        return self._pick(iter(found), text)

    def number(self, number: float | Range, unit: str = "", kind: str = "number") -> Token:
        def gives(m: Mention) -> bool:
            if m.kind not in (kind, "date") or not isinstance(m.number, int | float):
                return m.number == number and isinstance(number, Range)
            return converted(m.number, m.unit, UNITS.get(unit.lower())) == number

        alike = list(filter(gives, self._question.mentions))
        keyword = next((word for word, each in NUMBERS.items() if each == number), None)
        return keyword if keyword and not alike else self._pick(iter(alike), number)

    def period(self, operator: str, given: Range) -> tuple[str, Token]:
        """A bound may be either end of a mention's period: "after 2020" is from 2021 on."""
        periods = [(m, m.period) for m in self._question.mentions if m.period]
        day = given.low.date() if isinstance(given.low, datetime) else given.low
        if day in self._todays and not periods:
            return operator, "today"
        if operator in ("=", "<>"):
            return operator, self._pick((m for m, each in periods if each == given), given)
        edge = given.low if operator in ("<", ">=") else given.high
        at_low, at_high = ("<", "<=") if "<" in operator else (">=", ">")
        ways = {m: at_high for m, each in periods if each.high == edge}
        ways |= {m: at_low for m, each in periods if each.low == edge}
        best = sorted(ways, key=lambda m: ways[m] != operator)
        mention = self._pick(iter(best), given)
        return ways[mention], mention

    def _pick(self, alike: Iterator[Mention], wanted: object) -> Mention:
        best = min(
            alike,
            key=lambda m: (m in self._taken, m.earlier, not m.is_said, -m.quality, m.start - m.end),
            default=None,
        )
        if best is None:
            raise Unspellable(f"no mention gives {type(wanted).__name__}")
        self._taken.append(best)
        return best


class Earlier(Said):
    """Makes up a mention for each, as a follow-up sees those of the plan before it."""

    _BLANK = Mention("node", 0, 0, "", earlier=True)

    def __init__(self) -> None:
        super().__init__(Question("", (), ()))

    def nodes(self, match: Match) -> list[Mention]:
        return [replace(self._BLANK, label=match.label, nodes=match.nodes or ())]

    def value(self, holder: Holder, text: str) -> Mention:
        return replace(self._BLANK, kind="value", holder=holder, stored=text, text=text)

    def quotation(self, text: str, or_words: bool) -> Mention:
        return replace(self._BLANK, kind="quoted", text=text)

    def number(self, number: float | Range, unit: str = "", kind: str = "number") -> Token:
        mention = replace(self._BLANK, number=number, unit=UNITS.get(unit.lower()))
        return replace(mention, kind="ordinal" if kind == "ordinal" else "number")

    def period(self, operator: str, given: Range) -> tuple[str, Token]:
        return operator, replace(self._BLANK, kind="date", period=given)


def as_period(value: Scalar | Range) -> Range:
    """A number is a year, a date a whole day, and a date-time at midnight its day."""
    if isinstance(value, Range):
        return value
    if isinstance(value, datetime):
        moment = value.replace(tzinfo=None)
        is_a_day = moment == datetime(moment.year, moment.month, moment.day)
        return (
            as_period(moment.date()) if is_a_day else Range(moment, moment + timedelta(seconds=1))
        )
    if isinstance(value, date) and value < date.max:
        return Range(value, value + timedelta(days=1))
    if isinstance(value, int) and date.min.year <= value < date.max.year:
        return Range(date(value, 1, 1), date(value + 1, 1, 1))
    raise Unspellable("a date that is none")
