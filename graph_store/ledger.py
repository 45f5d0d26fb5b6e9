"""One user's told facts in one space. Nothing else reads or writes them, so scope is kept here."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from clew.cypher.statements import statement
from clew.graph_store.connection import Row, Transaction
from clew.graph_store.space import Space
from clew.graph_store.told import Part, Thing, Told

T = TypeVar("T")
ALL = 2**31 - 1
_PLAIN = tuple(field.name for field in fields(Told) if field.name != "parts")
_Run = Callable[[str, dict[str, Any]], list[Row]]


class Cued(NamedTuple):
    facts: list[Told]
    capped: set[str]
    """The cues that may have older facts than these."""


def turn_cue(turn: str) -> str:
    return f"turn:{turn}"


def ended_cue(id: str) -> str:
    """Finds the facts that this one superseded."""
    return f"ended:{id}"


class Ledger:
    def __init__(self, space: Space, user: str, run: _Run | None = None) -> None:
        self._space, self._user = space, user
        self._owner = owner_of(space.name, user)
        self._run: _Run = run or space.records.read

    def cued(self, cues: Iterable[str], limit: int) -> Cued:
        """Each cue's newest facts, in one query whose cost does not depend on the others."""
        keys = {self._key(cue): cue for cue in cues}
        if not keys:
            return Cued([], set())
        [row] = self._query("cued", keys=list(keys), limit=limit)
        return Cued(_facts(row), {keys[key] for key in row["capped"]})

    def newest(self, limit: int) -> list[Told]:
        return _facts(self._query("newest", limit=limit)[0])

    def by_id(self, ids: Iterable[str]) -> list[Told]:
        return _facts(self._query("by_id", ids=list(ids))[0])

    def changing(self, change: Callable[[Ledger], T]) -> T:
        """Read and write as one transaction, while this user's other changes wait."""

        def work(transaction: Transaction) -> T:
            ledger = Ledger(self._space, self._user, transaction.run)
            ledger._query("lock")
            return change(ledger)

        return self._space.records.transact(work)

    def write(
        self, new: Sequence[Told] = (), changed: Sequence[Told] = (), gone: Sequence[Told] = ()
    ) -> None:
        """Only inside `changing`."""
        if changed or gone:
            self._query("remove", ids=[fact.id for fact in (*changed, *gone)])
        if new or changed:
            rows = [self._stored(fact) for fact in (*new, *changed)]
            self._query("add", facts=rows, space=self._space.name, user=self._user)

    def _query(self, name: str, **params: Any) -> list[Row]:
        return self._run(statement(f"told.{name}"), {"owner": self._owner, **params})

    def _key(self, cue: str) -> str:
        return _digest(self._owner, cue)

    def _stored(self, fact: Told) -> dict[str, Any]:
        things = [part.thing for part in fact.parts]
        properties = {name: getattr(fact, name) for name in _PLAIN} | {
            "roles": [part.role for part in fact.parts],
            "things": [thing.id for thing in things],
            "names": [thing.name for thing in things],
            "nouns": [thing.noun for thing in things],
            "named": [thing.named for thing in things],
        }
        return {"properties": properties, "keys": cue_keys(self._owner, properties)}


def owner_of(space: str, user: str) -> str:
    return _digest(space, user)


def cue_keys(owner: str, stored: Mapping[str, Any]) -> list[str]:
    """Those of the `ClewCue` records that lead to a fact with these properties."""
    cues = {*stored["cues"], *map(turn_cue, stored["turns"])}
    cues |= {ended_cue(stored["ended_by"])} if stored.get("ended_by") else set()
    return [_digest(owner, cue) for cue in sorted(cues)]


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _facts(row: Row) -> list[Told]:
    """Newest first."""
    return sorted(map(_fact, row["facts"]), key=lambda fact: -fact.order)


def _fact(stored: dict[str, Any]) -> Told:
    things = map(Thing, stored["things"], stored["names"], stored["nouns"], stored["named"])
    plain = {name: stored[name] for name in _PLAIN if name in stored}
    plain |= {name: tuple(stored[name]) for name in ("turns", "cues")}
    for name in ("since", "until", "learned"):
        plain[name] = stored[name] and datetime.fromisoformat(stored[name].partition("[")[0])
    return Told(parts=tuple(map(Part, stored["roles"], things)), **plain)
