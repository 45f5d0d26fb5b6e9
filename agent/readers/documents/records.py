"""JSON Lines, or a JSON list, of texts or of chat messages."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from clew.agent.readers.decoding import malformed
from clew.agent.readers.documents.passages import Block, cut, word_count
from clew.agent.readers.documents.times import parse_times
from clew.graph_store.errors import UserError
from clew.graph_store.sources import DocumentKind, Part

MAX_RECORD_WORDS = 1_000

_TEXT = ("text", "content", "contents", "body", "message", "passage")
_SPEAKER = ("speaker", "sender", "role", "from", "user", "username")
_TIME = ("time", "timestamp", "ts", "datetime", "date", "created_at", "create_time", "sent_at")
_CONVERSATION = ("conversation", "conversation_id", "session", "session_id", "thread", "channel")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")

_Record = tuple[int | None, dict[str, Any]]


def record_parts(
    path: Path, lines: Sequence[str], warnings: list[str]
) -> tuple[DocumentKind, list[Part]]:
    records = list(_records(path, lines))
    spoken = sum(bool(_field(each, _SPEAKER)) and "title" not in each for _, each in records)
    chat = spoken > len(records) / 2
    written = [_field(record, _TIME) if chat else None for _, record in records]
    times = parse_times({each for each in written if each}, path, warnings)
    parts: list[Part] = []
    for (line, record), time in zip(records, written, strict=True):
        part = Part(
            _text(record),
            _field(record, ("id", "_id", "doc_id", "message_id")),
            _field(record, ("title",)) or "",
            lines=(line, line) if line else None,
        )
        if chat:
            speaker = _field(record, ("speaker", "name", *_SPEAKER))
            conversation, at = _field(record, _CONVERSATION), times.get(time or "")
            part = replace(part, conversation=conversation, speaker=speaker, at=at)
        if part.text:
            parts += pieces(part)
    return "chat" if chat else "prose", parts


def pieces(part: Part) -> Iterator[Part]:
    """A record stays whole unless it is very long. Then its first piece keeps its id."""
    if word_count(part.text) <= MAX_RECORD_WORDS:
        yield part
        return
    for number, piece in enumerate(cut(Block(part.text)), 1):
        id = f"{part.id}#{number}" if part.id and number > 1 else part.id
        yield replace(part, text=piece.text.strip(), id=id)


def _records(path: Path, lines: Sequence[str]) -> Iterator[_Record]:
    for index, (line, item) in enumerate(_items(path, lines), 1):
        item = _fields(item)
        if isinstance(messages := item.get("messages"), list):
            name = _field(item, (*_CONVERSATION, "id", "title")) or str(index)
            shared = {"conversation": name, "created_at": _field(item, _TIME)}
            yield from ((line, shared | _fields(message)) for message in messages)
        elif any(name in item for name in (*_TEXT, "role")):
            yield line, item
        else:
            place = f"line {line}" if line else f"item {index}"
            raise UserError(f'{path}, {place}: expected an object with "text" or "content".')


def _items(path: Path, lines: Sequence[str]) -> Iterator[tuple[int | None, Any]]:
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.startswith("[") or (first.startswith("{") and first[-1] in "{[,"):
        whole = _parse("\n".join(lines), path, 1)
        yield from ((None, item) for item in (whole if isinstance(whole, list) else [whole]))
        return
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, _parse(line, path, number)


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        problem = f"this is not JSON ({error.msg} at column {error.colno})"
        raise malformed(path, line + error.lineno - 1, problem) from None
    except RecursionError:
        raise malformed(path, line, "it is nested too deeply") from None


def _fields(item: object) -> dict[str, Any]:
    """By their names in lower case. A speaker who is given as an object is that one's name."""
    fields = {name.lower(): value for name, value in item.items()} if isinstance(item, dict) else {}
    for name in ("author", *_SPEAKER):
        if isinstance(who := fields.get(name), dict):
            fields.setdefault("speaker", _field(who, ("name", "username", "role")))
    return fields


def _field(record: dict[str, Any], names: Sequence[str]) -> str | None:
    for name in names:
        if isinstance(value := record.get(name), str) and value.strip():
            return _HALF_CHARACTER.sub("\ufffd", value.strip())
    return None


def _text(record: dict[str, Any]) -> str:
    """It may come as a list: of sentences, or of a message's text and picture parts."""
    for name in _TEXT:
        if isinstance(listed := record.get(name), list):
            texts = (each.get("text") if isinstance(each, dict) else each for each in listed)
            joined = " ".join(text.strip() for text in texts if isinstance(text, str))
            record = record | {name: joined}
    return _field(record, _TEXT) or ""
