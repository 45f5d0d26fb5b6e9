"""A relationship type as a relative clause, worked out from the form of its name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from clew.cypher.describe.abbreviations import shown
from clew.cypher.describe.english import (
    base_form,
    indefinite,
    is_past,
    is_plural,
    past_forms,
    plural,
    singular,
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
_ONLY_VERBS = frozenset(
    re.findall(r"\w+", "buy contain follow include know like make own receive sell send teach use")
)
_UNCOUNTED = ("", "part", "north", "south", "east", "west")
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
    bare: str = ""
    """Its words with no article, where a quantity can go straight before them."""
    counted: Phrase | None = None
    """What it is the number of."""

    @property
    def enclosed(self) -> str:
        return f"({self.text})" if self.long else self.text

    @property
    def as_subject(self) -> str:
        return "they" if self.text == "them" else self.enclosed

    def last(self, closed: bool) -> str:
        """At the end of a clause; `closed` if more text follows, which must not seem part of it."""
        return self.enclosed if closed else self.text

    def quantified(self, quantity: str, one: bool = False) -> Phrase:
        """As in "any wines", "no wine", "at least 2 wines that ..." or "none of the owners"."""
        if self.kind and (one or quantity.endswith(" 1")):
            return Phrase(f"{quantity} {self.kind}")
        if self.kind or (self.bare and not quantity.endswith(" 1")):
            return Phrase(f"{quantity} {self.bare or self.text}", True, self.long)
        if quantity == "any" and not self.plural:
            return self
        return Phrase(f"{'none' if quantity == 'no' else quantity} of {self.text}", True, self.long)


@dataclass(frozen=True)
class Relation:
    form: Literal["present", "past", "state", "role"]
    """A verb ("feeds", "fed"), what follows "is" ("part of"), or a noun ("owner")."""
    head: str
    rest: str = ""
    inverted: bool = False
    """Whether the verb's subject is the relationship's end, as with `FED_BY`."""
    is_label: bool = False
    """Whether it is a noun that only says what one end is, so that each end "has" the other."""

    @property
    def is_mutual(self) -> bool:
        """Whether it is a noun that each of the two ends is to the other."""
        return self.form == "role" and not _MUTUAL.isdisjoint((self.head, self.head[:-1]))

    def clause(self, other: Phrase, outward: bool, closed: bool, quantity: str = "") -> str:
        """What is true of some nodes that have this relationship to, or else from, `other`."""
        outward ^= self.inverted
        if self.form == "role":
            return self._role_clause(other, outward, closed, quantity)
        negated = quantity == "no" and not other.plural
        if quantity and not negated:
            other = other.quantified(quantity, one=quantity == "no" and not outward)
        if outward:
            return f"that {self._predicate(other, True, closed, negated)}"
        noun, _, preposition = self.head.rpartition(" ")
        if other.long and self.form == "state" and preposition == "of" and _is_noun(noun):
            return f"whose {plural(noun)} {'do not ' * negated}include {other.last(closed)}"
        repeats = other.text.partition(" ")[0] == self.head
        is_late = other.long or repeats or (quantity not in ("", "no") and not self.rest)
        if is_late and self.form != "state" and self.head != "has":
            verb = base_form(self.head) if self.form == "present" else self.head
            parts = ("not" * negated, past_forms(verb)[1], self.rest, "by", other.last(closed))
            return " ".join(filter(None, parts))
        return f"that {other.as_subject} {self._verb(other.plural, negated)} {self.rest}".rstrip()

    def sentence(self, subject: Phrase, other: Phrase, outward: bool, closed: bool) -> str:
        """That one named node has this relationship to, or else from, `other`."""
        outward ^= self.inverted
        if self.form == "role" and outward and other.implied:
            return f"{subject.text} has {indefinite(self.head)}"
        if self.is_label and (other.kind or other.bare):
            return f"{subject.text} has {other.quantified('any').last(closed)}"
        if self.form == "role" and outward and other.long and other.plural:
            verb = "include any of" if is_plural(self.head) else "is among"
            return f"the {self.head} of {subject.text} {verb} {other.last(closed)}"
        other = other.quantified("any")
        if self.form != "role":
            start, end = (subject, other) if outward else (other, subject)
            return f"{start.as_subject} {self._predicate(end, start.plural, closed)}"
        many, last = is_plural(self.head), other.last(closed)
        if outward:
            return f"the {self.head} of {subject.text} {'include' if many else 'is'} {last}"
        return f"{subject.text} is {'among ' * many}the {self.head} of {last}"

    def _role_clause(self, other: Phrase, outward: bool, closed: bool, quantity: str) -> str:
        many, negated = is_plural(self.head), quantity == "no"
        if other.text == "them":
            if outward:
                return f"that {'do not ' * negated}have them as their {self.head}"
            return f"that are {'not ' * negated}their {plural(self.head)}"
        if outward and other.implied:
            if not quantity:
                return f"that have {indefinite(self.head)}"
            role = Phrase(plural(self.head), kind=self.head if negated else singular(self.head))
            return f"that have {role.quantified(quantity, one=negated).text}"
        is_repeated = outward and other.bare.startswith(f"{plural(self.head)} ")
        if is_repeated or (self.is_label and (other.kind or other.bare)):
            had = other.quantified(quantity) if quantity else Phrase(other.bare or other.text)
            return f"that have {replace(had, long=other.long).last(closed)}"
        if negated and other.kind and not outward:
            return f"that are {'among ' * many}the {self.head} of no {other.kind}"
        is_counted = bool(quantity) and not negated
        last = (other.quantified(quantity) if is_counted else other).last(closed)
        if not outward:
            return f"that are {'not ' * negated}{plural(self.head)} of {last}"
        if many or is_counted:
            return f"whose {plural(self.head)} {'do not ' * negated}include {last}"
        return f"whose {self.head} is {'not ' * negated}{'among ' * other.plural}{last}"

    def _predicate(self, other: Phrase, many: bool, closed: bool, negated: bool = False) -> str:
        verb = self._verb(many, negated)
        if self.rest.startswith("as "):
            return f"{verb} {other.enclosed} {self.rest}"
        return " ".join(filter(None, (verb, self.rest, other.last(closed))))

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
        countable = preposition == "of" and noun not in _UNCOUNTED
        if countable and not is_past(noun) and not is_plural(noun):
            article = "" if noun.startswith(("a ", "an ")) else "an " if noun[0] in "aeio" else "a "
            bare = re.sub("^an? ", "", noun)
            return f"are {plural(bare)} of" if many else f"is {article}{self.head}"
        return f"{'are' if many else 'is'} {self.head}"


def _is_noun(word: str) -> bool:
    return word == "part" or (word not in _UNCOUNTED and " " not in word and not is_past(word))


def label_noun(label: str) -> str:
    """What one of its nodes is called. A table that joins others may be named by a verb."""
    first, *rest = (noun := shown(label)).split() or [label]
    is_verb = first in ("has", "is") or first.endswith(("goes", "scribes", "izes", "ifies"))
    is_verb |= bool(rest) and (rest[-1] in _PREPOSITIONS or is_past(rest[-1]))
    return f"“{noun}” record" if is_verb else singular(noun)


@lru_cache(maxsize=4096)
def relation(type: str, nouns: frozenset[str] = frozenset()) -> Relation:
    """A final word among `nouns` only repeats a label, as in `SOLD_IN_STORE`, and is dropped."""
    parts = shown(type).split() or [type]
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
        return Relation("present", plural(first), " ".join(rest))  # Verbs take -s as nouns do.
    elif first in _ONLY_VERBS and not rest:
        return Relation("present", plural(first))
    elif _is_present(first, rest) and (takes_object or not rest or first[:-1] not in nouns):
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
