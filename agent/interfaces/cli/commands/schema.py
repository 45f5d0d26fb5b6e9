"""Showing, drafting and applying the space's dictionary."""

from pathlib import Path
from typing import Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json, command_line, open_agent
from clew.graph_store.errors import UserError


def schema(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="An edited dictionary to apply.")] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Have the chat model write the missing descriptions.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show what Clew believes of the graph, as a file to edit; or apply such a file."""
    if file and draft:
        raise UserError("Apply the file first, then give --draft alone.")
    agent = open_agent(context)
    result: dict[str, object]
    if file:
        result = {"changed": agent.apply_schema(file)}
        lines = [f"Applied {file}." if result["changed"] else f"{file} changes nothing."]
    elif draft:
        count, warnings = agent.draft_schema()
        terminal.warn(warnings)
        result = {"drafted": count, "warnings": warnings}
        lines = [
            f"Drafted {count:,} descriptions. To check them: {command_line(context, 'schema')}"
        ]
    else:
        text = agent.schema()
        result = {"file": text, "catalog": agent.catalog(), "glossary": agent.glossary()}
        lines = text.removesuffix("\n").split("\n")
    if as_json:
        terminal.write_json(result)
    else:
        terminal.show_unbroken(lines)
