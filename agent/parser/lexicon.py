"""General English as the parser knows it: word pieces, word vectors and how common a word is."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers.models import WordPiece

from clew.agent.english.words import stem

MODEL_FOLDER = Path(__file__).parent / "model"
Floats = NDArray[np.float32]
_RELATED = 0.5
_COMMON = 6_500
"""The vocabulary is in order of frequency; ids below this are everyday words."""


def has_vector(piece: str) -> bool:
    return len(piece) > 1 and piece.isascii() and piece.isalpha()


class Lexicon:
    def __init__(self) -> None:
        pieces = (MODEL_FOLDER / "vocabulary.txt").read_text(encoding="utf-8").split("\n")
        self.ids = {piece: index for index, piece in enumerate(pieces)}
        self._pieces = WordPiece(self.ids, unk_token="[UNK]", max_input_chars_per_word=30)
        self._rows = {word: row for row, word in enumerate(filter(has_vector, pieces))}
        self._vectors = np.load(MODEL_FOLDER / "vectors.npy")
        self.pieces = lru_cache(maxsize=50_000)(self._cut)
        self.vector = lru_cache(maxsize=50_000)(self._look_up)
        self.relatives = lru_cache(maxsize=5_000)(self._relatives_of)

    def is_common(self, word: str) -> bool:
        return any(self.ids.get(form, _COMMON) < _COMMON for form in (word, word.removesuffix("s")))

    def is_listed(self, word: str) -> bool:
        """Whether it is a known word or name, just as it is spelt."""
        return word in self._rows

    def is_word(self, word: str) -> bool:
        """Whether this is a known word or a form of one, and so unlikely to be a typo."""
        return self._row(word) is not None

    def vectors(self, words: Sequence[str]) -> Floats:
        """A unit vector for each word; zeros for a word that is not known."""
        rows = [self.vector(word) for word in words]
        return np.array(rows, np.float32).reshape(len(words), self._vectors.shape[1])

    def embedded(self, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """A model's inputs with a vector for each of the `pieces`. The two models share these."""
        rows = self._table[arrays["pieces"]]
        return {**arrays, "pieces": rows["steps"] * rows["scale"]}

    @cached_property
    def _table(self) -> NDArray[Any]:
        table: NDArray[Any] = np.load(MODEL_FOLDER / "pieces.npy", mmap_mode="r")
        return table

    def _relatives_of(self, word: str) -> tuple[str, ...]:
        """Near words that begin alike, as "spain" is to "spanish"."""
        words = self._by_beginning.get(word[:2], [])
        vectors = self._vectors[[self._rows[each] for each in words]].astype(np.float32)
        cosines = vectors @ self.vector(word) / np.linalg.norm(vectors, axis=1)
        return tuple(words[i] for i in np.argsort(-cosines)[:8] if cosines[i] > _RELATED)

    @cached_property
    def _by_beginning(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self._rows:
            found.setdefault(word[:2], []).append(word)
        return found

    def _cut(self, word: str) -> tuple[int, ...]:
        return tuple(token.id for token in self._pieces.tokenize(word))[:4]

    def _row(self, word: str) -> int | None:
        root = stem(word)
        forms = (word, word.removesuffix("s"), root + "e", root, root.removesuffix("i") + "y")
        return next((self._rows[form] for form in forms if form in self._rows), None)

    def _look_up(self, word: str) -> Floats:
        row = self._row(word)
        if row is None:
            return np.zeros(self._vectors.shape[1], np.float32)
        vector: Floats = self._vectors[row].astype(np.float32)
        return vector / np.float32(np.linalg.norm(vector))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
