"""One user's remembered turns in one space."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from clew.cypher.statements import statement
from clew.graph_store.documents.naming import key_prefix
from clew.graph_store.documents.shelf import Vector
from clew.graph_store.profile import digest
from clew.graph_store.space import Space

RECENT = 2_000
"""So many statements are searched by their meaning alone. An older one must share a word."""


class Turn(NamedTuple):
    id: str
    text: str
    conversation: str
    at: str
    seconds: float
    held: int
    """How many terms of the question it holds."""
    states: bool


class Said:
    def __init__(self, space: Space, user: str) -> None:
        self._space, self.user = space, user
        self._owner = digest(space.name, user)

    def record(
        self, turn: str, terms: Collection[str], at: datetime, **properties: str
    ) -> dict[str, Any]:
        return {
            **properties,
            "key": self._key(turn),
            "id": turn,
            "space": self._space.name,
            "user": self.user,
            "owner": self._owner,
            "terms": f" {' '.join(self._own(terms))} ",
            "at": at.isoformat(),
            "seconds": at.timestamp(),
        }

    def embedders(self) -> set[str]:
        """The names of the first and the last, by the alphabet, that made this user's vectors."""
        query = statement("documents_said.embedders")
        return set(self._space.records.read(query, {"owner": self._owner})[0]["embedders"])

    def search(
        self, terms: Iterable[str], vector: Vector | None, embedder: str, limit: int
    ) -> list[Turn]:
        """The best `limit` by their words, and as many by their meaning."""
        own = self._own(terms)
        params = {
            "owner": self._owner,
            "queries": [" ".join(own)] if own else [],
            "terms": [f" {term} " for term in own],
            "vector": vector,
            "embedder": embedder,
            "limit": limit,
            "recent": RECENT if vector else 0,
        }
        rows = self._space.records.read(statement("documents_said.search"), params)[0]["found"]
        return [*map(Turn._make, rows)]

    def around(
        self, turns: Iterable[str], middles: Iterable[str]
    ) -> tuple[list[Turn], dict[str, list[str]]]:
        """These turns, and the statements next to each of the `middles` in its conversation. For
        each of those, the middles that it stands beside."""
        params = {"keys": [*map(self._key, turns)], "middles": [*map(self._key, middles)]}
        [row] = self._space.records.read(statement("documents_said.around"), params)
        beside: dict[str, list[str]] = {}
        for middle, id, *_ in row["found"]:
            beside.setdefault(id, []).extend(filter(None, [middle]))
        return [Turn._make(each[1:]) for each in row["found"]], beside

    def forget(self, turns: Iterable[str] | None) -> int:
        """These turns, or all."""
        query = statement(f"documents_said.forget_{'owner' if turns is None else 'turns'}")
        keys = [self._key(turn) for turn in turns or ()]
        params = {"space": self._space.name, "owner": self._owner, "keys": keys}
        return int(self._space.records.write(query, params)[0]["deleted"])

    def _key(self, turn: str) -> str:
        return f"{key_prefix(self._space.name)}{self._owner}:{turn}"

    def _own(self, terms: Iterable[str]) -> list[str]:
        return [self._owner + term for term in terms]
