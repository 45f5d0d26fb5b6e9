"""Reads noun phrases: "my sister's two cats, Tom and Ash"."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.nominals import built
from clew.agent.memory.words import Word, word_at
from clew.cypher.describe.english import indefinite

PRONOUNS = {
    **dict.fromkeys(("i", "me", "my", "mine", "myself", "we", "us", "our", "ours"), "i"),
    **dict.fromkeys(("you", "your", "u"), "you"),
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs", "em"), "they"),
}
_OWNING = ("my", "our", "your", "his", "her", "its", "their")
_POINTING = {"that": "it", "this": "it", "those": "they", "these": "they"}
_WH_TIMES = ("time", "year", "day", "date", "month")
_SORTS = ("kind", "type", "sort", "breed", "make", "brand")
_DEGREES = {"many": "count", "long": "long", "often": "when"}
_MEASURES = {"much": (), "old": ("age",), "tall": ("height",), "heavy": ("weight",)}
_QUALIFIERS = ("for", "from", "with", "to", "in", "at", "on", "about")
_DEEPEST = 6


class NounReader(ABC):
    """A cursor over words. It reads by tags and order, which go wrong less often than arcs."""

    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text, self.words, self.at = text, list(words), 0
        self._depth = 0

    @abstractmethod
    def relative(self, head: Phrase) -> Clause | None:
        """The relative clause at the cursor, if there is one."""

    def peek(self, ahead: int = 0) -> Word:
        return word_at(self.words, self.at + ahead)

    def take(self) -> Word:
        self.at += 1
        return self.peek(-1)

    def since(self, start: int) -> Phrase:
        """The words from there to the cursor."""
        first, last = self.words[start].start, self.words[: self.at][-1].end
        return Phrase(self.text[first:last], first, last)

    def clause_follows(self, ahead: int = 0) -> bool:
        """Whether a finite verb comes next, or after one noun phrase."""
        words = self.words[self.at + ahead : self.at + ahead + 14]
        words = [word for word in words if word.tag not in ("RB", "TIME")]
        for word in words:
            if word.is_finite:
                return word.low not in ("named", "called") or word is words[0]
            opens = word.tag in ("PRP", "PRP$", "DT", "EX")
            if not (word.is_nominal or word.tag == "POS" or (opens and word is words[0])):
                return False
        return False

    def phrases(self, subject: bool = False) -> list[Phrase]:
        """A phrase, and those joined to it by commas and "and"."""
        found = self._phrase(subject)
        while found and self.peek().low in (",", "and", "&", "or", "plus"):
            back, step = self.at, 1 + (self.peek(1).low == "and")
            is_comma = self.peek().low == "," and step == 1
            goes_on = any(word.low in ("and", "or") for word in self.words[back : back + 12])
            is_address = is_comma and not goes_on and bool(found[-1].name) and not subject
            if (is_comma and not goes_on and not is_address) or (is_comma and subject):
                break
            if not subject and self.clause_follows(step):
                break
            self.at += step
            more = self._phrase(subject)
            if not more or (is_address and (more[0].words or not more[0].name)):
                self.at = back
                break
            if is_address:  # "Lyon, France"
                whole = self.text[found[-1].start : more[-1].end]
                found[-1] = replace(found[-1], text=whole, name=whole, end=more[-1].end)
            else:
                found += [replace(each, joined=True) for each in more]
        return [replace(each, joined=True) for each in found] if found[1:] else found

    def wh(self) -> Phrase:
        start, word = self.at, self.take()
        gap = {"whom": "who", "which": "what", "why": "how"}.get(word.low, word.low)
        if gap == "how" and self.peek().tag.startswith(("JJ", "RB")):
            degree = self.take().low
            gap = _DEGREES.get(degree, "what")
            if gap == "what" and not (degree == "much" and self.peek().tag == "NN"):
                words = _MEASURES.get(degree, (degree,))
                return replace(self.since(start), gap=gap, words=words, determiner="how")
        if self.peek().lemma in _SORTS and self.peek(1).low == "of":
            gap, self.at = "kind", self.at + 2
        among = self.peek().low == "of"
        self.at += among
        describes = among or (gap in ("what", "kind", "count", "whose") and self.peek().is_nominal)
        inner = self._simple() if describes else None
        if inner and self.peek().low == "of" and self.peek(1).tag == "NN":  # "what line of work"
            self.at += 2
            inner = replace(inner, words=(*inner.words, "of", self.peek(-1).low))
        said = self.since(start)
        gap = "when" if inner and inner.noun in _WH_TIMES and gap == "what" else gap
        return replace(inner or said, text=said.text, start=said.start, end=said.end, gap=gap)

    def _phrase(self, subject: bool) -> list[Phrase]:
        if self._depth > _DEEPEST:
            return []
        self._depth += 1
        found = self._whole_phrase(subject)
        self._depth -= 1
        return found

    def _whole_phrase(self, subject: bool) -> list[Phrase]:
        start, word = self.at, self.peek()
        if word.is_wh:
            return [] if self.clause_follows(1) else [self.wh()]
        if word.low in ("one", "some", "both", "all", "any") and self.peek(1).low == "of":
            self.at += 2
            return [replace(each, marks=each.marks | {"add"}) for each in self._phrase(subject)]
        phrase = self._simple()
        if phrase is None:
            self.at = start
            return []
        phrase = self._with_of(phrase, start)
        named = self._named(self._qualified(phrase, start) if subject else phrase, subject)
        if not phrase.pronoun and (clause := self.relative(named[-1])):
            named[-1] = replace(named[-1], clause=clause, end=self.since(start).end)
        return named

    def _with_of(self, phrase: Phrase, start: int) -> Phrase:
        back = self.at
        if self.peek().low != "of" or not phrase.words:
            return phrase
        self.at += 1
        inner, *others = self._phrase(subject=False) or [phrase]
        if inner is phrase:
            self.at = back
            return phrase
        whole, joined = self.since(start), (*phrase.words, "of", *inner.words)
        phrase = replace(phrase, text=whole.text, end=whole.end)
        wording, before = topics.of_noun(joined)
        if wording and "of" not in before:  # "date of birth"
            return replace(phrase, words=joined)
        is_stuff = inner.words and inner.indefinite and not meanings.is_name(inner)
        if phrase.owner or is_stuff or others:  # "a cup of tea"
            return replace(phrase, words=(*(inner.words or [inner.text.lower()]), *phrase.words))
        return replace(phrase, owner=inner)

    def _qualified(self, phrase: Phrase, start: int) -> Phrase:
        """Before its verb, "the key to the shed" can only be one phrase."""
        back = self.at
        if self.peek().low not in _QUALIFIERS or phrase.pronoun:
            return phrase
        self.at += 1
        inner = self._simple()
        if inner is None:
            self.at = back
            return phrase
        whole = self.since(start)
        phrase = replace(phrase, text=whole.text, end=whole.end)
        if inner.pronoun:
            return replace(phrase, owner=phrase.owner or inner)
        if phrase.name:
            return replace(phrase, name=whole.text)
        words = (*inner.words, *inner.name.lower().split(), *phrase.words)
        description = f"{inner.description or inner.name} {phrase.description}"
        owner = phrase.owner or inner.owner
        return replace(phrase, words=words, owner=owner, description=description)

    def _named(self, phrase: Phrase, subject: bool) -> list[Phrase]:
        """With the names that follow "called", or a comma."""
        back = self.at
        lists = self.peek().low == ":"
        self.at += self.peek().low in (",", ":", "-", "(", "\u2014")
        calls = self.peek().low in ("named", "called") and self.peek(1).text[:1].isalnum()
        self.at += calls
        names: list[Phrase] = []
        while phrase.words and not phrase.name and self.at > back:
            start = self.at
            if not subject and (names or not calls) and self.clause_follows():
                break
            self.at += calls and not names
            while self.peek().is_name or ((calls or lists) and self.peek().is_nominal):
                self.at += 1
            if self.at == start:
                break
            said = self.since(start)
            text = self.text[phrase.start : said.end]
            if phrase.plural:
                text = f"{indefinite(phrase.noun)} called {said.text}"
            names.append(replace(phrase, text=text, end=said.end, name=said.text, plural=False))
            back = self.at
            if phrase.plural and self.peek().low in (",", "and"):
                self.at += 1 + (self.peek(1).low == "and")
        self.at = back
        self.at += bool(names) and subject and self.peek().low in (",", ")")
        return names or [phrase]

    def _simple(self) -> Phrase | None:
        """Up to the last noun, possessors included."""
        start, word, after = self.at, self.peek(), self.peek(1)
        owner, determiner = None, ""
        if word.low in PRONOUNS and not word.is_name:
            self.at += 1
            owner = replace(self.since(start), pronoun=PRONOUNS[word.low])
            if word.low not in _OWNING or not after.is_nominal:
                return replace(owner, whose=word.low in ("his", "hers", "mine", "ours", "theirs"))
        elif word.tag in ("DT", "PDT") or word.low in _POINTING:
            determiner = self.take().low
            if determiner in _POINTING and not after.is_nominal:
                return replace(self.since(start), pronoun=_POINTING[determiner])
            if determiner in ("all", "both") and not after.is_nominal:
                return self._simple()
        for _ in range(_DEEPEST):
            if not (run := self._run(bool(owner or determiner))):
                return replace(owner, whose=True) if owner else None
            phrase = built(run, self.since(start), determiner, owner, self.text)
            unmarked = bool(owner) and self.peek().is_nominal and _owns(run[-1])
            if self.peek().tag != "POS" and not unmarked:
                return phrase
            self.at += not unmarked
            owner, determiner = replace(phrase, plural=False), ""
        return None

    def _run(self, opened: bool) -> list[Word]:
        """Nouns and what modifies them."""
        start = end = self.at
        while self.peek().is_nominal or self._modifies(opened, end == start):
            word, after = self.take(), self.peek()
            end = self.at if word.tag.startswith(("NN", "CD")) else end
            is_amount = after.tag in ("CD", "NN") and (
                after.text == "$" or self.peek(1).tag == "NNS"
            )
            if (opened and _owns(word) and not after.is_name) or (word.is_name and is_amount):
                break
        self.at = self.at if end == start and opened else end  # "my favourite"
        return self.words[start : self.at]

    def _modifies(self, opened: bool, is_first: bool) -> bool:
        word, after = self.peek(), self.peek(1)
        if word.low in ("named", "called", "not") or not (after.is_nominal or after.tag == "RP"):
            return False
        if word.tag == "RP":  # "a beat up old van"
            return opened and after.tag == "JJ"
        return is_first and opened and word.tag in ("VBN", "VBG", "RB", "RBS")


def _owns(word: Word) -> bool:
    """Whether it can be a possessor without its apostrophe: "my sisters dog"."""
    noun = taxonomy.singular(word.low)
    return not word.is_name and word.low == f"{noun}s" and meanings.is_being(noun)
