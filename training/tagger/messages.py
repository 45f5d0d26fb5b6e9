"""Puts parsed phrases together into messages. A phrase's act follows from its place in one."""

import gzip
import json
import re
import zlib
from pathlib import Path
from random import Random

from training.tagger.names import Names
from training.tagger.phrases import Word, mark, phrase, root_of
from training.tagger.untidy import untidy

STATEMENTS = ("tell", "wish", "hypothetical", "hearsay", "plan")
GROUPS = {
    "question": {"corpus": 46, "query": 28, "personal": 19, "curious": 7},
    "tell": {"fact": 56, "everyday": 22, "wordnet": 22},
    "statement": {"tell": 60, "wish": 9, "hypothetical": 9, "hearsay": 12, "plan": 10},
    "told": {"fact": 3, "everyday": 1},
    "doubt": {"checking": 2, "tagged": 1},
}
ACTS = {
    **dict.fromkeys(("corpus", "query", "personal", "curious", "checking", "tagged"), "ask"),
    **dict.fromkeys(("fact", "everyday", "wordnet"), "tell"),
    **dict.fromkeys(("forget_that", "forget_after"), "forget"),
    **dict.fromkeys(("no", "instead", "missing", "misread"), "wrong"),
    **dict.fromkeys(("about", "linking", "remember", "opening", "closing", "noting"), "filler"),
    **{"chatter": "filler", "forgettable": "fragment", "supposing": "hypothetical"},
}
"""For the banks that are not named after their act."""
FORMS = {
    "question": 270, "linking question": 20, "doubt": 8, "question . question": 8,
    "statement": 250, "linking statement": 12, "remember told": 25, "told . noting": 4,
    "statement . statement": 35, "told and told": 14, "statement but statement": 14,
    "statement . statement . statement . question": 4, "tell . tell . tell . tell . statement": 4,
    "statement . question": 40, "statement . linking question": 6, "question . statement": 8,
    "supposing , question": 8, "fragment": 45, "about fragment": 40, "about forgettable": 2,
    "forget forgettable": 40, "forget forgettable forget_after": 4, "forget_that fact": 12,
    "forget forgettable . told": 3, "told . forget forgettable": 3, "wrong . forget forgettable": 2,
    "forget forgettable . question": 2, "right": 12, "right . question": 5, "right , told": 3,
    "right , fragment": 3, "right . about fragment": 2, "wrong": 14, "wrong . instead fragment": 20,
    "no , instead fragment": 8, "wrong . fragment": 5, "no , fragment": 4, "wrong . told": 10,
    "no , told": 5, "wrong . question": 3, "missing fragment": 5, "wrong . missing fragment": 3,
    "repair fragment": 28, "repair question": 6, "repair told": 6, "wrong . repair fragment": 3,
    "misread": 2, "misread . repair fragment": 2, "chatter": 22, "chatter . chatter": 4,
}  # fmt: skip
"""By weight. `.` stands for any break between sentences, or none."""
_HEDGED = re.compile(
    r"\b(will|'ll|wo|would|'d|should|shall|must|might|may|could|if|want\w*|wish\w*|hop\w+|need\w*"
    r"|plan\w*|going to|ha(ve|s) to|sa(id|ys?)|told|thinks?|thought|believe\w*|hear\w*|guess"
    r"|seem\w*"
    r"|suppose\w*|claim\w*|expect\w*|maybe|perhaps|probably|apparently|tomorrow|next|intend\w*)\b",
    re.IGNORECASE,
)
_NOT_TOLD = re.compile(r"\b(you|your|wonder|forget|meant?|wrong|right|correct)\b", re.IGNORECASE)


def is_held_out(bank: str, wording: str) -> bool:
    return bank in ("corpus", "wordnet") and zlib.crc32(wording.encode()) % 20 == 0


