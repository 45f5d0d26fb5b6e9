"""The managed server of one home.

Every command passes through here, so the modules that start a server are imported only when one
has to be started.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import UserError, is_disk_full, no_room
from clew.graph_store.progress import Progress, silent
from clew.graph_store.server.folder import USERNAME, ServerFolder
from clew.graph_store.server.processes import is_running
from clew.graph_store.server.shutdown import shut_down

FOREVER_SECONDS = 10 * 365 * 24 * 3600


@dataclass(frozen=True)
class ServerStatus:
    """`release`, `uri` and `password` are None until the home's first start."""

    running: bool
    release: str | None
    uri: str | None
    username: str
    password: str | None = field(repr=False)
    pid: int | None
    log: Path


class ManagedServer:
    """A Neo4j on loopback that all the threads and processes that use `home` share.

    It stops `idle_minutes` after the last `start` or `touch`, or never if that is 0. A new home
    gets `release`, by default the newest that the installed Java can run, and keeps it until
    `upgrade`.
    """

    def __init__(self, home: Path, *, idle_minutes: float = 30, release: str | None = None) -> None:
        if not idle_minutes >= 0:
            raise UserError(f"The idle time must be 0 minutes or more, not {idle_minutes}.")
        self._folder = ServerFolder(home.expanduser().absolute() / "server")
        self._idle_seconds = min(idle_minutes * 60, FOREVER_SECONDS) or FOREVER_SECONDS
        self._first_release = release

    def start(self, progress: Progress = silent) -> Credentials:
        """Return once the server takes queries, fetching and starting it if need be."""
        folder = self._folder
        with self._explained():
            self.touch()
            run = folder.run()
            if (
                run is not None
                and run.ready
                and is_running(run.pid, run.token)
                and is_running(run.watchdog_pid, run.token)
                and (identity := folder.identity())
            ):
                return identity.credentials

            from clew.graph_store.server.launch import bring_up

            with folder.lock(progress):
                self.touch()
                identity = bring_up(folder, self._first_release, progress)
                self.touch()
            return identity.credentials

    def touch(self) -> None:
        """Note that the server is in use. Work that may outlast the idle time repeats this."""
        self._folder.keep_for(self._idle_seconds)

    def stop(self) -> bool:
        """Return once the server has stopped. False if it was not running."""
        if not self._folder.path.exists():
            return False
        with self._explained(), self._folder.lock():
            return shut_down(self._folder)

    def status(self) -> ServerStatus:
        """Starts nothing, and does not count as use."""
        with self._explained():
            identity, run = self._folder.identity(), self._folder.run()
        pid = run.pid if run and is_running(run.pid, run.token) else None
        return ServerStatus(
            running=pid is not None,
            release=identity.release if identity else None,
            uri=identity.credentials.uri if identity else None,
            username=USERNAME,
            password=identity.password if identity else None,
            pid=pid,
            log=self._folder.log,
        )

    def upgrade(self, progress: Progress = silent) -> ServerStatus:
        """Move the home to the newest release that Java can run, and leave the server running.

        Raises `UserError` if there is a newer release and Java is too old for it. If the new
        release does not start, the home is put back as it was.
        """
        from clew.graph_store.server.upgrade import upgrade

        with self._explained(), self._folder.lock(progress):
            if identity := self._folder.identity():
                upgrade(self._folder, identity, progress)
            self.touch()
        self.start(progress)
        return self.status()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if is_disk_full(error):
                raise no_room(error, self._folder.path) from error
            raise UserError(
                f"Cannot run Neo4j in {self._folder.path}: {error}. "
                "CLEW_HOME must be a folder that you can write to."
            ) from error
