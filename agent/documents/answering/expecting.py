"""The kind of answer that a question's words call for."""

import re
from itertools import pairwise
from typing import Literal

from clew.agent.documents.answering.descriptions import phrase_end
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.wording import AUXILIARIES, BE, NAME, Wording, spelled, words
from clew.agent.english.dates import MONTHS
from clew.agent.english.numbers import amount, is_date, moment
from clew.agent.english.sentences import sentences

Kind = Literal["year", "time", "amount", "person", "place", "thing", "any"]
_TIMES = ("date", "day", "month", "time", "century", "decade", "era", "period", "season")
_PLACES = ("place", "city", "town", "village", "country", "state", "county", "region", "location")
_MEASURES = ("many", "much", "old", "long", "tall", "high", "far", "big", "large", "deep", "wide")
_TIME_WORD = re.compile(
    rf"\d|\b(?:{'|'.join(MONTHS)}|spring|summer|autumn|fall|winter|morning|evening|night|noon|"
    r"during|after|before|when|once|if|until|within|ago|years?|immediately|every|century|war|era|age|\w*day|daily|week\w*|month\w*)s?\b",
    re.IGNORECASE,
)
_OPENS_WITH_DATE = re.compile(
    rf"(?:\d\d? )?(?:\w+ )?(?:\d\d?, )?\d{{4}}\b|(?:\d\d? )?(?:{'|'.join(MONTHS)})(?: \d|$)"
)
_DATE = re.compile(
    rf"(?:(?:the|\d+) week(?:end)?s? (?:before|after|of) )?"
    rf"(?:\d\d? )?(?:{'|'.join(MONTHS)}) \d{{4}}"
)
_EDGES = " \n\t,;:\"'“”"


def expected(parts: Wording) -> Kind:
    at = _asking_word(parts)
    if at is None:
        return "any"
    word, following = parts[at].word, words(parts[at + 1 : at + 2])
    if word == "how":
        return "amount" if set(following) & set(_MEASURES) else "any"
    if word in ("what", "which"):
        start = at + 1 + bool(set(following) & set(BE))
        end = phrase_end(parts, start)
        if end < len(parts) and parts[end].tag == "POS":
            start, end = end, phrase_end(parts, end + 1)
        nouns = [part.lemma for part in parts[start:end] if part.is_noun]
        if "year" in nouns[-1:]:
            return "year"
        if any(noun.endswith(_TIMES) or noun == "deadline" for noun in nouns[-1:]):
            return "time"
        if any(noun.endswith(_PLACES) for noun in nouns[-1:]):
            return "place"
        return "thing" if nouns else "any"
    kinds: dict[str, Kind] = {"when": "time", "where": "place", "why": "any"}
    return kinds.get(word, "person")


def wants_prose(parts: Wording) -> bool:
    """Whether it asks how to do something, or why: no few words answer that."""
    said = words(parts)
    asks_how = any(a == "how" and b in (*AUXILIARIES, "to", "") for a, b in pairwise([*said, ""]))
    return "why" in said or asks_how


def focus(parts: Wording) -> frozenset[str]:
    """The roots of the two words nearest the one that asks: the answer stands near them."""
    if (at := _asking_word(parts)) is None:
        return frozenset()
    content = [i for i, part in enumerate(parts) if part.tag != NAME and roots(part.text)]
    nearest = sorted(content, key=lambda i: abs(i - at - 0.1))[:2]
    return roots(spelled([parts[i] for i in sorted(nearest)]))


def whole_date(text: str, start: int, end: int) -> str:
    """That stretch of the text, or the date of which it is only a piece."""
    around = (each for each in _DATE.finditer(text) if each.start() <= start and end <= each.end())
    return next((each[0] for each in around), text[start:end])


def trimmed(text: str, kind: Kind) -> str:
    """Without stray punctuation, and no more of a date than was asked for."""
    text = sentences(max(text.split("\n"), key=len).lstrip(". ") or text)[0]
    text = re.sub(r"^(?:born|died) |,? died .*|; [A-Z].*", "", text.strip(_EDGES))
    if kind in ("person", "thing", "place"):
        text = re.sub(r"(?<=[\w.]), (?:who|which|also|usually|better|an?|the) .*", "", text)
    if text.count("(") != text.count(")"):
        text = max(re.split(r"[()]", text)[:2], key=lambda piece: bool(piece.strip()))
    text = re.sub(r"(?<=\w{3})\.$", "", text.strip(_EDGES))
    years = re.findall(r"\b\d{4}\b", text)
    return years[0] if kind == "year" and len(years) == 1 else text


def fits(text: str, kind: Kind) -> bool:
    if kind == "year":
        return moment(text) is not None
    if kind == "time":
        return bool(_TIME_WORD.search(text))
    if kind == "amount":
        return amount(text) is not None and not _DATE.search(text)
    if kind in ("person", "place") and _OPENS_WITH_DATE.match(text):
        return False
    return kind == "any" or not is_date(text)


def _asking_word(parts: Wording) -> int | None:
    """The one that opens the question, or else the last, as in "it was built by whom?"."""
    asking = ("what", "which", "who", "whom", "whose", "when", "where", "why", "how")
    places = [at for at, part in enumerate(parts) if part.word in asking]
    if not places or places[0] < 2:
        return places[0] if places else None
    plain = [at for at in places if parts[at].word in ("what", "how")]
    return (plain or places)[-1]
