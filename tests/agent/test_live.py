"""An attached graph that changes under Clew, with no new `attach`."""

import time
from concurrent.futures import CancelledError

import pytest

from clew.graph_store.live import keeper, rounds
from support.potteries import agent_on, names

CLUB = """
CREATE (a:Member {memberId: 1, name: 'Ada Quill', city: 'Bergen', pin: 'x7731'}),
  (b:Member {memberId: 2, name: 'Bo Marsh', city: 'Oslo', email: 'bo@example.org'}),
  (c:Member {memberId: 3, name: 'Cy Harrow', city: 'Oban', email: 'cy@example.org'}),
  (a)-[:OWNS]->(:Boat {name: 'Wren', length: 12}), (b)-[:OWNS]->(:Boat {name: 'Gulf', length: 14}),
  (c)-[:OWNS]->(:Boat {name: 'Gull', length: 9}), (a)-[:FLAGGED_IN]->(:Audit {name: 'Fraud'})
"""
EDITS = (
    "MATCH (m {memberId: 2}) SET m.city = 'Leith', m.email = 'marsh@example.org'",
    "MATCH (m {memberId: 3}) SET m.name = 'Ève Røux', m.pin = 'y9953', m.shoe = 41",
    "MATCH (m)-->(b:Boat {name: 'Gull'}) DETACH DELETE b "
    "CREATE (m)-[:OWNS {role: 'skipper'}]->(:Boat {name: 'Skua', length: 7})",
    "MATCH (m {memberId: 1}) CREATE (m)-[:VISITED]->(:Harbour {title: 'Kirkwall'}), "
    "(:Audit {name: 'Smuggling'})",
)
ENTRIES = """
MATCH (e:ClewEntry {edition: $edition}) WHERE e.gone IS NULL
RETURN e.text, e.folded, e.key, e.labels, e.owner, e.property, e.on_edge, e.element_id, e.also
"""


@pytest.fixture
def club(users_database, second_server):
    users_database.write(CLUB)
    with agent_on(second_server) as agent:
        agent.attach(exclude_labels=["Audit"], exclude_properties=["pin"])
        for edit in EDITS:
            users_database.write(edit)
        yield agent


@pytest.fixture
def due(monkeypatch):
    monkeypatch.setattr(rounds, "SOON_SECONDS", 0)
    monkeypatch.setattr(rounds, "SELDOM_SECONDS", 0)
    monkeypatch.setattr(rounds, "_RESTING", 0)


def indexed(space):
    space.refresh()
    return sorted(map(str, space.records.read(ENTRIES, {"edition": space.edition})))


@pytest.mark.parametrize("small", [keeper.SMALL, 0])
def test_nothing_new_is_denied_and_nothing_gone_is_swapped(club, monkeypatch, small):
    monkeypatch.setattr(keeper, "SMALL", small)
    for question, expected in {
        "Which members are in Leith?": {"Bo Marsh"},
        "Who owns Skua?": {"Ève Røux"},
        "What is the city of Eve Roux?": {"Oban"},
        "What is the city of marsh@example.org?": {"Leith"},
        "Who visited Kirkwall?": {"Ada Quill"},
        "Who owns Gull?": set(),
        "What is the city of Cy Harrow?": set(),
        "Which member has y9953 or was flagged in Smuggling?": set(),
    }.items():
        assert names(club.ask(question)) == expected, question
    assert "no longer" in club.ask("Who owns Gull?").text
    assert club.catalog().property("Member", "shoe").kind == "number"
    assert club.stats().labels == {"Boat": 3, "Harbour": 1, "Member": 3}
    assert not any(x in str(indexed(club._knowledge.space)) for x in ("y9953", "Smuggling"))


def test_a_namesake_of_a_node_that_is_keyed_by_its_name(club, users_database):
    users_database.write(
        "MATCH (m {memberId: 2}) CREATE (m)-[:OWNS]->(:Boat {name: 'Wren', length: 5}), "
        "(:Member {memberId: 4, name: 'Ada Quill', city: 'Wick'})"
    )
    for name in ("Wren", "Ada Quill"):
        club.ask(f"Tell me about {name}")
        space = club._knowledge.space
        nodes = space.nodes.resolve(hit.key for hit in space.names.exact([name.lower()]))
        assert len({node.element_id for node in nodes}) == 2
        assert all("name" not in dict(node.identity) for node in nodes)


def test_rounds_that_are_cut_short_add_up_to_a_fresh_index(club, due, monkeypatch):
    monkeypatch.setattr(rounds, "BATCH", 2)
    monkeypatch.setattr(rounds, "SURVEYED", 0)
    space, calls = club._knowledge.space, 0

    def stop(*_):
        raise CancelledError

    while calls := calls + 1:
        try:
            rounds.go_round(space, 100, stop)
            break
        except CancelledError:
            assert calls < 50
    mended, edition = indexed(space), space.edition
    assert [hit.text for hit in space.names.gone(["gull", "skua"])] == ["Gull"]
    club.attach()
    assert (indexed(space), space.edition != edition, calls > 5) == (mended, True, True)
    assert space.names.gone(["gull"]) == []


def test_it_catches_up_in_the_background(club, due, monkeypatch):
    monkeypatch.setattr(keeper, "SMALL", 0)
    space = club._knowledge.space
    edition, deadline = space.edition, time.monotonic() + 120
    club.stats()
    while space.edition == edition and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "Skua" in str(club.communities())
    assert "Gull" not in str(club.communities())
    assert names(club.ask("Who owns Skua?")) == {"Ève Røux"}
    assert names(club.ask("Who owns Gull?")) == set()


def test_an_edit_that_is_taken_back_leaves_no_stale_row(users_database, second_server):
    users_database.write(CLUB)
    with agent_on(second_server) as agent:
        agent.attach()
        space = agent._knowledge.space
        before = indexed(space)
        users_database.write("MATCH (m {memberId: 1}) SET m.name = 'Ada Penn'")
        assert names(agent.ask("What is the city of Ada Penn?")) == {"Bergen"}
        users_database.write("MATCH (m {memberId: 1}) SET m.name = 'Ada Quill'")
        agent.attach()
        assert indexed(space) == before
