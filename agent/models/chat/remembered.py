"""The latest replies, so that a repeated call costs nothing."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

_KEPT = 1024


class Remembered:
    """Thread-safe, and in memory only."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._replies: OrderedDict[Hashable, str] = OrderedDict()

    def get(self, call: Hashable) -> str | None:
        with self._lock:
            if call in self._replies:
                self._replies.move_to_end(call)
            return self._replies.get(call)

    def put(self, call: Hashable, reply: str) -> None:
        with self._lock:
            self._replies[call] = reply
            if len(self._replies) > _KEPT:
                self._replies.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._replies.clear()
