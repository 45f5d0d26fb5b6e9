"""From the options that all commands share to an `Agent`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from clew.agent.agent import Agent

SHARED = ("space", "user")
"""Settings whose flags may stand before or after a command's name."""
LAST = "last"
MOST_ROWS = 1_000_000
NO_GRAPH = "This space holds no graph yet. Use `clew load FILE` or `clew attach`."


def _remember(context: typer.Context, option: typer.CallbackParam, value: str | None) -> None:
    if value is not None:
        context.meta[f"clew.{option.name}"] = value


Space = Annotated[
    str | None,
    typer.Option(
        "--space",
        metavar="NAME",
        help="The space: one graph, with what was learned on it.",
        callback=_remember,
        expose_value=False,
    ),
]
User = Annotated[
    str | None,
    typer.Option(
        "--user",
        metavar="NAME",
        help="Whose turns and feedback these are.",
        callback=_remember,
        expose_value=False,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Write JSON, and nothing else.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show every stage of a turn.")]
Limit = Annotated[
    int, typer.Option("--limit", metavar="N", min=1, max=MOST_ROWS, help="The most to list.")
]


def given(context: typer.Context, name: str) -> str | None:
    value: str | None = context.meta.get(f"clew.{name}")
    return value


def open_agent(context: typer.Context, *, space: str | None = None) -> Agent:
    """An agent that is closed when the command ends."""
    from clew.agent.agent import Agent

    space = given(context, "space") if space is None else space
    agent = Agent(progress=terminal.progress, space=space, user=given(context, "user"))
    return context.with_resource(agent)


def command_line(context: typer.Context, *words: str, space: str | None = None) -> str:
    """A command for the user to type next, in the same space and as the same user."""
    chosen = {"space": space or given(context, "space"), "user": given(context, "user")}
    flags = [word for name, value in chosen.items() if value for word in (f"--{name}", value)]
    return " ".join(map(terminal.shell_word, ("clew", *flags, *words)))


def turn_id(agent: Agent, turn: str) -> str:
    if turn != LAST:
        return turn
    latest = agent.history(limit=1)
    if not latest:
        raise UserError(
            f"User {agent.settings.user!r} has asked nothing in the space "
            f"{agent.settings.space!r}, so there is no last turn."
        )
    return latest[0].turn


def exit_status(error: Exception) -> int:
    return 2 if isinstance(error, UserError) else 1
