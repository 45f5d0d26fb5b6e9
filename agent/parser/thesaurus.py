"""Finds schema words for a question's other nouns: "institution" for "university"."""

import gzip
from dataclasses import dataclass
from functools import cache, lru_cache

from clew.agent.english.words import stem
from clew.agent.parser.features import NEAREST_WORD, SchemaFeatures
from clew.agent.parser.lexicon import MODEL_FOLDER
from clew.agent.parser.mentions import Question

FILE = "thesaurus.gz"
_ALIKE = 0.75
"""A word with this cosine to a word of the schema is as good as that word."""


@dataclass(frozen=True)
class StandIn:
    word: str
    broader: bool
    """Whether it says less than the word that it stands for, as "parent" does for "father"."""


@cache
def _text() -> str:
    return gzip.decompress((MODEL_FOLDER / FILE).read_bytes()).decode()


@lru_cache(maxsize=20_000)
def _related(word: str) -> tuple[tuple[str, int], ...]:
    """Synonyms and broader nouns, each with how many steps broader it is."""
    for form in dict.fromkeys((word.removesuffix("s"), word, word.removesuffix("ies") + "y")):
        start = _text().find(f"\n{form} ")
        if start >= 0:
            entries = _text()[start : _text().index("\n", start + 1)].split()[1:]
            return tuple((entry[:-1], int(entry[-1])) for entry in entries)
    return ()


def stand_ins(question: Question, known: SchemaFeatures) -> dict[int, StandIn]:
    """By the index of each word that is no name, is unlike the schema, and has a stand-in."""
    named = {i for m in question.mentions if m.sure or not m.nodes for i in range(m.start, m.end)}
    found = {}
    for index, word in enumerate(question.words):
        related = _related(word.folded) if word.is_content and index not in named else ()
        options = [
            (other, steps)
            for other, steps in related
            if stem(other) in (known.general_stems if steps else known.single_stems)
        ]
        if options and known.likeness([word.folded])[..., NEAREST_WORD].max() < _ALIKE:
            other, steps = min(options, key=lambda option: option[1])
            found[index] = StandIn(other, steps > 0)
    return found
