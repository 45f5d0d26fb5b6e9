"""A relationship type as a relative clause, worked out from the form of its name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from clew.cypher.describe.english import base_form, is_past, is_plural, past_forms, plural, words

_PREPOSITIONS = frozenset(
    re.findall(
        r"\w+",
        """about above across after against along around as at before behind below between by for
        from in inside into near of on onto over through to towards under via with within""",
    )
)
# With a preposition these are active ("worked at"); other verbs are passive ("based in").
_INTRANSITIVE = frozenset(
    re.findall(
        r"\w+",
        """act appear apply arrive belong collaborate come comment compete contribute depart die
        fight flow fly go graduate happen invest live move originate participate perform play reply
        reside respond result run serve sing sit speak star stay study subscribe train travel vote
        work write""",
    )
)
_INTRANSITIVE_PAST = frozenset(past_forms(verb)[0] for verb in _INTRANSITIVE)
_PLURAL_NOUN = re.compile(r".*(ors|ers|ents|ants|ists|ings|ions|ities|ships|ends|ouses|ues)$")
_VERBS_LIKE_NOUNS = frozenset(
    re.findall(
        r"\w+",
        """answers attends borders brings considers covers defends delivers depends discovers
        enters extends filters grants houses implements issues lends lists mentions monitors offers
        orders powers prefers presents prevents recommends refers rents represents sends ships
        sings spends transfers triggers wants""",
    )
)


@dataclass(frozen=True)
class Phrase:
    """A noun phrase, with what a clause around it needs to know."""

    text: str
    plural: bool = False
    long: bool = False
    """Whether it has clauses of its own, and so reads best at the end."""

    @property
    def enclosed(self) -> str:
        return f"({self.text})" if self.long else self.text

    @property
    def as_subject(self) -> str:
        return "they" if self.text == "them" else self.enclosed


@dataclass(frozen=True)
class Relation:
    form: Literal["present", "past", "state", "role"]
    """A verb ("feeds", "fed"), what follows "is" ("part of"), or a noun ("owner")."""
    head: str
    rest: str = ""
    inverted: bool = False
    """Whether the verb's subject is the relationship's end, as with `FED_BY`."""

    def clause(self, other: Phrase, outward: bool, closed: bool) -> str:
        """What is true of some nodes that have this relationship to, or else from, `other`.

        `closed` says that more text follows, which must not seem to continue `other`.
        """
        last = other.enclosed if closed else other.text
        outward ^= self.inverted
        if self.form == "role":
            many = is_plural(self.head)
            if not outward:
                return f"that are {'among ' * many}the {self.head} of {last}"
            verb = "include" if many else "is among" if other.plural else "is"
            return f"whose {self.head} {verb} {last}"
        if self.form == "state":
            if outward:
                return f"that {self._state(many=True)} {last}"
            return f"that {other.as_subject} {self._state(other.plural)}"
        for_many = base_form(self.head) if self.form == "present" else self.head
        rest = f" {self.rest}" * bool(self.rest)
        if outward:
            if self.rest.startswith("as "):
                return f"that {for_many} {other.enclosed}{rest}"
            return f"that {for_many}{rest} {last}"
        if other.long and for_many != "have":
            return f"{past_forms(for_many)[1]}{rest} by {last}"
        return f"that {other.as_subject} {for_many if other.plural else self.head}{rest}"

    def _state(self, many: bool) -> str:
        noun, _, preposition = self.head.rpartition(" ")
        if noun == "born":
            return f"{'were' if many else 'was'} {self.head}"
        countable = preposition == "of" and noun not in (
            "",
            "part",
            "north",
            "south",
            "east",
            "west",
        )
        if countable and not is_past(noun) and not is_plural(noun):
            article = "" if noun.startswith(("a ", "an ")) else "an " if noun[0] in "aeio" else "a "
            bare = re.sub("^an? ", "", noun)
            return f"are {plural(bare)} of" if many else f"is {article}{self.head}"
        return f"{'are' if many else 'is'} {self.head}"


def relation(type: str, nouns: frozenset[str] = frozenset()) -> Relation:
    """A final word among `nouns` only repeats a label, as in `SOLD_IN_STORE`, and is dropped."""
    parts = words(type).split() or [type]
    first, rest = parts[0], parts[1:]
    if first in ("has", "have") and rest:
        if len(rest) == 1 and is_past(rest[0]):
            return Relation("past", past_forms(rest[0])[0])
        if rest[-1] not in _PREPOSITIONS:
            return Relation("role", " ".join(rest))
    if first in _PREPOSITIONS and rest and rest[-1] not in _PREPOSITIONS:
        return Relation("role", " ".join(rest))
    is_state = first in ("is", "are", "was", "were") and bool(rest)
    if is_state:
        parts = rest
    if len(parts) > 2 and parts[-2] in _PREPOSITIONS and parts[-1] in nouns:
        parts = parts[:-1]
    first, rest, whole = parts[0], parts[1:], " ".join(parts)
    takes_object = parts[-1] in _PREPOSITIONS
    if is_past(first) and rest == ["by"]:
        return Relation("past", past_forms(first)[0], inverted=True)
    if is_state:
        if whole in ("a", "an"):
            return Relation("role", "kind")
        return Relation("state" if takes_object else "role", whole)
    if is_past(first):
        past = past_forms(first)[0]
        if not rest or (takes_object and past == first and past in _INTRANSITIVE_PAST):
            return Relation("past", past, " ".join(rest))
    elif first in _INTRANSITIVE and takes_object and rest != ["of"]:
        return Relation(
            "present", plural(first), " ".join(rest)
        )  # -s is added to verbs as to nouns
    elif _is_present(first, rest):
        if takes_object or not rest:
            return Relation("present", first, " ".join(rest))
        noun = " ".join(rest)
        if rest[0] not in _PREPOSITIONS:
            return Relation("present", first, "" if noun in nouns else f"as {noun}")
    return Relation("state" if takes_object else "role", whole)


def _is_present(word: str, rest: list[str]) -> bool:
    if word == "has" or word in _VERBS_LIKE_NOUNS:
        return True
    noun = (
        not (word.isalpha() and word.endswith("s"))
        or _PLURAL_NOUN.match(word)
        or rest[:1] == ["of"]
    )
    return (is_plural(word) and not noun) or (word, rest) == ("consists", ["of"])
