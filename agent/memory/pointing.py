"""What the pronouns of a statement may mean: a phrase earlier in it, or in the recency window."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.dialogue.people import femininity
from clew.agent.english import analyse, taxonomy
from clew.agent.english.referents import Recent, Referent
from clew.agent.memory import meanings, topics
from clew.agent.memory.clauses import phrases_in, statements_in
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.notebook import YOU, Notebook
from clew.graph_store.told import Thing

EARLIER = 0.15
"""The weight for each turn or clause that lies between, beside the window's own decay."""
_TURNS, _MOST_REFERENTS = 4, 20
_OBJECT, _ASIDE, _COMPLEMENT = 0.3, 0.12, 0.01
"""Beside a subject: its object, a phrase that says where or whose, and what it is said to be."""
_THERE = {"work": "at", "study": "at", "move": "to", "go": "to", "been": "to"}


@dataclass(frozen=True)
class Antecedent:
    phrase: Phrase
    weight: float
    person: bool | None
    role: str = ""
    clause: Clause | None = None
    """The clause in which it stood."""
    referent: Referent | None = None


def pointers(clause: Clause) -> list[Phrase]:
    return [each for each in clause.walk() if each.pronoun not in ("", "i", "you")]


def in_clause(clause: Clause, weight: float) -> Iterator[Antecedent]:
    subjects = [each for each in clause.subjects if each.pronoun != "i"]
    roles = [role for role, _ in clause.parts]
    chief = "object" if "object" in roles else roles[0] if roles and not subjects else ""
    for role, phrase in (*(("subject", each) for each in subjects), *clause.parts):
        if role == "how" or phrase.pronoun:
            continue
        is_had = clause.verb == "have" and role == "object" and clause.subjects
        if is_had and not phrase.owner and not phrase.thing:
            phrase = replace(phrase, owner=clause.subjects[0], marks=frozenset())
        share = 1.0 if role in ("subject", chief) else _ASIDE
        if subjects and role == "object":
            share = _COMPLEMENT if clause.verb in ("be", "called", "named") else _OBJECT
        yield Antecedent(phrase, weight * share, is_person(phrase, role, clause), role, clause)
        if (owner := phrase.owner) and not owner.pronoun:
            yield Antecedent(owner, weight * _ASIDE, is_person(owner), "owner", clause)


def in_window(window: Sequence[Recent], notebook: Notebook, now: datetime) -> Iterator[Antecedent]:
    """A turn is read again, for the part that each of its referents played."""
    turns = [(turn, turn.referents[:_MOST_REFERENTS]) for turn in window[:_TURNS]]
    notebook.read(each.thing for _, referents in turns for each in referents if each.thing)
    things = {thing.id: thing for thing in notebook.things()}
    for age, (turn, referents) in enumerate(turns):
        clauses = statements_in(analyse(turn.text), now)
        said = [each for clause in clauses for each in in_clause(clause, 1.0)]
        for referent in referents:
            phrase = _phrase(referent, things.get(referent.thing or ""), now)
            stood = _as_said(referent, said) or Antecedent(phrase, 1.0, None)
            share = 0.6 if referent.role == "named" and not clauses else stood.weight
            weight = share * turn.weight * EARLIER**age
            yield replace(
                stood, phrase=phrase, weight=weight, person=referent.person, referent=referent
            )


def _as_said(referent: Referent, said: Sequence[Antecedent]) -> Antecedent | None:
    words = meanings.stems([referent.text])
    shared = [(len(words & meanings.stems([each.phrase.text])), each) for each in said]
    count, found = max(shared, key=lambda pair: (pair[0], pair[1].weight), default=(0, None))
    if count and found and found.weight == _COMPLEMENT and referent.thing and referent.person:
        return replace(found, weight=1.0)  # "my sister is Ana": both stand for her
    return found if count else None


def _phrase(referent: Referent, thing: Thing | None, now: datetime) -> Phrase:
    plain = Phrase(referent.text, name=referent.text, plural=referent.plural, thing=thing)
    if referent.key or (thing and thing.named):
        return plain
    phrase = next(phrases_in(analyse(referent.text), now), plain)
    return replace(phrase, thing=thing, text=referent.text, plural=phrase.plural or referent.plural)


