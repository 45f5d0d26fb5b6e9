"""The memory of one user in one space."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from clew.agent.language.referents import Recent
from clew.agent.language.syntax.analysis import Analysis
from clew.agent.memory.results import (
    Kept,
    Proposal,
    Reading,
    Recollection,
    Substitution,
    Understanding,
)
from clew.graph_store.space import Space
from clew.graph_store.told import Told


class Memory:
    """Cheap to make. Times carry a zone."""

    def __init__(self, space: Space, user: str) -> None:
        self._space, self._user = space, user

    def understand(
        self, analysis: Analysis, window: Sequence[Recent], now: datetime
    ) -> Understanding:
        """The readings of a message, given the turns before it, newest first. Writes nothing."""
        raise NotImplementedError

    def keep(self, reading: Reading, turn: str, now: datetime) -> Kept:
        raise NotImplementedError

    def keep_checked(self, proposals: Iterable[Proposal], turn: str, now: datetime) -> Kept:
        """Keep facts that a chat model proposed and the caller has checked against the message."""
        raise NotImplementedError

    def answer(
        self,
        analysis: Analysis,
        now: datetime,
        ask_graph: Callable[[str], Sequence[str]] | None = None,
    ) -> Recollection | None:
        """None if nothing told answers the question and it is not personal."""
        raise NotImplementedError

    def substitutions(self, analysis: Analysis, now: datetime) -> list[Substitution]:
        """The phrases of a question that stand for told names, in order."""
        raise NotImplementedError

    def matching(self, analysis: Analysis, start: int, end: int) -> list[Told]:
        """The facts, past ones included, that the tokens from `start` up to `end` speak of."""
        raise NotImplementedError

    def facts(self, limit: int = 50) -> list[Told]:
        """Newest first."""
        raise NotImplementedError

    def get(self, id: str) -> Told | None:
        raise NotImplementedError

    def told_in(self, turn: str) -> list[Told]:
        raise NotImplementedError

    def forget(self, ids: Iterable[str]) -> list[Told]:
        """Delete these facts, and return them."""
        raise NotImplementedError

    def forget_turns(self, turns: Iterable[str]) -> list[Told]:
        """Drop these sources. Returns the facts that had no other, which are deleted."""
        raise NotImplementedError

    def forget_all(self) -> list[Told]:
        raise NotImplementedError
