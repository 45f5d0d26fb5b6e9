"""Words: cutting text and identifiers into them, and what English says about each."""

import re
import threading
from dataclasses import dataclass
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from clew.graph_store.folding import SIGNS, fold

_WORD = re.compile(rf"[^\W_](?:[^\W_]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f{SIGNS}])*|[^\s_]")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_STEMMER = EnglishStemmer()
_STEMMING = threading.Lock()

FUNCTION_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being between both but by can
    could d did do does each either else ever for from had has have he her here him his how i if in
    into is it its ll m many me more most much my neither no nor not of on or other our out over
    please re s same she should so some t than that the their them then there these they this those
    to under up us ve was we were what when where whether which who whom whose why will with would
    you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    """`start` and `end` count characters of the text."""
    folded: str
    """Empty for punctuation."""

    @property
    def is_content(self) -> bool:
        return bool(self.folded) and self.folded not in FUNCTION_WORDS


def split(text: str) -> tuple[Word, ...]:
    """The words and punctuation marks of a text."""
    return tuple(Word(m[0], m.start(), m.end(), fold(m[0])) for m in _WORD.finditer(text))


@lru_cache(maxsize=20_000)
def name_words(identifier: str) -> tuple[str, ...]:
    """The words of a label, type or property name: `unitPrice` gives `unit`, `price`."""
    return tuple(fold(_CASE_CHANGE.sub(" ", identifier)).split()) or (identifier,)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    with _STEMMING:  # the stemmer keeps its place in the word as state
        return str(_STEMMER.stemWord(word))


def root(word: str) -> str:
    """The same for a verb and for the one who does it: "paints", "painter"."""
    return stem(re.sub(r"(?<=\w{4})[eo]rs?$", "ed", word))
