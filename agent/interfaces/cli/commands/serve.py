"""Serving a space: over HTTP with the web page, or over MCP."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json, open_agent


def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65_535, help="0 takes any free one.")
    ] = 8470,
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Any but loopback needs tokens.")
    ] = "127.0.0.1",
    workers: Annotated[
        int, typer.Option("--workers", metavar="N", min=1, max=64, help="How many processes.")
    ] = 1,
    as_json: Json = False,
) -> None:
    """Serve the web page, the HTTP API and an OpenAI-compatible chat endpoint."""
    from clew.agent.interfaces.http.serving import listen, run

    agent = open_agent(context)
    with listen(agent.settings, host, port) as (listening, url):
        agent.stats()  # A database that is not there is an error now, not at the first request.
        if as_json:
            terminal.write_json({"url": url, "space": agent.settings.space}, one_line=True)
        else:
            terminal.show(f"Serving the space {agent.settings.space!r} at {url} (Ctrl-C stops it)")
        run(agent.settings, listening, workers)


def mcp(context: typer.Context, as_json: Json = False) -> None:
    """Serve the space to an MCP client, on standard input and output."""
    from clew.agent.interfaces.mcp import mcp_server

    mcp_server(open_agent(context)).run()
