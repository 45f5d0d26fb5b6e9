"""Reads the clauses of a statement or a question: who does what to whom, when, and whether."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from clew.agent.english import taxonomy
from clew.agent.english.analysis import Analysis, Segment
from clew.agent.memory import topics
from clew.agent.memory.frames import ME, Clause, Phrase
from clew.agent.memory.verbs import JOINERS, MODALITY, VerbReader
from clew.agent.memory.wording import ADVERBS, with_a_verb, words_of

STATEMENTS = ("tell", "wish", "hypothetical", "hearsay", "plan")
WHAT = Phrase("what", gap="what")
"""The gap of a question that is only a phrase."""
_ADDRESSING = frozenset({"you", "u", "tell", "remind", "list", "show", "give", "wonder", "forgot"})
_REQUESTS = _ADDRESSING.union(
    """can could would will do did please me remember recall know i forget say said told of again
    name what about ever mention any idea not ca n't so and ok okay hey now also then us want to
    need let ,""".split()  # noqa: SIM905
)
_REPORTS = (("did", "i", "say"), ("did", "i", "tell", "you"), ("did", "i", "mention"))


def sentences(analysis: Analysis) -> list[Segment]:
    """The segments, each with what goes on from it: more of the same act, or a verbless tail."""
    joined: list[Segment] = []
    for segment in analysis.segments:
        stops = joined and analysis.tokens[segment.start - 1].text[0] in ".!?;"
        tokens = analysis.tokens[segment.start : segment.end]
        is_tail = segment.act in (*STATEMENTS, "fragment") and all(
            t.tag[:2] != "VB" for t in tokens
        )
        goes_on = joined and (
            joined[-1].act == segment.act or (is_tail and joined[-1].act in STATEMENTS)
        )
        if goes_on and not stops:
            joined[-1] = replace(joined[-1], end=segment.end)
        else:
            joined.append(segment)
    return joined


def statements_in(analysis: Analysis, now: datetime) -> list[Clause]:
    found: list[Clause] = []
    corrects = any(segment.act in ("repair", "wrong") for segment in analysis.segments)
    for segment in sentences(analysis):
        words = words_of(analysis, segment.start, segment.end, now)
        corrects |= any(ADVERBS.get(word.low) == "correct" for word in words)
        if segment.act in STATEMENTS and words[-1].text != "?":
            for clause in _Reader(analysis.text, with_a_verb(words)).statements():
                clause.modality = clause.modality if segment.act == "tell" else segment.act
                clause.marks |= {"correct"} if corrects else set()
                clause.text = analysis.text
                found.append(clause)
    return found


def question_in(analysis: Analysis, start: int, end: int, now: datetime) -> Clause | None:
    """A phrase alone asks what it is. "About" a phrase, the verb is `about`."""
    words = [word for word in words_of(analysis, start, end, now) if word.text not in "?!."]
    return _Reader(analysis.text, words).question() if words else None


def phrases_in(analysis: Analysis, now: datetime) -> Iterator[Phrase]:
    """Every outermost noun phrase, whatever the grammar around it."""
    reader = _Reader(analysis.text, words_of(analysis, 0, len(analysis.tokens), now))
    while (start := reader.at) < len(reader.words):
        yield from [] if reader.peek().is_wh else reader.phrases()
        reader.at = max(reader.at, start + 1)


class _Reader(VerbReader):
    def statements(self) -> Iterator[Clause]:
        last: Clause | None = None
        while (start := self.at) < len(self.words):
            clause, joiner = Clause(), self.peek(self.peek().low == ",").low
            self._lead(clause)
            is_existential = self.peek().tag == "EX"
            self.at += is_existential
            clause.subjects = self.phrases(subject=True)
            if not clause.subjects and not is_existential and self._has_tacit_subject(last):
                clause.subjects = list(last.subjects) if last else [ME]
            if (clause.subjects or is_existential) and self.predicate(clause):
                if is_existential:  # "there is a key under the mat"
                    clause.subjects = clause.role("object")
                    clause.parts = [part for part in clause.parts if part[0] != "object"]
                if last and last.modality != "tell" and joiner != "but":
                    clause.modality = last.modality
                last = clause
                yield clause
            self.at = max(self.at, start + 1)

    def _has_tacit_subject(self, last: Clause | None) -> bool:
        """After "and", or as in a diary: "moved to Oslo"."""
        if not self.peek().is_verb:
            return False
        if last and self.peek().tag in ("VBN", "VB"):
            return self.peek(-1).low in (*JOINERS, ",") or self.peek(-1).tag == "RB"
        if self.peek().low == "been":
            self.words[self.at] = replace(self.peek(), text="have been")
        elif self.peek().tag == "VBN":
            self.words[self.at] = replace(self.peek(), tag="VBD")
        before = self.peek(-1)
        return not before.is_nominal and (bool(last) or self.peek().tag != "VBZ")

    def question(self) -> Clause | None:
        if self._asks_for_all():
            return Clause("about", subjects=self.phrases() or [ME], modality="ask")
        clause = Clause(modality="ask", text=self.text[self.peek().start : self.words[-1].end])
        self._lead(clause)
        role = self.take().low if self.peek().is_preposition and self.peek(1).is_wh else ""
        wh = self.wh() if self.peek().is_wh else None
        self.adverbs(clause)
        back, verb = self.at, self.peek()
        if verb.lemma in ("be", "do", "have") or verb.tag == "MD":
            self.at += 1
            self.adverbs(clause)
            if verb.lemma == "do" or verb.tag == "MD":
                self._find_verb()
        # In "is the key in the shed?" the place is what is asked, not part of the subject.
        whole = verb.lemma != "be" or bool(wh and not self.words[-1].is_preposition)
        clause.subjects = [] if self.peek().is_verb else self.phrases(subject=whole)
        ahead = next((word for word in self.words[self.at :] if word.tag != "RB"), None)
        if verb.is_verb and clause.subjects and (verb.lemma == "be" or (ahead and ahead.is_verb)):
            self.words.insert(self.at, verb)
        elif verb.is_verb:
            self.at, clause.subjects, wh = back, [wh] if wh else [], None
        if not self.predicate(clause, wh, role):
            clause.verb, clause.parts = "be", [("object", wh or WHAT)]
        return clause if clause.subjects else None

    def _asks_for_all(self) -> bool:
        """Skip "can you remind me". True if it asks for all that is known about something."""
        lows = ["" if word.is_name else word.low for word in self.words]
        length = next((at for at, low in enumerate(lows) if low not in _REQUESTS), len(lows))
        lead = lows[:length]
        if "about" in (lows if lows[0] in ("everything", "anything", "all") else lead):
            self.at = lows.index("about") + 1
            return lead[:2] != ["what", "about"]
        for report in _REPORTS:  # "where did I say I work?"
            at = next((i for i in range(1, 4) if tuple(lows[i : i + len(report)]) == report), 0)
            if at and self.words[0].is_wh and self.clause_follows(at + len(report)):
                del self.words[at : at + len(report)]
                return False
        wh = next((at for at, word in enumerate(self.words) if word.is_wh), len(lows) + 2)
        if wh <= length + 1 and (wh <= length or self.words[length].is_preposition):
            self.at = wh - (wh > 0 and lows[wh - 1] in ("in", "at", "to", "for", "with"))
        elif not _ADDRESSING.isdisjoint(lead):
            self.at = length - (lead[-1] == "i")
        self.at += self.peek().low in ("if", "whether", "that") and self.clause_follows(1)
        return False

    def _find_verb(self) -> None:
        """After "do" and a subject there is a verb, whatever the tagger took either for."""
        first, *rest = self.words[self.at :] or [self.peek()]
        lows = [word.low for word in rest]
        for at, word in enumerate(rest[1:-1], 1):  # "the team lead report to"
            if word.tag == "NN" and rest[at - 1].tag == "VB" and topics.of_verb(*lows[at : at + 2]):
                rest[at - 1 : at + 1] = replace(rest[at - 1], tag="NN"), replace(word, tag="VB")
                self.words[self.at + 1 :] = rest
        if any(word.tag in ("VB", "VBP") for word in rest) and not first.is_verb:
            return
        words = [(at, w) for at, w in enumerate(rest, self.at + 1) if not w.is_name]
        words = [(at, w) for at, w in words if w.is_verb or w.is_nominal or w.low == "like"]
        verbs = [each for each in words if each[1].tag in ("VB", "VBP")]
        verbs = verbs or [each for each in reversed(words) if topics.is_verb(each[1].low)]
        verbs = verbs or [each for each in reversed(words) if taxonomy.is_verb(each[1].low)]
        if verbs and not (first.is_verb and self.peek(-1).lemma == "not"):
            at, word = verbs[0]
            self.words[at] = replace(word, tag="VB", lemma=word.low)
            self.words[self.at] = replace(first, tag="NN") if first.is_verb else first

    def _lead(self, clause: Clause) -> None:
        """What stands before the subject."""
        while True:
            self.adverbs(clause)
            word = self.peek()
            is_word = word.text[:1].isalnum() or word.text in ("", "$")
            if word.is_name or word.is_verb or (word.is_wh and clause.modality == "ask"):
                return
            if word.low in MODALITY and clause.modality == "tell":
                clause.modality = MODALITY[word.low]
            elif word.low in ("before", "after") and not self.clause_follows(1):
                clause.marks |= {"past"} if word.low == "before" else set()
                self.at += self.peek(1).is_nominal or self.peek(1).tag == "DT"
            elif is_word and word.low not in (*JOINERS, "after") and word.tag not in ("UH", "CC"):
                return
            self.at += 1
