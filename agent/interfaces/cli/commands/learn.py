"""Correcting and teaching Clew, and seeing what it has learned."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import (
    Json,
    Limit,
    command_line,
    exit_status,
    open_agent,
    turn_id,
)
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from clew.graph_store.beliefs import Kind

UNEXPLAINED_SHOWN = 10
KINDS: dict[Kind, str] = {"wording": "wordings", "name": "names", "fact": "facts"}

QuestionFile = Annotated[
    str, typer.Argument(help="JSON Lines of question and answers. - is standard input.")
]


def feedback(
    context: typer.Context,
    turn: Annotated[str, typer.Argument(help="A turn's id, or last.")],
    names: Annotated[list[str] | None, typer.Argument(help="More answers, after --answer.")] = None,
    right: Annotated[bool, typer.Option("--right", help="The answer was right.")] = False,
    wrong: Annotated[bool, typer.Option("--wrong", help="The question was misread.")] = False,
    answer: Annotated[
        list[str] | None,
        typer.Option("--answer", metavar="NAME...", help="The right answers, or some of them."),
    ] = None,
    reading: Annotated[
        int | None,
        typer.Option("--reading", metavar="N", help="The right reading, as --verbose numbers it."),
    ] = None,
    fact: Annotated[
        str | None, typer.Option("--fact", metavar="ID", help="A wrong fact in the turn's paths.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell Clew that a turn was right, or what was wrong with it."""
    verdicts = (right, wrong, bool(answer), reading is not None, fact is not None)
    if sum(verdicts) != 1 or (names and not answer):
        raise UserError(
            "Give a turn and one of --right, --wrong, --answer NAME..., --reading N and --fact ID."
        )
    agent = open_agent(context)
    noted = agent.feedback(
        turn_id(agent, turn),
        right=right if right or wrong else None,
        answers=[*answer, *(names or ())] if answer else None,
        reading=reading,
        fact=fact,
    )
    if as_json:
        terminal.write_json(noted)
    else:
        terminal.show(f"Noted. {noted.text}")
        _show_undo(context, noted.event)


def teach(context: typer.Context, file: QuestionFile, as_json: Json = False) -> None:
    """Learn from questions with their Cypher or their answers, for everyone in the space."""
    from clew.agent.interfaces.cli.commands.batch import name_of, questions_in
    from clew.agent.interfaces.cli.views.layout import counted, section
    from clew.agent.interpreting import checked
    from clew.agent.learning.teaching import Example

    examples, questions = [], questions_in(file, answered=True)
    for question in questions:
        answers = question.answers if question.is_answered else None
        try:
            examples.append(Example(checked(question.text), answers, question.cypher))
        except UserError as error:
            raise UserError(f"{name_of(file)}, line {question.line}: {error}") from None
    taught = open_agent(context).teach(examples)
    for each in taught.refused:
        terminal.error(f"{name_of(file)}, line {questions[each.example].line}: {each.reason}")
    status = exit_status(UserError()) if taught.refused else 0
    if as_json:
        terminal.write_json(taught)
        raise typer.Exit(status)
    explained = f"{taught.explained:,} of {counted(len(examples), 'example')}"
    terminal.show(terminal.plain(f"Found the reading behind {explained}.", "bold"))
    if taught.unexplained:
        lines = list(taught.unexplained[:UNEXPLAINED_SHOWN])
        if more := len(taught.unexplained) - len(lines):
            lines.append(f"and {more:,} more; --json lists all")
        title = "No reading gives the answers to these, so they taught nothing"
        terminal.show(section(title, *map(terminal.plain, lines)), "")
    _show_undo(context, taught.event)
    raise typer.Exit(status)


def learned(
    context: typer.Context,
    undo: Annotated[
        str | None, typer.Option("--undo", metavar="EVENT", help="Take back what an event changed.")
    ] = None,
    wins: Annotated[
        bool, typer.Option("--wins", help="Also list the events of turns that were merely won.")
    ] = False,
    limit: Limit = 10,
    as_json: Json = False,
) -> None:
    """List what Clew has learned, or undo some of it."""
    from clew.agent.interfaces.cli.views.learning import show_learned

    agent = open_agent(context)
    if undo is not None:
        agent.undo(undo)
        if as_json:
            terminal.write_json({"undone": undo})
        else:
            terminal.show(f"Event {undo} is undone.")
        return
    events = agent.events(limit=limit, wins=wins)
    beliefs = {title: agent.beliefs(kind, limit=limit) for kind, title in KINDS.items()}
    if as_json:
        held = {
            title: [vars(each) | {"confidence": each.confidence} for each in found]
            for title, found in beliefs.items()
        }
        terminal.write_json({"events": events, **held})
    else:
        show_learned(events, beliefs)


def glossary(
    context: typer.Context,
    phrase: Annotated[str | None, typer.Argument(help="Your own word or phrase.")] = None,
    meaning: Annotated[
        str | None, typer.Argument(help="A label, type, property, name or other words.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the phrase.")] = False,
    as_json: Json = False,
) -> None:
    """List the space's own words, or say what one means."""
    from clew.agent.interfaces.cli.views.layout import table
    from clew.graph_store.folding import fold

    if remove and (phrase is None or meaning is not None):
        raise UserError("--remove takes a phrase and no meaning.")
    agent = open_agent(context)
    if phrase is not None and (remove or meaning is not None):
        agent.define(phrase, meaning)
    terms = agent.glossary()
    if phrase is not None:
        terms = {said: meant for said, meant in terms.items() if fold(said) == fold(phrase)}
        if not terms and not remove:
            raise UserError(f"The glossary has no term {phrase!r}. `clew glossary` lists them.")
    if as_json:
        terminal.write_json(terms)
    elif remove:
        terminal.show(f'Removed "{phrase}".')
    elif phrase is not None:
        terminal.show(*(f'"{said}" means {meant}' for said, meant in terms.items()))
    elif terms:
        terminal.show(table(["Phrase", "Means"], sorted(terms.items())))
    else:
        terminal.show("The glossary is empty. Add to it with `clew glossary PHRASE MEANING`.")


def _show_undo(context: typer.Context, event: str | None) -> None:
    if event is None:
        terminal.show(terminal.plain("No confidence changed.", "dim"))
    else:
        undo = command_line(context, "learned", "--undo", event)
        terminal.show_unbroken([f"To take it back: {undo}"], "dim")
