"""The stored turns of a space. Each belongs to one user, and is written with what it taught."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from clew.cypher.statements import statement
from clew.graph_store.errors import UserError
from clew.graph_store.space import Space


@dataclass(frozen=True)
class TurnRecord:
    id: str
    user: str
    conversation: str
    at: datetime
    question: str
    learn: bool
    result: str
    """The turn's result, as JSON."""
    readings: str
    """What feedback needs to know of its readings and facts, as JSON."""


def find_turn(space: Space, user: str, id: str) -> TurnRecord:
    params = {"space": space.name, "user": user, "id": id}
    rows = space.records.read(statement("turns.one"), params)
    if not rows:
        raise UserError(
            f"User {user!r} has no turn {id!r} in the space {space.name!r}. "
            "`clew history` lists the turns."
        )
    return _record(rows[0]["turn"])


def latest_turns(space: Space, user: str, conversation: str | None, limit: int) -> list[TurnRecord]:
    """Newest first."""
    params = {"space": space.name, "user": user, "conversation": conversation, "limit": limit}
    return [_record(row["turn"]) for row in space.records.read(statement("turns.latest"), params)]


def _record(stored: dict[str, Any]) -> TurnRecord:
    return TurnRecord(**{field.name: stored[field.name] for field in fields(TurnRecord)})
