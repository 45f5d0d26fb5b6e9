"""A small made-up graph of potters, and agents that each have a space of their own."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

from clew.agent import Agent, Result
from clew.graph_store.credentials import Credentials

Nodes = Mapping[str, tuple[str, Mapping[str, Any]]]
"""Label and properties by id. The id is also the name, unless the properties give one."""
Edges = Iterable[tuple[str, str, str]]

NODES: Nodes = {
    "Mirela Voss": ("Potter", {"age": 61}),
    "Tobin Ashgrove": ("Potter", {"age": 34}),
    "Zoë Marchétti": ("Potter", {"age": 45}),
    "Ansel Quill": ("Potter", {"age": 28}),
    "ines_okafor": ("Potter", {"age": 52}),
    "elder": ("Potter", {"name": "Corin Hale", "age": 70}),
    "younger": ("Potter", {"name": "Corin Hale", "age": 23}),
    "Emberworks": ("Studio", {}),
    "Slipway Ceramics": ("Studio", {}),
    "Room 101": ("Studio", {}),
    "Harnwick": ("Town", {"population": 12000}),
    "Ostrava Bay": ("Town", {"population": 48000}),
    "Dawn Heron": ("Vase", {"height": 30, "colour": "blue"}),
    "Night Thistle": ("Vase", {"height": 55, "colour": "blue"}),
    "Salt Lantern": ("Vase", {"height": 20, "colour": "green"}),
    "Quiet Ember": ("Vase", {"height": 40, "colour": "red"}),
    "Winter Plover": ("Vase", {"height": 15, "colour": "blue"}),
    "Amber Tide": ("Vase", {"height": 50, "colour": "green"}),
}
EDGES: Edges = (
    ("Mirela Voss", "WORKS_AT", "Emberworks"),
    ("Tobin Ashgrove", "WORKS_AT", "Emberworks"),
    ("elder", "WORKS_AT", "Emberworks"),
    ("Zoë Marchétti", "WORKS_AT", "Slipway Ceramics"),
    ("younger", "WORKS_AT", "Slipway Ceramics"),
    ("Ansel Quill", "WORKS_AT", "Room 101"),
    ("ines_okafor", "WORKS_AT", "Room 101"),
    ("Emberworks", "LOCATED_IN", "Harnwick"),
    ("Slipway Ceramics", "LOCATED_IN", "Ostrava Bay"),
    ("Room 101", "LOCATED_IN", "Ostrava Bay"),
    ("Mirela Voss", "MADE", "Dawn Heron"),
    ("Mirela Voss", "MADE", "Night Thistle"),
    ("Mirela Voss", "MADE", "Amber Tide"),
    ("Tobin Ashgrove", "MADE", "Salt Lantern"),
    ("Zoë Marchétti", "MADE", "Quiet Ember"),
    ("Ansel Quill", "MADE", "Winter Plover"),
    ("Zoë Marchétti", "PAINTED", "Dawn Heron"),
    ("Ansel Quill", "PAINTED", "Night Thistle"),
    ("ines_okafor", "PAINTED", "Salt Lantern"),
    ("Tobin Ashgrove", "PAINTED", "Quiet Ember"),
    ("Mirela Voss", "PAINTED", "Winter Plover"),
    ("ines_okafor", "PAINTED", "Amber Tide"),
)


def export(path: Path, nodes: Nodes = NODES, edges: Edges = EDGES) -> Path:
    """Write a graph as `apoc.export.json` does."""
    lines: list[dict[str, Any]] = [
        {"type": "node", "id": id, "labels": [label], "properties": {"name": id, **properties}}
        for id, (label, properties) in nodes.items()
    ]
    lines += [
        {
            "type": "relationship",
            "id": f"{start} {type} {end}",
            "label": type,
            "start": {"id": start},
            "end": {"id": end},
        }
        for start, type, end in edges
    ]
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return path


def agent_on(server: Credentials, space: str | None = None, **settings: Any) -> Agent:
    return Agent(
        neo4j_uri=server.uri,
        neo4j_password=server.password,
        space=space or f"agent_{uuid4().hex[:12]}",
        **settings,
    )


def names(result: Result) -> set[str]:
    return {answer.name for answer in result.answers}
