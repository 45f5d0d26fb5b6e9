"""Reads a verb with its auxiliaries, and all that follows it in its clause."""

from dataclasses import replace

from clew.agent.memory import topics
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.nouns import PRONOUNS, NounReader
from clew.agent.memory.wording import ADVERBS
from clew.agent.memory.words import Word

MODALITY = {
    **dict.fromkeys(("would", "'d", "d", "if", "unless", "almost", "nearly"), "hypothetical"),
    **dict.fromkeys(("might", "may", "maybe", "perhaps", "probably", "apparently"), "hearsay"),
    **dict.fromkeys(("will", "'ll", "ll", "wo", "shall", "gon"), "plan"),
    **dict.fromkeys(("should", "hopefully", "wan"), "wish"),
}
"""The tagger judges whole sentences; these catch a clause that differs from its sentence."""
JOINERS = ("and", "but", "so", "because", "cause", "since", "when", "while", "although", "then")
_ATTITUDES = {
    **dict.fromkeys(("want", "wish", "hope", "need", "dream"), "wish"),
    **dict.fromkeys(("plan", "intend", "consider", "decide", "aim"), "plan"),
    **dict.fromkeys(("say", "hear", "think", "guess", "claim", "suppose", "believe"), "hearsay"),
}
_UNDER_WAY = ("sell", "buy", "move", "leave", "join", "quit", "get", "switch", "relocate")
"""To be doing one of these is not yet to have done it."""
_BEFORE_INFINITIVES = ("go", "have", "be", "try", "seem", "expect", "get", "about", "promise")
_TAKE_ACTIVITIES = ("like", "love", "enjoy", "hate", "prefer", "dislike", "learn", "adore", "stand")


