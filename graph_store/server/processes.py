"""Processes that outlive the command that started them.

An id alone does not identify a process, since the system hands it out again. Each one here is known
by its id together with a random token on its command line.
"""

import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

GRACE_SECONDS = 60


def is_running(pid: int | None, token: str) -> bool:
    return pid is not None and token in _command_line(pid)


def _command_line(pid: int) -> str:
    if sys.platform == "linux":  # Spares every command the import of psutil.
        try:
            return Path(f"/proc/{pid}/cmdline").read_text("utf-8", errors="replace")
        except OSError:
            return ""
    import psutil

    try:
        return " ".join(psutil.Process(pid).cmdline())
    except psutil.Error:
        return ""


def spawn(
    command: Sequence[str], token: str, log: Path, environment: Mapping[str, str] | None = None
) -> int:
    """Start a process that has no tie to this one's terminal or streams, and return its id."""
    import subprocess
    import threading

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            cwd=log.parent,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=flags,
        )
    # The command line is blank for a moment while the system loads the program.
    while process.poll() is None and not is_running(process.pid, token):
        time.sleep(0.005)
    threading.Thread(target=process.wait, name="clew-reaper", daemon=True).start()
    return process.pid


def terminate(pid: int | None, token: str) -> bool:
    """Ask a process to end, by force after a grace period. False if it was not running."""
    import psutil

    if pid is None or not is_running(pid, token):
        return False
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        process.terminate()
        patience = time.monotonic() + GRACE_SECONDS
        while is_running(pid, token):
            if time.monotonic() > patience:
                process.kill()
            time.sleep(0.05)
    return True
