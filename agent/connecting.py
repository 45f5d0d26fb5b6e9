"""Which servers hold the graph and the records."""

import json
from functools import partial
from pathlib import Path

from clew.agent.settings import Settings
from clew.graph_store.connection import Connection, Driver
from clew.graph_store.credentials import Credentials
from clew.graph_store.profile import digest
from clew.graph_store.progress import Progress
from clew.graph_store.server import ManagedServer
from clew.graph_store.server.folder import write_private
from clew.graph_store.space import Space
from clew.graph_store.store import Store, attached_spaces, database_id


def managed_server(settings: Settings) -> ManagedServer:
    return ManagedServer(settings.home, idle_minutes=settings.idle_minutes)


def open_store(settings: Settings, progress: Progress, driver: Driver | None = None) -> Store:
    if settings.neo4j_uri is None and driver is None:
        managed = _managed(settings, progress)
        return Store(managed, managed, _finish)
    password = settings.neo4j_password.get_secret_value()
    uri = "your driver's address" if driver else str(settings.neo4j_uri)
    credentials = Credentials(uri, settings.neo4j_username, password, settings.neo4j_database)
    own = Connection(credentials, driver=driver, progress=progress)
    is_local = settings.records == "local" or _was_local(settings, own, progress)
    return Store(own, _managed(settings, progress) if is_local else own, _finish)


def note_attached(settings: Settings, store: Store) -> None:
    """Remember that this space's records are local, so that no later command, whatever its
    variables, puts them on the user's server."""
    if store.domain is not store.records:
        server = {"uri": store.domain.credentials.uri, "id": database_id(store.domain)}
        _write_note(settings, settings.space, server)


def note_dropped(settings: Settings, store: Store, space: str) -> None:
    if store.domain is not store.records or settings.neo4j_uri is None:
        _note(settings, space).unlink(missing_ok=True)


def _was_local(settings: Settings, own: Connection, progress: Progress) -> bool:
    if not (_notes(settings) / "all").exists() and managed_server(settings).status().uri:
        _managed(settings, progress).close()
    if not (note := _note(settings, settings.space)).exists():
        return False
    server = json.loads(note.read_bytes())
    return not server or server["uri"] == own.credentials.uri or server["id"] == database_id(own)


def _write_note(settings: Settings, space: str, server: dict[str, str]) -> None:
    note = _note(settings, space)
    note.parent.mkdir(parents=True, exist_ok=True)
    write_private(note, json.dumps(server))


def _notes(settings: Settings) -> Path:
    return settings.home / "server" / "attached"


def _note(settings: Settings, space: str) -> Path:
    return _notes(settings) / f"{digest(space)}.json"


def _finish(space: Space) -> None:
    from clew.agent.documents.loading import finish

    finish(space)


def _managed(settings: Settings, progress: Progress) -> Connection:
    server = managed_server(settings)
    start = partial(server.start, progress)
    managed = Connection(start(), revive=start, on_use=server.touch, progress=progress)
    if not (all_noted := _notes(settings) / "all").exists():
        # A home from before there were notes: its records say which spaces are attached.
        for space in attached_spaces(managed):
            _write_note(settings, space, {})
        all_noted.parent.mkdir(exist_ok=True)
        all_noted.touch()
    return managed
