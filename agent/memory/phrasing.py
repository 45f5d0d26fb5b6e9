"""Facts in words: the user's own, and Clew's when it says them back."""

import re
from collections.abc import Sequence

from clew.agent.english import analyse
from clew.agent.english.lemmas import lemma as stem_of_verb
from clew.graph_store.told import USER, Told

_TO_YOU = {
    **{"i am": "you are", "i was": "you were", "i": "you", "we": "you"},
    **{"me": "you", "us": "you", "mine": "yours", "my": "your", "our": "your"},
}
_FIRST_PERSON = re.compile(rf"(?<![\w@.-])(?:{'|'.join(_TO_YOU)})(?![\w@-])", re.IGNORECASE)


def clause(subject: str, verb: str, state: str) -> str:
    """A subject with its verb, which is given in its plain form or as the user said it."""
    is_mine = subject == "I"
    head = analyse(f"I {verb} it").tokens[1]
    tail = verb[head.end - 2 :]
    is_past = head.tag in ("VBD", "VBN") and head.lemma != head.text.lower()
    is_inflected = not is_mine and head.text.endswith("s") and head.lemma != "be"
    lemma = stem_of_verb(head.text, "VBZ") if is_inflected else head.lemma
    does, plain = ("do", {"be": "am"}) if is_mine else ("does", {"be": "is", "have": "has"})
    present = plain.get(lemma, lemma + ("" if is_mine else "es" if lemma[-1] in "osh" else "s"))
    present = head.text if is_inflected else present
    if head.text.lower() == "been":
        return f"{subject} {plain.get('have', 'have')} {'not ' * (state == 'not')}been{tail}"
    forms = {
        "past": f"used to {lemma}",
        "over": f"{present} no longer" if lemma == "be" else f"no longer {present}",
        "not": f"{present} not" if lemma == "be" else f"{'did' if is_past else does} not {lemma}",
    }
    if head.tag == "VBG":
        present = f"{plain['be']} {head.text}"
    return f"{subject} {forms.get(state, head.text if is_past else present)}{tail}"


def to_you(fact: Told) -> str:
    """Names are left alone: "My Girl" is not your girl."""
    names = (each.thing.name for each in fact.parts if each.thing.name != USER)
    titles = (re.escape(name) for name in names if name.istitle() and " " in name)
    kept = [found.span() for found in re.finditer("|".join(titles) or "$^", fact.quote)]

    def turned(match: re.Match[str]) -> str:
        inside = any(start <= match.start() < end for start, end in kept)
        return match[0] if inside else _TO_YOU.get(match[0].lower(), match[0])

    return _FIRST_PERSON.sub(turned, fact.quote)


def recited(facts: Sequence[Told], most: int = 12) -> str:
    said = list(dict.fromkeys(map(to_you, facts)))
    return "; ".join(said[:most]) + f"; and {len(said) - most:,} more" * (len(said) > most)
