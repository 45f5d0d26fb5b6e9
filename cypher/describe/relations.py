"""A relationship type as a relative clause, worked out from the form of its name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.english import (
    base_form,
    indefinite,
    is_past,
    is_plural,
    past_forms,
    plural,
)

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
_MUTUAL = frozenset(
    re.findall(
        r"\w+",
        """ally classmate colleague contact cousin coworker enemy friend neighbor neighbour partner
        peer relative rival sibling spouse synonym teammate twin""",
    )
)


@dataclass(frozen=True)
class Phrase:
    """A noun phrase, with what a clause around it needs to know."""

    text: str
    plural: bool = False
    long: bool = False
    """Whether it has clauses of its own, and so reads best at the end."""
    kind: str | None = None
    """Where it stands for any node of a kind, that kind's singular noun."""
    implied: bool = False
    """Whether the relationship alone tells that kind."""

    @property
    def enclosed(self) -> str:
        return f"({self.text})" if self.long else self.text

    @property
    def as_subject(self) -> str:
        return "they" if self.text == "them" else self.enclosed

    def quantified(self, word: Literal["any", "no"], singular: bool = False) -> Phrase:
        """As in "any wines", "no wine" or "none of the wines that ..."."""
        if self.kind:
            return Phrase(f"{word} {self.kind if singular else self.text}", plural=not singular)
        if not self.plural:
            return self
        return replace(self, text=f"{'none' if word == 'no' else word} of {self.text}")


@dataclass(frozen=True)
class Relation:
    form: Literal["present", "past", "state", "role"]
    """A verb ("feeds", "fed"), what follows "is" ("part of"), or a noun ("owner")."""
    head: str
    rest: str = ""
    inverted: bool = False
    """Whether the verb's subject is the relationship's end, as with `FED_BY`."""

    @property
    def is_mutual(self) -> bool:
        """Whether it is a noun that each of the two ends is to the other."""
        return self.form == "role" and not _MUTUAL.isdisjoint((self.head, self.head[:-1]))

    def clause(self, other: Phrase, outward: bool, closed: bool, negated: bool = False) -> str:
        """What is true of some nodes that have this relationship to, or else from, `other`.

        `closed` says that more text follows, which must not seem to continue `other`.
        """
        outward ^= self.inverted
        if self.form == "role":
            return self._role_clause(other, outward, closed, negated)
        if negated and other.plural:
            other, negated = other.quantified("no", singular=not outward), False
        if outward:
            return f"that {self._predicate(other, True, closed, negated)}"
        if other.long and self.form != "state" and self.head != "has":
            verb = base_form(self.head) if self.form == "present" else self.head
            parts = ("not" * negated, past_forms(verb)[1], self.rest, "by", _last(other, closed))
            return " ".join(filter(None, parts))
        return f"that {other.as_subject} {self._verb(other.plural, negated)} {self.rest}".rstrip()

    def sentence(self, subject: Phrase, other: Phrase, outward: bool, closed: bool) -> str:
        """That one named node has this relationship to, or else from, `other`."""
        outward ^= self.inverted
        if self.form == "role" and outward and other.implied:
            return f"{subject.text} has {indefinite(self.head)}"
        other = other.quantified("any")
        if self.form != "role":
            start, end = (subject, other) if outward else (other, subject)
            return f"{start.as_subject} {self._predicate(end, start.plural, closed)}"
        many, last = is_plural(self.head), _last(other, closed)
        if outward:
            return f"the {self.head} of {subject.text} {'include' if many else 'is'} {last}"
        return f"{subject.text} is {'among ' * many}the {self.head} of {last}"

    def _role_clause(self, other: Phrase, outward: bool, closed: bool, negated: bool) -> str:
        many, no = is_plural(self.head), "not " * negated
        if not outward:
            if negated and other.kind:
                return f"that are {'among ' * many}the {self.head} of no {other.kind}"
            if other.text == "them":
                return f"that are {no}their {plural(self.head)}"
            return f"that are {no}{plural(self.head)} of {_last(other, closed)}"
        if other.text == "them":
            return f"that {'do not ' * negated}have them as their {self.head}"
        if other.implied:
            return f"that have {f'no {self.head}' if negated else indefinite(self.head)}"
        if many:
            return f"whose {self.head} {'do not ' * negated}include {_last(other, closed)}"
        return f"whose {self.head} is {no}{'among ' * other.plural}{_last(other, closed)}"

    def _predicate(self, other: Phrase, many: bool, closed: bool, negated: bool = False) -> str:
        verb = self._verb(many, negated)
        if self.rest.startswith("as "):
            return f"{verb} {other.enclosed} {self.rest}"
        return " ".join(filter(None, (verb, self.rest, _last(other, closed))))

    def _verb(self, many: bool, negated: bool) -> str:
        if self.form == "state":
            return self._state(many).replace(" ", " not " if negated else " ", 1)
        if self.form == "past":
            return "never " * negated + self.head
        if negated:
            return f"{'do' if many else 'does'} not {base_form(self.head)}"
        return base_form(self.head) if many else self.head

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


def _last(phrase: Phrase, closed: bool) -> str:
    return phrase.enclosed if closed else phrase.text


@lru_cache(maxsize=4096)
def relation(type: str, nouns: frozenset[str] = frozenset()) -> Relation:
    """A final word among `nouns` only repeats a label, as in `SOLD_IN_STORE`, and is dropped."""
    parts = spelt_out(type).split() or [type]
    first, rest = parts[0], parts[1:]
    if first in ("has", "have") and rest:
        if len(rest) == 1 and is_past(rest[0]):
            return Relation("past", past_forms(rest[0])[0])
        if is_past(rest[0]) and rest[1] in _PREPOSITIONS:  # as a column is named: `lost_in_battle`
            return relation(" ".join(rest[:2]), nouns)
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
        or (word[:-1] in _MUTUAL and not rest)
        or rest[:1] == ["of"]
    )
    return (is_plural(word) and not noun) or (word, rest) == ("consists", ["of"])
