"""The things that a question sets side by side: "A or B", "both A and B", "older than B"."""

from collections.abc import Collection
from dataclasses import dataclass

from clew.agent.documents.answering.descriptions import descriptions, phrase_end, phrase_start
from clew.agent.documents.answering.wording import (
    AUXILIARIES,
    BE,
    NAME,
    Part,
    Wording,
    phrase,
    words,
)

_PLACING = ("in", "from", "at", "on", "for", "to", "by", "with")


@dataclass(frozen=True)
class Sides:
    options: tuple[Wording, ...]
    rest: Wording
    """The question without them."""
    role: str = ""
    """Whose attribute is asked, where it is not their own: "which has the older founder"."""

    @property
    def subjects(self) -> list[Wording]:
        role = f"the/DT {self.role}/NN of/IN" if self.role else ""
        return [phrase(role, option) for option in self.options]

    @property
    def verb(self) -> Wording:
        """The last that says something, with its particle."""
        for at in reversed(range(len(self.rest))):
            part = self.rest[at]
            if part.is_verb and part.word not in AUXILIARIES and part.lemma != "share":
                return self.rest[at : at + 1 + (words(self.rest[at + 1 : at + 2]) == ["out"])]
        return ()

    @property
    def passive(self) -> bool:
        verb = self.verb
        return bool(verb) and (
            verb[0].word == "born"
            or (verb[0].tag != "VB" and any(word in BE for word in words(self.rest)))
        )

    def when(self, subject: Wording) -> Wording:
        """Asks when the subject did or underwent what the question says."""
        return self._about("When/WRB", subject)

    def attribute_of(self, subject: Wording, attribute: Wording) -> Wording:
        """Asks for what the question says is the same."""
        before = words(self.rest[: words(self.rest).index("same")])[-2:]
        preposition = [Part(word, "IN") for word in before if word in _PLACING]
        if self.verb:
            return phrase(self._about(phrase("What/WDT", attribute), subject), preposition)
        if preposition:
            return phrase("What/WDT", attribute, "is/VBZ", subject, preposition)
        return phrase("What/WP is/VBZ the/DT", attribute, "of/IN", subject)

    def _about(self, opening: str | Wording, subject: Wording) -> Wording:
        verb, *particle = self.verb
        if self.passive and verb.lemma not in ("die", "come"):
            return phrase(opening, "was/VBD", subject, [Part(verb.text, "VBN")], particle)
        return phrase(opening, "did/VBD", subject, [Part(verb.lemma, "VB")], particle)


def joined(parts: Wording, conjunction: str) -> Sides | None:
    """Those on either side of the last such word that stands between two phrases."""
    for at in reversed(range(1, len(parts) - 1)):
        if parts[at].word != conjunction:
            continue
        stop, end = at - (parts[at - 1].text == ","), _end(parts, at + 1)
        described = [a for a, b in descriptions(parts) if b == stop]
        alike = described and end > phrase_end(parts, at + 1)
        start = described[-1] if alike else _start(parts, stop)
        options = [parts[start:stop], parts[at + 1 : end]]
        while start > 2 and [p.tag for p in parts[start - 3 : start]] == [",", NAME, ","]:
            start -= 2
            options.insert(0, parts[start : start + 1])
        if all(options):
            rest = (*parts[:start], *parts[end:])
            return Sides(tuple(options), rest, "" if alike else _role(parts[:start], rest))
    return None


def opposed(parts: Wording, pivots: Collection[str]) -> Sides | None:
    """The subject of a yes-or-no question, and what follows a word such as "than"."""
    stop = _end(parts, 1)
    for at in range(stop, len(parts) - 1):
        if parts[at].word in pivots and stop > 1 and (end := _end(parts, at + 1)) > at + 1:
            rest = (parts[0], *parts[stop : at + 1], *parts[end:])
            return Sides((parts[1:stop], parts[at + 1 : end]), rest)
    return None


def subject_end(parts: Wording) -> int:
    return _end(parts, 1)


def _start(parts: Wording, end: int) -> int:
    return end - 1 if parts[end - 1].tag == NAME else phrase_start(parts, end)


def _end(parts: Wording, start: int) -> int:
    end = max((b for a, b in descriptions(parts) if a == start), default=phrase_end(parts, start))
    named = [at for at in range(start, end) if parts[at].tag == NAME]
    if named and end == phrase_end(parts, start):
        return named[0] + 1
    while end - start > 1 and parts[end - 1].tag.startswith(("JJ", "RB")):
        end -= 1
    return end


def _role(before: Wording, rest: Wording) -> str:
    for at, part in enumerate(rest[:-1]):
        end = phrase_end(rest, at + 1)
        nouns = [each.lemma for each in rest[at + 1 : end] if each.is_noun]
        inside = words(rest[at + 1 : end])
        if part.word == "whose" and nouns:
            return nouns[-1]
        if part.lemma in ("have", "with") and nouns and "same" not in inside:
            following = rest[end : end + 1]
            goes_on = any(p.is_verb or p.word in ("who", "that", "from", "of") for p in following)
            if {"older", "younger"} & set(inside) or (goes_on and not {"more", "most"} & {*inside}):
                return nouns[-1]
    owners = [at for at, part in enumerate(before) if at and part.word == "of"]
    return next((before[at - 1].lemma for at in owners if before[at - 1].tag == "NNS"), "")
