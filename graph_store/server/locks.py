"""Locks between processes. The system frees one when its holder dies, so none is left stale."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clew.graph_store.progress import Progress, notify


@contextmanager
def holding(path: Path, work: str, progress: Progress) -> Iterator[None]:
    """`work` is named in the notice that a holder who died has been taken over from."""
    from filelock import FileLock  # Slow to import, and a running server needs no lock.

    mark = path.with_name(f"{path.name}.held")
    with FileLock(path):
        if mark.exists():
            notify(progress, f"An earlier {work} was cut short. Its lock was taken over.")
        with suppress(OSError):  # A server on a full disk must still be stoppable.
            mark.touch()
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)
