"""What a managed server keeps on disk, under `<home>/server`."""

import json
import os
import time
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress, silent
from clew.graph_store.server.locks import holding

USERNAME = "neo4j"


@dataclass(frozen=True)
class Identity:
    """What stays the same from one start to the next."""

    release: str
    port: int
    password: str = field(repr=False)

    @property
    def credentials(self) -> Credentials:
        return Credentials(f"bolt://127.0.0.1:{self.port}", USERNAME, self.password)


@dataclass(frozen=True)
class Run:
    """The latest start. Its processes may since have died."""

    token: str
    """On the command line of both processes, which tells them from later owners of their ids."""
    pid: int
    watchdog_pid: int | None = None
    ready: bool = False


class ServerFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path / "data"
        self.conf = path / "conf"
        self.custom_settings = path / "custom.conf"
        self.log = path / "server.log"
        self.identity_file = path / "server.json"
        self._run_file = path / "run.json"
        self._deadline_file = path / "deadline"

    def lock(self, progress: Progress = silent) -> AbstractContextManager[object]:
        """Held by whoever starts or stops the server."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return holding(self.path / "lock", "start or stop of Neo4j", progress)

    def identity(self) -> Identity | None:
        try:
            return Identity(**json.loads(self.identity_file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise self.identity_lost() from error

    def identity_lost(self) -> UserError:
        return UserError(
            f"{self.identity_file}, which holds the database's password, is missing or damaged. "
            f"Restore it, or move {self.path} away to start with an empty database."
        )

    def save_identity(self, identity: Identity) -> None:
        write_private(self.identity_file, json.dumps(asdict(identity)))

    def run(self) -> Run | None:
        try:
            return Run(**json.loads(self._run_file.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def save_run(self, run: Run) -> None:
        write_private(self._run_file, json.dumps(asdict(run)))

    def forget_run(self) -> None:
        self._run_file.unlink(missing_ok=True)

    def keep_for(self, seconds: float) -> None:
        """Set the idle deadline. It is a file's time stamp, so that this is one atomic call."""
        deadline = time.time() + seconds
        try:
            os.utime(self._deadline_file, (deadline, deadline))
        except FileNotFoundError:
            if self.path.is_dir():
                self._deadline_file.touch()
                os.utime(self._deadline_file, (deadline, deadline))

    def seconds_left(self) -> float:
        try:
            return self._deadline_file.stat().st_mtime - time.time()
        except FileNotFoundError:
            return 0


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    draft = path.with_name(f"{path.name}.new")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    draft.replace(path)
