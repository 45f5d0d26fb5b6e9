"""What was learned on a space: beliefs, the events that changed them, and the glossary."""

import json
import secrets
import threading
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from clew.cypher.statements import statement
from clew.graph_store.beliefs import EVERYONE, LABELS, MOST_WINS, PRIORS, WIN, Belief, Key, Kind
from clew.graph_store.connection import Transaction
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.space import Revisions, Space
from clew.graph_store.turns import TurnRecord

MAX_TERM = 200
"""The longest glossary phrase or meaning."""
Cause = Literal["won", "right", "wrong", "answer", "reading", "fact", "teach", "held"]


def term_key(phrase: str) -> str:
    """A glossary term's identity. C++ is not C#."""
    marks = (c for c in phrase if unicodedata.category(c)[0] in "PS" and c != "_")
    return fold(phrase) + "".join(marks)


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Event:
    cause: Cause
    user: str
    text: str
    turn: str | None = None
    id: str = field(default_factory=new_id)
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    undone: bool = False


@dataclass(frozen=True)
class Snapshot:
    """Every wording and name, and the facts that users judged, as of one revision."""

    revision: int = 0
    graph: int = -1
    beliefs: dict[Key, Belief] = field(default_factory=dict)
    terms: tuple[tuple[str, str], ...] = ()
    lessons: dict[str, dict[Key, Belief]] = field(default_factory=dict)
    """By user, the beliefs that have a weight. A user's are replaced only when one of those weights
    changes, so that what is derived from them can be kept. Their wins may be out of date."""

    def lessons_for(self, user: str) -> list[Belief]:
        """The whole space's, then the user's own."""
        owners = dict.fromkeys((EVERYONE, user))
        return [belief for owner in owners for belief in self.lessons.get(owner, {}).values()]

    def with_beliefs(self, revision: int, changed: Sequence[Belief]) -> "Snapshot":
        held = self.beliefs
        kept = {b.key: b for b in changed if b.kind != "fact" or b.weight or b.key in held}
        moved: dict[str, dict[Key, Belief]] = {}
        for key, belief in kept.items():
            if belief.weight != (held[key].weight if key in held else 0):
                moved.setdefault(belief.user, {})[key] = belief
        lessons = self.lessons | {
            user: {key: b for key, b in (self.lessons.get(user, {}) | new).items() if b.weight}
            for user, new in moved.items()
        }
        return replace(self, revision=revision, beliefs=held | kept, lessons=lessons)


