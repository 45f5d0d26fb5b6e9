"""The kind of answer that a question's words call for."""

import re
from typing import Literal

from clew.agent.documents.answering.descriptions import phrase_end
from clew.agent.documents.answering.values import amount, is_date, moment
from clew.agent.documents.answering.wording import BE, Wording, words
from clew.agent.documents.dates import MONTHS

Kind = Literal["year", "time", "amount", "person", "place", "thing", "any"]
_TIMES = ("date", "day", "month", "time", "century", "decade", "era", "period", "season")
_MEASURES = ("many", "much", "old", "long", "tall", "high", "far", "big", "large", "deep", "wide")
_TIME_WORD = re.compile(
    rf"\d|\b(?:{'|'.join(MONTHS)}|spring|summer|autumn|fall|winter|morning|evening|night|noon|"
    r"during|after|before|when|once|every|century|war|era|age|\w*day|daily|week\w*|month\w*)s?\b",
    re.IGNORECASE,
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
        return "thing" if nouns else "any"
    kinds: dict[str, Kind] = {"when": "time", "where": "place", "why": "any"}
    return kinds.get(word, "person")


def trimmed(text: str, kind: Kind) -> str:
    """Without stray punctuation, and no more of a date than was asked for."""
    text = re.sub(r"^(?:born|died) |,? died .*", "", text.strip(_EDGES))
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
        return amount(text) is not None
    if kind in ("person", "place") and re.match(r"(?:\d\d? )?(?:\w+ )?(?:\d\d?, )?\d{4}\b", text):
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
