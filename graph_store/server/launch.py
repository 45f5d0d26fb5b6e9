"""Bringing a server up. The caller holds the folder's lock."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import replace

from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.failures import NO_ROOM
from clew.graph_store.progress import Progress, notify
from clew.graph_store.server.cache import fetch
from clew.graph_store.server.configuration import HEAP, free_port, java_options, write_settings
from clew.graph_store.server.folder import Identity, Run, ServerFolder, write_private
from clew.graph_store.server.java import java_for, newest_runnable
from clew.graph_store.server.processes import is_running, spawn
from clew.graph_store.server.releases import release_named
from clew.graph_store.server.shutdown import shut_down
from clew.graph_store.server.torn_logs import mend_logs

_ADVICE = ("Run with '--verbose'", "WARNING: ")
"""Lines of the log that give no reason."""
START_SECONDS = 300
_LEAST_FREE_BYTES = 2**24


def bring_up(folder: ServerFolder, first_release: str | None, progress: Progress) -> Identity:
    """Start whatever is not running, and return once the database takes queries."""
    identity = folder.identity() or _new_identity(folder, first_release)
    run = folder.run()
    if run is None or not is_running(run.pid, run.token):
        if run is not None:
            notify(progress, "Neo4j did not stop cleanly. Its stale lock was taken over.")
        identity, run = _start_neo4j(folder, identity, progress)
    if not is_running(run.watchdog_pid, run.token):
        module = "clew.graph_store.server.watchdog"
        command = [sys.executable, "-m", module, str(folder.path), str(run.pid), run.token]
        run = replace(run, watchdog_pid=spawn(command, run.token, folder.log))
        folder.save_run(run)
    if not run.ready:
        try:
            _await_start(folder, identity, run, progress)
            _check_database(folder, identity)
        except ClewError:
            shut_down(folder)
            if not mend_logs(folder.data):
                raise
            notify(progress, "A full disk had torn the end of Neo4j's log. It was mended.")
            return bring_up(folder, first_release, progress)
        folder.save_run(replace(run, ready=True))
    return identity


def _new_identity(folder: ServerFolder, version: str | None) -> Identity:
    if _has_data(folder):
        raise folder.identity_lost()
    return Identity(version or newest_runnable().version, free_port(), secrets.token_hex(16))


def _has_data(folder: ServerFolder) -> bool:
    return (folder.data / "databases" / "system").exists()


def _stage(identity: Identity) -> str:
    return f"Starting Neo4j {identity.release}"


def _start_neo4j(
    folder: ServerFolder, identity: Identity, progress: Progress
) -> tuple[Identity, Run]:
    release = release_named(identity.release)
    java = java_for(release)
    jars = fetch(release.version, release.jars(), progress)
    progress(_stage(identity), 0, None)
    identity = replace(identity, port=free_port(identity.port))
    settings = write_settings(folder, release, identity.port)
    folder.save_identity(identity)

    folder.log.write_bytes(b"")
    jvm = [java.executable, *java_options(java, release), "-cp", str(jars / "*")]
    environment = {**os.environ, "NEO4J_HOME": str(folder.path), "NEO4J_CONF": str(folder.conf)}
    if not _has_data(folder):
        _set_password(folder, identity.password, jvm, environment)
    token = secrets.token_hex(16)
    command = [*jvm, f"-Xmx{settings[HEAP]}", f"-Dclew.run={token}", release.main_class]
    command += [f"--home-dir={folder.path}", f"--config-dir={folder.conf}", "--console-mode"]
    run = Run(token, spawn(command, token, folder.log, environment))
    folder.save_run(run)
    return identity, run


def _set_password(
    folder: ServerFolder, password: str, jvm: list[str], environment: dict[str, str]
) -> None:
    # Other users can read a command line, so Java takes these arguments from a file.
    arguments = folder.path / "arguments"
    write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    try:
        with folder.log.open("ab") as log:
            result = subprocess.run(
                [*jvm, "-XX:TieredStopAtLevel=1", f"@{arguments.name}"],
                cwd=folder.path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
    finally:
        arguments.unlink()
    if result.returncode:
        raise _failure(folder)


def _await_start(folder: ServerFolder, identity: Identity, run: Run, progress: Progress) -> None:
    patience = time.monotonic() + START_SECONDS
    while not any(line.endswith(" Started.") for line in _log_lines(folder)):
        if not is_running(run.pid, run.token):
            raise _failure(folder)
        if time.monotonic() > patience:
            raise ClewError(f"Neo4j did not start within {START_SECONDS} s. See {folder.log}")
        time.sleep(0.1)
    progress(_stage(identity), 1, 1)


def _check_database(folder: ServerFolder, identity: Identity) -> None:
    """Neo4j says that it has started even when it could not open its database."""
    credentials = identity.credentials
    auth = (credentials.username, credentials.password)
    try:
        with (
            GraphDatabase.driver(credentials.uri, auth=auth) as driver,
            driver.session(database="neo4j") as session,
        ):
            session.run("RETURN 1").consume()
    except AuthError as error:
        raise UserError(
            f"Neo4j refuses the password in {folder.identity_file}. "
            "If you changed the password, change it in that file too."
        ) from error
    except (DriverError, Neo4jError) as error:
        if full := _full_disk(folder):
            raise full from error
        debug_log = folder.path / "logs" / "debug.log"
        raise ClewError(f"Neo4j could not open its database. See {debug_log}") from error


def _log_lines(folder: ServerFolder) -> list[str]:
    return folder.log.read_text("utf-8", errors="replace").splitlines()


def _full_disk(folder: ServerFolder) -> UserError | None:
    """On a full disk the log may be empty too."""
    is_logged = any(words in line for line in _log_lines(folder) for words in NO_ROOM)
    if not is_logged and shutil.disk_usage(folder.path).free >= _LEAST_FREE_BYTES:
        return None
    return UserError(
        f"Neo4j did not start: there is no room to write in {folder.path}. "
        "Free some disk space, and run the command again."
    )


def _failure(folder: ServerFolder) -> ClewError:
    """Quotes the deepest cause in the log, else its first error, else its last line."""
    if full := _full_disk(folder):
        return full
    lines = [line for line in _log_lines(folder) if line and not line[0].isspace()]
    lines = [line for line in lines if not line.startswith(_ADVICE)]
    causes = [line.split(": ", 2)[-1] for line in lines if line.startswith("Caused by: ")]
    errors = [line.partition(" ERROR ")[2] for line in lines if " ERROR " in line]
    reason = (causes[-1:] or errors[:1] or lines[-1:] or ["it ended without a word"])[0]
    return ClewError(f"Neo4j did not start: {reason[:300].rstrip('.')}. See {folder.log}")
