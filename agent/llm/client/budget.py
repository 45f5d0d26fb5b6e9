"""What one turn may spend on a model."""

import threading
import time

from clew.agent.settings import Settings


class Budget:
    """Thread-safe. Tokens are set aside before a request, so parallel ones cannot overspend."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._ends = time.monotonic() + settings.turn_seconds
        self._set_aside = 0
        self.calls = 0
        self.tokens = 0

    @property
    def seconds_left(self) -> float:
        return self._ends - time.monotonic()

    def reserve(self, tokens: int) -> str | None:
        """Count a request that may take this many tokens, or name the limit that forbids it."""
        settings = self._settings
        with self._lock:
            if self.calls >= settings.turn_calls:
                return f"turn_calls = {settings.turn_calls}"
            if self.tokens + self._set_aside + tokens > settings.turn_tokens:
                return f"turn_tokens = {settings.turn_tokens}"
            if self.seconds_left <= 0:
                return f"turn_seconds = {settings.turn_seconds:g}"
            self.calls += 1
            self._set_aside += tokens
            return None

    def settle(self, reserved: int, spent: int) -> None:
        with self._lock:
            self._set_aside -= reserved
            self.tokens += spent
