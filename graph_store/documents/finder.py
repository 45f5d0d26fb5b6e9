"""Reading a space's passages through its indexes and along its entities."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clew.cypher.statements import statement
from clew.graph_store.documents.naming import key_prefix, terms_index, vector_index
from clew.graph_store.documents.shelf import Vector
from clew.graph_store.space import Space

HUB = 30
"""An entity that more passages name is not followed to each of them."""
_COUNTED = 200
_SATURATION = 0.8
"""About the share of a common word's weight that BM25 gives its best passage."""
_BY_SUB_QUESTION = 8


@dataclass(frozen=True)
class Probe:
    """A question as the indexes take it."""

    terms: Sequence[str]
    vector: Vector | None


@dataclass(frozen=True)
class Candidate:
    key: str
    cosine: float
    held: frozenset[str]
    """The terms of the question that it holds."""
    length: int
    about: Mapping[str, float] = field(default_factory=dict)
    """The entities of the question that it is about, with the weight of each."""
    words: float = 0.0
    """Its BM25 score, if the full-text index found it."""
    kind: str = ""
    context: str = ""
    text: str = ""
    previous: str | None = None
    next: str | None = None


class Link(NamedTuple):
    """An entity that two passages share."""

    folded: str
    name: str
    degree: int
    from_about: bool
    from_weight: float
    to_about: bool
    to_weight: float


class Neighbour(NamedTuple):
    passage: Candidate
    cosine: float
    """With the sub-question."""
    adjacent: bool
    links: list[Link]


class CodeLink(NamedTuple):
    start: str
    end: str
    name: str
    forward: bool
    """Whether the start uses the end, and not the other way round."""
    weight: float
    definitions: int
    """How many passages have as good a claim to the name."""
    siblings: bool
    """Whether the two merely share the name of a file."""
    same_file: bool


class Finder:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._prefix = key_prefix(space.name)
        self._indexes = {
            "terms_index": terms_index(space.name),
            "vector_index": vector_index(space.name),
        }

    def rarities(self, terms: Sequence[str]) -> dict[str, float]:
        """Inverse document frequencies, without the terms that no passage holds."""
        total, found = self._space.passages, {}
        for term, holders, best in self._read("frequencies", words=terms, most=_COUNTED)[0][
            "words"
        ]:
            if holders:
                rarity = math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))
                found[term] = rarity if holders < _COUNTED else min(rarity, best / _SATURATION)
        return found

    def nearest(
        self, probe: Probe, limit: int, entities: Iterable[str] = (), keys: Iterable[str] = ()
    ) -> list[Candidate]:
        """The best `limit` by words and by meaning, those about the entities, and those of `keys`."""
        [row] = self._read(
            "nearest",
            **_measures(probe),
            queries=_queries(probe) if limit else [],
            vectors=[probe.vector] if limit and probe.vector else [],
            entities=[self._prefix + folded for folded in entities],
            keys=list(keys),
            limit=max(limit, 1),
        )
        return sorted(
            (
                Candidate(*measured(*each[:4]), self._unprefixed(each[4]), *each[5:])
                for each in row["found"]
            ),
            key=lambda candidate: candidate.key,
        )

    def onward(
        self, probe: Probe, starts: Sequence[tuple[str, Probe]], keys: Sequence[str]
    ) -> list[tuple[str, list[Neighbour]]]:
        """For each passage and its sub-question: its text, and where it leads, `keys` included."""
        rows = self._read(
            "onward",
            **_measures(probe),
            starts=[
                {"key": k, "queries": _queries(sub), "vector": sub.vector} for k, sub in starts
            ],
            keys=keys,
            hub=HUB,
            limit=_BY_SUB_QUESTION,
        )
        found: list[tuple[str, list[Neighbour]]] = [("", [])] * len(starts)
        for row in rows:
            ends = {key: (key.removeprefix(self._prefix), *rest) for key, *rest in row["entities"]}
            found[row["number"]] = row["text"], [_neighbour(each, ends) for each in row["found"]]
        return found

    def code_links(self, keys: Iterable[str]) -> list[CodeLink]:
        rows = self._read("code_links", keys=list(keys), hub=HUB)[0]["links"]
        return sorted(CodeLink(*row) for row in rows)

    def passages(self, keys: Iterable[str]) -> list[dict[str, Any]]:
        return list(self._read("passages", keys=list(keys), space=self._space.name)[0]["passages"])

    def _unprefixed(self, pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
        return {key.removeprefix(self._prefix): weight for key, weight in pairs}

    def _read(self, name: str, **params: Any) -> list[dict[str, Any]]:
        query = statement(f"documents_search.{name}")
        return self._space.records.read(query, {**self._indexes, **params})


def measured(
    key: str, similarity: float | None, held: Iterable[str], length: int
) -> tuple[str, float, frozenset[str], int]:
    return key, cosine(similarity), frozenset(map(str.strip, held)), length


def cosine(similarity: float | None) -> float:
    """Neo4j's similarity runs from 0 to 1."""
    return 0.0 if similarity is None else 2 * similarity - 1


def _neighbour(row: list[Any], ends: Mapping[str, tuple[Any, ...]]) -> Neighbour:
    links = sorted(Link._make((*ends[key], *rest)) for key, *rest in row[6] if key in ends)
    return Neighbour(Candidate(*measured(*row[:4])), cosine(row[4]), bool(row[5]), links)


def _measures(probe: Probe) -> dict[str, Any]:
    return {"terms": [f" {term} " for term in probe.terms], "vector": probe.vector}


def _queries(probe: Probe) -> list[str]:
    return [" ".join(probe.terms)] if probe.terms else []
