"""Text as numbers. Words are frozen vectors and hashes, so a model holds no list of them."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clew.agent.english.words import name_words, stem
from clew.agent.neural.arrays import BUCKETS, Hops, Ints
from clew.agent.neural.walks import Atlas
from clew.agent.parser.lexicon import Floats, lexicon

_PAIR_BITS = 2**17


def digest(text: str) -> int:
    """The same in every process, as `hash` is not."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=4).digest())


def hashed(*texts: str) -> list[int]:
    return [digest(f"{at} {text}") % BUCKETS for at, text in enumerate(texts)]


def spelling(words: Sequence[str]) -> Ints:
    """Three hashes a word, so that an unseen one shares something with those that look like it."""
    return np.array([hashed(stem(word), word[:5], word[-5:]) for word in words], np.int64)


@lru_cache(maxsize=20_000)
def meaning(name: str) -> Floats:
    """The mean direction of the words of a name, label or type."""
    total = lexicon().vectors(name_words(name[:100])).sum(axis=0)
    return np.asarray(total / max(float(np.linalg.norm(total)), 1e-6), np.float32)


def hops_of(atlas: Atlas) -> Hops:
    return Hops(
        np.array([hashed(*[f"{h.type} {h.forward}"] * 2, h.end) for h in atlas.hops], np.int64),
        np.array([[*meaning(h.type), *meaning(h.end), h.forward] for h in atlas.hops], np.float32),
    )


def wordings(phrases: Iterable[str]) -> NDArray[np.uint8]:
    """A Bloom filter of the pairs of adjacent words."""
    seen = np.zeros(_PAIR_BITS, np.bool_)
    seen[[bit for phrase in phrases for bit in _pairs(phrase)]] = True
    return np.packbits(seen)


def familiarity(phrase: str, seen: NDArray[np.uint8]) -> float:
    """From 0 to 1. A network is confident even about wording that is nothing like its lessons."""
    return float(np.unpackbits(seen)[_pairs(phrase)].mean()) ** 2


def _pairs(phrase: str) -> list[int]:
    words = ["^", *map(stem, phrase.split()), "$"]
    return [digest(f"{one} {other}") % _PAIR_BITS for one, other in pairwise(words)]
