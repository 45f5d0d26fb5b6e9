"""Reads noun phrases: "my sister's two cats, Tom and Ash"."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from clew.agent.memory import meanings, taxonomy, topics
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.wording import END, Word

PRONOUNS = {
    **dict.fromkeys(("i", "me", "my", "mine", "myself", "we", "us", "our", "ours"), "i"),
    **dict.fromkeys(("you", "your", "u"), "you"),
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs", "em"), "they"),
}
_OWNING = ("my", "our", "your", "his", "her", "its", "their")
_MARKS = {
    **dict.fromkeys(("other", "another", "second", "third"), "add"),
    **dict.fromkeys(("new", "current"), "replace"),
    **dict.fromkeys(("old", "previous", "former", "last", "ex", "prior"), "past"),
    **dict.fromkeys(("own", "all-time", "absolute", "very", "really", "actual"), ""),
}
_WH_TIMES = ("time", "year", "day", "date", "month")
_TITLES = ("dr", "dr.", "mr", "mr.", "mrs", "mrs.", "ms", "ms.", "prof", "prof.")
_QUALIFIERS = ("for", "from", "with", "to", "in", "at", "on", "about")


class NounReader(ABC):
    """A cursor over words. It reads by tags and order, which go wrong less often than arcs."""

    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text, self.words, self.at = text, list(words), 0

    @abstractmethod
    def relative(self, head: Phrase) -> Clause | None:
        """The relative clause at the cursor, if there is one."""

    @abstractmethod
    def clause_follows(self, ahead: int = 0) -> bool: ...

    def peek(self, ahead: int = 0) -> Word:
        return self.words[self.at + ahead] if 0 <= self.at + ahead < len(self.words) else END

    def take(self) -> Word:
        self.at += 1
        return self.peek(-1)

    def since(self, start: int) -> Phrase:
        """The words from there to the cursor."""
        first, last = self.words[start].start, self.peek(-1).end
        return Phrase(self.text[first:last], first, last)

    def phrases(self, subject: bool = False) -> list[Phrase]:
        """A phrase, and those joined to it by commas and "and"."""
        found = self._phrase(subject)
        while found and self.peek().low in (",", "and", "&", "or", "plus"):
            back, step = self.at, 1 + (self.peek(1).low == "and")
            listed = self.peek().low != "," or self._is_listing() or found[-1].name
            if not listed or (not subject and self.clause_follows(step)):
                break
            self.at += step
            more = self._phrase(subject)
            if not more or (subject and self.peek(back - self.at).low == "," and step == 1):
                self.at = back
                break
            is_address = self.words[back].low == "," and step == 1 and len(found) == 1
            if is_address and self.peek().low not in (",", "and", "or"):  # "Lyon, France"
                whole = self.text[found[0].start : more[-1].end]
                named = bool(more[0].name and not more[0].words)
                return [replace(found[0], text=whole, name=whole)] if named else found
            found += more
        return found

    def _is_listing(self) -> bool:
        return any(word.low in ("and", "or") for word in self.words[self.at : self.at + 12])

    def _phrase(self, subject: bool) -> list[Phrase]:
        start, word = self.at, self.peek()
        if word.tag in ("WP", "WDT", "WRB", "WP$") and word.low != "that":
            return [self.wh()] if not self.clause_follows(1) else []
        if word.low in ("one", "some", "both", "all", "any") and self.peek(1).low == "of":
            self.at += 2
            return [replace(p, marks=p.marks | {"add"}) for p in self._phrase(subject)]
        phrase = self._simple()
        if phrase is None:
            self.at = start
            return []
        while self.peek().low == "of" and phrase.words:
            back = self.at
            self.at += 1
            inner = self._phrase(subject=False)
            whole = self.since(start) if inner else phrase
            joined = (*phrase.words, "of", *inner[0].words) if inner else ()
            if not inner:
                self.at = back
                break
            if topics.of_noun(joined)[0] and not topics.of_noun(joined)[1]:  # "date of birth"
                phrase = replace(phrase, text=whole.text, end=whole.end, words=joined)
            elif phrase.owner or (inner[0].words and inner[0].indefinite and not inner[0].name):
                words = (*(inner[0].words or (inner[0].text.lower(),)), *phrase.words)
                phrase = replace(phrase, text=whole.text, end=whole.end, words=words)
            else:
                phrase = replace(phrase, text=whole.text, end=whole.end, owner=inner[0])
        if subject:
            phrase = self._qualified(phrase, start)
        named = self._named(phrase, subject)
        if not phrase.pronoun and (clause := self.relative(named[-1])):
            whole = self.since(start)
            named[-1] = replace(named[-1], clause=clause, end=whole.end)
        return named

    def _qualified(self, phrase: Phrase, start: int) -> Phrase:
        """Before its verb, "the key to the shed" can only be one phrase."""
        back = self.at
        if self.peek().low not in _QUALIFIERS or phrase.pronoun or self.peek().tag == "TIME":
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
        return replace(phrase, words=words, owner=phrase.owner or inner.owner)

    def _named(self, phrase: Phrase, subject: bool) -> list[Phrase]:
        """With the names that follow "called", or a comma."""
        back, word = self.at, self.peek()
        self.at += word.low in (",", ":", "-", "(", "\u2014")
        calls = self.peek().low in ("named", "called") and self.peek(1).text[:1].isalnum()
        self.at += calls
        if not phrase.words or phrase.name or self.at == back:
            self.at = back
            return [phrase]
        names: list[Phrase] = []
        while calls or (self.peek().is_name and (subject or not self.clause_follows())):
            start = self.at
            self.at += calls and not names
            while self.peek().is_name or (calls and self.peek().tag in ("NN", "NNS", "CD", "JJ")):
                self.at += 1
            if self.at == start:
                break
            said, text = self.since(start), self.text[phrase.start : self.peek(-1).end]
            text = text if not names else f"{phrase.text} {said.text}"
            names.append(replace(phrase, text=text, end=said.end, name=said.text, plural=False))
            back, step = self.at, 1 + (self.peek(1).low == "and")
            goes_on = phrase.plural and self.peek().low in (",", "and")
            if not goes_on or (not subject and self.clause_follows(step)):
                break
            self.at += step
        self.at = back + bool(names and subject and self.peek(back - self.at).low in (",", ")"))
        return names or [phrase]

    def _simple(self) -> Phrase | None:
        """Up to the last noun, possessors included."""
        start, word = self.at, self.peek()
        owner, determiner = None, ""
        nominal = self.peek(1).tag.startswith(("NN", "JJ", "CD"))
        if word.low in PRONOUNS and not word.is_name:
            self.at += 1
            owner = replace(self.since(start), pronoun=PRONOUNS[word.low])
            if word.low not in _OWNING or not (nominal or self.peek().tag in ("VBG", "VBN", "RB")):
                return replace(owner, marks=frozenset(["owned"] if word.low in _OWNING else []))
        elif word.tag in ("DT", "PDT") or word.low in ("that", "this"):
            determiner = self.take().low
            if determiner in ("that", "this", "those", "these") and not nominal:
                return replace(
                    self.since(start), pronoun="it" if "se" not in determiner else "they"
                )
            if determiner in ("all", "both") and not nominal:
                return self._simple()
        while True:
            run = self._run(bool(owner or determiner))
            if not run:
                return None
            phrase = _built(run, self.since(start), determiner, owner, self.text)
            unmarked = self.peek().tag.startswith(("NN", "JJ")) and _owns(run[-1], owner)
            if self.peek().tag != "POS" and not unmarked:
                return phrase
            self.at += not unmarked
            owner, determiner = replace(phrase, plural=False), ""

    def _run(self, opened: bool) -> list[Word]:
        start = end = self.at
        while True:
            word, after = self.peek(), self.peek(1)
            is_noun = word.tag.startswith(("NN", "CD"))
            modifies = word.tag.startswith("JJ") or (
                word.tag in ("VBN", "VBG", "RP", "RB", "RBS")
                and (opened or word.tag == "VBG")
                and word.low not in ("named", "called", "not")
                and (end == start or (word.tag == "RP" and after.tag == "JJ"))
                and after.tag.startswith(("NN", "JJ", "RP"))
            )
            if not is_noun and not modifies:
                break
            self.at += 1
            end = self.at if is_noun else end
            if _owns(word, self.peek(start - self.at - 1)) and opened and not after.is_name:
                break
        if end == start and opened:  # "my favourite", "a vegetarian"
            end = self.at
        self.at = end
        return self.words[start:end]

    def wh(self) -> Phrase:
        start, word = self.at, self.take()
        gap = {"whom": "who", "which": "what", "why": "how"}.get(word.low, word.low)
        if gap == "how" and self.peek().tag.startswith(("JJ", "RB")):
            degree = self.take().low
            gap = {"many": "count", "much": "what", "long": "long", "often": "when"}.get(degree, "")
            if degree not in ("many", "long", "often"):
                words = (
                    ()
                    if degree == "much"
                    else ({"old": "age", "tall": "height"}.get(degree, degree),)
                )
                return replace(self.since(start), gap="what", words=words, determiner="how")
        if (
            self.peek().lemma in ("kind", "type", "sort", "breed", "make", "brand")
            and self.peek(1).low == "of"
        ):
            gap, self.at = "kind", self.at + 2
        inner = None
        if self.peek().low == "of":
            self.at += 1
            inner = self._simple()
        elif word.low in ("what", "which", "whose") or gap == "count":
            inner = self._simple() if self.peek().tag in ("NN", "NNS", "JJ", "NNP") else None
        said = self.since(start)
        if inner and inner.words[-1:] and inner.noun in _WH_TIMES and gap == "what":
            return replace(said, gap="when", words=inner.words)
        return replace(inner or said, text=said.text, start=said.start, end=said.end, gap=gap)


def _owns(word: Word, before: object) -> bool:
    """Whether it is a possessor without its apostrophe: "my sisters dog"."""
    stem = taxonomy.singular(word.low)
    return bool(before) and word.tag == "NNS" and stem != word.low and meanings.is_being(stem)


def _built(
    run: Sequence[Word], said: Phrase, determiner: str, owner: Phrase | None, text: str
) -> Phrase:
    split = _name_start(run, bool(owner) or determiner in ("a", "an", "another"))
    common, proper = run[:split], run[split:]
    name = text[proper[0].start : proper[-1].end] if proper else ""
    if not common and name and not owner and determiner not in ("a", "an", "another"):
        label = run[0].low if len(run) > 1 and run[-1].tag == "CD" else ""
        return replace(said, name=name, determiner=determiner, marks=frozenset({label} - {""}))
    lows = [word.low for word in common or proper]
    name = name if common else ""
    marked = [low for low in (determiner, *lows[:-1]) if low in _MARKS]
    lows = [low for low in lows[:-1] if low not in _MARKS] + lows[-1:]
    last = (common or proper)[-1]
    noun = (
        taxonomy.singular(lows[-1])
        if last.tag == "NNS" or lows[-1] in ("kids", "pets")
        else lows[-1]
    )
    if (
        len(lows) == 2
        and owner
        and noun in ("name", "birthday", "age")
        and meanings.is_being(lows[0])
    ):
        owner, lows = replace(said, words=(lows[0],), owner=owner), lows[1:]
    return replace(
        said,
        words=(*lows[:-1], noun),
        name=name,
        determiner=determiner,
        owner=owner,
        plural=noun != lows[-1],
        marks=frozenset(_MARKS[low] for low in marked) - {""},
    )


def _name_start(run: Sequence[Word], described: bool) -> int:
    """Where the name begins: in "my cousin Kim" after the noun, in "bus 14" at the start."""
    for at, word in enumerate(run[1:], 1):
        unknown = word.tag == "NN" and not taxonomy.is_common_noun(word.low) and at == len(run) - 1
        is_name = (
            word.is_name or word.low in _TITLES or (unknown and not topics.of_noun([word.low])[0])
        )
        role = run[at - 1]
        if is_name and not role.is_name and meanings.is_being(taxonomy.singular(role.low)):
            return at
    coded = any(character.isdigit() for character in run[-1].text) or run[-1].tag == "CD"
    if not described and (coded or run[-1].is_name or run[0].low in _TITLES):
        return 0
    return len(run)
