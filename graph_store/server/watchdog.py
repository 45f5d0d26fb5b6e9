"""The small process that stops a server once it is idle, or once its home is gone."""

import sys
import time
from dataclasses import replace
from pathlib import Path

from clew.graph_store.server.folder import ServerFolder
from clew.graph_store.server.processes import is_running, terminate

POLL_SECONDS = 2


def watch(folder: ServerFolder, pid: int, token: str) -> None:
    while is_running(pid, token):
        run = folder.run()
        if run is None or run.token != token:
            terminate(pid, token)
        elif folder.seconds_left() <= 0:
            with folder.lock():
                _stop_if_idle(folder, token)
        else:
            time.sleep(POLL_SECONDS)


def _stop_if_idle(folder: ServerFolder, token: str) -> None:
    run = folder.run()
    if run is None or run.token != token:
        return
    # Clients take no lock: they move the deadline and then read `ready`. Doing the same in the
    # opposite order here means that none is handed a server that is about to stop.
    folder.save_run(replace(run, ready=False))
    if folder.seconds_left() > 0:
        folder.save_run(run)
    else:
        terminate(run.pid, token)
        folder.forget_run()


if __name__ == "__main__":
    watch(ServerFolder(Path(sys.argv[1])), int(sys.argv[2]), sys.argv[3])
