"""Keeping Python's cycle collector from rescanning what is not garbage."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def spare_the_collector() -> None:
    """For a process of Clew's own, most of whose objects come from imports and live to its end."""
    gc.set_threshold(200_000)
    atexit.register(_skip_the_last_scan)


def _skip_the_last_scan() -> None:
    if "torch" not in sys.modules:  # Its extensions print a list of all that was not freed.
        gc.freeze()


@contextmanager
def collector_paused() -> Iterator[None]:
    """A graph is a great many small containers with no cycles; rescanning them wastes seconds."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_the_new() -> None:
    """Free the cycles made since the last call. The driver leaves a write's rows in one."""
    gc.collect(0)
