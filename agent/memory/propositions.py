"""A clause as relations between phrases, in the form in which facts are kept and looked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clew.agent.memory import meanings, taxonomy, topics
from clew.agent.memory.frames import PLACES, Clause, Phrase

Slot = tuple[str, Phrase]
KIND, VALUE = "kind", "value"
"""The topics of "Rex is a beagle" and of "the code is 12"."""
_CLUBS = ("gym", "club", "band", "team", "choir", "class", "group", "party", "meeting", "call")


@dataclass(frozen=True)
class Proposition:
    subject: Phrase
    relation: str
    topic: str
    parts: tuple[Slot, ...]
    """The value comes first."""
    clause: Clause
    nominal: bool = False
    marks: frozenset[str] = frozenset()
    """Beside the clause's. `had` is for "I have a dog", which leaves room for another."""


def propositions(clause: Clause) -> Iterator[Proposition]:
    for subject in clause.subjects:
        if clause.verb == "be":
            yield from _copular(subject, clause)
        elif clause.verb in ("called", "named") and clause.role("object", "how"):
            yield from _naming(subject, clause.role("object", "how"), clause)
        elif clause.verb == "have" and clause.role("object") and not clause.gap:
            yield from _having(subject, clause)
        else:
            yield from verbal(subject, clause.verb, [*clause.parts, *when(clause)], clause)


def when(clause: Clause) -> list[Slot]:
    said = [f"{t.preposition} {t.text}".strip() for t in clause.times]
    if not said:
        return []
    named = [f"{t.text} ({t.meaning})" if t.meaning else t.text for t in clause.times]
    ranged = clause.times[0].preposition in ("from", "between", "until", "since", "before", "after")
    name = " ".join([said[0] if ranged else named[0], *said[1:]])
    return [("when", Phrase(" ".join(said), name=name))]


def nominal(owner: Phrase, role: Phrase, value: Phrase, clause: Clause, *marks: str) -> Proposition:
    words = role.words
    wording, before = topics.of_noun(words)
    name = wording.topic if wording and not wording.swapped else meanings.canonical(role.noun)
    if wording and wording.swapped and not before and owner.pronoun != "i":
        return Proposition(value, f"{role.noun} of", wording.topic, (("object", owner),), clause)
    parts = (("object", value), *(when(clause) if value is not clause.rest else ()))
    all_marks = role.marks.union(marks, ["plural"] * role.plural)
    return Proposition(owner, " ".join(words), name, parts, clause, True, all_marks)


def verbal(
    subject: Phrase, verb: str, parts: Sequence[Slot], clause: Clause
) -> Iterator[Proposition]:
    """Each part with a topic of its own is a fact of its own, since it can change on its own."""
    known = [(slot, found) for slot in parts if (found := _wording(subject, verb, slot, parts))]
    rest = [slot for slot in parts if all(slot != each for each, _ in known)]
    times = [slot for slot in parts if slot[0] == "when"]
    for at, ((role, value), wording) in enumerate(known):
        relation = verb if role in ("object", "when") else f"{verb} {role}"
        first = wording.topic == known[0][1].topic or not at
        extra = rest if first else times * (role != "when")
        marks = frozenset(["begun"] * wording.begins + ["past"] * wording.ends)
        one, other = (value, subject) if wording.swapped else (subject, value)
        yield Proposition(
            one, relation, wording.topic, ((role, other), *extra), clause, marks=marks
        )
    if not known:
        ordered = sorted(parts, key=lambda slot: (slot[0] != "object", slot[0] == "when"))
        values = [slot for slot in ordered if slot[0] == ordered[0][0]]
        name = KIND if verb == "be" and values and values[0][0] in ("object", "how") else verb
        for slots in [(value, *ordered[len(values) :]) for value in values] or [()]:
            yield Proposition(subject, verb, name, slots, clause)


def _wording(
    subject: Phrase, verb: str, slot: Slot, parts: Sequence[Slot]
) -> topics.Wording | None:
    role, value = slot
    found = topics.of_verb(verb, role)
    if not found or (found.ends and (role, found.topic) != ("from", "home")):
        return None
    has_object = role != "object" and any(each == "object" for each, _ in parts)
    if has_object and not topics.of_verb(verb, "object"):
        return None
    if value.gap:
        return found
    is_person = subject.pronoun == "i" or meanings.is_person(subject.noun)
    common = not value.name and value.indefinite and not value.text.split()[-1][0].isupper()
    misfits = {
        "time": is_person or (len(parts) > 1 and verb != "be"),
        "age": number_in(value) is None,
        "car": meanings.is_being(value.noun) or bool(value.pronoun),
        "employer": verb == "join" and (common or value.text.lower().split()[-1] in _CLUBS),
        "boss": found.swapped and value.pronoun != "i" and not subject.gap,
        "head": not subject.gap,
        "team": bool(value.owner),
        "sweetheart": not value.name and not value.pronoun and not value.thing,
    }
    return None if misfits.get(found.topic) else found


def number_in(phrase: Phrase) -> int | None:
    first = phrase.text.lower().split()[0].partition("-")[0]
    if first.isdecimal() and len(first) < 10:
        return int(first)
    tens = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
    return 10 * tens.index(first) + 20 if first in tens else meanings.NUMBERS.get(first)


def as_name(phrase: Phrase) -> Phrase:
    return phrase if phrase.gap else Phrase(phrase.text, phrase.start, phrase.end, name=phrase.text)


