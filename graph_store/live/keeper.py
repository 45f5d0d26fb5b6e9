"""When an attached graph is looked at: before a turn, and in the background."""

import atexit
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress

from clew.cypher.statements import statement
from clew.graph_store.errors import ClewError
from clew.graph_store.live import rounds
from clew.graph_store.live.counting import recount
from clew.graph_store.space import Space

SMALL = 20_000
"""A database of up to this many nodes and relationships is read through for every question."""
_SIZE = statement("attach.count_all")


class Keeper:
    """Thread-safe."""

    def __init__(self, space: Space, community_size: int, seconds: float) -> None:
        self._space, self._community_size, self._seconds = space, community_size, seconds
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self._due = 0.0
        self.is_small = False
        self.failure: str | None = None
        """Why the last round failed."""

    def keep_up(self) -> None:
        """Count a small graph now, and go round in the background if that may be due."""
        space = self._space
        if space.source != "attached":
            return
        self.is_small = sum(sum(x.values()) for x in space.domain.read(_SIZE)) <= SMALL
        if self.is_small:
            recount(space, self._seconds)
        with self._lock:
            if time.monotonic() >= self._due and not (self._thread and self._thread.is_alive()):
                self._due = time.monotonic() + rounds.SOON_SECONDS
                self._thread = threading.Thread(target=self._go_round, name="clew", daemon=True)
                self._thread.start()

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
