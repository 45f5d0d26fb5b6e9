"""Sorts a run of nouns and adjectives into what describes a thing and what names it."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Phrase
from clew.agent.memory.words import Word

_MARKS = {
    **dict.fromkeys(("other", "another", "second", "third"), "add"),
    **dict.fromkeys(("new", "current"), "replace"),
    **dict.fromkeys(("old", "previous", "former", "last", "ex", "prior"), "past"),
    **dict.fromkeys(("own", "all-time", "absolute", "very", "really", "actual", "huge"), ""),
}
_FAVOURITE = ("favorite", "fav", "fave", "preferred", "go-to")
_TITLES = ("dr", "mr", "mrs", "ms", "prof")
_ONE = ("a", "an", "another")


def built(
    run: Sequence[Word], said: Phrase, determiner: str, owner: Phrase | None, text: str
) -> Phrase:
    is_office = len(run) == 1 and determiner == "the" and meanings.is_person(run[0].low)
    split = _name_start(run, bool(owner) or determiner in _ONE or is_office)
    common, proper = run[:split], run[split:]
    name = text[proper[0].start : proper[-1].end] if proper else ""
    if not common:
        return replace(said, name=name, determiner=determiner)
    *before, last = ("favourite" if word.low in _FAVOURITE else word.low for word in common)
    noun = taxonomy.singular(last) if common[-1].tag == "NNS" or _is_plural(last) else last
    plural = noun != last or (common[-1].tag == "NNS" and not taxonomy.is_noun(last))
    if noun == "name" and before[-1:] in (["last"], ["family"]):
        before, noun = before[:-1], "surname"
    marked = [
        low for low in (determiner, *before) if low in _MARKS and _marks(low, owner, determiner)
    ]
    before = [low for low in before if low not in marked]
    is_property = noun in ("name", "birthday", "age") and len(before) == 1
    if owner and is_property and meanings.is_being(before[0]):  # "my dog name"
        owner, before = replace(said, words=(before[0],), owner=owner, description=before[0]), []
    return replace(
        said,
        words=(*before, noun),
        name=name,
        determiner=determiner,
        owner=owner,
        plural=plural,
        description=" ".join(
            word.text for word in common if word.low not in marked or word is common[-1]
        ),
        marks=frozenset(_MARKS[low] for low in marked) - {""},
    )


def _is_plural(word: str) -> bool:
    """Whatever its tag. "Glasses" and "news" are nouns of their own."""
    is_role = topics.of_noun([taxonomy.singular(word)])[0]
    return word.endswith("s") and bool(is_role or not taxonomy.is_common_noun(word))


def _marks(word: str, owner: Phrase | None, determiner: str) -> bool:
    """ "My old car" is gone, and "an old car" is not; "the second floor" is not another."""
    if _MARKS[word] == "past":
        return bool(owner) or (determiner == "the" and word in ("previous", "former"))
    return word not in ("second", "third") or determiner in _ONE


def _name_start(run: Sequence[Word], described: bool) -> int:
    """Where the name begins: in "my cousin Kim" after the noun, in "bus 14" at the start."""
    for at, word in enumerate(run[1:], 1):
        role = run[at - 1]
        is_role = meanings.is_being(taxonomy.singular(role.low)) and (described or not role.is_name)
        if is_role and not (role.is_name and at > 1) and _may_name(word, word is run[-1]):
            return at
    coded = any(character.isdigit() for character in run[-1].text) or run[-1].tag == "CD"
    is_name = coded or run[-1].is_name or run[0].low.rstrip(".") in _TITLES
    return 0 if is_name and not described else len(run)


def _may_name(word: Word, is_last: bool) -> bool:
    unknown = word.tag == "NN" and taxonomy.is_name(word.low) and not topics.of_noun([word.low])[0]
    return word.is_name or word.low.rstrip(".") in _TITLES or (unknown and is_last)
