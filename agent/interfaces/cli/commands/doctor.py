"""Check the set-up."""

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json, given

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def doctor(context: typer.Context, as_json: Json = False) -> None:
    """Check the settings, Java, Neo4j and the models, and say how to mend each."""
    from clew.agent.doctor import diagnose
    from clew.agent.interfaces.cli.views.layout import table

    terminal.progress("Checking", 0, None)
    checks = list(diagnose(space=given(context, "space"), user=given(context, "user")))
    if as_json:
        terminal.write_json(checks)
    else:
        rows = [(c.name, terminal.plain(c.state, _STYLES[c.state]), c.text) for c in checks]
        terminal.show(table(("Check", "State", "Finding"), rows, ids=2))
    if any(check.state == "failed" for check in checks):
        raise typer.Exit(2)
