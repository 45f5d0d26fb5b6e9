"""Java, and the Neo4j servers."""

from contextlib import closing, suppress

from clew.agent.connecting import managed_server
from clew.agent.doctor.checks import Finding
from clew.agent.settings import Settings
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import ClewError
from clew.graph_store.migrations import is_current, stored_format
from clew.graph_store.server.java import java_for, newest_runnable
from clew.graph_store.server.releases import release_named
from clew.graph_store.store import Store

_OLDEST = 5, 26


def check_java(settings: Settings) -> Finding:
    held = managed_server(settings).status().release
    release = release_named(held) if held else newest_runnable()
    java = java_for(release)
    return "ok", f"{java.executable} is Java {java.version}, which runs Neo4j {release.version}."


def check_managed(settings: Settings) -> Finding:
    if credentials := _managed(settings):
        return _check(credentials, holds_records=True)
    release = managed_server(settings).status().release
    state = f"Neo4j {release} is stopped" if release else "It is not set up yet"
    return "ok", f"{state}. The first command that needs it starts it, as `clew db start` does."


def check_own(settings: Settings) -> Finding:
    return _check(_own(settings), holds_records=settings.records != "local")


def stored_embedder(settings: Settings) -> str | None:
    """The model that made the space's vectors, where it has some and its records can be read."""
    with suppress(ClewError):  # The check of the server reports it.
        is_own = settings.neo4j_uri and settings.records != "local"
        if credentials := _own(settings) if is_own else _managed(settings):
            with closing(Connection(credentials)) as records:
                store = Store(records, records)
                spaces = store.spaces() if is_current(stored_format(records)) else []
                if any(space.name == settings.space for space in spaces):
                    space = store.space(settings.space)
                    return space.shelved.embedder if space.passages else None
    return None


def _check(credentials: Credentials, *, holds_records: bool) -> Finding:
    with closing(Connection(credentials)) as connection:
        version = str(connection.read(statement("doctor.version"))[0]["version"])
        found = stored_format(connection) if holds_records else 0
    text = f"Neo4j {version} answers at {credentials.uri}."
    numbers = [int(part) for part in version.replace("-", ".").split(".") if part.isdigit()]
    if tuple(numbers[:2]) < _OLDEST:
        return "failed", f"{text} Clew needs 5.26 or later: upgrade it, or unset NEO4J_URI."
    if found and not is_current(found):
        text += " The next command brings an older Clew's records there up to date."
    return "ok", text


def _own(settings: Settings) -> Credentials:
    password = settings.neo4j_password.get_secret_value()
    return Credentials(
        str(settings.neo4j_uri), settings.neo4j_username, password, settings.neo4j_database
    )


def _managed(settings: Settings) -> Credentials | None:
    """None unless it runs."""
    status = managed_server(settings).status()
    if not (status.running and status.uri and status.password):
        return None
    return Credentials(status.uri, status.username, status.password)
