"""A document's parts as the passages that are stored."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from clew.agent.documents.entities import mentions, uses
from clew.agent.documents.names import Usage
from clew.agent.english.terms import said_terms, terms
from clew.graph_store.documents.shelf import NewPassage
from clew.graph_store.profile import digest
from clew.graph_store.sources import Document, Part


class Placed(NamedTuple):
    part: Part
    place: dict[str, Any]
    """Its key, and the properties that change when only the text around it does."""


def placed(document: Document, key: str) -> list[Placed]:
    """A passage's key follows its content, so one that moves within its file keeps its vector."""
    seen: Counter[str] = Counter()
    keys = []
    for part in document.parts:
        at = part.at.isoformat() if part.at else None
        content = digest(document.kind, _context(document, part), part.text, part.defines, at)
        seen[content] += 1
        keys.append(f"{key}{digest(content, seen[content])}")
    return list(_places(document, keys))


def new_passage(document: Document, key: str, each: Placed, usage: Usage) -> NewPassage:
    part, context = each.part, _context(document, each.part)
    words = terms(f"{context} {part.text}") + (said_terms(part.text, part.at) if part.at else [])
    properties: dict[str, Any] = {
        "kind": document.kind,
        "text": part.text,
        "context": context,
        "terms": f" {' '.join(words)} ",
        "length": len(words),
        "speaker": part.speaker,
        "at": part.at.isoformat() if part.at else None,
    }
    if document.kind == "code":
        properties |= {"defines": list(part.defines), "uses": uses(part)}
    return NewPassage(key, each.place | properties, mentions(document, part, usage))


def readable(context: str | None, text: str) -> str:
    """What a model is given to read."""
    return f"{context}: {text}" if context else text


def _context(document: Document, part: Part) -> str:
    if document.kind == "chat":
        return part.speaker or ""
    above = document.name if document.kind == "code" else document.title
    return ", ".join(filter(None, dict.fromkeys((above, part.title))))


def _places(document: Document, keys: list[str]) -> Iterator[Placed]:
    parts = document.parts

    def beside(index: int, other: int) -> str | None:
        """Records with ids of their own stand in no order, unless they are turns."""
        if not 0 <= other < len(parts) or parts[index].conversation != parts[other].conversation:
            return None
        return keys[other] if document.kind == "chat" or parts[index].id is None else None

    for index, part in enumerate(parts):
        place = {
            "key": keys[index],
            "id": f"{document.name}#{index + 1}" if part.id is None else part.id,
            "title": part.title or document.title,
            "document": document.name,
            "conversation": part.conversation,
            "page": part.page,
            "lines": part.lines and list(part.lines),
            "previous": beside(index, index - 1),
            "next": beside(index, index + 1),
        }
        yield Placed(part, place)
