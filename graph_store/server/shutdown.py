"""Bringing a server down. The caller holds the folder's lock."""

from dataclasses import replace

from clew.graph_store.server.folder import ServerFolder
from clew.graph_store.server.processes import terminate


def shut_down(folder: ServerFolder) -> bool:
    """End the server and its watchdog. False if no server was running."""
    run = folder.run()
    if run is None:
        return False
    try:
        folder.save_run(replace(run, ready=False))
    except OSError:  # On a full disk, this too keeps clients from being handed the server.
        folder.forget_run()
    was_running = terminate(run.pid, run.token)
    terminate(run.watchdog_pid, run.token)
    folder.forget_run()
    return was_running
