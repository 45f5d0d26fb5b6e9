"""Question files: JSON Lines, a JSON list or a table of `question`, and maybe `answers`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from clew.agent.readers.apoc import parse_json
from clew.agent.readers.decoding import malformed, read_lines
from clew.agent.readers.tables.grid import SEPARATORS, csv_rows
from clew.graph_store.errors import UserError

_HEADER = re.compile(r'(^|[\t|,;]) *"?question *"? *([\t|,;]|$)', re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"\s*[\[,]\s*")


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
    rows: tuple[tuple[str | None, ...], ...] = ()
    """The table that it should get, where its answers are only the first column."""
    cypher: str | None = None
    is_answered: bool = True
    """False where the line gives a query, or says that no rows can be given, and no answers."""


def read_questions(
    path: str | Path, *, answered: bool = True, warnings: list[str] | None = None
) -> list[Question]:
    """Every question in the file. Unless `answered`, their answers are neither needed nor read."""
    lines = read_lines(Path(path), [] if warnings is None else warnings)
    return parse_questions(lines, Path(path), answered=answered)


def parse_questions(lines: Sequence[str], path: Path, *, answered: bool) -> list[Question]:
    questions = []
    for number, item in _items(lines, path):
        try:
            found = _object(item) if isinstance(item, str) else item
            questions.append(_question(found, number, answered))
        except ValueError as error:
            raise malformed(path, number, str(error)) from None
    if not questions:
        raise UserError(f"There are no questions in {path}.")
    return questions


def _items(lines: Sequence[str], path: Path) -> Iterable[tuple[int, str | dict[str, Any]]]:
    """Each question with its line: as JSON text, or as the fields of a table's row."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if filled and re.match(r"\s*\[\s*(\{|$)", filled[0][1]):
        return _listed("\n".join(lines), path)
    if any(_HEADER.search(line) and "{" not in line for _, line in filled[:10]):
        return _rows(lines, path)
    return filled


def _listed(text: str, path: Path) -> Iterator[tuple[int, str]]:
    decoder, at, line = json.JSONDecoder(), 0, 1
    for _ in parse_json(text, path):
        start = next(_BETWEEN_ITEMS.finditer(text, at)).end()
        line += text.count("\n", at, start)
        at = decoder.raw_decode(text, start)[1]
        yield line, text[start:at]
        line += text.count("\n", start, at)


def _rows(lines: Sequence[str], path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Several answers in a cell are a JSON list, or have bars between them."""
    start = next(n for n, line in enumerate(lines) if _HEADER.search(line))
    separator = next((mark for mark in SEPARATORS if mark in lines[start]), "\t")
    header, *rows = csv_rows(path, [""] * start + list(lines[start:]), separator)
    names = [{"answer": "answers"}.get(cell.lower(), cell.lower()) for cell in header.cells]
    for line, cells in rows:
        if any(cells[len(names) :]) or len(cells) == 1 < len(names):
            problem = f"expected {len(names)} fields between {SEPARATORS[separator]}"
            raise malformed(path, line, f"{problem}, found {len(cells)}")
        row: dict[str, Any] = dict(zip_longest(names, [cell or None for cell in cells]))
        for name in row.keys() & {"answers", "supporting", "rows"}:
            text = row[name] or ""
            row[name] = [each.strip() for each in text.split("|") if each.strip()]
            with suppress(ValueError):
                row[name] = _object(f'{{"list": {text}}}')["list"] if text[:1] == "[" else row[name]
        yield line, row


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
    cypher, rows = _text(found, "cypher"), _table(found.get("rows") or [])
    is_answered = bool(rows) or (
        found.get("answers") is not None and not (cypher and not found["answers"])
    )
    if not is_answered and not cypher and "rows" not in found:
        raise ValueError('"answers" is missing. Write [] if the graph does not hold the answer')
    first = dict.fromkeys(row[0] or "" for row in rows)
    aliases = found.get("aliases") or {}
    if not isinstance(aliases, dict):
        raise ValueError('"aliases" must map an answer to a list of its other spellings')
    return Question(
        text,
        _names(found.get("answers") or [*first], '"answers"'),
        {name: _names(others, 'each entry of "aliases"') for name, others in aliases.items()},
        _text(found, "kind"),
        conversation,
        user,
        line,
        _names(found.get("supporting") or [], '"supporting"'),
        rows,
        cypher,
        is_answered,
    )


def _table(rows: object) -> tuple[tuple[str | None, ...], ...]:
    if not isinstance(rows, list) or not all(
        isinstance(row, list) and len(row) == len(rows[0]) > 0 for row in rows
    ):
        raise ValueError('"rows" must be a list of lists, all of one length')
    return tuple(
        tuple(None if cell is None else _names([cell], 'each of "rows"')[0] for cell in row)
        for row in rows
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
