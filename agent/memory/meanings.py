"""What general English says of a noun or a verb: its kind, and what else means the same."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from clew.agent.english import taxonomy
from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.memory import topics
from clew.agent.memory.frames import Phrase
from clew.agent.models.embedding import Vectors, local_embedder
from clew.graph_store.folding import fold

NUMBERS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
    )
}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
LIGHT_VERBS = frozenset({"be", "have", "do", "get", "take", "use", "know", "go", "see", "make"})
_SAME = {
    "favorite": "favourite",
    **dict.fromkeys(("elder", "eldest", "oldest", "big"), "older"),
    **dict.fromkeys(("youngest", "little"), "younger"),
    **dict.fromkeys(("passcode", "combination", "combo", "pin"), "code"),
    **dict.fromkeys(("wi-fi", "wireless"), "wifi"),
    **dict.fromkeys(("cellphone", "mobile", "smartphone", "telephone"), "phone"),
    **dict.fromkeys(("apartment", "condo"), "flat"),
    **dict.fromkeys(("licence", "registration"), "license"),
    **dict.fromkeys(("zip", "zipcode"), "postcode"),
    "novel": "book",
    "series": "show",
    "zodiac": "star",
    "native": "first",
    **dict.fromkeys(("dish", "meal"), "food"),
    "beverage": "drink",
    "color": "colour",
    "movie": "film",
    "bicycle": "bike",
}
_SAME_VERBS = ({"see", "watch"}, {"get", "receive"}, {"make", "cook"}, {"solve", "understand"})
_DEVICES = (
    *("printer", "monitor", "speaker", "router", "scanner", "charger", "server", "washer"),
    *("controller", "calculator", "planner", "tracker", "receiver", "mower", "toaster", "mixer"),
)
"""WordNet takes these for people first."""
_NO_JOB = (
    *("relative", "consumer", "religionist", "religious person", "inhabitant", "native", "friend"),
    *("enthusiast", "lover", "unfortunate", "juvenile", "male", "female", "owner", "member"),
    *("novice", "introvert", "extrovert", "nonsmoker", "disbeliever", "unwelcome person", "user"),
)


def number(text: str) -> int | None:
    """The whole number with which a text begins."""
    first = text.lower().replace("-", " ").partition(" ")[0]
    if first.isdecimal():
        return int(first) if len(first) < 10 else None
    return 10 * _TENS.index(first) + 20 if first in _TENS else NUMBERS.get(first)


def is_name(phrase: Phrase) -> bool:
    """Also for a name in lower case that the tagger took for a noun."""
    if not phrase.words:
        return bool(phrase.name)
    is_bare = not phrase.determiner and not phrase.owner and len(phrase.words) < 3
    return is_bare and all(map(taxonomy.is_name, phrase.words))


def canonical(word: str) -> str:
    return _SAME.get(word, word)


def stems(words: Iterable[str]) -> frozenset[str]:
    """Of the words that carry meaning. A lone letter does: Block A is not Block B."""
    return frozenset().union(*map(_stems, words))


@lru_cache(maxsize=20_000)
def _stems(text: str) -> frozenset[str]:
    folded = fold(canonical(text.lower())).split()
    return frozenset(stem(w) for w in folded if len(w) < 2 or w not in FUNCTION_WORDS)


@lru_cache(maxsize=5_000)
def is_person(noun: str) -> bool:
    wording, _ = topics.of_noun([noun])
    if wording and not wording.swapped:
        return topics.value_of(wording.topic) == "person"
    return noun.endswith("-in-law") or (noun not in _DEVICES and taxonomy.is_a(noun, "person"))


def is_animal(noun: str) -> bool:
    return noun == "pet" or (taxonomy.is_a(noun, "animal") and not is_person(noun))


def is_being(noun: str) -> bool:
    return bool(noun) and (is_person(noun) or is_animal(noun))


def is_concrete(noun: str) -> bool:
    return is_being(noun) or noun in _DEVICES or taxonomy.is_a(noun, "artifact", "plant")


def is_occupation(noun: str) -> bool:
    wording, _ = topics.of_noun([noun])
    if wording and (topics.converse(wording.topic) or "relative" in topics.lineage(wording.topic)):
        return wording.topic in ("teacher", "student")
    if noun in ("person", "fan", "vegan", "man", "woman") or taxonomy.is_a(noun, *_NO_JOB):
        return False
    if not taxonomy.is_noun(noun):
        return noun.endswith(("er", "ist", "or", "ian", "ista", "dev"))
    if is_animal(noun) or is_person(noun):
        return is_person(noun)
    return taxonomy.is_a(noun, "person", senses=3)


def same_noun(one: str, other: str) -> bool:
    one, other = canonical(one), canonical(other)
    return stem(one) == stem(other) or taxonomy.are_synonyms(one, other)


def same_verb(one: str, other: str) -> bool:
    if stems([one]) == stems([other]) and (one == other or stems([one])):
        return True
    if {one, other} in _SAME_VERBS:
        return True
    light = one in LIGHT_VERBS or other in LIGHT_VERBS
    return not light and taxonomy.are_synonyms(one, other, verbs=True)


def does(noun: str, verb: str) -> bool:
    """Whether someone so called is named for doing this."""
    named_for = noun.endswith(("er", "or")) and stem(noun[:-2]) in (stem(verb), verb + verb[-1:])
    return named_for or (is_person(noun) and verb in taxonomy.verbs_of(noun))


@lru_cache(maxsize=5_000)
def _vector(text: str) -> Vectors:
    vector: Vectors = local_embedder().embed([text])[0]
    return vector


def likeness(one: str, others: Sequence[str]) -> float:
    """The largest cosine. It cannot tell opposites apart, so it never compares two verbs."""
    return max((float(np.dot(_vector(one), _vector(other))) for other in others), default=0.0)
