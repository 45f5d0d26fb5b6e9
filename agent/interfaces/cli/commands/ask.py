"""Asking, and looking back at what was asked."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli import startup, terminal
from clew.agent.interfaces.cli.session import (
    NO_GRAPH,
    Json,
    Limit,
    Verbose,
    command_line,
    open_agent,
    turn_id,
)
from clew.graph_store.errors import UserError

Conversation = Annotated[
    str | None, typer.Option("--conversation", metavar="ID", help="The conversation's id.")
]
NoLearn = Annotated[
    bool, typer.Option("--no-learn", help="Keep no fact, and change no confidence.")
]


def ask(
    context: typer.Context,
    text: Annotated[list[str] | None, typer.Argument(help="A question or a statement.")] = None,
    batch: Annotated[
        str | None,
        typer.Option(
            "--batch",
            metavar="FILE",
            help="Answer JSON Lines of questions with JSON Lines. - is standard input.",
        ),
    ] = None,
    conversation: Conversation = None,
    no_learn: NoLearn = False,
    multi_hop: Annotated[
        bool | None,
        typer.Option(
            "--multi-hop/--no-multi-hop",
            help="Run the question as sub-questions, or as one query.",
        ),
    ] = None,
    verbose: Verbose = False,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write only the table, as CSV.")] = False,
) -> None:
    """Answer a question, with the paths behind the answer."""
    if as_csv and (as_json or batch):
        raise UserError("--csv is for one question, and does not go with --json or --batch.")
    if (batch is None) == (not text):
        raise UserError('Give either a question, as in `clew ask "Who ...?"`, or --batch FILE.')
    if batch is not None:
        from clew.agent.interfaces.cli.commands.batch import answer_all

        raise typer.Exit(answer_all(context, batch, conversation, not no_learn, multi_hop))
    agent = open_agent(context)
    startup.load_model_meanwhile()
    result = agent.ask(
        " ".join(text or ()), conversation=conversation, learn=not no_learn, multi_hop=multi_hop
    )
    if as_json:
        terminal.write_json(result)
        return
    if as_csv:
        from clew.agent.interfaces.cli.sheets import write_csv

        if result.status != "answered":
            raise UserError(f"There is no table to write. {result.text}")
        terminal.warn(result.warnings)
        write_csv(result)
        return
    from clew.agent.interfaces.cli.views.turn import show_turn

    reply = command_line(context, "ask", "--conversation", result.conversation, "1")
    hint = f"Reply with a number or a few words: {reply}" if result.options else None
    show_turn(result, verbose=verbose, hint=hint or _hint(context, result.turn))


def suggest(context: typer.Context, limit: Limit = 6, as_json: Json = False) -> None:
    """List questions that work on this graph."""
    agent = open_agent(context)
    questions = agent.suggest(limit)
    if as_json:
        terminal.write_json(questions)
    elif questions:
        terminal.show(*questions)
    elif agent.stats().source == "empty":
        terminal.show(NO_GRAPH)
    else:
        terminal.show("Clew found no question to suggest. `clew stats` shows what the graph holds.")


def history(
    context: typer.Context,
    turn: Annotated[
        str | None, typer.Argument(help="A turn's id, or last: show all of its stages.")
    ] = None,
    conversation: Conversation = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List your latest turns, or show one with its trace."""
    from clew.agent.interfaces.cli.views.layout import table
    from clew.agent.interfaces.cli.views.turn import show_turn

    agent = open_agent(context)
    if turn is not None:
        result = agent.turn(turn_id(agent, turn))
        if as_json:
            terminal.write_json(result)
        else:
            terminal.show(terminal.plain(result.question, "bold"))
            show_turn(result, verbose=True, hint=_hint(context, result.turn))
        return
    turns = agent.history(conversation=conversation, limit=limit)
    if as_json:
        terminal.write_json(turns)
    elif turns:
        rows = (
            (each.turn, each.question, _brief(each.text) if each.answers else f"({each.status})")
            for each in turns
        )
        terminal.show(table(["Turn", "Question", "Answer"], rows, ids=1))
    else:
        terminal.show("No turns yet.")


def _hint(context: typer.Context, turn: str) -> str:
    return f"Not right? {command_line(context, 'feedback', turn, '--answer', 'NAME')}"


def _brief(text: str, most: int = 80) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
