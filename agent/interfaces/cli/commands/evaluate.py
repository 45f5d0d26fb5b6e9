"""Scoring a question file."""

from typing import Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.commands.learn import QuestionFile
from clew.agent.interfaces.cli.session import NO_GRAPH, Json, open_agent


def evaluate(
    context: typer.Context,
    file: QuestionFile,
    misses: Annotated[
        bool, typer.Option("--misses", help="List the questions whose answers were not exact.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Score Clew on questions with known answers. It learns nothing from them."""
    from clew.agent import evaluating
    from clew.agent.interfaces.cli.commands.batch import name_of, questions_in
    from clew.agent.interfaces.cli.views.scores import show_misses, show_scores

    questions = questions_in(file, answered=True)
    agent = open_agent(context)
    if agent.stats().source == "empty":
        terminal.warn([NO_GRAPH])
    marks = evaluating.evaluate(agent, questions, terminal.progress)
    if left := len(questions) - len(marks):
        terminal.warn([f"Questions with neither answers nor rows were left out: {left:,}."])
    failed = [each for each in marks if each.status == "error"]
    terminal.warn(f"{name_of(file)}, line {each.question.line}: {each.text}" for each in failed)
    total, kinds = evaluating.score(marks), evaluating.score_by_kind(marks)
    missed = [each for each in marks if misses and not each.exact]
    if as_json:
        listed = {"misses": missed} if misses else {}
        terminal.write_json({"total": total, "kinds": kinds, **listed})
    else:
        show_misses(missed)
        show_scores(total, kinds)