def ranked(pronoun: Phrase, antecedents: Sequence[Antecedent]) -> list[Antecedent]:
    """Those that agree with it, each once, likeliest first."""
    best: dict[str, Antecedent] = {}
    for each in (*antecedents, *(_groups(antecedents) if pronoun.pronoun == "they" else ())):
        weight = each.weight * _agreement(pronoun, each)
        key = each.phrase.thing.id if each.phrase.thing else each.phrase.text.lower()
        if weight > (best[key].weight if key in best else 0):
            best[key] = replace(each, weight=weight)
    return sorted(best.values(), key=lambda each: -each.weight)


def _groups(antecedents: Sequence[Antecedent]) -> Iterator[Antecedent]:
    """ "They" can be things that were named side by side."""
    groups: dict[tuple[int, str], list[Antecedent]] = {}
    for each in antecedents:
        groups.setdefault((id(each.clause), each.role), []).append(each)
    for first, *others in groups.values():
        if others and first.clause:
            members = tuple(each.phrase for each in (first, *others))
            text = " and ".join(each.text for each in members)
            yield replace(first, phrase=Phrase(text, plural=True, members=members))


def _agreement(pronoun: Phrase, antecedent: Antecedent) -> float:
    phrase, person = antecedent.phrase, antecedent.person
    sort, noun = "it" if pronoun.whose else pronoun.pronoun, _noun(phrase)
    if sort == "there":
        is_place = antecedent.role in PLACES or taxonomy.is_a(
            phrase.name.lower() or noun, "location"
        )
        if person or meanings.is_animal(noun):
            return 0.0
        return 8.0 if is_place else 0.5 if phrase.name else 0.05
    if sort == "they":
        return 1.0 if phrase.plural else 0.05 * (person is not False or bool(phrase.name))
    if phrase.plural:
        return 0.0
    if sort == "it":
        return {True: 0.0, None: 0.5, False: 1.0}[person]
    leaning = max(femininity(noun), femininity(phrase.name), key=abs) * (1 if sort == "she" else -1)
    kind = {True: 1.0, None: 0.7, False: 0.6 * meanings.is_animal(noun)}[person]
    return kind * math.exp(min(1.0, 7 * leaning))


def substituted(clause: Clause, pronoun: Phrase, meant: Phrase) -> Clause:
    def put(phrase: Phrase) -> list[Phrase]:
        if phrase is pronoun:
            return list(meant.members) or [replace(meant, clause=None)]
        if not phrase.owner or all(each is not pronoun for each in phrase.owner.walk()):
            return [phrase]
        called = phrase.description or phrase.noun
        return [replace(phrase, owner=it, text=f"{it.text}'s {called}") for it in put(phrase.owner)]

    place = _THERE.get(clause.verb, "in")
    parts = [
        (place if role == "where" and phrase is pronoun else role, new)
        for role, phrase in clause.parts
        for new in put(phrase)
    ]
    return replace(
        clause, subjects=[new for each in clause.subjects for new in put(each)], parts=parts
    )


def _noun(phrase: Phrase) -> str:
    return phrase.noun or (phrase.thing.noun if phrase.thing else "")


def is_person(phrase: Phrase, role: str = "", clause: Clause | None = None) -> bool | None:
    noun = _noun(phrase)
    if taxonomy.is_common_noun(noun) or meanings.is_person(noun):
        return meanings.is_person(noun)
    wording = topics.of_verb(clause.verb, role) if clause else None
    if wording and wording.topic not in ("like", "dislike", "name"):
        return topics.value_of(wording.topic) == "person"
    is_place = role != "subject" and taxonomy.is_a(phrase.name.lower(), "location")
    is_place |= role in PLACES and role not in ("to", "next to", "by")
    is_coded = any(character.isdigit() for character in phrase.text)
    return False if is_place or is_coded or phrase.determiner else None


def referent_of(thing: Thing, notebook: Notebook, person: bool | None = None) -> Referent:
    """With words that would stand for it in the user's mouth."""
    if names := notebook.names(thing):
        text = names[0]
    elif thing.name.startswith("your "):
        text = "my" + thing.name.removeprefix("your")
    elif "'s " in thing.name:
        text = thing.name
    else:
        links = (fact for fact in notebook if fact.nominal and fact.parts[1].thing == thing)
        is_mine = any(fact.parts[0].thing == YOU for fact in links)
        text = f"{'my' if is_mine else 'the'} {thing.name}"
    if taxonomy.is_common_noun(thing.noun) or meanings.is_person(thing.noun):
        person = meanings.is_person(thing.noun)
    plural = (
        not names and thing.name.endswith(("s", "children")) and not thing.name.endswith(thing.noun)
    )
    return Referent(text, person=person, plural=plural, thing=thing.id)
