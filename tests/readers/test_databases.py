"""SQLite, Parquet and JSON records."""

import json
import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from clew.agent.readers import read_graph
from clew.agent.readers.sorting import sort_paths
from clew.graph_store.errors import UserError
from clew.graph_store.loading.composition import compose
from support.mutations import HARBOUR


def graph_of(path):
    assert sort_paths([path.parent]).graphs == [path]
    graph = compose(read_graph([path])).graph
    links = sorted((*edge[:3], *edge.properties.values()) for edge in graph.edges.values())
    return {key: node.properties for key, node in graph.nodes.items()}, links


def test_sqlite_is_read_with_its_declared_keys_and_its_pending_log(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "harbour")) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; {HARBOUR}")
        nodes, links = graph_of(path)
    assert nodes["Boat:1"] == {"n": 1, "name": "Tern", "afloat": True, "built": date(2001, 2, 3)}
    assert sorted(nodes) == ["Berth:1,2", "Boat:1", "Boat:2", "Port:1", "Port:2", "Stay:9"]
    assert links == [
        ("Berth:1,2", "HAS_PIER", "Port:1"),
        ("Boat:1", "CALLS", "Port:1", 4),
        ("Boat:1", "HAS_HOME", "Port:2"),
        ("Boat:2", "HAS_HOME", "Port:1"),
        ("Stay:9", "HAS_BERTH", "Berth:1,2"),
    ]


def test_parquet_keeps_its_types(tmp_path):
    columns = {
        "id": [1, 2],
        "fee": [Decimal("1.250"), None],
        "draught": pa.array([0.1, 2], pa.float32()),
        "seen": pa.array([datetime(2024, 5, 1, 10), None], pa.timestamp("ns")),
        "flags": [["red", "blue"], []],
        "home": [{"town": "Oban"}, None],
    }
    parquet.write_table(pa.table(columns), path := tmp_path / "boats.parquet")
    assert graph_of(path)[0] == {
        "Boat:1": {
            **{"id": 1, "fee": 1.25, "draught": 0.1, "seen": "2024-05-01T10:00:00"},
            **{"flags": ["red", "blue"], "home_town": "Oban"},
        },
        "Boat:2": {"id": 2, "draught": 2.0},
    }


RECORDS = [
    {"name": "Tern", "fee": "$5", "sails": [{"name": "jib"}, {"name": "main"}]},
    {"name": "Auk", "afloat": False},
]


@pytest.mark.parametrize(
    "text",
    [json.dumps(RECORDS), json.dumps(RECORDS, indent=2), "\n".join(map(json.dumps, RECORDS))],
)
def test_json_records_are_a_table(write, text):
    nodes, links = graph_of(write("boats.json" + "l" * text.startswith("{"), text))
    assert nodes["Boat:1"] == {"name": "Tern", "fee": 5, "row id": 1}
    assert nodes["Boat:2"] == {"name": "Auk", "afloat": False, "row id": 2}
    assert links == [("Sail:jib", "HAS_BOAT", "Boat:1"), ("Sail:main", "HAS_BOAT", "Boat:1")]


def test_an_object_may_hold_the_records(write):
    data = read_graph([write("boats.json", json.dumps({"count": 1, "results": RECORDS[1:]}))])
    assert list(data.exports[0].nodes) == ["Boat:Auk"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.db", b"SQLite format 3\0" + bytes(500), "damaged SQLite"),
        ("a.parquet", b"PAR1 cut short", "is damaged"),
        ("a.json", '[{"a": 1}, 2]', "item 2: expected an object"),
        ("a.json", "[]", "has no rows"),
    ],
    ids=range(4),
)
def test_a_bad_one_is_refused_with_the_cause(write, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_graph([write(name, content)])
