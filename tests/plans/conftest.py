"""A small graph of vineyards."""

from collections.abc import Callable, Iterator
from datetime import date

import pytest

from clew.cypher.plan import Match
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.space import Space
from clew.graph_store.store import Store
from support.plan_spaces import loaded

NODES = {
    "Casa Alta": (["Winery"], {"country": "Chile", "founded": date(1950, 3, 1)}),
    "Monte Sol": (["Winery"], {"country": "Chile", "founded": date(1921, 7, 9)}),
    "Bella Riva": (["Winery"], {"country": "Italy"}),
    "Red Heron": (["Wine"], {"price": 20}),
    "Old Vine": (["Wine"], {"price": 35}),
    "Night Owl": (["Wine"], {"price": 12}),
    "Plain Song": (["Wine"], {"price": float("nan")}),
    "Ana": (["Taster"], {}),
    "Li": (["Taster"], {}),
    "Zoe": (["Taster"], {}),
}
EDGES = [
    ("Casa Alta", "MAKES", "Red Heron", {}),
    ("Casa Alta", "MAKES", "Old Vine", {}),
    ("Monte Sol", "MAKES", "Night Owl", {}),
    ("Bella Riva", "MAKES", "Plain Song", {}),
    ("Ana", "SCORED", "Red Heron", {"points": 90}),
    ("Zoe", "SCORED", "Red Heron", {"points": 80}),
    ("Zoe", "SCORED", "Old Vine", {"points": 70}),
    ("Li", "SCORED", "Old Vine", {"points": 95}),
    ("Li", "SCORED", "Night Owl", {"points": 60}),
]


@pytest.fixture(scope="session")
def vineyards(neo4j_server: Credentials) -> Iterator[Space]:
    connection = Connection(neo4j_server)
    store = Store(connection, connection)
    yield loaded(store, "plan_vineyards", NODES, EDGES)
    store.drop("plan_vineyards")
    connection.close()


@pytest.fixture(scope="session")
def named(vineyards: Space) -> Callable[..., Match]:
    """The match for the nodes with these names."""

    def match(*names: str) -> Match:
        nodes = tuple(vineyards.nodes.resolve(names))
        return Match(nodes[0].labels[0], nodes)

    return match
