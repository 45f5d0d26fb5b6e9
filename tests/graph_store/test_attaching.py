import pytest

from clew.graph_store.attaching import attach, detach
from clew.graph_store.errors import UserError
from clew.graph_store.graph import GraphData
from clew.graph_store.loading import load
from clew.graph_store.store import Store
from clew.graph_store.triples import Triples
from support.dumps import dump

GRAPH = """
CREATE (ada:Member:`Odd``One` {memberId: 1, name: 'Ada', pin: 'sesame', joined: date('2001-02-03'),
    seen: datetime('2020-01-01T10:00:00.123456789Z'), skills: ['rope', 'sail'],
    home: point({latitude: 1, longitude: 2}), leave: duration('P1M2D')}),
  (:Member {memberId: 2, name: 'Ada'}),
  (boat:Boat {title: 'Wren', hull: 'oak'}), (:Boat {title: 'Lark', hull: 'ash'}),
  (:Boat {title: 'Lark', hull: 'elm'}),
  (:Reading {level: 1.5}), (:Reading {level: 1.5}), ({name: 'Stray'}),
  (ada)-[:SAILED {day: date('2020-05-01'), pin: 'swordfish'}]->(boat),
  (ada)-[:SAILED {day: date('2020-05-02')}]->(boat),
  (ada)-[:LOGGED]->(:Audit {name: 'Hush'})
"""
PRIVATE = {"exclude_labels": ["Audit"], "exclude_properties": ["Member.pin", "SAILED.pin"]}
EVERY_ID = "MATCH (n) RETURN collect(elementId(n)) AS ids"


@pytest.fixture
def club(users_database):
    users_database.write("CREATE CONSTRAINT theirs FOR (m:Member) REQUIRE m.memberId IS UNIQUE")
    users_database.write(GRAPH)
    return users_database


@pytest.fixture
def remote(club, store, space):
    """A space whose records are on another server than its graph."""
    return Store(club, store.records).space(space.name)


def everything(space):
    return space.nodes.by_element_id(space.domain.read(EVERY_ID)[0]["ids"])


def test_attach_then_detach_leaves_no_trace(club):
    before = dump(club)
    store = Store(club, club)
    loaded = store.space("loaded")
    load(loaded, GraphData(Triples([("Zed", "knows", "Ada")])), allow_shared=True)
    space = store.space("default")
    report = attach(space, **PRIVATE)
    assert (report.catalog.nodes, report.catalog.relationships) == (8, 2)
    assert len(everything(space)) == 8
    assert space.names.exact(["zed"]) == []
    club.write("CREATE (:ClewTurn {space: 'default'})-[:ABOUT]->(:ClewFact {space: 'default'})")
    with pytest.raises(UserError, match="holds a loaded graph"):
        attach(loaded)
    with pytest.raises(UserError, match="holds a loaded graph"):
        detach(loaded)
    with pytest.raises(UserError, match="only reads"):
        load(space, GraphData())
    store.drop("loaded")
    detach(space)
    assert dump(club) == before


def test_the_catalog_names_and_keys(remote, club, monkeypatch):
    for method in ("write", "transact", "locking"):
        monkeypatch.setattr(club, method, None)
    report = attach(remote, **PRIVATE)
    assert report.warnings == ()
    assert "CREATE INDEX IF NOT EXISTS FOR (n:Boat) ON (n.title)" in report.suggested_indexes
    assert not any("n:Member) ON (n.memberId" in text for text in report.suggested_indexes)
    kinds = {p.name: p.kind for p in remote.catalog.label("Member").properties}
    assert kinds == {
        **{"home": "point", "joined": "date", "leave": "other", "memberId": "number"},
        **{"name": "text", "seen": "date", "skills": "text"},
    }
    assert {p.start for p in remote.catalog.patterns} == {"Member", "Odd`One"}
    records = remote.records.read("MATCH (n {space: $space}) RETURN n", {"space": remote.name})
    assert not any(secret in str(records) for secret in ("sesame", "swordfish", "Hush"))

    nodes = everything(remote)
    keys = [node.key for node in nodes]
    assert len(set(keys)) == 8
    assert [x.element_id for x in remote.nodes.resolve(keys)] == [x.element_id for x in nodes]
    assert remote.communities.of(keys).keys() == set(keys)
    ada, wren, stray = remote.nodes.resolve(["Member:1", "Boat:Wren", ":Stray"])
    assert (ada.labels, ada.identity) == (("Member", "Odd`One"), (("memberId", 1),))
    assert (wren.identity, stray.name) == ((("title", "Wren"),), "Stray")
    assert [node.identity for node in nodes if node.name == "Lark"] == [(), ()]
    trips = [row["p"] for row in club.read("MATCH ()-[r:SAILED]->() RETURN properties(r) AS p")]
    assert len({remote.nodes.relationship_key(ada, "SAILED", wren, p) for p in trips}) == 2
    detach(remote)


def test_keys_outlive_element_ids(remote, club):
    attach(remote)
    before = {node.key: node.name for node in everything(remote) if node.labels != ("Reading",)}
    club.write("MATCH (n) DETACH DELETE n")
    assert remote.nodes.resolve(before) == []
    club.write("UNWIND range(1, 30) AS i CREATE (:Filler {name: 'Filler'})")
    club.write(GRAPH)
    assert {node.key: node.name for node in remote.nodes.resolve(before)} == before


def test_attaching_again_catches_up(remote, club):
    attach(remote, names={"Boat": ["hull", "title"]}, **PRIVATE)
    where = {"space": remote.name}
    remote.records.write("CREATE (:ClewFact {space: $space})", where)
    club.write("CREATE (:Boat {title: 'Tern', hull: 'fir'})")
    revision = remote.refresh().graph

    attach(remote)
    assert remote.refresh().graph > revision
    assert [hit.text for hit in remote.names.exact(["fir tern", "sesame", "hush"])] == ["fir Tern"]
    assert len(remote.records.read("MATCH (f:ClewFact {space: $space}) RETURN f", where)) == 1

    report = attach(remote, reset=True, exclude_properties=["pinn"])
    assert report.warnings == ("The graph has no property 'pinn' to exclude.",)
    assert len(remote.names.exact(["hush"])) == 1


def test_choices_that_do_not_fit_are_refused(remote, club):
    with pytest.raises(UserError, match=r"Member\.name cannot be the key"):
        attach(remote, keys={"Member": "name"})
    with pytest.raises(UserError, match="No visible Boat node has the property 'nom'"):
        attach(remote, names={"Boat": ["nom"]})
    club.write("MATCH (n) DETACH DELETE n")
    with pytest.raises(UserError, match="no graph to attach"):
        attach(remote)
