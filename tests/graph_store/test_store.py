from concurrent.futures import ThreadPoolExecutor

import pytest

from clew.cypher.labels import SPACE_RECORDS
from clew.graph_store.connection import counting
from clew.graph_store.errors import UserError
from clew.graph_store.graph import GraphData
from clew.graph_store.loading import load
from clew.graph_store.store import Store
from clew.graph_store.triples import Triples


def test_a_new_space_is_empty_and_usable(store, space):
    assert space.name in [each.name for each in store.spaces()]
    assert (space.stats().nodes, space.catalog.labels) == (0, ())
    assert space.names.exact(["a"]) == space.names.similar(["a"]) == space.nodes.resolve("a") == []
    assert space.communities.list() == space.communities.around(["a"]) == []


def test_refresh_is_one_query_and_sees_learning(space):
    bump = "MATCH (s:ClewSpace {name: $name}) SET s.learning = s.learning + 1"
    space.records.write(bump, {"name": space.name})
    with counting() as tally:
        assert space.refresh().learning == 1
    assert tally.queries == 1


def test_dropping_a_space_spares_the_others(store, space, load_text):
    other = store.space(space.name.upper())
    load(other, GraphData(Triples([("Ada", "knows", "Cy")])), allow_shared=True)
    load_text("Ada|knows|Bob")
    marker, where = space.catalog.marker, {"space": space.name}
    assert space.names.similar(["cy"]) == space.names.exact(["cy"]) == []
    for label in set(SPACE_RECORDS) - {"ClewSpace"}:
        store.records.write(f"CREATE (:{label} {{space: $space}})", where)
    store.drop(space.name)
    left = f"MATCH (n) WHERE n.space = $space OR n:{marker} RETURN n"
    assert store.records.read(left, where) == []
    assert other.nodes.resolve([other.names.similar(["cy"])[0].key])[0].name == "Cy"
    with pytest.raises(UserError, match="There is no space"):
        store.drop(space.name)
    assert (space.refresh().graph, space.catalog.nodes) == (0, 0)


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "x" * 201])
def test_unreasonable_names_are_refused(store, name):
    with pytest.raises(UserError, match="A space's name"):
        store.space(name)


def test_first_use_by_many_at_once_then_by_an_older_clew(users_database):
    store = Store(users_database, users_database)
    assert store.spaces() == users_database.read("MATCH (n) RETURN n") == []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store.space, ["default"] * 4))
    assert users_database.read("MATCH (n) RETURN count(n) AS n") == [{"n": 2}]
    users_database.write("MATCH (s:ClewStore) SET s.format = 99")
    for use in (store.spaces, lambda: store.space("default")):
        with pytest.raises(UserError, match=r"format 99.*Upgrade Clew"):
            use()