def _naming(subject: Phrase, names: Sequence[Phrase], clause: Clause) -> Iterator[Proposition]:
    for name in map(as_name, names):
        if subject.owner and not subject.name:
            yield nominal(subject.owner, subject, name, clause)
        else:
            yield Proposition(subject, "name", "name", (("object", name),), clause, True)


def _having(owner: Phrase, clause: Clause) -> Iterator[Proposition]:
    about = [slot for slot in clause.parts if slot[0] != "object"]
    for had in clause.role("object"):
        words = tuple(word for word in had.words if number_in(Phrase(word)) is None)
        role = replace(had, words=words or (had.text.lower(),))
        value = replace(had, owner=owner) if had.words and not had.owner and not had.thing else had
        yield nominal(owner, role, value, clause, "had")
        is_event = not meanings.is_concrete(had.noun) and "begun" not in clause.marks
        slots = [*about, *(when(clause) if is_event else ())]
        if slots and not clause.negated:
            yield from verbal(value, "be", slots, Clause("be", "is", times=clause.times))


def _is_role(phrase: Phrase) -> bool:
    return bool(phrase.owner and phrase.words and not phrase.name and not phrase.gap)


def _is_name(phrase: Phrase) -> bool:
    if phrase.words and not phrase.determiner and not phrase.owner:
        return not taxonomy.is_common_noun(phrase.noun) and len(phrase.words) < 3
    return bool(phrase.name) and not phrase.words and number_in(phrase) is None


def _copular(subject: Phrase, clause: Clause) -> Iterator[Proposition]:
    values, rest = clause.role("object"), clause.rest
    others = [slot for slot in clause.parts if slot[0] != "object"]
    is_favourite = "favourite" in map(meanings.canonical, subject.words)
    if not clause.parts and not clause.times:
        if subject.name and subject.owner:  # "is my sister Ana?"
            yield nominal(subject.owner, subject, as_name(Phrase(subject.name)), clause)
        elif rest and _is_role(subject) and subject.owner:
            yield nominal(subject.owner, subject, as_name(rest), clause)
    elif values and not is_favourite and all(map(_is_role, values)):
        yield from (nominal(each.owner, each, subject, clause) for each in values if each.owner)
    elif subject.owner and _is_role(subject) and (told := _values(subject, clause, is_favourite)):
        if subject.words == ("name",) and subject.owner.pronoun != "i":
            yield from _naming(subject.owner, told, clause)
        else:
            once = replace(clause, times=[]) if rest and told[0].end == rest.end else clause
            yield from (nominal(subject.owner, subject, value, once) for value in told)
    else:
        yield from _described(subject, values, others, clause)


def _values(subject: Phrase, clause: Clause, is_favourite: bool) -> list[Phrase]:
    """What "my X is ..." gives as X itself. Nothing if it only says something about X."""
    values, rest = clause.role("object"), clause.rest
    wording, _ = topics.of_noun(subject.words)
    topic = wording.topic if wording else ""
    if meanings.is_being(subject.noun) and not is_favourite:
        return [as_name(each) for each in values if _is_name(each)]
    if subject.plural and len(values) > 1:
        return values
    if topic == "birthday" and clause.times:
        return [when(clause)[0][1]]
    if not rest or (not values and not is_favourite):
        if topics.value_of(topic) == "place" or topic == "employer":
            return clause.role(*(PLACES if topic != "employer" else ("at", "with")))[:1]
        if topic == "job":
            return clause.role("as")
        is_abstract = not topic and not meanings.is_concrete(subject.noun) and not clause.past
        return [as_name(rest)] if rest and clause.role("how") and is_abstract else []
    if (
        len(clause.parts) == 1
        and values
        and values[0].end == rest.end
        and values[0].start == rest.start
    ):
        return [
            values[0] if values[0].determiner in ("a", "an") or values[0].owner else as_name(rest)
        ]
    if values and values[0].clause:
        return values
    return [as_name(rest)]


def _described(
    subject: Phrase, values: list[Phrase], others: list[Slot], clause: Clause
) -> Iterator[Proposition]:
    is_person = subject.pronoun == "i" or meanings.is_person(subject.noun) or not subject.words
    is_being = is_person or meanings.is_animal(subject.noun)
    verb, slots = "be", []
    for value in values:
        slot = (("object", value),)
        is_age = number_in(value) is not None and value.noun in (
            "",
            "year",
            "month",
            value.text.lower(),
        )
        if is_being and is_age and not any(c.isdigit() for c in subject.text):
            yield Proposition(subject, "age", "age", (("object", as_name(value)),), clause, True)
        elif is_person and value.determiner and meanings.is_occupation(value.noun):
            yield Proposition(subject, "work as", "job", (*slot, *when(clause)), clause)
            verb = "work"
        elif (
            subject.pronoun == "i"
            and _is_name(value)
            and not taxonomy.is_a(value.text.lower(), "inhabitant", "person", senses=3)
        ):
            yield from _naming(subject, [value], clause)
        elif subject.words and clause.rest and value.determiner not in ("a", "an"):
            yield Proposition(subject, "be", VALUE, (("object", as_name(clause.rest)),), clause)
            return
        else:
            slots += slot
    for slot_ in [*slots, *(each for each in others if each[0] == "how")]:
        yield Proposition(subject, "be", KIND, (slot_,), clause)
    for role, phrase in others:
        if role != "how":
            working = verb == "work" and role != "from"
            yield from verbal(
                subject,
                verb if working else "be",
                [("at" if working and role == "with" else role, phrase), *when(clause)][
                    : 1 + is_being
                ],
                replace(clause, said="work") if working else clause,
            )
    if clause.times and not values and not (is_being and others):
        yield Proposition(subject, "be", "time", tuple(when(clause)), clause)
