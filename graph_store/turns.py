"""The stored turns of a space. Each belongs to one user, and is written with what it taught."""

import json
from collections.abc import Iterable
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
    gist: str | None = None
    """What later turns need to know of it, as JSON. Turns of format 1 have none."""


@dataclass(frozen=True)
class Conversation:
    """Where a conversation stands."""

    turns: tuple[tuple[str, str, str | None], ...] = ()
    """The id, message and gist of its latest turns, newest first."""
    checkpoint: str | None = None
    """Of the workflow, if the last turn stopped to ask the user something."""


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


def turns_holding(space: Space, user: str, texts: Iterable[str]) -> list[TurnRecord]:
    """The user's turns that have any of these texts anywhere, in any letter case."""
    spellings = {
        each for text in texts for each in (text, json.dumps(text, ensure_ascii=False)[1:-1])
    }
    params = {"space": space.name, "user": user, "texts": sorted(spellings)}
    return [_record(row["turn"]) for row in space.records.read(statement("turns.holding"), params)]


def all_turns(space: Space) -> list[TurnRecord]:
    """Every user's, oldest first."""
    rows = space.records.read(statement("turns.all"), {"space": space.name})
    return [_record(row["turn"]) for row in rows]


def rewrite_turns(space: Space, turns: Iterable[TurnRecord]) -> None:
    params = {"space": space.name, "turns": [*map(vars, turns)]}
    space.records.write(statement("turns.rewrite"), params)


def lock_user(space: Space, user: str) -> None:
    """Keep this user's other changes waiting until the transaction ends."""
    space.records.write(statement("turns.lock"), {"space": space.name, "user": user})


def read_conversation(space: Space, user: str, conversation: str, limit: int) -> Conversation:
    params = {"space": space.name, "user": user, "conversation": conversation, "limit": limit}
    [row] = space.records.read(statement("turns.conversation"), params)
    turns = tuple(map(tuple, row["turns"]))
    waits = bool(turns) and row["asked_in"] == turns[0][0]
    return Conversation(turns, row["checkpoint"] if waits else None)


def save_checkpoint(space: Space, user: str, conversation: str, turn: str, state: str) -> None:
    params = {"space": space.name, "user": user, "conversation": conversation}
    space.records.write(statement("turns.checkpoint"), params | {"turn": turn, "state": state})


def drop_checkpoint(space: Space, user: str, conversation: str) -> None:
    params = {"space": space.name, "user": user, "conversation": conversation}
    space.records.write(statement("turns.drop_checkpoint"), params)


def _record(stored: dict[str, Any]) -> TurnRecord:
    own = {field.name for field in fields(TurnRecord)}
    return TurnRecord(**{name: value for name, value in stored.items() if name in own})
