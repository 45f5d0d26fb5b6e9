"""Starting a conversation."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli.commands.ask import Conversation, NoLearn
from clew.agent.interfaces.cli.session import Json, Verbose, open_agent


def chat(
    context: typer.Context,
    conversation: Conversation = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with your latest conversation.")
    ] = False,
    no_learn: NoLearn = False,
    verbose: Verbose = False,
    as_json: Json = False,
) -> None:
    """Talk with Clew: ask, follow up, tell it things, and correct it as you go."""
    from clew.agent.interfaces.cli.conversation import Chat

    agent = open_agent(context)
    if resume and conversation is None:
        conversation = next((turn.conversation for turn in agent.history(limit=1)), None)
    loop = Chat(agent, conversation, not no_learn, verbose, as_json)
    raise typer.Exit(loop.run())
