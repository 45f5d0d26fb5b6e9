"""What `apoc.export.json` writes: an object for each node and each relationship."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from clew.agent.readers.building import Builder, blamed, checked_name
from clew.agent.readers.decoding import malformed
from clew.graph_store.graph import Export, Vertex

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_json(text: str, path: Path, line: int = 0) -> Any:
    """One line of a file, or with no `line` all of it."""
    with blamed(path, line):
        try:
            item = json.loads(text)
        except json.JSONDecodeError as error:
            what = "each line must be one JSON object" if line else "this is not JSON"
            problem = f"{what} ({error.msg} at column {error.colno})"
            raise malformed(path, line or error.lineno, problem) from None
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(item, ensure_ascii=False).encode()
    return item


def json_lines(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, Any]]:
    return ((n, parse_json(line, path, n)) for n, line in enumerate(lines, 1) if line.strip())


def read_export(path: Path, items: Iterable[tuple[int, Any]], warnings: list[str]) -> Export:
    """Each item comes with its line, or with 0."""
    reader = _Reader(Builder(str(path)))
    for line, item in items:
        with blamed(path, line):
            reader.add(item, line)
    export = reader.builder.finish(warnings)
    export.nodes = reader.ends | export.nodes
    return export


class _Reader:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.ends: dict[str, Vertex] = {}
        """Nodes that a relationship describes in full; a line of their own outranks that."""

    def add(self, item: Any, line: int) -> None:
        kind = item.get("type") if isinstance(item, dict) else None
        if kind == "node":
            self.builder.node(_id(item, "the node"), _labels(item), _properties(item))
        elif kind == "relationship":
            start, end = self._end(item, "start"), self._end(item, "end")
            type = checked_name(item.get("label"), 'the relationship\'s "label"')
            id = _id(item, "the relationship") if "id" in item else ""
            self.builder.edge(start, type, end, _properties(item), id, line)
        else:
            raise ValueError('expected an object whose "type" is "node" or "relationship"')

    def _end(self, item: dict[str, Any], side: str) -> str:
        end = item.get(side)
        id = _id(end, f'the relationship\'s "{side}"')
        if isinstance(end, dict) and "properties" in end and id not in self.builder.export.nodes:
            self.ends[id] = self.builder.vertex(_labels(end), _properties(end))
        return id


def _id(item: object, what: str) -> str:
    id = item.get("id") if isinstance(item, dict) else None
    if type(id) not in (str, int) or id == "":
        raise ValueError(f'{what} needs an "id"')
    return str(id)


def _labels(item: dict[str, Any]) -> list[Any]:
    labels = item.get("labels") or []
    if not isinstance(labels, list):
        raise ValueError('"labels" must be a list')
    return labels


def _properties(item: dict[str, Any]) -> dict[str, Any]:
    found = item.get("properties") or {}
    if not isinstance(found, dict):
        raise ValueError('"properties" must be an object')
    return found
