"""Turns the clauses of a statement into facts about things, old or new."""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from clew.agent.memory import meanings, timing, topics
from clew.agent.memory.consequences import consequences
from clew.agent.memory.finding import Found, noun
from clew.agent.memory.frames import ME, Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.notebook import YOU, Notebook, bare, cues_of, spelling, thing_id
from clew.agent.memory.phrasing import quote
from clew.agent.memory.predicates import propositions
from clew.agent.memory.propositions import VALUE, Proposition, nominal
from clew.agent.memory.results import Change, Claim
from clew.agent.memory.solving import Solver
from clew.graph_store.told import Part, Thing, Told

_PILING_UP = ("play", "collect", "know", "teach", "do", "be", "have", "read", "watch")
_NOBODY = ("something", "nothing", "everything", "someone", "nobody", "everyone", "anything")
_LONGEST_NAME = 500
_PENCILLED = 2**62
"""Later than the order of any stored fact."""


class Stater:
    """For one reading. What it has stated is in its notebook, for later clauses to refer to."""

    def __init__(self, notebook: Notebook, now: datetime, last_turn: str = "") -> None:
        self.notebook, self._now, self._last_turn = notebook, now, last_turn
        self.claims: list[Claim] = []

    def state(self, clause: Clause, link: str = "") -> None:
        if clause.modality != "tell" or clause.gap or not clause.subjects or self._amends(clause):
            return
        if clause.verb == "be":
            clause = replace(clause, subjects=list(map(self._owned, clause.subjects)))
        for told in (*propositions(clause), *consequences(self._solver(), clause)):
            self._claim(told, link)

    def known(self, phrase: Phrase) -> list[Thing]:
        """What a phrase means among the things already told of."""
        is_new = phrase.marks & {"add", "replace"} or (phrase.words and phrase.indefinite)
        if is_new and not phrase.name and not phrase.thing:
            return []
        found = self._solver().things(phrase)
        if phrase.owner and phrase.name:
            found = [each for each in found if each.path]
        elif phrase.name and not phrase.thing:
            found = found if _is_first_name(phrase.name, found) else []
        things = [each.thing for each in found if each.score > (0.78 if phrase.owner else 0.87)]
        return things if phrase.plural else things[:1]

    def _solver(self) -> Solver:
        """A new one each time, since it remembers what phrases meant."""
        return Solver(self.notebook, self._now)

    def _owned(self, phrase: Phrase) -> Phrase:
        """ "The door code" is "my door code", where that has been told."""
        if phrase.determiner != "the" or phrase.owner or phrase.thing or not phrase.words:
            return phrase
        mine = self._solver().related([Found(YOU)], phrase)
        is_mine = any(each.path[-1].nominal and each.score > 0.95 for each in mine)
        return replace(phrase, owner=ME) if is_mine else phrase

    def _things(self, phrase: Phrase) -> list[Thing]:
        if phrase.text.lower() in _NOBODY or len(phrase.text) > _LONGEST_NAME:
            return []
        things = self.known(phrase)
        if not things and phrase.owner and phrase.words:
            role, said = replace(phrase, clause=None), Clause("be", "is", marks=set(phrase.marks))
            things = self._claim(nominal(phrase.owner, role, role, said, "implied"))
        elif not things and not phrase.pronoun:
            things = [_bare(phrase)]
        self._state_relative(phrase, things)
        return things

    def _state_relative(self, phrase: Phrase, things: list[Thing]) -> None:
        if things and phrase.clause and not self._solver().solve(phrase.clause):
            head = replace(phrase, clause=None, thing=things[0])
            clause = phrase.clause
            subjects = [head if each.gap else each for each in clause.subjects]
            parts = [
                ("in" if role == "where" else role, head) if each.gap else (role, each)
                for role, each in clause.parts
            ]
            self.state(plain(replace(clause, subjects=subjects, parts=parts)))

    def _claim(self, told: Proposition, link: str = "") -> list[Thing]:
        """Returns the values."""
        values: list[Thing] = []
        for subject in self._things(told.subject):
            own = self._values(subject, told) if told.parts else []
            rest = [Part(role, it) for role, each in told.parts[1:] for it in self._things(each)]
            heads: list[tuple[Part, ...]] = [(Part(told.parts[0][0], value),) for value in own]
            ends_any = told.clause.negated and "ended" in told.clause.marks and not told.nominal
            for head in heads or [()] * (ends_any or not told.parts):
                self._add(self._fact(told, (Part("subject", subject), *head, *rest), link), told)
            values += own
        if told.nominal:
            self._state_relative(told.parts[0][1], values)
        return values

    def _values(self, owner: Thing, told: Proposition) -> list[Thing]:
        """A person or a pet, and anything without a name, is known by whose it is."""
        phrase, head = told.parts[0][1], told.relation.split()[-1]
        is_own = bool(told.marks & {"had", "implied"}) and phrase.owner is told.subject
        if not told.nominal:
            return self._things(phrase)
        if phrase.thing or phrase.pronoun or (phrase.owner and not is_own):
            return self._things(replace(phrase, clause=None))
        if len(phrase.text) > _LONGEST_NAME:
            return []
        if phrase.name and (is_own or meanings.is_being(head)):
            return [Thing(thing_id(owner.id, told.topic, spelling(phrase.name)), phrase.name, head)]
        if not is_own:
            return [_bare(phrase)]
        whose = "your" if owner == YOU else f"{owner.name}'s"
        name = _bare(phrase).name if "had" in told.marks else f"{whose} {phrase.description}"
        again = uuid.uuid4().hex if told.marks & {"add", "replace", "past"} else ""
        return [Thing(thing_id(owner.id, " ".join(phrase.words), again), name, head, False)]

    def _fact(self, told: Proposition, parts: tuple[Part, ...], link: str) -> Told:
        current, since, until = timing.held(told, self._now)
        return Told(
            uuid.uuid4().hex[:12],
            told.relation,
            told.topic,
            parts,
            quote(told),
            told.nominal,
            told.clause.negated,
            current,
            since,
            until,
            link=link,
        )

    def _add(self, fact: Told, told: Proposition) -> None:
        change = self._change(fact, told)
        for unnamed in self._unnamed(fact, told):
            parts = Part("subject", unnamed), Part("object", bare(fact.object))
            fact, change = replace(fact, relation="name", topic="name", parts=parts), "state"
        self._pencil(fact, change)

    def _pencil(self, fact: Told, change: Change) -> None:
        fact = replace(fact, cues=cues_of(fact), order=_PENCILLED + len(self.claims))
        self.claims.append(Claim(fact, change))
        self.notebook.add([fact])

    def _unnamed(self, fact: Told, told: Proposition) -> Iterator[Thing]:
        """The sister who was spoken of before, and now gets a name."""
        role = noun(*told.relation.split())
        is_new = (told.marks | told.clause.marks) & {"add", "replace", "begun"}
        names = fact.nominal and fact.parts[1].thing.named and meanings.is_being(role.noun)
        if names and fact.current and not fact.negated and not is_new:
            found = self._solver().related([Found(fact.parts[0].thing)], role)
            thing = found[0].thing if len(found) == 1 else None
            if thing and not self.notebook.names(thing) and thing.name.endswith(thing.noun):
                yield thing

    def _change(self, fact: Told, told: Proposition) -> Change:
        marks, words = told.clause.marks | told.marks, told.relation.split()
        if "add" in marks:
            return "add"
        if "correct" in marks and not marks & {"replace", "begun"} and self._repeats(fact):
            return "correct"
        if "instead" in marks:
            return "replace"
        is_another = "had" in marks and "replace" not in marks and "favourite" not in words
        if topics.is_single(fact.topic) or fact.topic == VALUE:
            return "add" if is_another and fact.topic == "car" else "state"
        if not fact.nominal:
            is_habit = not topics.topic(fact.topic) and words[0] not in _PILING_UP
            return "replace" if "replace" in marks and is_habit else "add"
        is_many = meanings.is_animal(words[-1]) or topics.topic(fact.topic) or "plural" in marks
        if is_many and {"best", "favourite"}.isdisjoint(words):
            return "replace" if "replace" in told.clause.marks and "had" not in marks else "add"
        return "add" if is_another else "state"

    def _repeats(self, fact: Told) -> bool:
        """Whether the turn before said this of the same subject."""
        earlier = (each for each in self.notebook if self._last_turn in each.turns)
        return any(each.topic == fact.topic and each.subject == fact.subject for each in earlier)

    def _amends(self, clause: Clause) -> bool:
        """In "no, it's Lille", "it" is a value that was just told, and the new one replaces it."""
        old = clause.subjects[0].thing
        if clause.verb != "be" or not old or not old.named or len(clause.parts) != 1:
            return False
        role, value = clause.parts[0]
        facts = (f for f in self.notebook if f.current and f.parts[1:] and f.parts[1].thing == old)
        fact = next(facts, None)
        is_news = clause.marks & {"correct", "replace"} and not clause.negated
        if not (fact and is_news and meanings.is_name(value)):
            return False
        if role not in ("object", fact.parts[1].role):
            return False
        new = Part(fact.parts[1].role, bare(value.text, old.noun))
        amended = replace(
            fact,
            id=uuid.uuid4().hex[:12],
            parts=(fact.parts[0], new, *fact.parts[2:]),
            quote=fact.quote.replace(old.name, value.text),
        )
        self._pencil(amended, "state" if "replace" in clause.marks else "correct")
        return True


def _is_first_name(name: str, found: list[Found]) -> bool:
    """ "Sam" is Sam Okoro if no other Sam is known. "Room" is never Room 101."""
    if len(found) != 1 or found[0].score == 1 or " " in name:
        return False
    return not any(character.isdigit() for character in found[0].thing.name)


def _bare(phrase: Phrase) -> Thing:
    if phrase.name:
        return bare(phrase.name, phrase.noun)
    first, _, rest = phrase.text.partition(" ")
    name = rest if rest and first.lower() == phrase.determiner else phrase.text
    return bare(name, phrase.noun, meanings.is_name(phrase))
