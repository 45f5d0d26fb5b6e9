"""From the reader's spans to leads: each is weighed against what the question asks for.

The reader alone would give the Porto office's desks for the Madrid office, or a year for a place.
"""

from collections.abc import Callable, Iterator, Sequence

from clew.agent.documents.answering.answers import STAGE, Lead
from clew.agent.documents.answering.expecting import expected, fits, focus, trimmed, whole_date
from clew.agent.documents.answering.naming import NAMED, aboutness, bare, is_title, stems
from clew.agent.documents.answering.roots import roots, share
from clew.agent.documents.answering.wording import NAME, Wording, asked, names, spelled
from clew.agent.documents.findings import Hit
from clew.agent.documents.hits import label
from clew.agent.english.sentences import sentences
from clew.agent.models.reading import Span
from clew.agent.results import Step

_CEILING = 11.0
_FLOOR = -8.0
_DOUBT = 0.4
_MISFIT = 14.0
_UNNAMED = 30.0
_UNSAID = 4.0
_UNSAID_IN_TURN = 16.0
_FOCUS = 4.0


class Asking:
    """One question or sub-question. `whole` is the user's own."""

    def __init__(self, parts: Wording, whole: Wording, under: Callable[[str], list[Hit]]) -> None:
        self._parts, self._under = parts, under
        self._kind, self._focus = expected(parts), focus(parts)
        self._names = [*names(parts), *names(whole)]
        self._given = stems(asked(parts)) | stems(asked(whole))
        self._said = roots(spelled([part for part in parts if part.tag != NAME]))

    def leads(self, spans: Sequence[Span], text: str, hits: tuple[Hit, ...]) -> Iterator[Lead]:
        unsaid = 1 - share(self._said, text)
        cost = _UNNAMED * self._unnamed(text, hits) + _UNSAID * unsaid
        action = "read " + " and ".join(map(label, hits))
        taken: list[Span] = []
        for span in spans:
            if hits[0].kind == "chat" and span.start < text.find(": ") < span.end:
                continue  # It runs from the speaker into what was said.
            if any(span.start < each.end and each.start < span.end for each in taken):
                continue
            found = trimmed(whole_date(text, span.start, span.end), self._kind)
            echo, suits = self._echoes(found), fits(found, self._kind)
            if echo or suits:
                taken.append(span)
            if echo or (not suits and self._kind in ("person", "place")):
                continue
            score = _tempered(span.score) - cost - _MISFIT * (not suits)
            score += _FOCUS * (share(self._focus, _sentence(text, span)) - 0.5)
            if hits[0].kind == "chat" and span.end <= text.find(": "):
                # Every turn has a speaker and a date, whatever it is about.
                score -= _UNSAID_IN_TURN * unsaid
            step = Step(stage=STAGE, thought=asked(self._parts), action=action, observation=found)
            yield Lead(found, score, hits, (step,))

    def _unnamed(self, text: str, hits: Sequence[Hit]) -> float:
        """The share of the question that is names and numbers which these passages lack."""
        held = (max(aboutness(name, hit) for hit in hits) for name in names(self._parts))
        lacking = sum(1 - min(each / NAMED, 1) for each in held)
        numbers = [part.text for part in self._parts if part.tag == "CD" and part.text.isdigit()]
        around = " ".join(
            f"{hit.context} {hit.title} {hit.document} {hit.at or ''}" for hit in hits
        )
        lacking += sum(number not in f"{text} {around}" for number in numbers)
        return lacking / max(len(self._said) + len(names(self._parts)), 3)

    def _echoes(self, found: str) -> bool:
        """Whether it only repeats the question. A son may be named after his father."""
        if not any(map(str.isalnum, found)):
            return True
        if any(bare(name).casefold() == found.casefold() for name in self._names):
            return True
        if not stems(found) or not stems(found) <= self._given:
            return not stems(found) and found.islower()
        others = self._under(found)
        return not any(all(not is_title(name, hit) for name in self._names) for hit in others)


def _tempered(score: float) -> float:
    """Far from 0, more of the reader's certainty is hardly more evidence."""
    if score < _FLOOR:
        return _FLOOR + (score - _FLOOR) * _DOUBT
    return min(score, _CEILING + score / 10)


def _sentence(text: str, span: Span) -> str:
    end = 0
    for sentence in sentences(text):
        if (end := end + len(sentence)) > span.start:
            return sentence
    return text
