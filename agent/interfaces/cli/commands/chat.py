"""Starting a conversation."""

import typer

from clew.agent.interfaces.cli.commands.ask import Conversation, NoLearn
from clew.agent.interfaces.cli.session import Json, Verbose, open_agent


def chat(
    context: typer.Context,
    conversation: Conversation = None,
    no_learn: NoLearn = False,
    verbose: Verbose = False,
    as_json: Json = False,
) -> None:
    """Ask one question after another, and correct Clew as you go."""
    from clew.agent.interfaces.cli.conversation import Chat

    loop = Chat(open_agent(context), conversation, not no_learn, verbose, as_json)
    raise typer.Exit(loop.run())
