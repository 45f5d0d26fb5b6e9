"""The tagger's tokens made ready for reading: idioms, times and titles become single words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.documents import dates
from clew.agent.language.syntax.analysis import Analysis, Token
from clew.agent.memory import meanings, taxonomy, topics
from clew.agent.memory.frames import Time


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    lemma: str
    tag: str
    """As the tagger's, or `TIME`."""
    entity: str = ""
    time: Time | None = None

    @property
    def low(self) -> str:
        return self.text.lower().replace("\u2019", "'")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP")


END = Word("", 0, 0, "", "END")
ADVERBS = {
    **dict.fromkeys(("also", "too", "as well", "additionally", "on the side", "else"), "add"),
    **dict.fromkeys(("now", "currently", "right now", "at the moment"), "replace"),
    **dict.fromkeys(("these days", "nowadays", "from now on", "at present"), "replace"),
    **dict.fromkeys(("actually", "correction", "sorry", "oops"), "correct"),
    **dict.fromkeys(("before", "previously", "formerly", "earlier", "before that"), "past"),
    **dict.fromkeys(("in the past", "back then", "before this", "before now"), "past"),
    **dict.fromkeys(("anymore", "any more", "any longer", "no longer"), "ended"),
    **dict.fromkeys(("best", "most", "the most", "the best"), "best"),
    **dict.fromkeys(("for a living", "for work", "by trade", "professionally"), "work"),
    **dict.fromkeys(("for fun", "in my free time", "in my spare time"), "fun"),
    "instead": "instead",
    **dict.fromkeys(("ever", "so far"), "ever"),
    **dict.fromkeys(("by the way", "at all", "a lot", "btw", "fyi", "lol", "please", "again"), ""),
    **dict.fromkeys(("of course", "just", "really", "still", "originally", "very much"), ""),
}
"""What each says of a fact and of those before it."""
_PREPOSITIONS = ("out of", "next to", "close to", "in front of", "on top of", "next door to")
_MONTH = "|".join(dates.MONTHS)
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SPAN = r"(?:\d+|an?|a few|several|many|" + "|".join(meanings.NUMBERS) + ")"
_UNDATED = re.compile(
    rf"\b(?:(?:every|each) (?:other )?(?:{_WEEKDAY}|day|morning|evening|night|week|weekend|month|"
    rf"year|summer|winter)|(?:(?:next|last|this) )?{_WEEKDAY}s?(?: (?:morning|afternoon|evening|"
    r"night)s?)?|(?<=on )week(?:end|day)s|(?<=the )(?:morning|evening|weekend)s?(?! \w)"
    r"|\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\b|o'clock)|\d\d?:\d\d|noon|midnight"
    rf"|(?<=at )(?:\d\d?|{'|'.join(meanings.NUMBERS)})(?= *(?:$|[.,!?]|on |tomorrow|today))"
    rf"|(?<=the )\d\d?(?:st|nd|rd|th)(?= *(?:$|[.,!?]|at ))"
    rf"|(?:(?<=in )|(?<=since )|(?<=until )|(?<=last )|(?<=next ))(?:{_MONTH})"
    rf"|(?<=for ){_SPAN} (?:day|week|month|year)s?)\b",
    re.IGNORECASE,
)
_BEFORE_TIMES = {"in", "on", "at", "since", "from", "until", "till", "to", "for", "by", "during"}
_BEFORE_YEARS = (_BEFORE_TIMES | {"before", "after", "between", "around"}) - {
    "to",
    "at",
    "on",
    "for",
}
_BE = {"am", "is", "are", "was", "were", "'m", "m", "'re", "re"}
_INSIDE_TITLES = {"of", "the", "&", "de", "van", "von", "la", "del", "da"}


def words_of(analysis: Analysis, start: int, end: int, now: datetime) -> list[Word]:
    text, tokens = analysis.text, analysis.tokens[start:end]
    shouted = sum(t.text[0].isupper() for t in tokens) > max(3, 0.85 * len(tokens) - 1)
    words = [_word(token, analysis, shouted) for token in tokens]
    words = list(_timed(words, text, now))
    words = _joined(words, text)
    return [_mended(word, words[at - 1] if at else END) for at, word in enumerate(words)]


def _word(token: Token, analysis: Analysis, shouted: bool) -> Word:
    word = Word(token.text, token.start, token.end, token.lemma, token.tag, token.entity)
    before = analysis.tokens[token.index - 1].text if token.index else "."
    if word.low in _BE or (word.low in ("'s", "s") and word.is_verb and word.lemma != "have"):
        return replace(word, lemma="be", tag=word.tag if word.is_verb else "VBZ")
    if word.low in ("n't", "nt", "not", "never"):
        return replace(word, lemma="not", tag="RB")
    if word.low == "i" and not word.is_name:
        return replace(word, tag="PRP")
    opens = before in ".!?:;,-" or analysis.segment_of(token).start == token.index
    if token.text[0].isupper() and not opens and not shouted and token.text != "NOT":
        return replace(word, tag="NNP")
    return word


