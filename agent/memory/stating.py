"""Turns the clauses of a statement into facts about things, old or new."""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from clew.agent.memory import meanings, taxonomy, timing, topics
from clew.agent.memory.finding import Found
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.notebook import YOU, Notebook, bare, cues_of, spelling, thing_id
from clew.agent.memory.phrasing import quote
from clew.agent.memory.propositions import (
    VALUE,
    Proposition,
    as_name,
    nominal,
    propositions,
    verbal,
)
from clew.agent.memory.results import Change, Claim
from clew.agent.memory.solving import Solver
from clew.graph_store.told import Part, Thing, Told

_PUTTING = ("put", "place", "move", "leave", "keep", "store", "hide", "park", "drop", "stash")
_PILING_UP = ("play", "collect", "know", "teach", "own", "do", "be", "have", "read", "watch")
_NOBODY = ("something", "nothing", "everything", "someone", "nobody", "everyone", "anything")
_LONGEST_NAME = 500


class Stater:
    """For one reading. What it has stated is in its notebook, for later clauses to refer to."""

    def __init__(self, notebook: Notebook, now: datetime, last_turn: str = "") -> None:
        self.notebook, self._now, self._last_turn = notebook, now, last_turn
        self.claims: list[Claim] = []

    def state(self, clause: Clause, link: str = "") -> None:
        if clause.modality != "tell" or clause.gap or self._amends(clause):
            return
        for told in (*propositions(clause), *self._implied(clause)):
            self._claim(told, link)

    def known(self, phrase: Phrase) -> list[Thing]:
        """What a phrase means among the things already told of."""
        if phrase.marks & {"add", "replace"} and not phrase.name:
            return []
        if phrase.words and not phrase.name and not phrase.thing and phrase.indefinite:
            return []
        found = Solver(self.notebook, self._now).things(phrase)
        if phrase.owner and phrase.name:
            found = [each for each in found if each.path]
        elif phrase.name and not phrase.thing:  # "Sam" is the only Sam there is, or else just Sam
            found = (
                found
                if len(found) == 1
                and found[0].score < 1
                and " " not in phrase.name
                and not any(c.isdigit() for c in found[0].thing.name)
                else []
            )
        things = [each.thing for each in found if each.score > (0.78 if phrase.owner else 0.87)]
        return things if phrase.plural else things[:1]

    def _things(self, phrase: Phrase) -> list[Thing]:
        if phrase.text.lower() in _NOBODY or len(phrase.text) > _LONGEST_NAME:
            return []
        things = self.known(phrase)
        if not things and phrase.owner and phrase.words:
            plain = replace(phrase, clause=None)
            said = Clause("be", "is", marks=set(phrase.marks))
            link = nominal(phrase.owner, plain, plain, said, "implied")
            things = self._claim(link)
        elif not things and not phrase.pronoun:
            things = [_bare(phrase)]
        if things and phrase.clause and phrase.clause.gap and not self._solves(phrase):
            self.state(_filled(phrase.clause, replace(phrase, clause=None, thing=things[0])))
        return things

    def _solves(self, phrase: Phrase) -> bool:
        return bool(phrase.clause and Solver(self.notebook, self._now).solve(phrase.clause))

    def _claim(self, told: Proposition, link: str = "") -> list[Thing]:
        """Returns the values."""
        values = []
        for subject in self._things(told.subject):
            first = self._values(subject, told) if told.parts else []
            others = [
                Part(role, thing) for role, each in told.parts[1:] for thing in self._things(each)
            ]
            ends = told.clause.negated and "ended" in told.clause.marks
            if told.parts and not first and not ends:
                continue
            for value in first or [None]:
                parts = [Part(told.parts[0][0], value)] if value else []
                self._add(self._fact(told, (Part("subject", subject), *parts, *others), link), told)
            values += first
        if told.parts and told.nominal and (value := told.parts[0][1]).clause and values:
            self.state(_filled(value.clause, replace(value, clause=None, thing=values[0])))
        return values

    def _values(self, owner: Thing, told: Proposition) -> list[Thing]:
        """A person or a pet, and anything without a name, is known by whose it is."""
        phrase, noun = told.parts[0][1], told.relation.split()[-1]
        is_own = bool(told.marks & {"had", "implied"}) and phrase.owner is told.subject
        if not told.nominal or phrase.thing or (phrase.owner and not is_own) or phrase.pronoun:
            return self._things(replace(phrase, clause=None) if told.nominal else phrase)
        if phrase.name and (is_own or meanings.is_being(noun)):
            id = thing_id(owner.id, told.topic, spelling(phrase.name))
            return [Thing(id, phrase.name, noun)]
        if not is_own:
            return [_bare(phrase)]
        whose = "your" if owner == YOU else f"{owner.name}'s"
        said = _bare(phrase).name if "had" in told.marks else phrase.text.split()[-1]
        name = said if "had" in told.marks else " ".join([whose, *phrase.words[:-1], said])
        again = uuid.uuid4().hex if told.marks & {"add", "replace", "past"} else ""
        return [Thing(thing_id(owner.id, " ".join(phrase.words), again), name, noun, False)]

    def _fact(self, told: Proposition, parts: tuple[Part, ...], link: str) -> Told:
        clause, marks = told.clause, told.clause.marks | told.marks
        since, until = timing.period(clause, self._now)
        lasts = told.nominal or topics.is_single(told.topic) or told.relation == "be"
        begun = "begun" in marks and "past" not in told.marks
        is_over = "past" in marks or (lasts and clause.past and not begun)
        is_over |= (
            lasts
            and not begun
            and told.topic != "time"
            and bool(until and until < self._now and since is None)
        )
        if told.topic in ("time", "birthday") or (
            not clause.past and not begun and not is_over and until
        ):
            since, until, is_over = None, None, is_over and told.topic != "birthday"
        elif begun or clause.negated:
            since, until = since or (self._now if begun else None), None
        elif clause.past and not lasts and not is_over:
            since, until = since or (None if until else self._now), until or self._now
        if "past" in told.marks and not told.nominal:  # "I moved from X in May"
            since, until = None, timing.period(clause, self._now)[0]
        return Told(
            uuid.uuid4().hex[:12],
            told.relation,
            told.topic,
            parts,
            quote(told),
            told.nominal,
            clause.negated,
            current=not is_over,
            since=since,
            until=until,
            link=link,
        )

    def _add(self, fact: Told, told: Proposition) -> None:
        change = self._change(fact, told)
        if unnamed := self._unnamed(fact, told):
            parts = Part("subject", unnamed), Part("object", bare(fact.object))
            fact, change = replace(fact, relation="name", topic="name", parts=parts), "state"
        fact = replace(fact, cues=cues_of(fact), order=2**62 + len(self.claims))
        self.claims.append(Claim(fact, change))
        self.notebook.add([fact])

    def _unnamed(self, fact: Told, told: Proposition) -> Thing | None:
        """The sister who was spoken of before, and now gets a name."""
        marks = told.marks | told.clause.marks
        is_named = fact.nominal and fact.parts[1:] and fact.parts[1].thing.named
        if not is_named or not fact.current or fact.negated or marks & {"add", "replace", "begun"}:
            return None
        role = Phrase(told.relation, words=tuple(told.relation.split()))
        if not meanings.is_being(role.noun):
            return None
        found = Solver(self.notebook, self._now).related([Found(fact.parts[0].thing)], role)
        nameless = [each.thing for each in found if not self.notebook.names(each.thing)]
        one = len(found) == len(nameless) == 1 and nameless[0].name.endswith(nameless[0].noun)
        return nameless[0] if one else None

    def _change(self, fact: Told, told: Proposition) -> Change:
        marks = told.clause.marks | told.marks
        if "add" in marks:
            return "add"
        if "correct" in marks and not marks & {"replace", "begun"} and self._repeats(fact):
            return "correct"
        noun = told.relation.split()[-1]
        if topics.is_single(fact.topic) or fact.topic == VALUE:
            another = "had" in marks and "replace" not in marks and not meanings.is_person(noun)
            return "add" if another else "state"
        if not fact.nominal:
            is_habit = not topics.topic(fact.topic) and fact.topic not in _PILING_UP
            return "replace" if "instead" in marks or ("replace" in marks and is_habit) else "add"
        is_many = meanings.is_animal(noun) or topics.topic(fact.topic) or "plural" in marks
        if is_many and "best" not in told.relation.split():
            return "replace" if "replace" in told.clause.marks and "had" not in marks else "add"
        return (
            "add"
            if "had" in marks and "replace" not in marks and "favourite" not in told.relation
            else "state"
        )

    def _repeats(self, fact: Told) -> bool:
        """Whether the turn before said this of the same subject."""
        earlier = (each for each in self.notebook if self._last_turn in each.turns)
        return any(each.topic == fact.topic and each.subject == fact.subject for each in earlier)

    def _amends(self, clause: Clause) -> bool:
        """ "No, it's Lille", where "it" is a value that was just told, takes that value's place."""
        old = clause.subjects[0].thing if clause.subjects else None
        if (
            clause.verb != "be"
            or not old
            or not old.named
            or len(clause.parts) != 1
            or clause.negated
        ):
            return False
        role, value = clause.parts[0]
        facts = (f for f in self.notebook if f.current and f.parts[1:] and f.parts[1].thing == old)
        fact = next(facts, None)
        if (
            not fact
            or not clause.marks & {"correct", "replace"}
            or role not in ("object", fact.parts[1].role)
            or not value.name
        ):
            return False
        parts = fact.parts[0], Part(fact.parts[1].role, bare(value.name, old.noun)), *fact.parts[2:]
        said = fact.quote.replace(old.name, value.name)
        new = replace(fact, id=uuid.uuid4().hex[:12], parts=parts, quote=said, turns=())
        change: Change = "state" if "replace" in clause.marks else "correct"
        self.claims.append(Claim(replace(new, cues=cues_of(new)), change))
        return True

    def _implied(self, clause: Clause) -> Iterator[Proposition]:
        """What is put somewhere is there, and what one switches to is used in place of its like."""
        if clause.negated:
            return
        places = [("in" if r in ("into", "to") else r, p) for r, p in clause.parts if r in PLACES]
        if clause.verb in _PUTTING and places:
            for thing in clause.role("object"):
                yield from verbal(thing, "be", places[:1], Clause("be", "is"))
        new = clause.role("to")
        if clause.verb in ("switch", "upgrade", "change") and new and not clause.role("object"):
            subjects = self.known(clause.subjects[0])
            facts = [
                f
                for f in self.notebook
                if f.current and f.parts[1:] and f.parts[0].thing in subjects
            ]
            alike = [
                (meanings.likeness(new[0].text, [f.object, f.quote]), f)
                for f in facts
                if not f.negated and not f.until and f.turns
            ]
            score, old = max(alike, key=lambda each: each[0], default=(0.0, None))
            if old and score > 0.25:
                said = replace(clause, past=False, marks={"instead", "begun"})
                value = (old.parts[1].role, new[0] if new[0].words else as_name(new[0]))
                yield Proposition(
                    clause.subjects[0], old.relation, old.topic, (value,), said, old.nominal
                )


def _bare(phrase: Phrase) -> Thing:
    if phrase.name:
        return bare(phrase.name, phrase.noun)
    first, _, rest = phrase.text.partition(" ")
    name = rest if rest and first.lower() == phrase.determiner else phrase.text
    is_name = not phrase.determiner and len(phrase.words) < 3 and taxonomy.is_name(phrase.noun)
    return bare(name, phrase.noun, is_name)


def _filled(clause: Clause, head: Phrase) -> Clause:
    """A relative clause with its noun in its gap."""
    subjects = [head if each.gap else each for each in clause.subjects]
    parts = [
        ("in" if role == "where" else role, head) if each.gap else (role, each)
        for role, each in clause.parts
    ]
    return replace(clause, subjects=subjects, parts=parts)
