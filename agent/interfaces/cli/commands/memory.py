"""What Clew has been told, and forgetting it."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.commands.graphs import Yes
from clew.agent.interfaces.cli.session import Json, Limit, open_agent, turn_id
from clew.graph_store.errors import UserError


def memory(context: typer.Context, limit: Limit = 50, as_json: Json = False) -> None:
    """List the facts that you have told Clew."""
    from clew.agent.interfaces.cli.views.learning import show_memories

    facts = open_agent(context).memories(limit=limit)
    if as_json:
        terminal.write_json(facts)
    else:
        show_memories(facts)


def forget(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help='What to forget: "where I live".')
    ] = None,
    fact: Annotated[str | None, typer.Option("--fact", metavar="ID", help="One told fact.")] = None,
    turn: Annotated[
        str | None, typer.Option("--turn", metavar="ID", help="One turn, or last.")
    ] = None,
    conversation: Annotated[
        str | None, typer.Option("--conversation", metavar="ID", help="One conversation.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="All that the space holds of this user.")
    ] = False,
    whole_space: Annotated[
        bool, typer.Option("--whole-space", help="The space, with its graph and every user.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Remove a fact, a turn, a conversation, a user or a space, with every trace of it."""
    about = " ".join(words) if words else None
    if (
        sum(each is not None for each in (about, fact, turn, conversation))
        + everything
        + whole_space
        != 1
    ):
        raise UserError(
            "Say what to forget: some words, --fact, --turn, --conversation, --all for the user, "
            "or --whole-space."
        )
    agent = open_agent(context)
    space, user = agent.settings.space, agent.settings.user
    if (everything or whole_space) and not yes:
        what = f"the space {space!r}" if whole_space else f"all that {space!r} holds of {user!r}"
        terminal.confirm(f"Forget {what}?")
    if whole_space:
        agent.drop_space(space)
        report, text = {"dropped": space}, f"Forgotten: the space {space!r}."
    else:
        turn = turn and turn_id(agent, turn)
        gone = agent.forget(
            about, fact=fact, turn=turn, conversation=conversation, everything=everything
        )
        report, text = vars(gone), gone.text
    if as_json:
        terminal.write_json(report)
    else:
        terminal.show(text)
