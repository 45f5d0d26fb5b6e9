"""Makes one word of each expression of time, with its preposition."""

import re
from dataclasses import replace
from datetime import datetime

from clew.agent.documents import dates
from clew.agent.memory import meanings
from clew.agent.memory.frames import Time
from clew.agent.memory.words import Word, merged, word_at

_MONTH = "|".join(dates.MONTHS)
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_NUMBER = "|".join(meanings.NUMBERS)
_UNDATED = re.compile(
    rf"""\b(?:
      (?:every|each)\ (?:other\ )?(?:{_WEEKDAY}|day|morning|evening|night|week|weekend|month|year)
    | {_WEEKDAY}s?(?:\ (?:morning|afternoon|evening|night)s?)?
    | (?<=on\ )week(?:end|day)s | (?<=the\ )(?:morning|evening|weekend)s?(?!\ \w)
    | \d\d?(?:[:.]\d\d)?\ ?(?:[ap]\.?m\b|o'clock) | \d\d?:\d\d | noon | midnight
    | (?<=at\ )(?:\d\d?|{_NUMBER})(?=\ *(?:$|[.,!?]|on\ |tomorrow|today))
    | (?<=the\ )\d\d?(?:st|nd|rd|th)(?=\ *(?:$|[.,!?]|at\ ))
    | (?:(?<=in\ )|(?<=since\ )|(?<=until\ )|(?<=last\ )|(?<=next\ ))(?:{_MONTH})
    | (?<=for\ )(?:\d+|an?|a\ few|several|many|{_NUMBER})\ (?:day|week|month|year)s?
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_YEARS = (
    "in",
    "since",
    "from",
    "until",
    "till",
    "by",
    "during",
    "before",
    "after",
    "between",
)
_PREPOSITIONS = (*_BEFORE_YEARS, "on", "at", "to", "for")


def with_times(words: list[Word], text: str, now: datetime) -> list[Word]:
    spans = _spans(text, now)
    done: list[Word] = []
    at = 0
    while at < len(words):
        end, days, meaning = spans.get(words[at].start, (0, None, ""))
        own = [each for each in words[at : at + 8] if each.end <= end]
        before = word_at(done, len(done) - 1)
        ranged = before.low in ("to", "and", "-") and word_at(done, len(done) - 2).tag == "TIME"
        if not own or not _is_a_time(own, before, word_at(words, at + len(own)), ranged):
            done.append(replace(words[at], tag="NN") if len(own) == 1 else words[at])
            at += 1
            continue
        at += len(own)
        if own[0].low == "on":  # a weekday, past or to come
            done.append(own.pop(0))
            days, meaning = None, ""
        said = merged(own, text, "TIME").text
        while done and done[-1].low in ("the", "last", "next"):
            own.insert(0, done.pop())
        has_preposition = done and (ranged or done[-1].low in _PREPOSITIONS)
        own[:0] = [done.pop()] if has_preposition else []
        preposition = "" if not has_preposition else "to" if ranged and days else own[0].low
        done.append(replace(merged(own, text, "TIME"), time=Time(said, preposition, days, meaning)))
    return done


def _spans(text: str, now: datetime) -> dict[int, tuple[int, dates.Days | None, str]]:
    """The longest expression at each place: its end, its days, and what a relative one means."""
    found: list[tuple[int, int, dates.Days | None, str]] = [
        *((each.start, each.end, each.days, each.text) for each in dates.resolved(text, now)),
        *((each.start, each.end, each.days, "") for each in dates.stated(text, now.year)),
        *((match.start(), match.end(), None, "") for match in _UNDATED.finditer(text)),
    ]
    ordered = sorted(found, key=lambda each: (each[1], each[2] is not None))
    return {start: (end, days, meaning) for start, end, days, meaning in ordered}


def _is_a_time(own: list[Word], before: Word, after: Word, ranged: bool) -> bool:
    """Not in "May Chen", "the Friday meeting" or "my code is 2010"."""
    if len(own) == 1 and len(own[0].text) == 4 and own[0].text.isdigit():
        return ranged or before.low in _BEFORE_YEARS
    modifies = before.tag in ("DT", "PRP$") and after.tag.startswith("NN")
    in_name = own[-1].is_name and (
        (after.is_name and not after.low.endswith("day")) or before.is_name
    )
    return not (modifies or in_name or after.tag == "POS")
