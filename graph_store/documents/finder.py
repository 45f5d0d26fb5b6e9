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
_BY_SHARING = 30
_ABOUT_ONE = 6
"""Of the passages that are about one entity, so many are read."""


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
    names: Mapping[str, float] = field(default_factory=dict)
    """The entities of the question that it names, with the weight of each."""
    about: Mapping[str, float] = field(default_factory=dict)
    """Those of them that it is about."""
    words: float = 0.0
    """Its BM25 score, if the full-text index found it."""
    kind: str = ""
    context: str = ""
    text: str = ""
    """Only of a turn in a chat."""
    previous: str | None = None
    next: str | None = None
    at: str | None = None
    sitting: str = ""
    """The same for the turns of one conversation on one day."""


class Link(NamedTuple):
    """An entity that two passages share."""

    key: str
    name: str
    degree: int
    from_weight: float
    to_about: bool
    to_weight: float


class Neighbour(NamedTuple):
    passage: Candidate
    """Its cosine is with the sub-question."""
    likeness: float
    """Its cosine with the start."""
    adjacent: bool
    links: list[Link]


class CodeLink(NamedTuple):
    user: str
    used: str
    entity: str
    identifiers: list[str]
    """Those that the one defines and the other has, letter for letter."""
    use_weight: float
    about_weight: float
    definitions: int
    """How many passages have as good a claim to the entity."""
    both_about: bool
    same_file: bool
    user_title: str
    used_title: str


class Finder:
    def __init__(self, space: Space) -> None:
        self._space = space
        self.passages_held = space.passages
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
        """The best `limit` by words and by meaning, those about the entities, and `keys`."""
        [row] = self._read(
            "nearest",
            **_measures(probe),
            queries=_queries(probe) if limit else [],
            vectors=[probe.vector] if limit and probe.vector else [],
            entities=[self._prefix + folded for folded in entities],
            keys=list(keys),
            limit=max(limit, 1),
            about=_ABOUT_ONE,
        )
        return sorted(map(self._candidate, row["found"]), key=lambda candidate: candidate.key)

    def onward(
        self, probe: Probe, starts: Mapping[str, Probe], keys: Sequence[str], named: Iterable[str]
    ) -> dict[str, list[Neighbour]]:
        """Where each passage leads with its sub-question, `keys` included.

        The entities in `named` lead nowhere: the question has them already.
        """
        rows = self._read(
            "onward",
            terms=_measures(probe)["terms"],
            starts=[
                {"key": key, "queries": _queries(sub), "vector": sub.vector}
                for key, sub in starts.items()
            ],
            keys=keys,
            named=[self._prefix + folded for folded in named],
            hub=HUB,
            about=_ABOUT_ONE,
            shared=_BY_SHARING,
            limit=_BY_SUB_QUESTION,
        )
        found = {}
        for row in rows:
            ends = {entity[0]: entity for entity in sorted(row["entities"])}
            near = sorted(row["found"], key=lambda each: each[0])
            found[row["start"]] = [_neighbour(each, ends) for each in near]
        return found

    def code_links(self, keys: Iterable[str]) -> list[CodeLink]:
        rows = self._read("code_links", keys=list(keys), hub=HUB)[0]["links"]
        return sorted(CodeLink(*row) for row in rows)

    def section(self, key: str, words: str) -> list[str]:
        """The passages under the same heading of the same document that hold these words."""
        return [row["key"] for row in self._read("section", key=key, words=words)]

    def passages(self, keys: Iterable[str]) -> list[dict[str, Any]]:
        scope = {"space": self._space.name, "linked": bool(self._space.edition)}
        return list(self._read("passages", keys=list(keys), **scope)[0]["passages"])

    def _candidate(self, row: list[Any]) -> Candidate:
        named = [(key.removeprefix(self._prefix), *rest) for key, *rest in row[4]]
        names = {name: weight for name, _, weight in named}
        about = {name: weight for name, is_about, weight in named if is_about}
        return Candidate(*_measured(*row[:4]), names, about, *row[5:])

    def _read(self, name: str, **params: Any) -> list[dict[str, Any]]:
        query = statement(f"documents_search.{name}")
        return self._space.records.read(query, {**self._indexes, **params})


def _measured(
    key: str, similarity: float | None, held: Iterable[str], length: int
) -> tuple[str, float, frozenset[str], int]:
    return key, cosine(similarity), frozenset(map(str.strip, held)), length


def cosine(similarity: float | None) -> float:
    """Neo4j's similarity runs from 0 to 1."""
    return 0.0 if similarity is None else 2 * similarity - 1


def _neighbour(row: list[Any], ends: Mapping[str, list[Any]]) -> Neighbour:
    links = sorted(Link._make((*ends[key], *rest)) for key, *rest in row[6] if key in ends)
    return Neighbour(Candidate(*_measured(*row[:4])), cosine(row[4]), bool(row[5]), links)


def _measures(probe: Probe) -> dict[str, Any]:
    return {"terms": [f" {term} " for term in probe.terms], "vector": probe.vector}


def _queries(probe: Probe) -> list[str]:
    return [" ".join(probe.terms)] if probe.terms else []
