"""Reads the clauses of a statement or a question: who does what to whom, when, and whether."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from clew.agent.language.syntax.analysis import Analysis
from clew.agent.memory import taxonomy, topics
from clew.agent.memory.frames import ME, Clause, Phrase
from clew.agent.memory.nouns import PRONOUNS, NounReader
from clew.agent.memory.wording import ADVERBS, Word, words_of

STATEMENTS = ("tell", "wish", "hypothetical", "hearsay", "plan")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_WH = ("WP", "WDT", "WRB", "WP$")
_MODALITY = {
    **dict.fromkeys(("would", "'d", "d", "if", "unless", "almost", "nearly"), "hypothetical"),
    **dict.fromkeys(("might", "may", "maybe", "perhaps", "probably", "apparently"), "hearsay"),
    **dict.fromkeys(("will", "'ll", "ll", "wo", "shall", "gon"), "plan"),
    **dict.fromkeys(("should", "hopefully", "wan"), "wish"),
}
_ATTITUDES = {
    **dict.fromkeys(("want", "wish", "hope", "need", "dream"), "wish"),
    **dict.fromkeys(("plan", "intend", "try", "consider", "decide", "expect", "aim"), "plan"),
    **dict.fromkeys(("say", "hear", "think", "guess", "claim", "suppose", "believe"), "hearsay"),
}
_TAKE_ACTIVITIES = ("like", "love", "enjoy", "hate", "prefer", "dislike", "learn", "adore", "stand")
_JOINERS = ("and", "but", "so", "because", "cause", "since", "when", "while", "although", "then")
_REQUESTS = frozenset(
    """can could would will do did you u please tell remind me remember recall know i forget forgot
    say said told of again give show list name what about ever mention any idea not ca n't so and
    ok okay hey now also then us wonder want to need let ,""".split()  # noqa: SIM905
)
_LONGEST = 400
"""In words. Longer sentences are pasted text, which belongs in a document."""


def statements_in(analysis: Analysis, now: datetime) -> list[Clause]:
    found: list[Clause] = []
    corrects = any(segment.act in ("repair", "wrong") for segment in analysis.segments)
    for segment in analysis.segments:
        words = words_of(analysis, segment.start, min(segment.end, segment.start + _LONGEST), now)
        corrects |= any(ADVERBS.get(word.low) == "correct" for word in words)
        if segment.act in STATEMENTS and words[-1].text != "?":
            for clause in _Reader(analysis.text, words).statements():
                clause.modality = clause.modality if segment.act == "tell" else segment.act
                clause.marks |= {"correct"} if corrects else set()
                found.append(clause)
    return found


def question_in(analysis: Analysis, start: int, end: int, now: datetime) -> Clause | None:
    """A phrase alone asks what it is. "About" a phrase, the verb is `about`."""
    words = words_of(analysis, start, min(end, start + _LONGEST), now)
    words = [word for word in words if word.text not in "?!."]
    return _Reader(analysis.text, words).question() if words else None


def phrases_in(analysis: Analysis, now: datetime) -> Iterator[Phrase]:
    """Every outermost noun phrase, whatever the grammar around it."""
    words = words_of(analysis, 0, min(len(analysis.tokens), _LONGEST), now)
    reader = _Reader(analysis.text, words)
    while reader.at < len(words):
        found = [] if reader.peek().tag in _WH else reader.phrases()
        reader.at += not found
        yield from found


class _Reader(NounReader):
    def statements(self) -> Iterator[Clause]:
        last: Clause | None = None
        while self.at < len(self.words):
            start, clause = self.at, Clause()
            joined = self.peek().low in (*_JOINERS, ",")
            self._lead(clause)
            clause.subjects = self.phrases(subject=True)
            if not clause.subjects and self.peek().tag == "EX":
                self.at += 1
            elif not clause.subjects and self.peek().is_verb:
                clause.subjects = list(last.subjects) if last and joined else [ME]
                clause.modality = last.modality if last and joined else clause.modality
            if self._predicate(clause):
                if not clause.subjects:  # "there is a key under the mat"
                    clause.subjects = clause.role("object")
                    clause.parts = [part for part in clause.parts if part[0] != "object"]
                if last and last.modality != "tell" and self.words[start].low != "but":
                    clause.modality = last.modality
                last = clause
                yield clause
            self.at = max(self.at, start + 1)

    def question(self) -> Clause | None:
        clause = Clause(modality="ask")
        if self._after_request():
            return Clause("about", subjects=self.phrases() or [ME], modality="ask")
        self._lead(clause)
        role = (
            self.take().low if self.peek(1).tag in _WH and self.peek().tag in ("IN", "TO") else ""
        )
        wh = self.wh() if self.peek().tag in _WH else None
        self._adverbs(clause)
        auxiliary, back = self.peek(), self.at
        if auxiliary.lemma in ("be", "do", "have") or auxiliary.tag == "MD":
            self.at += 1
            self._adverbs(clause)
            if auxiliary.lemma == "do" or auxiliary.tag == "MD":
                self._find_verb()
        whole = auxiliary.lemma != "be" or bool(wh and self.words[-1].tag not in ("IN", "TO"))
        clause.subjects = [] if self.peek().is_verb else self.phrases(subject=whole)
        inverted = self.at > back and auxiliary.is_verb and bool(clause.subjects)
        ahead = next((w for w in self.words[self.at :] if w.tag != "RB"), None)
        if inverted and (auxiliary.lemma == "be" or (ahead and ahead.is_verb)):
            self.words.insert(self.at, auxiliary)
        elif auxiliary.is_verb:
            self.at, clause.subjects = back, [wh] if wh else []
            wh = None
        if not self._predicate(clause, wh, role):
            if not clause.subjects:
                return None
            clause.verb, clause.parts = "be", [("object", wh or Phrase("what", gap="what"))]
        return clause if clause.subjects else None

    def _after_request(self) -> bool:
        """Skip "can you remind me". True if it asks for all that is known about something."""
        lows = [word.low for word in self.words]
        length = next((at for at, low in enumerate(lows) if low not in _REQUESTS), len(lows))
        length = next((at for at in range(length) if self.words[at].is_name), length)
        lead = lows[:length]
        general = lows[0] in ("everything", "anything", "all") and "about" in lows
        if general or ("about" in lead and lead[:2] != ["what", "about"]):
            self.at = lows.index("about") + 1
            return True
        addressed = {"you", "u", "tell", "remind", "list", "show", "give", "wonder", "forgot"}
        whs = [at for at, word in enumerate(self.words) if word.tag in _WH and word.low != "that"]
        if whs and whs[0] <= length and not (whs[0] == 0 and {"say", "tell"} & set(lead)):
            self.at = whs[0] - (whs[0] > 0 and lows[whs[0] - 1] in ("in", "at", "to", "for"))
        elif lows[0] in ("what", "where", "who", "when", "which") and length > 1:
            del self.words[1:length]  # "where did I say I work"
            self.words[1:1] = [Word("I", 0, 0, "i", "PRP")] * (lead[-1] == "i")
        elif addressed & set(lead):
            self.at = length + (self.peek(length).low in ("if", "whether", "that"))
            self.at -= self.at == length and lead[-1] == "i"
        elif lows[0] == "that":
            self.at = 1
        return False

    def _find_verb(self) -> None:
        """After "do" there is a verb, whatever the tagger took it for."""
        rest = self.words[self.at :]
        if any(word.tag in ("VB", "VBP") for word in rest):
            return
        for test in (topics.is_verb, taxonomy.is_verb):
            for at, word in reversed(list(enumerate(rest))):
                if at and not word.is_name and word.tag != "RB" and test(word.low):
                    self.words[self.at + at] = replace(word, tag="VB", lemma=word.low)
                    return

    def _lead(self, clause: Clause) -> None:
        while True:
            self._adverbs(clause)
            word = self.peek()
            if word.low in _MODALITY and not word.is_verb and not word.is_name:
                clause.modality = _MODALITY[word.low]
            elif word.low in ("before", "after") and not self.clause_follows(1):
                clause.marks |= {"past"} if word.low == "before" else set()
                self.at += self.peek(1).tag.startswith(("NN", "DT"))
            elif word.tag in _WH and clause.modality == "ask":
                return
            elif word.low not in (*_JOINERS, "after") and word.tag not in ("UH", "CC"):
                if word.text[:1].isalnum() or not word.text:
                    return
            self.at += 1

    def _adverbs(self, clause: Clause) -> None:
        while (word := self.peek()).tag in ("RB", "RBS", "TIME") and word.low not in (
            "there",
            "here",
        ):
            clause.times += [word.time] if word.time and word.time not in clause.times else []
            clause.negated |= word.lemma == "not" or word.low == "no longer"
            clause.marks |= {ADVERBS.get(word.low, ""), "ever" * (word.low == "never")} - {""}
            if word.low in _MODALITY and clause.modality == "tell":
                clause.modality = _MODALITY[word.low]
            self.at += 1

    def clause_follows(self, ahead: int = 0) -> bool:
        words = [w for w in self.words[self.at + ahead :] if w.tag not in ("RB", "TIME")][:9]
        for word in words:
            if word.tag in _FINITE:
                return word.low not in ("named", "called") or word is words[0]
            if not word.tag.startswith(("NN", "JJ", "DT", "PRP", "POS", "CD", "EX")):
                return False
            if word is not words[0] and word.tag in ("PRP", "PRP$", "DT"):
                return False
        return False

    def relative(self, head: Phrase) -> Clause | None:
        back, clause = self.at, Clause()
        self.at += self.peek().low == ","
        word = self.peek()
        marked = word.low in ("who", "that", "which", "where", "whom") and self.clause_follows(1)
        bare = head.determiner == "the" and not head.name and self.at == back
        if marked or (bare and word.low in ("i", "we", "my", "our") and self.clause_follows()):
            self.at += marked
            gap = Phrase(
                word.text, words=head.words, gap="where" if word.low == "where" else "what"
            )
            clause.subjects = self.phrases()
            waiting = gap if clause.subjects else None
            clause.subjects = clause.subjects or [gap]
            if self._predicate(clause, waiting, nested=True):
                clause.text = self.since(back).text
                self.at += self.words[back].low == self.peek().low == ","
                return clause
        self.at = back
        return None

    def _predicate(
        self, clause: Clause, wh: Phrase | None = None, role: str = "", nested: bool = False
    ) -> bool:
        self._adverbs(clause)
        start = self.at
        if not self.peek().is_verb:
            return False
        while (
            self.peek(start - self.at - 1).tag == "RB" and self.words[start - 1].low == "no longer"
        ):
            start -= 1
        passive = self._verb(clause, nested)
        clause.said = " ".join(self.text[self.words[start].start : self.peek(-1).end].split())
        if clause.verb == "be":
            self._rest(clause)
        stranded = self._complements(clause)
        if wh:
            asked = wh.gap if wh.gap in ("where", "when", "long", "how") else "object"
            taken = stranded if asked == "object" or stranded == "from" else ""
            clause.parts.insert(0, (role or taken or asked, wh))
        if passive and (agents := clause.role("by")) and not topics.of_verb(clause.verb, "by"):
            others = [part for part in clause.parts if part[0] != "by"]
            clause.parts = [("object", each) for each in clause.subjects] + others
            clause.subjects, clause.verb, clause.said = agents, passive, clause.said.split()[-1]
        return True

    def _verb(self, clause: Clause, nested: bool) -> str:
        """Read up to the main verb. Returns its lemma if it is passive."""
        after_be = False
        while True:
            word = self.take()
            lemma = "live" if word.low == "lives" else word.lemma
            clause.past |= word.tag == "VBD" or word.low in ("did", "was", "were")
            if word.low in _MODALITY and word.tag != "VBD" and clause.modality == "tell":
                clause.modality = _MODALITY[word.low]
            back = self.at
            self._adverbs(clause)
            after, to = self.peek(), self.peek().low in ("to", "na", "ta") and self.peek(1).is_verb
            if lemma == "be" and after.tag == "JJ" and topics.is_verb(after.low):
                self.words[self.at] = after = replace(after, tag="VBN")
            if word.tag == "MD" and after.is_verb:
                clause.marks |= {"able"}
            elif lemma == "do" and (after.tag in ("VB", "VBP") or after.low in ("do", "used")):
                pass
            elif lemma == "have" and after.low == "got":
                self.words[self.at] = replace(after, lemma="have", tag="VBP")
            elif lemma == "have" and after.tag in ("VBN", "VBD"):
                clause.marks.add("perfect")
                self.words[self.at] = replace(after, tag="VBN")
            elif lemma in ("be", "get") and after.tag in ("VBG", "VBN", "VBD", "VB", "VBP"):
                if nested and after.tag != "VBG" and self.peek(1).tag == "END":
                    clause.verb = lemma
                    return ""
                after_be = after.tag != "VBG"
            elif lemma == "use" and to:
                clause.marks.add("past")
                self.at += 1
            elif lemma in ("stop", "quit") and after.tag == "VBG":
                clause.negated, clause.past = True, False
                clause.marks.add("ended")
            elif lemma in ("start", "begin", "manage", "keep") and (to or after.tag == "VBG"):
                clause.marks |= {"begun"} if lemma in ("start", "begin") else set()
                self.at += to
            elif lemma not in _TAKE_ACTIVITIES and (to or (lemma in _ATTITUDES and after.is_verb)):
                if clause.modality == "tell":
                    clause.modality = _ATTITUDES.get(lemma, "plan")
                self.at += to
            else:
                break
        self.at = back
        known = (after_be or word.low == "been") and topics.is_verb(word.low)
        clause.verb = word.low if known and (after_be or after.low == "to") else lemma
        if after_be and topics.is_verb(f"{word.low} {self.peek().low}"):
            clause.verb = word.low
        if self.peek().tag == "RP" or topics.is_verb(f"{clause.verb} {self.peek().low}"):
            clause.verb += " " + self.take().low
        if clause.modality == "tell" and lemma in _ATTITUDES:
            clause.modality = _ATTITUDES[lemma] if lemma != "try" else "tell"
        return lemma if after_be else ""

    def _rest(self, clause: Clause) -> None:
        start = self.at
        self._adverbs(Clause())
        first = self.at - (self.peek(-1).tag == "TIME" and self.at > start)
        self.at = first
        while (word := self.peek()).text and word.text not in (".", "!", "?", ";", "..."):
            opens = word.low in (*_JOINERS, ",", "-") and self.clause_follows(1)
            if opens or (word.low == "," and self.peek(1).tag in ("RB", "UH", "END")):
                break
            self.at += 1
        while self.at > first and (self.peek(-1).low in ADVERBS or self.peek(-1).tag == "UH"):
            self.at -= 1
        clause.rest = self.since(first) if self.at > first else None
        self.at = start

    def _complements(self, clause: Clause) -> str:
        """Returns a preposition that was left without its object."""
        stranded = ""
        while True:
            negated = clause.negated
            if topics.is_verb(f"{clause.verb} {self.peek().low}"):  # "got it back"
                clause.verb += " " + self.take().low
            self._adverbs(clause)
            if clause.parts and clause.negated != negated:  # "in Basel, not Zurich"
                clause.negated = negated
                self.at += self.peek().tag == "IN"
                self.phrases()
                continue
            word, start = self.peek(), self.at
            activity = word.tag == "VBG" or (word.low == "to" and self.peek(1).tag == "VB")
            if word.low == "," and self.peek(1).tag in ("RB", "TIME", "IN"):
                if self.clause_follows(1) or self.clause_follows(2):
                    return stranded
                self.at += 1
            elif word.low in ("there", "here"):
                self.at += 1
                clause.parts.append(("where", replace(self.since(start), pronoun="there")))
            elif activity and (not clause.parts or clause.parts[-1][0] == "object"):
                self._activity(clause)
            elif word.tag == "RP" and not clause.verb.endswith(word.low):
                clause.verb += " " + self.take().low
            elif word.tag in ("IN", "TO"):
                if word.low in (*_JOINERS, "that", "if", "after") and self.clause_follows(1):
                    return stranded
                self.at += 1
                if self.peek().tag == "VBG" and not self.peek(1).tag.startswith("NN"):
                    self.words[self.at] = replace(self.peek(), tag="NN")
                found = [] if self.clause_follows() and self.peek().low == "i" else self.phrases()
                clause.parts += [(word.low, phrase) for phrase in found]
                stranded = stranded if found else word.low
            elif word.low in ("i", "we", "he", "she", "they") or (
                clause.parts and word.low in PRONOUNS and self.clause_follows()
            ):
                return stranded
            elif found := self.phrases():
                if objects := [p for p in clause.parts if p[0] == "object" and clause.verb != "be"]:
                    clause.parts = [("to", p[1]) if p in objects else p for p in clause.parts]
                clause.parts += [("object", phrase) for phrase in found]
                clause.negated |= found[0].determiner == "no"
            elif word.tag.startswith("JJ") or word.low == "home":
                self._adjective(clause)
            else:
                return stranded

    def _activity(self, clause: Clause) -> None:
        start = self.at = self.at + (self.peek().low == "to")
        verb = self.take()
        thing = self.phrases()
        said = self.since(start)
        words = (verb.low, *thing[0].words) if thing else (verb.low,)
        role = "for" if clause.parts else "object"
        clause.parts.append((role, replace(said, words=words)))
        if self.peek().low in ("and", ",") and not self.clause_follows(1):
            self.at += 1
            if self.peek().tag == "VBG" and role == "object":
                kept, clause.parts = clause.parts, []
                self._activity(clause)
                clause.parts = kept + clause.parts
            else:
                clause.parts += [(role, phrase) for phrase in self.phrases()]

    def _adjective(self, clause: Clause) -> None:
        start, word = self.at, self.take()
        if clause.verb == "be" and self.peek().tag in ("IN", "TO") and not clause.parts:
            clause.verb, clause.said = word.low, f"{clause.said} {word.text}"
        elif word.low in ("old", "tall") and clause.parts:
            role, amount = clause.parts.pop()
            clause.parts.append((role, replace(amount, text=f"{amount.text} {word.text}")))
        else:
            role = "how" if clause.verb == "be" or clause.parts else "object"
            clause.parts.append((role, replace(self.since(start), words=(word.low,))))
            self.at += self.peek().low in ("and", ",") and self.peek(1).tag == "JJ"