def _merged(words: Sequence[Word], text: str, tag: str) -> Word:
    said = text[words[0].start : words[-1].end]
    return Word(said, words[0].start, words[-1].end, said.lower(), tag, words[-1].entity)


def _timed(words: list[Word], text: str, now: datetime) -> Iterator[Word]:
    found = [(d.start, d.end, d.days, d.text) for d in dates.resolved(text, now)]
    found += [(d.start, d.end, d.days, "") for d in dates.stated(text, now.year)]
    spans = [*found, *((*match.span(), None, "") for match in _UNDATED.finditer(text))]
    done: list[Word] = []
    at = 0
    while at < len(words):
        word, before = words[at], done[-1] if done else END
        here = [span for span in spans if span[0] == word.start]
        _, end, days, meaning = max(here, key=lambda span: span[1], default=(0, 0, None, ""))
        own = [each for each in words[at:] if each.end <= end]
        after = words[at + len(own)] if at + len(own) < len(words) else END
        is_year = len(own) == 1 and word.text.isdigit() and len(word.text) == 4
        ranged = before.low in ("to", "and", "-") and len(done) > 1 and done[-2].tag == "TIME"
        in_name = after.is_name or after.tag == "POS" or (before.is_name and word.is_name)
        if not own or in_name or (is_year and before.low not in _BEFORE_YEARS and not ranged):
            done.append(word)
            at += 1
            continue
        at += len(own)
        if own[0].low in ("on", "in") and not own[1].low[0].isdigit():
            done.append(own.pop(0))
            meaning = meaning if before.low == "in" else ""
        said = _merged(own, text, "TIME").text
        while done and done[-1].low in ("the", "last", "next"):
            own.insert(0, done.pop())
        if ranged or (done and done[-1].low in _BEFORE_TIMES | _BEFORE_YEARS):
            own.insert(0, done.pop())
        preposition = "to" if ranged else own[0].low if own[0].tag in ("IN", "TO") else ""
        time = Time(said, preposition, days, meaning)
        done.append(replace(_merged(own, text, "TIME"), time=time))
    yield from done


def _joined(words: list[Word], text: str) -> list[Word]:
    done, at = [], 0
    while at < len(words):
        length, tag = _run(words[at : at + 12])
        word = _merged(words[at : at + length], text, tag) if length > 1 else words[at]
        if word.text[0] in '"\u201c' and length > 2:
            word = _merged(words[at + 1 : at + length - 1], text, tag)
        done.append(replace(word, tag=tag))
        at += length
    return done


def _run(words: Sequence[Word]) -> tuple[int, str]:
    """How many words from the first are one, and its tag."""
    first = words[0]
    if first.text in ('"', "\u201c"):
        ends = [at for at, word in enumerate(words) if at > 1 and word.text in ('"', "\u201d")]
        return (ends[0] + 1, "NNP") if ends else (1, "``")
    for length in (4, 3, 2, 1):
        said = " ".join(word.low for word in words[:length])
        after = words[length] if length < len(words) else END
        opens = after.tag.startswith(("NN", "JJ", "PRP$", "DT")) and after.tag != "TIME"
        if len(words) < length or first.is_name:
            continue
        if said in _PREPOSITIONS:
            return length, "IN"
        if said in ADVERBS and not (
            opens and (ADVERBS[said] == "best" or said.startswith("before"))
        ):
            return length, "RB"
    length = 1
    while (
        length + 1 < len(words)
        and words[length].text == "-"
        and words[length - 1].end + 1 == words[length + 1].start
    ):
        length += 2
    if length > 1:
        return length, "NNP" if first.is_name else "NN"
    if first.is_name and not (meanings.is_person(first.low) or topics.of_noun([first.low])[0]):
        for at, word in enumerate(words[1:], 1):
            titled = word.entity == first.entity == "WORK_OF_ART"
            if word.is_name or titled:
                length = at + 1
            elif word.low not in _INSIDE_TITLES or (word.low == "the" and length == at):
                break
    return length, "NNP" if length > 1 else first.tag


def _mended(word: Word, before: Word) -> Word:
    """Tags that the word before rules out."""
    opens = before.low in ("a", "an", "the", "my", "our", "their") or before.tag == "POS"
    if opens and word.lemma != "be" and not word.tag.startswith(("NN", "JJ", "CD", "TIME")):
        is_word = word.text[0].isalnum() and word.tag not in ("DT", "IN", "CC", "PRP")
        return replace(word, tag="NN" if word.is_verb else "JJ") if is_word else word
    is_subject = before.tag == "PRP" and before.low in ("i", "we")
    if is_subject and word.tag in ("NN", "IN", "JJ") and word.low not in ("in", "on", "at"):
        known = topics.is_verb(word.low) or (word.tag == "NN" and taxonomy.is_verb(word.low))
        return replace(word, tag="VBP", lemma=word.low) if known else word
    if word.tag in ("FW", "XX", "ADD", "SYM", "LS", "$", "AFX") or word.text == "%":
        return replace(word, tag="NN")
    return word