class Messages:
    def __init__(self, path: Path) -> None:
        data = json.loads(gzip.decompress(path.read_bytes()))
        self.rng = Random(0)
        self.names = Names(data["stock"], data["pools"], self.rng)
        self.banks = {
            bank: [
                drawn
                for wording, drawn in wordings.items()
                if not is_held_out(bank, wording)
                for _ in range(2 if len(drawn) > 20 else 1)
            ]
            for bank, wordings in data["banks"].items()
        }

    def draw(self) -> list[Word]:
        rng = self.rng
        form = self._pick(FORMS).split()
        if rng.random() < 0.14:
            form = ["opening", rng.choice(",,."), *form]
        if rng.random() < 0.06:
            form += [rng.choice(",."), "closing"]
        words: list[Word] = []
        last: list[Word] = []
        bank = joint = ""
        for part in form:
            if part in (".", ",", "and", "but"):
                joint = part
                continue
            before = bank
            bank, new = self._phrase(part)
            if last:
                words += self._joint(joint, before, last, new)
            self._set_case(new, not words or words[-1].text in ".?!", bank)
            words, last, joint = words + new, new, ""
        return untidy(words + self._ending(bank, last, "about" in form), rng)

    def _pick(self, weights: dict[str, int]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def _phrase(self, bank: str) -> tuple[str, list[Word]]:
        """Without its closing mark."""
        while bank in GROUPS:
            bank = self._pick(GROUPS[bank])
        act = ACTS.get(bank, bank)
        parse, slots = self.rng.choice(self.rng.choice(self.banks[bank]))
        words = phrase(parse, slots, self.names, 0.25 if act == "ask" else 0.06, self.rng)
        if len(words) > 1 and words[-1].text in ".?!":
            words.pop()
        acts = (act,)
        if bank == "wordnet":
            text = " ".join(word.text for word in words)
            acts = STATEMENTS if _HEDGED.search(text) else acts
            if _NOT_TOLD.search(text) or not any(
                w.relation and "subj" in w.relation for w in words
            ):
                acts = (*STATEMENTS, "ask", "fragment", "filler", "right", "wrong", "repair")
        for word in words:
            word.acts = acts
        if bank == "corpus":  # "I'm new here. Who runs it?" is not labelled sentence by sentence
            breaks = [at for at, w in enumerate(words) if w.text in ".:;!" and not w.is_name]
            for word in words[: breaks[-1] + 1 if breaks else 0]:
                word.acts = ("ask", "filler", *STATEMENTS)
        return bank, words

    def _joint(self, joint: str, bank: str, last: list[Word], new: list[Word]) -> list[Word]:
        rng, root, acts = self.rng, root_of(last), last[-1].acts
        if joint == "and":
            if second := root_of(new):
                second.head, second.relation = root, "conj"
            comma = [mark(",", root, acts)] * (rng.random() < 0.25)
            return [
                *comma,
                Word(rng.choice(("and", "and", "and", "but")), "CC", root, "cc", "", acts),
            ]
        if joint == "but":
            if acts == new[0].acts == ("tell",):
                return self._joint("and", bank, last, new)
            if acts != ("tell",):  # "I heard that A and B" leaves open whether B is vouched for
                return [mark(".", root, acts)]
            link = Word(rng.choice(("and", "but")), "CC", root_of(new), "cc", "", new[0].acts)
            return [mark(",", root, acts)] * (rng.random() < 0.4) + [link]
        if not joint or last[-1].text in ",:!":
            return []
        if bank in ("checking", "tagged"):
            return [mark("?", root, acts)]
        stop = "?" if acts == ("ask",) else "."
        signs = [",", ",", ",", ",", "-", ""] + [stop] * 9 * (joint == ".")
        signs += ["!", ";", "...", ":"] * (joint == "." and stop == ".")
        sign = rng.choice(signs)
        return [mark(sign, root, acts)] if sign else []

    def _set_case(self, words: list[Word], begins: bool, bank: str) -> None:
        first = words[0]
        if first.is_name or first.text == "I" or first.tag == "NNP" or first.text[1:2].isupper():
            return
        if not begins:
            first.text = first.text.lower()
        elif self.rng.random() < 0.8 or bank == "wordnet":
            first.text = first.text[0].upper() + first.text[1:]

    def _ending(self, bank: str, last: list[Word], is_asking: bool) -> list[Word]:
        acts = last[-1].acts
        if bank in ("checking", "tagged"):
            signs = ["?"]
        elif acts == ("ask",) or is_asking or (len(last) > 1 and last[1].text == "if"):
            signs = ["?"] * 10 + [""] * 9 + [".", "??"]
        elif bank in ("fragment", "forgettable", "chatter", "closing"):
            signs = ["", "", "", "", ".", ".", ".", "?", "!"]
        else:
            signs = ["."] * 14 + [""] * 11 + ["!", "!", "!", "!!", "*"]
        sign = self.rng.choice(signs)
        own = [self.rng.choice(("...", ":)", "\U0001f600"))] if sign == "*" else list(sign)
        return [mark(each, root_of(last), acts) for each in own]
