"""The propositions of a clause. Most of the work is "to be", which can mean a dozen things."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.propositions import (
    KIND,
    VALUE,
    Proposition,
    as_name,
    having,
    nominal,
    verbal,
    when,
)

_ADJECTIVES = ("ic", "iac", "ish", "ed", "ing", "ous", "ive", "ant", "ful", "less")
_HEIGHTS = ("tall", "cm", "ft", "foot", "feet", "inch", "inches")


def propositions(clause: Clause) -> Iterator[Proposition]:
    for subject in clause.subjects:
        if clause.verb == "be":
            yield from _copular(subject, clause)
        elif clause.verb in ("called", "named") and clause.role("object", "how"):
            yield from _naming(subject, clause.role("object", "how"), clause)
        elif clause.verb == "have" and clause.role("object") and not clause.gap:
            yield from having(subject, clause)
        else:
            yield from verbal(subject, clause.verb, [*clause.parts, *when(clause)], clause)


def _property(subject: Phrase, topic: str, value: Phrase, clause: Clause) -> Proposition:
    return Proposition(subject, topic, topic, (("object", as_name(value)),), clause, True)


def _naming(subject: Phrase, names: Sequence[Phrase], clause: Clause) -> Iterator[Proposition]:
    for name in names:
        if subject.owner and not subject.name:
            yield nominal(subject.owner, subject, as_name(name), clause)
        else:
            yield _property(subject, "name", name, clause)


def _is_role(phrase: Phrase) -> bool:
    return bool(phrase.owner and phrase.words and not phrase.name and not phrase.gap)


def _copular(subject: Phrase, clause: Clause) -> Iterator[Proposition]:
    values, owner = clause.role("object"), subject.owner
    is_favourite = "favourite" in subject.words
    if not clause.parts and not clause.times:
        if owner and subject.name:  # "is my sister Ana?"
            yield nominal(owner, subject, as_name(subject), clause)
        elif owner and clause.rest:
            yield nominal(owner, subject, as_name(clause.rest), clause)
    elif values and not is_favourite and all(map(_is_role, values)):
        yield from (nominal(each.owner, each, subject, clause) for each in values if each.owner)
    elif owner and _is_role(subject) and (told := _values(subject, clause)):
        if subject.words == ("name",) and owner.pronoun != "i":
            yield from _naming(owner, told, clause)
        else:
            in_value = clause.rest is not None and told[0].end in (0, clause.rest.end)
            said = replace(clause, times=[]) if in_value else clause
            yield from (nominal(owner, subject, value, said) for value in told)
    else:
        yield from _described(subject, clause)


def _values(subject: Phrase, clause: Clause) -> list[Phrase]:
    """What "my X is ..." gives as X itself. Nothing if it only says something about X."""
    values, rest = clause.role("object"), clause.rest
    wording, _ = topics.of_noun(subject.words)
    topic = wording.topic if wording else ""
    if meanings.is_being(subject.noun) and "favourite" not in subject.words:
        return [as_name(each) for each in values if _is_someone(each)]
    if subject.plural and len(values) > 1:
        return values
    if topic == "birthday" and clause.times:
        return [when(clause)[0][1]]
    if rest is None:
        return []
    if values or "favourite" in subject.words:
        first = values[0] if values else rest
        is_whole = (first.start, first.end) == (rest.start, rest.end)
        is_described = first.determiner in ("a", "an") or first.owner or first.clause
        return [first if is_whole and is_described else as_name(rest)]
    roles = {"employer": ("at", "with"), "job": ("as",), "study": ("in",)}
    if topic:
        return clause.role(
            *(PLACES if topics.value_of(topic) == "place" else roles.get(topic, ()))
        )[:1]
    is_abstract = not meanings.is_concrete(subject.noun) and not clause.past
    return [as_name(rest)] if is_abstract and clause.role("how") else []


def _is_someone(phrase: Phrase) -> bool:
    is_name = bool(phrase.name) or meanings.is_name(phrase)
    return is_name and meanings.number(phrase.text) is None


def _described(subject: Phrase, clause: Clause) -> Iterator[Proposition]:
    is_person = meanings.is_person(subject.noun) or not subject.words
    is_being = is_person or meanings.is_animal(subject.noun)
    values, works = clause.role("object"), False
    for value in values:
        told = _complement(subject, value, clause, is_person, is_being)
        works |= told.topic == "job"
        yield told
        if told.topic == VALUE:
            return
    for slot in clause.parts:
        role, phrase = slot
        timed = [slot, *when(clause)] if is_being else [slot]
        if role == "how":
            yield Proposition(subject, "be", KIND, (slot,), clause)
        elif works and role in ("at", "for", "with", "in"):
            timed[0] = "at" if role == "with" else role, phrase
            said = "work" if subject.pronoun == "i" else "works"
            yield from verbal(subject, "work", timed, replace(clause, said=said))
        elif role != "object":
            yield from verbal(subject, "be", timed, clause)
    if clause.times and not values and not (is_being and clause.parts):
        yield Proposition(subject, "be", "time", tuple(when(clause)), clause)


def _complement(
    subject: Phrase, value: Phrase, clause: Clause, is_person: bool, is_being: bool
) -> Proposition:
    slot, last = ("object", value), value.text.lower().split()[-1]
    is_amount = value.text[0].isdigit() or meanings.number(value.text) is not None
    if is_being and is_amount and not any(character.isdigit() for character in subject.text):
        if last.endswith(_HEIGHTS):
            return _property(subject, "height", replace(value, name=""), clause)
        if last in ("old", "years", "months") or meanings.number(last) is not None:
            return _property(subject, "age", replace(value, name=""), clause)
    if is_person and value.determiner and meanings.is_occupation(value.noun):
        return Proposition(subject, "work as", "job", (slot, *when(clause)), clause)
    is_trait = value.text.islower() and last.endswith(_ADJECTIVES)
    is_name = meanings.is_name(value) and not is_amount and not is_trait
    if subject.pronoun == "i" and is_name and not taxonomy.is_a(last, "person", senses=3):
        return _property(subject, "name", value, clause)
    if (subject.words or is_amount) and clause.rest and value.determiner not in ("a", "an"):
        return Proposition(subject, "be", VALUE, (("object", as_name(clause.rest)),), clause)
    return Proposition(subject, "be", KIND, (slot,), clause)
