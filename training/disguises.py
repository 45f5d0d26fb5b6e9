"""The same schema under other names: as terse, as vague or as well described as real ones are."""

from dataclasses import dataclass
from random import Random

from clew.agent.english.words import name_words
from clew.agent.parser.schema import Element, Schema

_VAGUE = ("of", "in", "for", "at", "belongs to", "related to", "has", "with", "ref", "linked to")
_FRAMES = ("{}", "{}", "{}", "the {}", "{} of the record", "its {}", "holds the {}", "{} as given")


@dataclass(frozen=True)
class Disguised(Element):
    alias: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return self.alias


def disguise(schema: Schema, rng: Random) -> None:
    """Changes only the words that the model reads."""
    terse, coded = rng.choice((0, 0, 0, 0, 0.2, 0.5)), 0.3 * (rng.random() < 0.05)
    vague, is_described = rng.choice((0, 0, 0.6)), rng.random() < 0.3
    for index, element in enumerate(schema.elements):
        words, description = element.words, ""
        if element.second >= 0 and words[:1] == ("has",) and rng.random() < vague:
            is_bare = {*words[1:]} <= {*_singulars(schema.elements[element.second].words)}
            words = name_words(rng.choice(_VAGUE)) if is_bare else words[1:]
        elif rng.random() < coded:
            description = rng.choice(_FRAMES).format(" ".join(words))
            words = ("".join(rng.sample("bcdfghjklmnpqrstvwxz", rng.randint(2, 4))),)
        elif rng.random() < terse:
            description = " ".join(words) * is_described
            words = tuple(_short(word, rng) for word in words)
        own = vars(element) | {"description": description or element.description}
        schema.elements[index] = Disguised(**own, alias=words or element.words)


def _singulars(words: tuple[str, ...]) -> list[str]:
    return [form for word in words for form in (word, word[:-1], word[:-2], word[:-3] + "y")]


def _short(word: str, rng: Random) -> str:
    if len(word) < 6:
        return word
    bones = word[0] + "".join(letter for letter in word[1:] if letter not in "aeiou")
    return rng.choice((word[:3], word[:4], word[:5], bones[:4], bones, word))
