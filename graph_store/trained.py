"""A space's trained models, the examples that are kept for training, and chat models' trials."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clew.cypher.statements import statement
from clew.graph_store.errors import UserError
from clew.graph_store.space import Space


@dataclass(frozen=True)
class KeptExample:
    """A question with the reading that someone vouched for."""

    question: str
    phrase: str
    shape: Sequence[str]
    keys: Sequence[str]
    """Of the nodes that it names."""
    answers: Sequence[str] = ()
    """All of them, where they were given."""


@dataclass(frozen=True)
class StoredModel:
    version: int
    design: str
    weights: bytes


def keep_examples(space: Space, examples: Sequence[KeptExample], event: str | None) -> None:
    """A question that was taught before is replaced. Undoing the event sets them aside."""
    rows = [
        vars(each) | {"id": hashlib.sha256(each.question.encode()).hexdigest()[:24]}
        for each in examples
    ]
    params = {"space": space.name, "examples": rows, "event": event}
    space.records.write(statement("trained.keep_examples"), params)


def kept_examples(space: Space) -> list[KeptExample]:
    [row] = space.records.read(statement("trained.examples"), {"space": space.name})
    return [KeptExample(*fields) for fields in row["examples"]]


def verdicts(space: Space, user: str) -> list[dict[str, Any]]:
    """The turns whose reading the user confirmed or corrected, with the changes, oldest first."""
    return space.records.read(statement("trained.verdicts"), {"space": space.name, "user": user})


def trials_of(space: Space, key: str) -> dict[str, bool]:
    """Whether a chat model was right, by question."""
    rows = space.records.read(statement("trained.trials"), {"space": space.name, "key": key})
    return {each[len(key) : -1]: each[-1] == "+" for row in rows for each in row["trials"]}


def keep_trials(space: Space, key: str, trials: Mapping[str, bool]) -> None:
    stored = [f"{key}{question}{'+' if right else '-'}" for question, right in trials.items()]
    params = {"space": space.name, "key": key, "trials": stored}
    space.records.write(statement("trained.keep_trials"), params)


def save_model(
    space: Space, summary: str, design: str, weights: bytes, *, active: bool
) -> dict[str, Any]:
    """Returns its `version` and its time, `at`."""
    params = {"space": space.name, "id": secrets.token_hex(8), "active": active}
    params |= {"summary": summary, "design": design, "weights": weights}
    rows = space.records.write(statement("trained.save"), params)
    if not rows:
        raise UserError(f"The space {space.name!r} was removed while it was in use.")
    return rows[0]


def list_models(space: Space) -> list[dict[str, Any]]:
    """Each one's `version`, `at`, `summary` and whether it is `active`, oldest first."""
    return space.records.read(statement("trained.list"), {"space": space.name})


def load_model(space: Space, id: str) -> StoredModel | None:
    rows = space.records.read(statement("trained.load"), {"space": space.name, "id": id})
    return StoredModel(**rows[0]) if rows else None


def use_model(space: Space, version: int | None) -> None:
    """None switches them all off."""
    space.refresh()
    params = {"space": space.name, "version": version}
    fits = version is None or 0 < version < 2**63
    if not fits or not space.records.write(statement("trained.use"), params)[0]["found"]:
        raise UserError(f"This space has no model {version}. `clew train --list` lists them.")
