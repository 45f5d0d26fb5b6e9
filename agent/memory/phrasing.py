"""Facts in words: the user's own, and Clew's when it says them back."""

import re
from collections.abc import Iterable, Sequence

from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.propositions import Proposition
from clew.cypher.describe.english import indefinite
from clew.graph_store.told import USER, Told

_TO_YOU = {
    **{"i am": "you are", "i was": "you were", "i wasn't": "you weren't", "i": "you", "we": "you"},
    **{"me": "you", "us": "you", "mine": "yours", "my": "your", "our": "your"},
}
_FIRST_PERSON = re.compile(rf"(?<![\w@.-])(?:{'|'.join(_TO_YOU)})(?![\w@-])", re.IGNORECASE)
_DENIAL = re.compile(r"n['\u2019]t\b|\b(?:not|never|no|stop|quit)", re.IGNORECASE)
_IN_FULL = {"m": "am", "s": "is", "re": "are", "ve": "have"}


def quote(told: Proposition) -> str:
    """Only its own words, so that forgetting one fact of a sentence leaves none of it behind."""
    clause, subject, parts = told.clause, told.subject, told.parts
    is_user = subject.pronoun == "i"
    who = "I" if is_user and subject.text.lower() != "we" else subject.text
    if "implied" in told.marks and not parts[0][1].name:
        had = "had" if "past" in told.marks else "have" if is_user else "has"
        return f"{who} {had} {indefinite(parts[0][1].description or told.relation)}"
    if told.nominal and "had" not in told.marks:
        whose = "my" if is_user else f"{who}'s"
        value = parts[0][1].name if "implied" in told.marks else _parts(parts)
        verb = "was" if clause.past or "past" in clause.marks | told.marks else "is"
        return f"{whose} {told.relation} {verb}{' not' * clause.negated} {value}"
    if parts and subject in (phrase for _, phrase in clause.parts):  # "Orbis hired me"
        return sentence(clause)
    said = f"{who} {_verb(clause)} {_parts(parts)}".strip()
    if clause.negated and not _DENIAL.search(said):
        return f"{who} {_verb(clause)} not {_parts(parts)}".strip()
    return said


def sentence(clause: Clause) -> str:
    subjects = " and ".join(each.text for each in clause.subjects)
    return f"{subjects} {_verb(clause)} {_parts(clause.parts)}".strip()


def _parts(parts: Iterable[tuple[str, Phrase]]) -> str:
    plain = ("object", "when", "how", "where")
    return " ".join(each.text if role in plain else f"{role} {each.text}" for role, each in parts)


def _verb(clause: Clause) -> str:
    first, space, rest = clause.said.partition(" ")
    short = first.lower().lstrip("'\u2019")
    if short == "s" and ("perfect" in clause.marks or rest.startswith("got")):
        return f"has {rest}"
    return _IN_FULL.get(short, first.lower()) + space + rest


def to_you(fact: Told) -> str:
    """Names are left alone: "My Girl" is not your girl."""
    names = [each.thing.name for each in fact.parts if each.thing.named and each.thing.name != USER]
    kept = [found.span() for name in names for found in re.finditer(re.escape(name), fact.quote)]

    def turned(match: re.Match[str]) -> str:
        inside = any(start <= match.start() < end for start, end in kept)
        return match[0] if inside else _TO_YOU.get(match[0].lower(), match[0])

    return _FIRST_PERSON.sub(turned, fact.quote)


def recited(facts: Sequence[Told], most: int = 6) -> str:
    said = list(dict.fromkeys(map(to_you, facts)))
    return "; ".join(said[:most]) + f"; and {len(said) - most:,} more" * (len(said) > most)
