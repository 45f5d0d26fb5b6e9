"""Which commands there are, and the options that they all take."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer.core import TyperArgument, TyperGroup, TyperOption
from typer.main import get_command

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.commands import (
    ask,
    chat,
    db,
    demo,
    doctor,
    evaluate,
    graphs,
    learn,
    look,
    memory,
    schema,
    serve,
    train,
)
from clew.agent.interfaces.cli.session import SHARED, Space, User

COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Ask": {
        "demo": demo.demo,
        "ask": ask.ask,
        "chat": chat.chat,
        "suggest": ask.suggest,
        "history": ask.history,
    },
    "Bring a graph or documents": {
        "load": graphs.load,
        "sources": graphs.sources,
        "export": graphs.export,
        "embed": graphs.embed,
        "attach": graphs.attach,
        "detach": graphs.detach,
        "spaces": graphs.spaces,
    },
    "Remember": {"memory": memory.memory, "forget": memory.forget},
    "Teach": {
        "feedback": learn.feedback,
        "teach": learn.teach,
        "train": train.train,
        "schema": schema.schema,
        "glossary": learn.glossary,
        "learned": learn.learned,
        "eval": evaluate.evaluate,
    },
    "Serve": {"serve": serve.serve, "mcp": serve.mcp},
    "Look inside": {
        "stats": look.stats,
        "communities": look.communities,
        "cypher": look.cypher,
        "doctor": doctor.doctor,
    },
}
SERVER_COMMANDS = (db.start, db.stop, db.status, db.upgrade)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.show(f"clew {version('clew')}")
        raise typer.Exit


def _help_if_bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def _root(
    context: typer.Context,
    space: Space = None,
    user: User = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Ask a Neo4j graph questions in English, and see the path behind each answer.

    New here? Start with: clew demo
    """
    _help_if_bare(context)


def build() -> TyperGroup:
    app = typer.Typer(
        callback=_root,
        invoke_without_command=True,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for panel, commands in COMMANDS.items():
        for name, function in commands.items():
            app.command(name, rich_help_panel=panel)(function)
    server = typer.Typer(callback=_help_if_bare, invoke_without_command=True, help=db.__doc__)
    for function in SERVER_COMMANDS:
        server.command()(function)
    app.add_typer(server, name="db", rich_help_panel="Look inside")
    root = get_command(app)
    assert isinstance(root, TyperGroup)
    _finish(root, typer.Context(root, **root.context_settings))
    return root


def _finish(group: TyperGroup, context: typer.Context) -> None:
    """Hand the shared options down to every command, and spell its help as the docs do."""
    shared = [option for option in group.params if option.name in SHARED]
    for command in group.commands.values():
        command.params += shared
        if isinstance(command, TyperGroup):
            _finish(command, context)
    for command in (group, *group.commands.values()):
        for each in command.get_params(context):
            if isinstance(each, TyperArgument):
                each.metavar = each.name.upper()
            elif isinstance(each, TyperOption) and each.is_flag:
                each.metavar = ""
