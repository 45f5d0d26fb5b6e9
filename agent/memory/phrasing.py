"""Facts in words: the user's own, and Clew's when it says them back."""

import re
from collections.abc import Sequence

from clew.agent.memory.frames import Phrase
from clew.agent.memory.propositions import Proposition
from clew.cypher.describe.english import indefinite
from clew.graph_store.told import Told

_TO_YOU = {
    **{"i am": "you are", "i'm": "you're", "im": "you're", "i was": "you were", "i": "you"},
    **{"i wasn't": "you weren't", "we": "you", "me": "you", "us": "you", "mine": "yours"},
    **{"my": "your", "our": "your", "myself": "yourself", "ive": "you've"},
}
_FIRST_PERSON = re.compile(rf"(?<![\w@.-])(?:{'|'.join(_TO_YOU)})(?![\w@-])", re.IGNORECASE)
_IN_FULL = {"m": "am", "s": "is", "re": "are", "ve": "have"}


def quote(told: Proposition) -> str:
    """Only its own words, so that forgetting one fact of a sentence leaves none of it behind."""
    clause, subject = told.clause, told.subject
    who = "I" if subject.pronoun == "i" and subject.text.lower() != "we" else subject.text
    values = [_part(role, phrase) for role, phrase in told.parts]
    if "implied" in told.marks and not told.parts[0][1].name:
        noun = " ".join([*told.relation.split()[:-1], told.parts[0][1].text.split()[-1]])
        return f"{who} {'have' if subject.pronoun == 'i' else 'has'} {indefinite(noun)}"
    if told.nominal and "had" not in told.marks:
        whose = "my" if subject.pronoun == "i" else f"{who}'s"
        value = told.parts[0][1].name if "implied" in told.marks else " ".join(values)
        verb = "was" if clause.past or "past" in clause.marks | told.marks else "is"
        return f"{whose} {told.relation} {verb}{' not' * clause.negated} {value}"
    if told.topic == "job" and clause.verb == "be":
        values[0] = told.parts[0][1].text
    said = _in_full(clause.said)
    if clause.negated and not re.search(
        r"n['\u2019]?t\b|\b(?:not|never|no|stop|quit)", f"{said} {values}"
    ):
        said = f"{said} not" if clause.verb == "be" else f"never {said}"
    if told.relation.split()[0] == "work" and clause.said == "work" and subject.pronoun != "i":
        said = "works"
    return " ".join([who, said, *values])


def _part(role: str, phrase: Phrase) -> str:
    plain = role in ("object", "when", "how", "where")
    return phrase.text if plain else f"{role} {phrase.text}"


def _in_full(said: str) -> str:
    first, space, rest = said.partition(" ")
    short = first.lower().lstrip("'\u2019")
    return _IN_FULL[short] + space + rest if short in _IN_FULL else said


def to_you(fact: Told) -> str:
    """Names are left alone: "My Girl" is not your girl."""
    text = fact.quote
    names = [part.thing.name for part in fact.parts if part.thing.named]
    kept = [m.span() for name in names for m in re.finditer(re.escape(name), text) if name != "you"]

    def turned(match: re.Match[str]) -> str:
        inside = any(start <= match.start() < end for start, end in kept)
        return match[0] if inside else _TO_YOU[match[0].lower()]

    return _FIRST_PERSON.sub(turned, text)


def recited(facts: Sequence[Told], most: int = 6) -> str:
    said = list(dict.fromkeys(map(to_you, facts)))
    return "; ".join(said[:most]) + f"; and {len(said) - most:,} more" * (len(said) > most)
