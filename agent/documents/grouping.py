"""Leiden communities of passages that are alike, share an entity or follow one another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from clew.agent.models.embedding import Vectors
from clew.graph_store.documents.finder import HUB
from clew.graph_store.documents.themes import Member
from clew.graph_store.survey.leiden import SEED

_NEIGHBOURS = 8
_ALIKE = 0.2
_ENTITY = 0.1
_ADJACENT = 0.1
_CELLS = 2**24
"""Of the table of cosines, at a time."""

_Edges = Iterator[tuple[int, int, float]]


def groups(members: Sequence[Member]) -> list[list[Member]]:
    """Largest first. The same passages always give the same."""
    import graspologic_native

    weights: dict[tuple[int, int], float] = defaultdict(float)
    for a, b, weight in (*_alike(members), *_linked(members)):
        weights[min(a, b), max(a, b)] += weight
    edges = [(str(a), str(b), weight) for (a, b), weight in sorted(weights.items()) if a != b]
    clusters = graspologic_native.leiden(edges, iterations=2, seed=SEED)[1] if edges else {}
    found = defaultdict(list)
    for number, member in enumerate(members):
        found[clusters.get(str(number), member.key)].append(member)
    return sorted(found.values(), key=lambda group: (-len(group), group[0].key))


def matrix(members: Sequence[Member]) -> Vectors:
    return np.array([member.vector for member in members], np.float32)


def centre(members: Sequence[Member]) -> Vectors:
    total: Vectors = matrix(members).sum(axis=0)
    return total / (float(np.linalg.norm(total)) or 1.0)


def _alike(members: Sequence[Member]) -> _Edges:
    vectors, count = matrix(members), min(_NEIGHBOURS + 1, len(members))
    step = max(1, _CELLS // max(1, len(members)))
    for start in range(0, len(members), step):
        cosines = vectors[start : start + step] @ vectors.T
        for row, nearest in enumerate(np.argpartition(-cosines, count - 1)[:, :count].tolist()):
            for other in nearest:
                if (cosine := float(cosines[row, other])) >= _ALIKE:
                    yield start + row, other, cosine**2


def _linked(members: Sequence[Member]) -> _Edges:
    numbers = {member.key: number for number, member in enumerate(members)}
    naming = defaultdict(list)
    for number, member in enumerate(members):
        if member.next in numbers:
            yield number, numbers[member.next], _ADJACENT
        for entity in sorted(set(member.entities)):
            naming[entity].append(number)
    for some in naming.values():
        if len(some) <= HUB:
            yield from ((a, b, _ENTITY / (len(some) - 1)) for a, b in combinations(some, 2))
