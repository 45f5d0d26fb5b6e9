"""The words under which a text is indexed and searched.

They hold only lower-case letters, digits and signs, so none can be read as Lucene syntax.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from clew.agent.english.dates import MONTHS, Days, resolved, stated
from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.graph_store.folding import fold

UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f]+"
)
"""Thai, Lao, Tibetan, Burmese, Khmer, Japanese, Chinese, and Korean, which joins its particles."""
_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]")
_CAMEL = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,})+\b")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_LONGEST = 40
_MOST_ASKED = 48
_MOST_DAYS = 7


def terms(text: str) -> list[str]:
    """Stems, without function words. `createSession` gives its parts too."""
    parts = " ".join(map(unhumped, _CAMEL.findall(text)))
    folded = fold(f"{text} {parts}")
    pairs: list[str] = []
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", folded)
        pairs = [pair for run in UNSPACED.findall(folded) for pair in _pairs(run)]
        folded = UNSPACED.sub(" ", folded)
    return [stem(word[:_LONGEST]) for word in folded.split() if word not in FUNCTION_WORDS] + pairs


def unhumped(identifier: str) -> str:
    return _HUMP.sub(" ", identifier)


def said_terms(text: str, at: datetime) -> list[str]:
    """For the day on which a text was said, and the days that it speaks of."""
    dated = (*resolved(text, at), *stated(text, at.year))
    return _day_terms([(at.date(), at.date()), *(each.days for each in dated)])


def asked_terms(text: str, now: datetime) -> list[str]:
    """Distinct. A question that holds only function words is searched for nothing."""
    days = [each.days for each in resolved(text, now) if each.days[0] == each.days[1]]
    named = [each.days for each in stated(text, now.year) if each.days[0] == each.days[1]]
    exact = [term for term in _day_terms(days + named) if term[0].isdigit() and term[-1].isalpha()]
    return list(dict.fromkeys(terms(text) + exact))[:_MOST_ASKED]


def _day_terms(spans: Iterable[Days]) -> list[str]:
    """Such as `2023`, `may` and `7may`."""
    found = []
    for first, last in spans:
        length = (last - first).days + 1
        found.append(str(first.year))
        for offset in range(length if length < 365 else 0):
            day = first + timedelta(offset)
            month = MONTHS[day.month - 1].lower()
            found += [stem(month), f"{day.day}{month}"] if length <= _MOST_DAYS else [stem(month)]
    return list(dict.fromkeys(found))


def _pairs(run: str) -> Iterator[str]:
    """Neighbouring characters, and those that can be a word alone."""
    yield from (run[start : start + 2] for start in range(max(1, len(run) - 1)))
    if len(run) > 1:
        yield from _IDEOGRAPH.findall(run)
