"""Values compare by what they mean, however they are stored."""

from datetime import datetime

import pytest

from clew.cypher.compiler import to_cypher
from clew.cypher.reader import read_cypher
from clew.graph_store.connection import Connection
from clew.graph_store.running import run
from clew.graph_store.store import Store
from support.plan_spaces import loaded

NAMES = ("Ash", "Birch", "Cedar", "Douglas")
ZONED = (
    *("2024-03-02T01:00:00+09:00", "2024-03-01T22:00:00Z"),
    *("2024-03-01T20:00:00-07:00", "2024-03-02T04:30:00+01:00"),
)
RISING = {
    "started": ZONED,
    "joined": tuple(map(datetime.fromisoformat, ZONED)),
    "created_at": (1_577_880_000, 1_609_502_400, 1_609_588_800, 1_700_000_000),
    "updated_ms": (1_577_880_000_000, 1_609_502_400_000, 1_609_588_800_000, 1_700_000_000_000),
    "felled": ("31/12/2019", "9/2/2021", "13/02/2021", "01/01/2023"),
    "planted": ("Dec 31, 2019", "Feb 9, 2021", "Apr 13, 2021", "Jan 1, 2023"),
    "height": ("9", "80.5", "700", "1,200"),
    "weight": ("900 g", "2 kg", "3 kg", "40 kg"),
    "cost": ("$95", "$100", "$800", "$5,000"),
}
"""Each rises from the first name to the last, though not as text."""
PRICES = ("$100", "€90", "$5000", "$95")


@pytest.fixture(scope="module")
def trees(neo4j_server):
    connection = Connection(neo4j_server)
    store, held = Store(connection, connection), RISING | {"price": PRICES}
    nodes = {
        name: (["Tree"], {key: values[at] for key, values in held.items()})
        for at, name in enumerate(NAMES)
    }
    yield loaded(store, "plan_forms", nodes, [])
    store.drop("plan_forms")
    connection.close()


def answers(space, cypher):
    """The same from the run, from the Cypher for people, and from that read back."""
    plan = read_cypher(cypher, space.catalog)
    names = list(run(space, plan).names)
    pasted = space.domain.read(to_cypher(plan, space.catalog))
    assert (
        list(run(space, read_cypher(to_cypher(plan, space.catalog), space.catalog)).names) == names
    )
    assert [str(row["answer"]).removesuffix(".0") for row in pasted] == [
        name.removesuffix(".0") for name in names
    ]
    return names


@pytest.mark.parametrize("name", RISING)
def test_a_rank_and_a_comparison_go_by_meaning(trees, name):
    assert answers(trees, f"MATCH (t:Tree) RETURN t ORDER BY t.{name} LIMIT 4") == [*NAMES]
    later = f"MATCH (t:Tree), (o:Tree {{name: 'Birch'}}) WHERE t.{name} > o.{name} RETURN t"
    assert answers(trees, later) == ["Cedar", "Douglas"]


@pytest.mark.parametrize(
    ("condition", "names"),
    [
        ("t.started < datetime('2024-03-02T00:00:00+01:00')", ["Ash", "Birch"]),
        ("t.joined = datetime('2024-03-01T16:00:00Z')", ["Ash"]),
        ("t.started > datetime('2024-03-01T16:00:00Z')", ["Birch", "Cedar", "Douglas"]),
        ("date(t.started) = date('2024-03-01')", ["Birch", "Cedar"]),
        ("datetime({epochSeconds: t.created_at}).year = 2021", ["Birch", "Cedar"]),
        ("t.updated_ms >= 1609588800000", ["Cedar", "Douglas"]),
        ("t.felled < date('2021-02-10')", ["Ash", "Birch"]),
        ("t.felled = '13/02/2021'", ["Cedar"]),
        ("t.planted CONTAINS 'Feb'", ["Birch"]),
        ("t.height > 100", ["Cedar", "Douglas"]),
        ("t.height <> 'unknown' AND t.height ENDS WITH ',200'", ["Douglas"]),
        ("t.weight < '2500 g'", ["Ash", "Birch"]),
    ],
)
def test_a_given_value_is_compared_by_meaning(trees, condition, names):
    assert answers(trees, f"MATCH (t:Tree) WHERE {condition} RETURN t") == names


def test_numbers_as_text_add_up(trees):
    assert answers(trees, "MATCH (t:Tree) RETURN sum(t.height)") == ["1989.5"]


def test_mixed_currencies_are_not_ranked_as_text(trees):
    assert answers(trees, "MATCH (t:Tree) RETURN t ORDER BY t.price DESC LIMIT 1") == ["Cedar"]
