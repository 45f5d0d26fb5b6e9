"""Spider's questions in their three forms. Only those that have rows are scored."""

import gzip
import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from clew.agent.readers.questions import Question, parse_questions

FORMS = ("spider", "spider, reworded", "spider, follow-ups")


def databases(data: Path, split: str) -> list[Path]:
    return sorted(each for each in (data / "spider" / split).iterdir() if each.is_dir())


def questions_of(folder: Path, form: str) -> list[Question]:
    """A conversation's first turn is asked, and not scored."""
    if form != "spider, follow-ups":
        field = "question" if form == "spider" else "reworded"
        lines = (x for x in _lines(folder / "questions.jsonl.gz") if x.get(field) and x["rows"])
        return [_question(each[field], each["rows"], folder) for each in lines]
    found = []
    for conversation in _lines(folder / "conversations.jsonl.gz"):
        name = secrets.token_hex(8)
        for at, turn in enumerate(conversation["turns"]):
            question = _question(turn["question"], turn["rows"] if at else None, folder)
            found.append(replace(question, conversation=name))
    return found


def _question(text: str, rows: list[list[Any]] | None, folder: Path) -> Question:
    line = json.dumps({"question": text, "rows": rows, "kind": folder.name})
    return parse_questions([line], folder, answered=True)[0]


def _lines(path: Path) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