class Learning:
    """Thread-safe. Holds a copy of what was learned, checked against the store's revision."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._lock = threading.Lock()
        self._snapshot = Snapshot()

    def snapshot(self, revisions: Revisions) -> Snapshot:
        with self._lock:
            known = self._snapshot
            # The space may have been dropped and made again, and all empty ones have revision 0.
            if known.graph != revisions.graph or not revisions.graph:
                known = Snapshot(graph=revisions.graph)
            if known.revision < revisions.learning:
                [row] = self._read("changed", since=known.revision)
                if 0 < known.revision < row["erased"]:
                    known, [row] = Snapshot(graph=known.graph), self._read("changed", since=0)
                known = known.with_beliefs(revisions.learning, _beliefs(row))
                known = replace(known, terms=tuple(map(tuple, row["terms"])))
            self._snapshot = known
            return known

    def facts(self, wanted: Iterable[Belief]) -> dict[Key, Belief]:
        """Those of the facts that have a record."""
        ids = [belief.id(self._space.name) for belief in wanted]
        return {b.key: b for b in _beliefs(self._read("facts", ids=ids)[0])} if ids else {}

    def write(
        self,
        events: Sequence[tuple[Event, Sequence[Belief]]],
        turn: TurnRecord | None = None,
        said: dict[str, Any] | None = None,
    ) -> None:
        """Store the events with their changes, the turn and its searchable copy, all or nothing."""
        events = [(event, changes) for event, changes in events if changes]
        stored = [
            {**vars(event), "changes": json.dumps([*map(astuple, changes)])}
            for event, changes in events
        ]
        changes = [change for _, each in events for change in each]
        params = self._params(changes) | {"events": stored, "turns": [vars(turn)] if turn else []}
        params["said"] = [said] if said else []
        if not self._space.records.write(statement("learning.write"), params):
            raise UserError(f"The space {self._space.name!r} was removed while it was in use.")

    def undo(self, id: str, user: str) -> None:
        """Take back what one event changed. The event stays, marked as undone."""

        def work(transaction: Transaction) -> None:
            params = {"space": self._space.name, "id": id, "users": [user, EVERYONE]}
            rows = transaction.run(statement("learning.claim_event"), params)
            if not rows:
                raise UserError(f"There is no event {id!r}. `clew learned` lists them.")
            if rows[0]["already"]:
                raise UserError(f"Event {id} is already undone.")
            self._take_back(transaction, [rows[0]["changes"]])

        self._space.records.transact(work)

    def erase(
        self,
        user: str,
        turns: Sequence[str] | None,
        stubs: Sequence[TurnRecord] = (),
        spared: Sequence[str] = (),
    ) -> int:
        """Delete these turns of the user's, or all, with their checkpoints and, but for those
        `spared`, all that they taught. The stubs take the places of some. Returns how many."""

        def work(transaction: Transaction) -> int:
            params = {"space": self._space.name, "user": user, "turns": turns, "spared": spared}
            [taken] = transaction.run(statement("erasing.take_events"), params)
            [gone] = transaction.run(statement("erasing.turns"), params)
            self._take_back(transaction, taken["changes"] if turns else [], stubs)
            transaction.run(statement("erasing.beliefs"), params)
            transaction.run(statement("erasing.checkpoints"), params)
            return int(gone["deleted"])

        return self._space.records.transact(work)

    def unlearn(self, is_barred: Callable[[str], bool]) -> None:
        """Delete every user's events and beliefs whose words are barred."""
        [row] = self._space.records.read(statement("erasing.lessons"), {"space": self._space.name})
        ids = [id for id, text in row["lessons"] if is_barred(text)]
        params = {"space": self._space.name, "ids": ids}
        self._space.records.write(statement("erasing.unlearn"), params)

    def _take_back(
        self, transaction: Transaction, stored: Iterable[str], turns: Sequence[TurnRecord] = ()
    ) -> None:
        changes = [Belief(*change) for each in stored for change in json.loads(each)]
        opposite = [replace(each, weight=-each.weight, wins=-each.wins) for each in changes]
        rest = {"events": [], "turns": [*map(vars, turns)], "said": []}
        transaction.run(statement("learning.write"), self._params(opposite) | rest)

    def events(self, user: str, limit: int, *, wins: bool) -> list[Event]:
        """Newest first. `wins` adds those that only record a turn won."""
        [row] = self._read("events", users=[user, EVERYONE], limit=limit, wins=wins)
        return [Event(**event) for event in row["events"]]

    def beliefs(self, kind: Kind, user: str, limit: int) -> list[Belief]:
        """Strongest first."""
        params = {"space": self._space.name, "users": [user, EVERYONE], "limit": limit}
        query = statement("learning.beliefs", label=LABELS[kind])
        return _beliefs(self._space.records.read(query, params)[0])

    def define(self, phrase: str, meaning: str | None) -> None:
        """Add a glossary term or, with no meaning, remove it."""
        self._space.refresh()
        params = {"space": self._space.name, "folded": term_key(phrase)}
        if meaning is not None:
            params |= {"phrase": phrase, "meaning": meaning}
            self._space.records.write(statement("learning.set_term"), params)
        elif not self._space.records.write(statement("learning.remove_term"), params)[0]["removed"]:
            raise UserError(f"The glossary has no term {phrase!r}. `clew glossary` lists them.")

    def _read(self, name: str, **params: object) -> list[dict[str, Any]]:
        query = statement(f"learning.{name}")
        return self._space.records.read(query, {"space": self._space.name, **params})

    def _params(self, changes: Iterable[Belief]) -> dict[str, Any]:
        totals: dict[Key, Belief] = {}
        for change in changes:
            before = totals.get(change.key, replace(change, weight=0.0, wins=0))
            weight, wins = before.weight + change.weight, before.wins + change.wins
            totals[change.key] = replace(change, weight=weight, wins=wins)
        own = ("kind", "user", "subject", "object", "text")
        rows = [
            {
                "id": change.id(self._space.name),
                "own": {name: getattr(change, name) for name in own},
                "prior": PRIORS[change.kind],
                "weight": float(change.weight),
                "wins": change.wins,
            }
            for change in totals.values()
        ]
        return {"space": self._space.name, "changes": rows, "win": WIN, "most_wins": MOST_WINS}


def _beliefs(row: dict[str, Any]) -> list[Belief]:
    return [Belief(*fields) for fields in row["beliefs"]]
