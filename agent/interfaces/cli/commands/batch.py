"""`clew ask --batch`, and the question files that it shares with `teach` and `eval`."""

import sys
from pathlib import Path

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import exit_status, open_agent
from clew.agent.readers.decoding import decode_lines, read_lines
from clew.agent.readers.questions import Question, parse_questions
from clew.graph_store.errors import ClewError

STANDARD_INPUT = "-"


def name_of(file: str) -> Path:
    return Path("standard input" if file == STANDARD_INPUT else file)


def questions_in(file: str, *, answered: bool) -> list[Question]:
    warnings: list[str] = []
    if file == STANDARD_INPUT:
        lines = decode_lines(sys.stdin.buffer.read(), name_of(file), warnings)
    else:
        lines = read_lines(Path(file), warnings)
    terminal.warn(warnings)
    return parse_questions(lines, name_of(file), answered=answered)


def answer_all(
    context: typer.Context, file: str, conversation: str | None, learn: bool, multi_hop: bool | None
) -> int:
    """Write one line for each question, whatever becomes of it, and return the exit status."""
    questions = questions_in(file, answered=False)
    agent = open_agent(context)
    agent.stats()  # A server that is not there is one error, not one for each question.
    statuses = set()
    for question in questions:
        line: object
        try:
            line = agent.ask(
                question.text,
                conversation=question.conversation or conversation,
                user=question.user,
                learn=learn,
                multi_hop=multi_hop,
            )
        except Exception as error:  # Even a defect in Clew costs only the line that meets it.
            reason = str(error) if isinstance(error, ClewError) else f"Clew failed: {error!r}"
            terminal.error(f"{name_of(file)}, line {question.line}: {reason}")
            statuses.add(exit_status(error))
            line = failure(question.text, reason)
        terminal.write_json(line, one_line=True)
    return min(statuses, default=0)


def failure(question: str, reason: str) -> dict[str, object]:
    """Stands in a stream of results for a turn that could not be taken."""
    question = question.encode(errors="replace").decode()
    return {"turn": None, "question": question, "status": "error", "text": reason, "answers": []}
