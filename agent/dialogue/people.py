"""What English suggests about whether a thing is a person, and a "he" or a "she"."""

from functools import lru_cache

import numpy as np

from clew.agent.english.taxonomy import is_a, is_noun, singular
from clew.agent.english.words import name_words, split
from clew.agent.parser.lexicon import lexicon

_SHE, _HE = ("she", "her", "woman", "girl"), ("he", "his", "man", "boy")
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "ee", "man", "eur", "yst")
_NO_KIND = ("", "entity", "node", "thing", "resource")


@lru_cache(maxsize=1_000)
def is_person(label: str) -> bool | None:
    """None where the label could go either way."""
    noun = singular(name_words(label)[-1]) if name_words(label) else ""
    if noun in _NO_KIND:
        return None
    if is_a(noun, "person"):
        return True
    if is_noun(noun):
        return None if is_a(noun, "person", senses=3) else False
    return None if noun.endswith(_AGENT_ENDINGS) else False


def femininity(name: str) -> float:
    """From -1 to 1, by its first known word. It only ever tips a choice between two people."""
    words = (word.folded for word in split(name) if word.is_content)
    first = next((word for word in words if word not in ("dr", "prof")), "")
    if not lexicon().is_word(first):
        return 0.0
    axis = lexicon().vectors(_SHE).sum(axis=0) - lexicon().vectors(_HE).sum(axis=0)
    return float(np.clip(2 * (lexicon().vector(first) @ axis - 0.4), -1, 1))


def likeness(noun: str, label: str) -> float:
    """How well a noun calls something of that label, from 0 to 1."""
    vectors = lexicon().vectors([word.removesuffix("s") for word in name_words(label)])
    return max(float((vectors @ lexicon().vector(noun)).max()), float(noun in name_words(label)))
