"""Looking up the names of nodes, and the short values of properties, in the records."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.folding import dialled, digits, fold

_WORDS_PER_QUERY = 16
"""Lucene allows 1,024 clauses, and a fuzzy word expands to as many as 50."""
_LONGEST_FUZZY = 40
_BORDER = re.compile(r"(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])")
_NATIONAL = 8
"""The fewest digits that a telephone number has without its country's."""


@dataclass(frozen=True)
class NameHit:
    """A node's name if `key` is set, else a value of `owner`'s `property`."""

    text: str
    folded: str
    key: str | None = None
    labels: tuple[str, ...] = ()
    degree: int = 0
    community: int | None = None
    """The node's leaf community."""
    owner: str | None = None
    """A label, or with `on_edge` a relationship type."""
    property: str | None = None
    on_edge: bool = False
    count: int = 0
    """How many nodes or relationships have the value."""


def text_index(edition: str) -> str:
    return f"clew_names_{edition}"


class Names:
    def __init__(self, records: Connection, edition: str) -> None:
        self._records = records
        self._edition = edition

    def exact(self, folded_phrases: Iterable[str]) -> list[NameHit]:
        """Every name and value that folds to one of these phrases, in one query. A code may be run
        together, and a telephone number grouped in any way."""
        wanted: dict[str, list[str]] = {}
        for phrase in dict.fromkeys(folded_phrases):
            number = dialled(phrase)
            other = phrase.replace(" ", "") if number else _BORDER.sub(" ", phrase)
            for spelling in {phrase, other, number} - {""}:
                wanted.setdefault(spelling, []).append(phrase)
        if not wanted or not self._edition:
            return []
        found = (
            replace(hit, folded=phrase)
            for hit in self._hits("names.exact", {"edition": self._edition, "phrases": [*wanted]})
            for phrase in wanted[hit.folded]
            if hit.folded[0] != "#" or _is_same_number(phrase, hit.text)
        )
        return list(dict.fromkeys(found))

    def gone(self, folded_phrases: Iterable[str]) -> list[NameHit]:
        """The names among these that a node of an attached graph has lost, with its key."""
        params = {"edition": self._edition, "phrases": [f"-{each}" for each in folded_phrases]}
        return [replace(hit, folded=hit.folded[1:]) for hit in self._hits("names.exact", params)]

    def similar(self, words: Iterable[str], limit: int = 40) -> list[NameHit]:
        """The names and values that best share these words, whole or slightly misspelt.

        Each 16 distinct words take one query and give up to `limit` hits, best first.
        """
        if not self._edition:
            return []
        # Folding leaves only lower-case letters and digits, so nothing reads as Lucene syntax.
        terms = list(dict.fromkeys(term for word in words for term in fold(word).split()))
        hits: list[NameHit] = []
        for start in range(0, len(terms), _WORDS_PER_QUERY):
            query = " ".join(map(_clause, terms[start : start + _WORDS_PER_QUERY]))
            params = {"index": text_index(self._edition), "query": query, "limit": limit}
            hits += self._hits("names.similar", params)
        return list(dict.fromkeys(hits))

    def _hits(self, name: str, params: dict[str, Any]) -> list[NameHit]:
        rows = self._records.read(statement(name), params)[0]["hits"]
        return [_hit(*row) for row in rows]


def _hit(text: str, folded: str, key: str | None, *rest: Any) -> NameHit:
    labels, degree, community, owner, property, on_edge, count = rest
    if key is not None:
        return NameHit(text, folded, key, tuple(labels or ()), degree, community)
    return NameHit(text, folded, owner=owner, property=property, on_edge=on_edge, count=count)


def _is_same_number(said: str, stored: str) -> bool:
    short, long = sorted((digits(said), digits(stored)), key=len)
    return short == long or (len(short) >= _NATIONAL and long.endswith(short))


def _clause(word: str) -> str:
    if len(word) < 4 or len(word) > _LONGEST_FUZZY or word.isdigit():
        return word
    return f"{word} {word}~{1 if len(word) < 6 else 2}"
