"""When an attached graph is looked at: for each turn, before a denial, and in the background."""

import atexit
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress

from clew.cypher.statements import statement
from clew.graph_store.errors import ClewError
from clew.graph_store.failures import QueryTimeout
from clew.graph_store.live import rounds
from clew.graph_store.live.counting import recount
from clew.graph_store.live.looking import Said, look
from clew.graph_store.space import Outdated, Space

SMALL = 20_000
"""A database of up to this many nodes and relationships is read through for every question."""
SEARCH_SECONDS = 10
_SIZE = statement("attach.count_all")


class Keeper:
    """Thread-safe."""

    def __init__(self, space: Space, community_size: int, seconds: float) -> None:
        self._space, self._community_size, self._seconds = space, community_size, seconds
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self._due = self._too_slow_until = 0.0
        self._is_small = False
        self.failure: str | None = None
        """Why the last round failed."""

    def keep_up(self) -> None:
        """Count a small graph now, and go round in the background if that may be due."""
        space = self._space
        if space.source != "attached":
            return
        self._is_small = sum(sum(x.values()) for x in space.domain.read(_SIZE)) <= SMALL
        if self._is_small:
            recount(space, self._seconds)
        with self._lock:
            if time.monotonic() >= self._due and not (self._thread and self._thread.is_alive()):
                self._due = time.monotonic() + rounds.SOON_SECONDS
                self._thread = threading.Thread(target=self._go_round, name="clew", daemon=True)
                self._thread.start()

    def check(self, said: Said) -> None:
        look(self._space, said, self._is_small, self._seconds)

    def search(self, said: Said) -> str | None:
        """Read a large graph through. Raises `Outdated` if it holds what the records lacked, and
        returns a warning if that takes too long."""
        if self._is_small:
            return None
        if time.monotonic() >= self._too_slow_until:
            seconds = min(self._seconds, SEARCH_SECONDS)
            with suppress(QueryTimeout):
                if recount(self._space, seconds) | look(self._space, said, True, seconds):
                    raise Outdated("The graph keeps changing. Ask again.")
                return None
            self._too_slow_until = time.monotonic() + rounds.SELDOM_SECONDS
        return "The graph is too large to search at once, so I may have missed a recent change."

    def stop(self) -> None:
        """Leave a round after the batch in hand."""
        with self._lock:
            self._stopped.set()
            if self._thread:
                self._thread.join()
            self._stopped.clear()

    def _go_round(self) -> None:
        def unless_stopped(stage: str, done: int, total: int | None) -> None:
            if self._stopped.is_set():
                raise CancelledError

        atexit.register(self.stop)
        try:
            with suppress(CancelledError):
                rounds.go_round(self._space, self._community_size, unless_stopped)
            self.failure = None
        except ClewError as error:
            self.failure = f"Clew could not catch up with the graph: {error}"
        finally:
            atexit.unregister(self.stop)