class VerbReader(NounReader):
    def relative(self, head: Phrase) -> Clause | None:
        back, clause = self.at, Clause()
        self.at += self.peek().low == ","
        word = self.peek()
        marked = word.low in ("who", "that", "which", "where", "whom") and self.clause_follows(1)
        opens = word.low in ("i", "we", "my", "our") or word.is_name
        bare = head.determiner == "the" and not head.name and self.at == back
        if marked or (bare and opens and self.clause_follows()):
            self.at += marked
            asks = "where" if word.low == "where" else "what"
            gap = Phrase(word.text, word.start, word.end, head.words, gap=asks)
            subjects = self.phrases()
            clause.subjects = subjects or [gap]
            if self.predicate(clause, gap if subjects else None):
                clause.text = self.since(back).text
                self.at += self.words[back].low == self.peek().low == ","
                return clause
        self.at = back
        return None

    def adverbs(self, clause: Clause) -> None:
        while (word := self.peek()).tag in ("RB", "RBS", "TIME") and not word.low.endswith("here"):
            clause.times += [word.time] if word.time else []
            clause.negated |= word.lemma == "not" or word.low == "no longer"
            clause.marks |= {ADVERBS.get(word.low, "")} - {""}
            _hedge(clause, MODALITY.get(word.low))
            self.at += 1

    def predicate(self, clause: Clause, wh: Phrase | None = None, role: str = "") -> bool:
        """`wh` stood before the subject, and belongs to `role` or to whatever is left open."""
        self.adverbs(clause)
        if not self.peek().is_verb:
            return False
        start = self.at - (self.peek(-1).low in ("no longer", "never"))
        passive = self._verb(clause)
        clause.said = " ".join(word.text for word in self.words[start : self.at])
        clause.said = clause.said.replace(" n't", "n't").replace(" nt", "n't")
        if clause.verb == "be":
            self._rest(clause)
        stranded = self._complements(clause)
        if wh:
            asked = wh.gap if wh.gap in ("where", "when", "long", "how") else "object"
            taken = stranded if asked == "object" or stranded == "from" else ""
            if asked == "object" and not role and not taken and clause.verb != "be":
                clause.parts = [_as_receiver(part, clause.verb) for part in clause.parts]
            clause.parts.insert(0, (role or taken or asked, wh))
        if passive and (agents := clause.role("by")) and not topics.of_verb(clause.verb, "by"):
            others = [part for part in clause.parts if part[0] != "by"]
            clause.parts = [("object", each) for each in clause.subjects] + others
            clause.subjects, clause.verb, clause.said = agents, passive, clause.said.split()[-1]
        return True

    def _verb(self, clause: Clause) -> str:
        """Read up to the main verb. Returns its lemma if it is passive."""
        passive = False
        while True:
            word = self.take()
            clause.past |= word.tag == "VBD" or word.low in ("did", "was", "were")
            _hedge(clause, MODALITY.get(word.low))
            back, times = self.at, len(clause.times)
            self.adverbs(clause)
            is_be = word.lemma in ("be", "get")
            if is_be and self.peek().tag == "JJ" and topics.is_verb(self.peek().low):
                self.words[self.at] = replace(self.peek(), tag="VBN")
            if not self._leads_on(word, clause):
                break
            passive = is_be and self.peek().tag != "VBG" and self.peek(-1).low != "to"
        self.at, clause.times = back, clause.times[:times]
        after = self.peek().low
        as_written = topics.is_verb(word.low) or topics.is_verb(f"{word.low} {after}")
        is_fixed = (passive and as_written) or (word.low, after) == ("been", "to")
        clause.verb = word.low if is_fixed else "live" if word.low == "lives" else word.lemma
        self._particle(clause)
        _hedge(clause, _ATTITUDES.get(word.lemma))
        if word.tag == "VBG" and word.lemma in _UNDER_WAY and not clause.negated:
            _hedge(clause, "plan")
        return word.lemma if passive else ""

    def _leads_on(self, word: Word, clause: Clause) -> bool:
        """Whether the verb at the cursor, not this one, says what happens."""
        lemma, after = word.lemma, self.peek()
        infinitive = after.low in ("to", "na", "ta") and self.peek(1).is_verb
        if lemma == "have" and after.tag in ("VBN", "VBD"):
            has_got = after.low == "got"
            clause.marks |= set() if has_got else {"perfect"}
            self.words[self.at] = replace(
                after, lemma="have" if has_got else after.lemma, tag="VBN"
            )
            return True
        if lemma == "be" and after.tag == "VBG" and _is_attribute(clause):
            self.words[self.at] = replace(after, tag="NN")  # "my hobby is knitting"
            return False
        if lemma in ("stop", "quit") and after.tag == "VBG":
            clause.negated, clause.past = True, False
            clause.marks.add("ended")
            return True
        if lemma in ("start", "begin", "manage", "keep") and (infinitive or after.tag == "VBG"):
            clause.marks |= {"begun"} if lemma in ("start", "begin") else set()
        elif lemma == "use" and infinitive and word.low != "uses":
            clause.marks.add("past")
        elif infinitive and (lemma in _ATTITUDES or lemma in _BEFORE_INFINITIVES):
            if self.peek(1).low in ("work", "school") and self.peek(2).low in ("", ".", "by"):
                return False
            _hedge(clause, _ATTITUDES.get(lemma, "plan"))
        else:
            is_auxiliary = word.tag == "MD" or lemma in ("be", "get") or lemma in _ATTITUDES
            is_do = lemma == "do" and (after.tag in ("VB", "VBP") or after.low in ("do", "used"))
            return is_do or (is_auxiliary and after.is_verb and after.tag not in ("VBZ", "MD"))
        self.at += infinitive
        return True

    def _particle(self, clause: Clause) -> None:
        word = self.peek()
        is_phrasal = (clause.verb, word.low) in (
            ("trade", "in"),
            ("pass", "away"),
            ("give", "away"),
        )
        if word.tag == "RP" and word.low == "down" and clause.verb in ("fall", "drop", "go"):
            self.words[self.at] = word = replace(word, tag="IN")
        if word.tag == "RP" or is_phrasal or topics.is_verb(f"{clause.verb} {word.low}"):
            clause.verb += " " + self.take().low

    def _rest(self, clause: Clause) -> None:
        start = self.at
        while self.peek().tag == "RB" and (
            self.peek().low in ADVERBS or self.peek().lemma == "not"
        ):
            self.at += 1
        first = self.at
        while (word := self.peek()).text not in ("", ".", "!", "?", ";", "..."):
            opens = word.low in (*JOINERS, ",", "-") and self.clause_follows(1)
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
            self._particle(clause)
            self.adverbs(clause)
            word, count = self.peek(), len(clause.parts)
            if clause.parts and clause.negated != negated:  # "in Basel, not Zurich"
                clause.negated = negated
                self.at += word.is_preposition
                self.phrases()
            elif word.low == "," and self.peek(1).tag in ("RB", "TIME", "IN"):
                if self.clause_follows(1) or self.clause_follows(2):
                    return stranded
                self.at += 1
            elif self._activity(clause):
                continue
            elif word.is_preposition:
                if word.low in (*JOINERS, "that", "if", "after") and self.clause_follows(1):
                    return stranded
                self._prepositional(clause)
                stranded = stranded if clause.parts[count:] else word.low
            elif not self._object(clause):
                return stranded

    def _prepositional(self, clause: Clause) -> None:
        role, word = self.take().low, self.peek()
        is_last = not self.peek(1).is_nominal and self.peek(1).tag not in ("DT", "PRP$", "PRP")
        if word.tag == "VBG" or (word.tag == "VB" and role == "to" and is_last):
            self.words[self.at] = replace(word, tag="NN")  # "allergic to pollen"
        start = self.at
        found = [] if word.low in ("i", "we") else self.phrases()
        if len(found) == 1 and found[0].whose and found[0].name:  # "at St Mary's"
            found = [replace(self.since(start), name=self.since(start).text)]
        clause.parts += [(role, phrase) for phrase in found]

    def _object(self, clause: Clause) -> bool:
        word, start = self.peek(), self.at
        if word.low in ("there", "here"):
            self.at += 1
            clause.parts.append(("where", replace(self.since(start), pronoun="there")))
        elif (word.low in ("i", "we", "he", "she", "they") and not word.is_name) or (
            clause.parts and word.low in PRONOUNS and self.clause_follows()
        ):
            return False
        elif found := self.phrases():
            if clause.verb != "be":
                clause.parts = [_as_receiver(part, "") for part in clause.parts]
            clause.parts += [("object", phrase) for phrase in found]
            clause.negated |= found[0].determiner == "no"
        elif word.tag.startswith("JJ"):
            self._adjective(clause)
        else:
            return False
        return True

    def _activity(self, clause: Clause) -> bool:
        """ "I like baking bread and fishing"."""
        infinitive = self.peek().low == "to" and self.peek(1).tag == "VB"
        wanted = clause.verb in _TAKE_ACTIVITIES and not clause.parts
        if not (self.peek().tag == "VBG" or (infinitive and wanted)):
            return False
        role = "for" if clause.parts else "object"
        self.at += infinitive
        while True:
            start, verb = self.at, self.take()
            thing = self._simple()
            said, words = self.since(start), (verb.low, *(thing.words if thing else ()))
            clause.parts.append((role, replace(said, words=words, description=said.text)))
            if self.peek().low not in ("and", ",") or self.clause_follows(1):
                return True
            self.at += 1 + (self.peek(1).low == "and")
            if self.peek().tag != "VBG":
                clause.parts += [(role, phrase) for phrase in self.phrases()]
                return True

    def _adjective(self, clause: Clause) -> None:
        start = self.at
        while self.peek().tag.startswith("JJ"):
            self.at += 1
        said, last = self.since(start), self.peek(-1).low
        if clause.verb == "be" and self.peek().is_preposition and not clause.parts:
            clause.verb, clause.said = last, f"{clause.said} {said.text}"
        elif clause.verb == "be" and clause.role("object"):
            role, first = clause.parts.pop()
            if topics.of_verb(last, "to"):
                clause.verb, clause.said = last, f"{clause.said} {said.text}"
                clause.parts.append(("to", first))
            else:
                clause.parts.append((role, replace(first, text=f"{first.text} {said.text}")))
        else:
            role = "how" if clause.verb == "be" or clause.parts else "object"
            clause.parts.append((role, replace(said, words=tuple(said.text.lower().split()))))
            self.at += self.peek().low in ("and", ",") and self.peek(1).tag == "JJ"


def _hedge(clause: Clause, modality: str | None) -> None:
    if modality and clause.modality == "tell":
        clause.modality = modality


def _is_attribute(clause: Clause) -> bool:
    subject = clause.subjects[0] if clause.subjects else None
    if subject is None or not subject.words or clause.modality == "ask":
        return False
    wording, before = topics.of_noun(subject.words)
    return "favourite" in before or bool(wording and wording.topic in ("hobby", "job", "study"))


def _as_receiver(part: tuple[str, Phrase], verb: str) -> tuple[str, Phrase]:
    """Of two objects, the first is to whom."""
    return ("to", part[1]) if part[0] == "object" and verb != "call" else part
