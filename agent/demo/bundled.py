"""The bundled graph, as its file states it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

GRAPH = Path(__file__).with_name("graph.jsonl")


@dataclass(frozen=True)
class Bundled:
    nodes: list[tuple[list[str], dict[str, Any]]]
    """Labels and properties."""
    relationships: list[tuple[str, str, str, dict[str, Any]]]
    """The start's name, the type, the end's name, and the properties."""

    def neighbours(self, name: str, type: str) -> tuple[str, ...]:
        return tuple(each[2] for each in self.relationships if each[:2] == (name, type))


@cache
def bundled() -> Bundled:
    lines = [json.loads(line) for line in GRAPH.read_text(encoding="utf-8").splitlines()]
    nodes = {line["id"]: line for line in lines if line["type"] == "node"}
    names = {id: node["properties"]["name"] for id, node in nodes.items()}
    return Bundled(
        [(node["labels"], node["properties"]) for node in nodes.values()],
        [
            (
                names[line["start"]["id"]],
                line["label"],
                names[line["end"]["id"]],
                line.get("properties", {}),
            )
            for line in lines
            if line["type"] == "relationship"
        ],
    )
