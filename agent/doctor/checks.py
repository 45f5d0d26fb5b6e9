"""The result of one check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from clew.graph_store.errors import ClewError

State = Literal["ok", "warning", "failed"]
Finding = tuple[State, str]


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    text: str
    """What was found and, unless it is `ok`, how to mend it."""


def attempt(name: str, check: Callable[[], Finding]) -> Check:
    """Clew's own errors already name their remedy."""
    try:
        return Check(name, *check())
    except ClewError as error:
        return Check(name, "failed", str(error))
