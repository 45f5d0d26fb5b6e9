"""What the pronouns of a statement may mean: a phrase earlier in it, or in the recency window."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.dialogue.people import femininity
from clew.agent.language.referents import Recent, Referent
from clew.agent.language.syntax import analyse
from clew.agent.memory import meanings, taxonomy, topics
from clew.agent.memory.clauses import phrases_in, statements_in
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.notebook import YOU, Notebook
from clew.agent.memory.propositions import number_in
from clew.graph_store.told import Thing

_TURNS = 4
_EARLIER = 0.15
"""For each turn that lies between, beside the window's own decay."""
_ASIDE = 0.12
"""For a phrase that only says where, or whose."""


@dataclass(frozen=True)
class Antecedent:
    phrase: Phrase
    weight: float
    person: bool | None
    role: str = ""
    clause: Clause | None = None
    """The clause in which it stood."""
    referent: Referent | None = None


def in_clause(clause: Clause, weight: float) -> Iterator[Antecedent]:
    subjects = [each for each in clause.subjects if each.pronoun != "i"]
    roles = [role for role, _ in clause.parts]
    chief = "object" if "object" in roles else roles[0] if roles and not subjects else ""
    for role, phrase in (*(("subject", each) for each in subjects), *clause.parts):
        if role == "how" or phrase.pronoun:
            continue
        if clause.verb == "have" and role == "object" and not phrase.owner and not phrase.thing:
            phrase = replace(phrase, owner=clause.subjects[0], marks=frozenset())
        share = 1.0 if role in ("subject", chief) else _ASIDE
        if subjects and role == "object":
            share = 0.01 if clause.verb in ("be", "called", "named") else 0.3
        yield Antecedent(phrase, weight * share, is_person(phrase, role, clause), role, clause)
        if phrase.owner and not phrase.owner.pronoun:
            yield Antecedent(
                phrase.owner, weight * _ASIDE, is_person(phrase.owner), "owner", clause
            )


def in_window(window: Sequence[Recent], notebook: Notebook, now: datetime) -> Iterator[Antecedent]:
    notebook.read(
        each.thing for turn in window[:_TURNS] for each in turn.referents[:20] if each.thing
    )
    things = {thing.id: thing for thing in notebook.things()}
    for age, turn in enumerate(window[:_TURNS]):
        weight = turn.weight * _EARLIER**age
        said = [a for c in statements_in(analyse(turn.text), now) for a in in_clause(c, 1.0)]
        for referent in turn.referents[:20]:
            words = meanings.stems(referent.text.split())
            own = [a for a in said if words & meanings.stems(a.phrase.text.split())]
            own.sort(key=lambda a: (-len(words & meanings.stems(a.phrase.text.split())), -a.weight))
            phrase = _phrase(referent, things.get(referent.thing or ""), now)
            found = (
                own[0]
                if own
                else Antecedent(phrase, 1.0 if referent.role == "answer" or said else 0.6, None)
            )
            yield replace(
                found,
                phrase=phrase,
                weight=found.weight * weight,
                person=referent.person,
                referent=referent,
            )


def _phrase(referent: Referent, thing: Thing | None, now: datetime) -> Phrase:
    plain = Phrase(referent.text, name=referent.text, plural=referent.plural, thing=thing)
    if referent.key or (thing and thing.named):
        return plain
    phrase = next(phrases_in(analyse(referent.text), now), plain)
    return replace(phrase, thing=thing, text=referent.text)


def fit(pronoun: Phrase, antecedent: Antecedent) -> float:
    """How well they agree, from 0 to about 2."""
    phrase, person = antecedent.phrase, antecedent.person
    sort = "it" if "owned" in pronoun.marks and pronoun.text.lower() != "her" else pronoun.pronoun
    noun = phrase.noun or (phrase.thing.noun if phrase.thing else "")
    is_animal = meanings.is_animal(noun)
    if sort == "there":
        is_place = antecedent.role in PLACES or taxonomy.is_a(
            phrase.name.lower() or noun, "location"
        )
        return 0.0 if person or is_animal else 8.0 if is_place else 0.5 if phrase.name else 0.05
    if sort == "they":
        return 1.0 if phrase.plural else 0.05 if person is not False or phrase.name else 0.0
    if phrase.plural:
        return 0.0
    if sort == "it":
        return {True: 0.0, None: 0.5, False: 1.0}[person]
    leaning = max(femininity(noun), femininity(phrase.name), key=abs) * (1 if sort == "she" else -1)
    return {True: 1.0, None: 0.7, False: 0.6 * is_animal}[person] * math.exp(min(1.0, 4 * leaning))


def is_person(phrase: Phrase, role: str = "", clause: Clause | None = None) -> bool | None:
    noun = phrase.noun or (phrase.thing.noun if phrase.thing else "")
    if noun and (taxonomy.is_common_noun(noun) or meanings.is_person(noun)):
        return meanings.is_person(noun)
    wording = topics.of_verb(clause.verb, role) if clause else None
    if wording and wording.topic not in ("like", "dislike", "name"):
        return topics.value_of(wording.topic) == "person"
    is_place = (
        role in PLACES
        and role != "to"
        or taxonomy.is_a(phrase.name.lower(), "location")
        and role != "subject"
    )
    return False if is_place or phrase.determiner or any(c.isdigit() for c in phrase.text) else None


def referent_of(thing: Thing, person: bool | None = None) -> Referent:
    """With words that would stand for it in the user's mouth."""
    text = thing.name
    if text.startswith("your "):
        text = "my" + text.removeprefix("your")
    elif not thing.named and "'s " not in text:
        text = f"the {text}"
    is_plural = bool(thing.noun) and not thing.named and not thing.name.lower().endswith(thing.noun)
    if thing.noun and taxonomy.is_common_noun(thing.noun) or meanings.is_person(thing.noun):
        person = meanings.is_person(thing.noun)
    elif number_in(Phrase(text)) is not None or thing == YOU:
        person = False
    return Referent(text, person=person, plural=is_plural, thing=thing.id)
