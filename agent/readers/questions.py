"""Question files: JSON Lines of `question`, with `answers` where they teach or score."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clew.agent.readers.decoding import malformed, read_lines
from clew.graph_store.errors import UserError


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...] = ()
    """All of them. None at all says that the graph does not hold the answer."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other accepted spellings, by answer."""
    kind: str | None = None
    conversation: str | None = None
    user: str | None = None
    line: int = 0
    supporting: tuple[str, ...] = ()
    """The ids of the passages that the answer rests on."""


def read_questions(
    path: str | Path, *, answered: bool = True, warnings: list[str] | None = None
) -> list[Question]:
    """Every question in the file. Unless `answered`, their answers are neither needed nor read."""
    lines = read_lines(Path(path), [] if warnings is None else warnings)
    return parse_questions(lines, Path(path), answered=answered)


def parse_questions(lines: Sequence[str], path: Path, *, answered: bool) -> list[Question]:
    questions = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                questions.append(_question(_object(line), number, answered))
            except ValueError as error:
                raise malformed(path, number, str(error)) from None
    if not questions:
        raise UserError(f"There are no questions in {path}.")
    return questions


def _object(line: str) -> dict[str, Any]:
    try:
        # Numbers stay as they were written, since an answer is a name.
        found = json.loads(line, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise ValueError('each line must be one JSON object, such as {"question": "..."}')
    return found


def _question(found: dict[str, Any], line: int, answered: bool) -> Question:
    text = _text(found, "question")
    if text is None or not text.strip():
        raise ValueError('"question" is missing or empty')
    conversation, user = _text(found, "conversation"), _text(found, "user")
    if not answered:
        return Question(text, conversation=conversation, user=user, line=line)
    if "answers" not in found:
        raise ValueError('"answers" is missing. Write [] if the graph does not hold the answer')
    aliases = found.get("aliases") or {}
    if not isinstance(aliases, dict):
        raise ValueError('"aliases" must map an answer to a list of its other spellings')
    return Question(
        text,
        _names(found["answers"], '"answers"'),
        {name: _names(others, 'each entry of "aliases"') for name, others in aliases.items()},
        _text(found, "kind"),
        conversation,
        user,
        line,
        _names(found.get("supporting") or [], '"supporting"'),
    )


def _text(found: dict[str, Any], name: str) -> str | None:
    value = found.get(name)
    if value is not None and not isinstance(value, str):
        raise ValueError(f'"{name}" must be text')
    return value


def _names(values: object, what: str) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(each, str | bool) for each in values):
        raise ValueError(f"{what} must be a list of names or numbers")
    return tuple(each if isinstance(each, str) else "yes" if each else "no" for each in values)
