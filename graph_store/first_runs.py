"""Neo4j plans a new query text once for each thread that sends it before its plan is cached."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 2.0
"""A first run that takes longer is probably past its planning, so the others go ahead."""
_REMEMBERED = 1_000


class FirstRuns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._done: dict[str, threading.Event] = {}

    @contextmanager
    def in_turn(self, query: str) -> Iterator[None]:
        """Let the first run of a text end before others of the same text start."""
        with self._lock:
            done = self._done.get(query)
            is_first = done is None
            if done is None:
                if len(self._done) >= _REMEMBERED:
                    del self._done[next(iter(self._done))]
                done = self._done[query] = threading.Event()
        if not is_first:
            done.wait(PATIENCE_SECONDS)
        try:
            yield
        finally:
            done.set()
