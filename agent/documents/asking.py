"""A question as retrieval sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from clew.agent.documents.names import entity_key
from clew.agent.english.terms import UNSPACED, terms, unhumped
from clew.graph_store.documents.finder import Candidate, Probe
from clew.graph_store.documents.shelf import Vector
from clew.graph_store.folding import fold

_LONGEST_NAME = 12
_MOST_WORDS = 80
_USUAL_LENGTH = 50


@dataclass(frozen=True)
class Asked:
    text: str
    words: Sequence[str]
    """Its terms."""
    rarities: Mapping[str, float]
    """Of those that some passage holds."""
    vector: Vector | None

    @property
    def probe(self) -> Probe:
        return Probe(list(self.rarities), self.vector)

    @cached_property
    def phrases(self) -> frozenset[str]:
        """Every stretch of its words, as the key of an entity."""
        found: set[str] = set()
        for spelling in {self.text, unhumped(self.text)}:
            words = fold(spelling).split()[:_MOST_WORDS]
            found.update(" ".join(words[a:b]) for a, b in _stretches(len(words)))
        for run in UNSPACED.findall(self.text[: 2 * _MOST_WORDS]):
            found.update(run[a:b] for a, b in _stretches(len(run)))
        return frozenset(filter(None, map(entity_key, found)))

    def share(self, some: Iterable[str]) -> float:
        """How much of the question these terms are."""
        weight = sum(self.rarities.get(term, 0.0) for term in sorted(set(some)))
        return weight / (sum(self.rarities.values()) or 1.0)

    def covered(self, passage: Candidate, already: frozenset[str] = frozenset()) -> float:
        """The share that a passage adds. A long one holds more terms by chance."""
        return self.share(passage.held - already) / (0.85 + 0.15 * passage.length / _USUAL_LENGTH)

    def fit(self, cosine: float, held: float) -> float:
        """From 0 to 1, on one scale for passages and turns. `held` counts its terms."""
        return min(1.0, (held / max(1, len(self.words)) + max(cosine, 0.0)) / 2)

    def without(self, held: frozenset[str]) -> str:
        """What is left to ask once these terms have been found."""
        words = self.text.split()
        left = [word for word in words if not (own := terms(word)) or not held.issuperset(own)]
        return " ".join(left) or self.text


def _stretches(length: int) -> list[tuple[int, int]]:
    return [(a, b) for a in range(length) for b in range(a + 1, min(length, a + _LONGEST_NAME) + 1)]
