"""Start, stop or upgrade the Neo4j server that Clew manages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json

if TYPE_CHECKING:
    from clew.graph_store.server import ManagedServer, ServerStatus


def start(as_json: Json = False) -> None:
    """Start it, after downloading Neo4j if need be."""
    server = _server()
    server.start(terminal.progress)
    _report(server.status(), as_json)


def stop(as_json: Json = False) -> None:
    """Stop it. The data stays."""
    server = _server()
    stopped = server.stop()
    if as_json:
        terminal.write_json(server.status())
    else:
        terminal.show("Neo4j has stopped." if stopped else "Neo4j was not running.")


def status(as_json: Json = False) -> None:
    """Show whether it runs, and where. The JSON holds the password."""
    _report(_server().status(), as_json)


def upgrade(as_json: Json = False) -> None:
    """Move to the newest release that your Java can run."""
    server = _server()
    before = server.status().release
    after = server.upgrade(terminal.progress)
    if not as_json and before:
        same = before == after.release
        terminal.show("There is no newer release." if same else f"Upgraded from {before}.")
    _report(after, as_json)


def _server() -> ManagedServer:
    from clew.agent.connecting import managed_server
    from clew.agent.settings import read_settings

    settings = read_settings()
    if settings.neo4j_uri and settings.records != "local":
        terminal.warn(["NEO4J_URI is set, so other commands use that server and not this one."])
    return managed_server(settings)


def _report(status: ServerStatus, as_json: bool) -> None:
    from clew.agent.interfaces.cli.views.layout import fields

    if as_json:
        terminal.write_json(status)
    elif status.running:
        rows = [
            ("Address", status.uri),
            ("Username", status.username),
            ("Password", "shown by `clew db status --json`"),
            ("Process", str(status.pid)),
            ("Log", str(status.log)),
        ]
        terminal.show(terminal.plain(f"Neo4j {status.release} is running.", "bold"), fields(rows))
    else:
        state = f"Neo4j {status.release} is stopped" if status.release else "Neo4j is not set up"
        terminal.show(f"{state}. The next command that needs it will start it.")
