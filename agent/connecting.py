"""Which servers hold the graph and the records."""

from functools import partial

from clew.agent.settings import Settings
from clew.graph_store.connection import Connection, Driver
from clew.graph_store.credentials import Credentials
from clew.graph_store.progress import Progress
from clew.graph_store.server import ManagedServer
from clew.graph_store.store import Store


def managed_server(settings: Settings) -> ManagedServer:
    return ManagedServer(settings.home, idle_minutes=settings.idle_minutes)


def open_store(settings: Settings, progress: Progress, driver: Driver | None = None) -> Store:
    if settings.neo4j_uri is None and driver is None:
        managed = _managed(settings, progress)
        return Store(managed, managed)
    password = settings.neo4j_password.get_secret_value()
    uri = "your driver's address" if driver else str(settings.neo4j_uri)
    credentials = Credentials(uri, settings.neo4j_username, password, settings.neo4j_database)
    own = Connection(credentials, driver=driver, progress=progress)
    return Store(own, _managed(settings, progress) if settings.records == "local" else own)


def _managed(settings: Settings, progress: Progress) -> Connection:
    server = managed_server(settings)
    start = partial(server.start, progress)
    return Connection(start(), revive=start, on_use=server.touch, progress=progress)
