"""How alike a question's words are to some phrases, in spelling and in meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.parser.lexicon import Floats, lexicon

LIKENESSES = 6


class Phrases:
    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        self.words = [
            [w for w in each if w not in FUNCTION_WORDS] or [*each] or [""] for each in phrases
        ]
        self._flat = [word for words in self.words for word in words]
        self._starts = np.cumsum([0, *map(len, self.words)])[:-1]
        self._sizes = np.array([len(words) for words in self.words], np.float32)
        self._vectors = lexicon().vectors(self._flat)
        sums = np.add.reduceat(self._vectors, self._starts) if self.words else self._vectors
        self.vectors: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)

    def likeness(self, words: Sequence[str]) -> Floats:
        """For each word and phrase: the share of the phrase's words that the question has (if this
        word is one), a shared beginning, the cosine to its nearest word and to all, whether one of
        its words is short for this one, and whether one holds it."""
        if not self.words:
            return np.zeros((len(words), 0, LIKENESSES), np.float32)
        content = [word if word not in FUNCTION_WORDS else "" for word in words]
        vectors, is_word = lexicon().vectors(content), np.array([bool(x) for x in content])[:, None]
        same, begins = (
            is_word
            & (np.array([*map(part, content)])[:, None] == np.array([*map(part, self._flat)]))
            for part in (stem, lambda word: word[:4])
        )
        short, inside = np.zeros((2, *same.shape), np.float32)
        for row, word in ((row, word) for row, word in enumerate(content) if len(word) > 2):
            short[row] = [own[:1] == word[0] and _shortens(own, word) for own in self._flat]
            inside[row] = [
                len(own) > len(word) + 1 and word.rstrip("s") in own for own in self._flat
            ]
        share = np.add.reduceat(same.any(axis=0).astype(np.float32), self._starts) / self._sizes
        cosines = np.maximum(vectors @ self._vectors.T, same)
        same, begins, cosines, short, inside = (
            np.maximum.reduceat(each, self._starts, axis=1)
            for each in (same, begins, cosines, short, inside)
        )
        columns = same * share, begins, cosines, vectors @ self.vectors.T, short, inside
        return np.stack(columns, axis=-1).astype(np.float32)


@lru_cache(maxsize=50_000)
def _shortens(short: str, word: str) -> float:
    """The more letters that stand in the word in their order, the likelier."""
    letters = iter(word)
    is_short = len(short) < len(word) and all(letter in letters for letter in short)
    return min(len(short), 4) / 4 * is_short
