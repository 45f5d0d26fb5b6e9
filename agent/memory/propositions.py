"""A clause as relations between phrases, in the form in which facts are kept and looked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Clause, Phrase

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
    """Beside the clause's: `had` for "I have a dog", `implied` for "my dog barks"."""


def own_topic(verb: str) -> str:
    """For a verb that has no everyday topic."""
    return f"to {verb}"


def when(clause: Clause) -> list[Slot]:
    if not clause.times:
        return []
    first = clause.times[0]
    said = [f"{time.preposition} {time.text}".strip() for time in clause.times]
    name = f"{first.text} ({first.meaning})" if first.meaning else first.text
    ranged = first.preposition in ("from", "between", "until", "since", "before", "after")
    return [
        ("when", Phrase(" ".join(said), name=" ".join([said[0] if ranged else name, *said[1:]])))
    ]


def as_name(phrase: Phrase) -> Phrase:
    said = Phrase(phrase.text, phrase.start, phrase.end, name=phrase.name or phrase.text)
    return phrase if phrase.gap else said


def nominal(owner: Phrase, role: Phrase, value: Phrase, clause: Clause, *marks: str) -> Proposition:
    """The value is the owner's so-and-so."""
    words = [word for word in role.words[:-1] if meanings.number(word) is None] + [role.noun]
    wording, before = topics.of_noun(words)
    if wording and wording.swapped and owner.pronoun != "i" and "favourite" not in before:
        return Proposition(value, f"{role.noun} of", wording.topic, (("object", owner),), clause)
    topic = wording.topic if wording and not wording.swapped else meanings.canonical(role.noun)
    parts = ("object", value), *when(clause)
    every = role.marks.union(marks, ["plural"] * role.plural)
    return Proposition(owner, " ".join(words), topic, parts, clause, True, every)


def literal(
    subject: Phrase, verb: str, parts: Sequence[Slot], clause: Clause
) -> Iterator[Proposition]:
    """The verb at its word, once for each of its objects."""
    ordered = sorted(parts, key=lambda slot: (slot[0] != "object", slot[0] == "when"))
    values = [slot for slot in ordered if slot[0] == ordered[0][0]]
    others = [slot for slot in ordered if slot not in values]
    for slots in [(value, *others) for value in values] or [()]:
        yield Proposition(subject, verb, own_topic(verb), slots, clause)


def verbal(
    subject: Phrase, verb: str, parts: Sequence[Slot], clause: Clause
) -> Iterator[Proposition]:
    """Each part with a topic of its own is a fact of its own, since it can change on its own."""
    known = [(slot, found) for slot in parts if (found := _wording(subject, verb, slot, parts))]
    known = [each for each in known if not _is_detail(*each, known)]
    if not known:
        yield from literal(subject, verb, parts, clause)
        return
    rest = [slot for slot in parts if all(slot is not each for each, _ in known)]
    for (role, value), wording in known:
        relation = verb if role in ("object", "when") else f"{verb} {role}"
        is_first = wording == known[0][1]
        extra = rest if is_first else [s for s in parts if s[0] == "when" and role != "when"]
        marks = frozenset(["begun"] * wording.begins + ["past"] * wording.ends)
        one, other = (value, subject) if wording.swapped else (subject, value)
        yield Proposition(
            one, relation, wording.topic, ((role, other), *extra), clause, marks=marks
        )


def _is_detail(
    slot: Slot, wording: topics.Wording, known: Sequence[tuple[Slot, topics.Wording]]
) -> bool:
    """Someone who lives in a flat in Oslo has one home."""
    peers = [each for each, other in known if other == wording]
    chief = next((each for each in peers if each[1].name or each[1].gap), peers[0])
    return slot is not chief and not (slot[1].joined and slot[0] == chief[0])


def _wording(
    subject: Phrase, verb: str, slot: Slot, parts: Sequence[Slot]
) -> topics.Wording | None:
    role, value = slot
    found = topics.of_verb(verb, role)
    if not found or (found.ends and (role, found.topic) != ("from", "home")):
        return None
    has_object = role != "object" and any(each == "object" for each, _ in parts)
    if has_object and not topics.of_verb(verb, "object") and verb != "teach":
        return None
    if value.gap:
        return found
    if found.topic == "workplace" and role == "in" and _is_a_field(value):
        return found._replace(topic="job")
    is_person = subject.pronoun == "i" or meanings.is_person(subject.noun)
    is_club = not value.name or value.name.lower().split()[-1] in _CLUBS
    misfits = {
        "time": is_person or (len(parts) > 1 and verb != "be"),
        "age": meanings.number(value.text) is None,
        "car": meanings.is_being(value.noun) or bool(value.pronoun),
        "employer": verb == "join" and is_club and not meanings.is_name(value),
        "boss": found.swapped and value.pronoun != "i" and not subject.gap,
        "head": not subject.gap,
        "team": bool(value.owner),
        "sweetheart": not (value.name or value.pronoun or value.thing or meanings.is_name(value)),
    }
    return None if misfits.get(found.topic) else found


def _is_a_field(phrase: Phrase) -> bool:
    is_bare = bool(phrase.words) and not phrase.determiner and not phrase.owner
    return is_bare and not meanings.is_name(phrase)


def having(owner: Phrase, clause: Clause) -> Iterator[Proposition]:
    """What follows the thing that is had is said of that thing: "I have a sister in Rome"."""
    about = [slot for slot in clause.parts if slot[0] != "object"]
    for had in clause.role("object"):
        role = replace(had, words=had.words or (had.text.lower(),))
        value = replace(had, owner=owner) if had.words and not had.owner and not had.thing else had
        yield nominal(owner, role, value, clause, "had")
        if clause.negated or clause.past:
            continue
        said, value = Clause("be", "is", times=clause.times), replace(value, marks=frozenset())
        for slot in about:
            yield from verbal(value, "be", [slot], Clause("be", "is"))
        if clause.times and not meanings.is_concrete(had.noun) and "begun" not in clause.marks:
            yield Proposition(value, "be", "time", tuple(when(said)), said)
