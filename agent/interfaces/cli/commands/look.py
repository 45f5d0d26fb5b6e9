"""Looking at the graph itself."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import MOST_ROWS, NO_GRAPH, Json, open_agent

COMMUNITIES_SHOWN = 20


def stats(context: typer.Context, as_json: Json = False) -> None:
    """Show the size of the space's graph."""
    from clew.agent.interfaces.cli.views.graph import NO_LABEL, holdings
    from clew.agent.interfaces.cli.views.layout import count, table

    agent = open_agent(context)
    found, space = agent.stats(), agent.settings.space
    if as_json:
        terminal.write_json({"space": space, **vars(found)})
    elif found.source == "empty":
        terminal.show(
            f"The space {space!r} holds {holdings(found)}." if found.passages else NO_GRAPH
        )
    else:
        holds = holdings(found)
        labels = sorted(found.labels.items(), key=lambda each: -each[1])
        terminal.show(
            terminal.plain(f"The {found.source} space {space!r} holds {holds}.", "bold"),
            "",
            table(["Label", "Nodes"], ((name or NO_LABEL, count(n)) for name, n in labels)),
        )


def communities(
    context: typer.Context,
    id: Annotated[int | None, typer.Argument(help="Show this community.")] = None,
    level: Annotated[
        int | None,
        typer.Option(
            "--level", metavar="N", min=0, max=MOST_ROWS, help="Only this level; 0 is the coarsest."
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            metavar="N",
            min=1,
            max=MOST_ROWS,
            help=f"The most to list: {COMMUNITIES_SHOWN} by default, and all with --json.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the graph's communities, or show one."""
    from clew.agent.interfaces.cli.views.graph import show_communities, show_community

    agent = open_agent(context)
    if id is not None:
        (terminal.write_json if as_json else show_community)(agent.community(id))
        return
    if as_json:
        terminal.write_json(agent.communities(level=level, limit=limit))
        return
    limit = limit or COMMUNITIES_SHOWN
    found = agent.communities(level=level, limit=limit + 1)
    if found:
        show_communities(found[:limit])
    elif level is None and agent.stats().passages:
        terminal.show('This space holds only documents. Ask "What are the main themes?"')
    else:
        terminal.show(NO_GRAPH if level is None else f"There is no community at level {level}.")
    if len(found) > limit:
        terminal.show(terminal.plain("There are more; --limit sets how many are listed.", "dim"))


def cypher(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="It sees the whole database, not just the space.")],
    records: Annotated[
        bool, typer.Option("--records", help="Run it on the server that holds Clew's records.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run a read-only Cypher query."""
    from clew.agent.interfaces.cli.views.layout import counted, table

    rows = open_agent(context).cypher(query, records=records)
    if as_json:
        terminal.write_json(rows)
        return
    if rows:
        terminal.show(table(list(rows[0]), (list(row.values()) for row in rows)), "")
    terminal.show(terminal.plain(counted(len(rows), "row"), "dim"))
