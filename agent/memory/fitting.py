"""How well a told thing or relation fits the words of a question."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.graph_store.told import Thing, Told

UNKNOWN = 0.5
"""The fit of a name of which nothing is known."""
FAVOURITE = meanings.stems(["favourite"])
_VAGUE = (
    "field",
    "area",
    "thing",
    "one",
    "stuff",
    "name",
    "item",
    "person",
    "anything",
    "something",
)
_PREMISES = ("building", "facility")
_ALIKE = 0.42


class Role(NamedTuple):
    """A fact seen as "the value is the owner's so-and-so"."""

    owner: Thing
    value: Thing
    topic: str
    words: tuple[str, ...]
    score: float = 1.0


def roles_in(fact: Told) -> Iterator[Role]:
    if len(fact.parts) < 2 or not (fact.nominal or topics.topic(fact.topic)):
        return
    owner, value = fact.parts[0].thing, fact.parts[1].thing
    yield Role(owner, value, fact.topic, tuple(fact.relation.split()) if fact.nominal else ())
    if converse := topics.converse(fact.topic):
        yield Role(value, owner, converse, (), 0.95)


def modifiers(words: Sequence[str]) -> frozenset[str]:
    return meanings.stems(topics.of_noun(words)[1])


def role_fit(words: Sequence[str], role: Role) -> float:
    """From 0 to 1: whether "my <words>" can be this."""
    said, told = meanings.stems(words), meanings.stems(role.words)
    numbered = told and said - {"number"} <= told and words[-1] == "number" and words[:-1]
    if told and (said == told or said == told - {"number"} or numbered):
        return 1.0 if said == told else 0.9  # a licence plate and its number
    asked, extra = modifiers(words), modifiers(role.words) - said
    head = _head_fit(words, role)
    if not head and role.words and asked - FAVOURITE and asked == modifiers(role.words):
        is_alike = meanings.is_person(words[-1]) == meanings.is_person(role.words[-1])
        head = 0.75 * (is_alike and meanings.likeness(words[-1], role.words[-1:]) > 0.5)
    own = told | meanings.stems(role.value.name.split())
    is_narrower = 0 < head < 1 and not extra and all(word.endswith("al") for word in words[:-1])
    is_narrower |= asked & own == FAVOURITE and not extra and taxonomy.is_noun(" ".join(words[-2:]))
    if "least" in extra or not (asked <= own or is_narrower):  # "a medical condition"
        return 0.0
    return role.score * head * (0.9 if extra else 1.0)


def _head_fit(words: Sequence[str], role: Role) -> float:
    wording, before = topics.of_noun(words)
    topic = wording.topic if wording and not wording.swapped else ""
    if topic in topics.lineage(role.topic):
        return 1.0
    if topic and topics.topic(role.topic):
        is_kin = topics.value_of(role.topic) == "person" and role.topic != "relative"
        return 0.8 * (is_kin and role.topic in topics.lineage(topic))
    if not role.words or len(words) - len(before) > 1 or topic == "phone number":
        return 0.0
    noun, told = words[-1], role.words[-1]
    if not topic and meanings.same_noun(noun, told):
        return 1.0
    if taxonomy.is_a(told, noun) and not (meanings.is_person(noun) and topics.topic(role.topic)):
        return 1.0 if meanings.is_animal(noun) else 0.9
    is_brand = any(map(taxonomy.is_name, role.words[-2:])) and not role.value.named
    return 0.75 * (is_brand and meanings.likeness(noun, [" ".join(role.words)]) > _ALIKE)


def kind_fit(words: Sequence[str], thing: Thing, told_kinds: Sequence[str] = ()) -> float:
    """From 0 to 1: whether a thing is of the kind that "which <words>" asks for."""
    if not words or words[-1] in _VAGUE:
        return 1.0
    kind, name = words[-1], thing.name.lower()
    own = [each for each in (name, thing.noun, *name.split()[-1:], *told_kinds) if each]
    if meanings.stems([kind]) <= meanings.stems([name, *own]):
        return 1.0
    if any(taxonomy.is_a(taxonomy.singular(each), kind, senses=4) for each in own):
        return 1.0
    if thing.named and taxonomy.is_a(kind, "region") and taxonomy.is_a(name, "region"):
        return 0.0  # a city is no answer to "which country?"
    if all(taxonomy.is_a(each, *_PREMISES, senses=2) for each in (kind, own[-1])) and " " in name:
        return UNKNOWN * (meanings.likeness(kind, own[-1:]) > 0.55)  # a Gym is no church
    if _is_unknown(thing) or not taxonomy.is_noun(kind):
        return UNKNOWN
    return UNKNOWN * (meanings.likeness(kind, [name]) > _ALIKE - 0.07)


def _is_unknown(thing: Thing) -> bool:
    return thing.named or not taxonomy.is_common_noun(thing.noun)


def best_fitting(words: Sequence[str], fits: Sequence[tuple[Thing, float]]) -> list[Thing]:
    """Those of the kind, and the unknown names that resemble it about as well as any."""
    fitting = [(thing, fit) for thing, fit in fits if fit]
    if len(fitting) < 2 or all(fit == 1 for _, fit in fitting):
        return [thing for thing, _ in fitting]
    alike = [meanings.likeness(" ".join(words), [thing.name.lower()]) for thing, _ in fitting]
    floor = min(max(alike) - 0.15, 0.25)
    return [thing for (thing, fit), a in zip(fitting, alike, strict=True) if fit == 1 or a > floor]


def resembles(words: Sequence[str], thing: Thing) -> bool:
    """Whether there is a reason to take it for that kind, not just none against."""
    fit = kind_fit(words, thing) if words and words[-1] not in _VAGUE else 0.0
    if fit == UNKNOWN and _is_unknown(thing):
        return meanings.likeness(words[-1], [thing.name.lower()]) > _ALIKE
    return fit == 1


def is_pastime(thing: Thing) -> bool:
    doing = thing.name.split()[0].endswith("ing")
    return doing or taxonomy.is_a(thing.noun, "activity", "craft", "art", senses=3)
