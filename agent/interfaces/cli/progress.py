"""Progress on standard error: a bar on a terminal, and otherwise a line now and then."""

from __future__ import annotations

import sys
import threading
import time
from typing import TYPE_CHECKING

from clew.graph_store.progress import NOTICE

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LINES = 5


class ProgressDisplay:
    """Shows one stage at a time. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._stage: str | None = None
        self._bar: Progress | None = None
        self._written = 0.0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        title = stage[:1].upper() + stage[1:]
        with self._lock:
            if stage.startswith(NOTICE):
                self.clear()
                self._write(stage)
                return
            if stage != self._stage:
                self.clear()
                self._stage = stage
                self._begin(title)
            if self._bar:
                self._bar.update(self._bar.task_ids[0], completed=done, total=total)
            elif time.monotonic() - self._written > SECONDS_BETWEEN_LINES and done != total:
                self._write(f"{title}: {done / total:.0%}" if total else f"{title}: {done:,}")
            if done == total:
                self._stop_bar()

    def clear(self) -> None:
        with self._lock:
            self._stop_bar()
            self._stage = None

    def _begin(self, title: str) -> None:
        if not sys.stderr.isatty():
            self._write(f"{title}...")
            return
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._bar.add_task(title, total=None)
        self._bar.start()

    def _stop_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _write(self, line: str) -> None:
        print(line, file=sys.stderr, flush=True)
        self._written = time.monotonic()
