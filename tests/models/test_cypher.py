"""When a model may write Cypher, and what it may write."""

from contextlib import closing
from dataclasses import replace

import pytest

from clew.agent import connecting
from clew.agent.consulting.querying import cypher_is_allowed, write_cypher
from clew.agent.models.chat.prompts import CYPHER
from clew.graph_store.connection import Connection
from support.model_server import sound
from support.potteries import agent_on

GRAPH = """CREATE (:Potter {name: 'Mirela Voss', age: 61})-[:MADE]->(:Vase {name: 'Dawn Heron'}),
    (:Potter {name: 'Ansel Quill', age: 28})"""
SPREAD = "MATCH (p:Potter) RETURN max(p.age) - min(p.age) AS spread"


@pytest.fixture(scope="module")
def database(second_server):
    with closing(Connection(second_server)) as database:
        database.write("MATCH (n) DETACH DELETE n")
        database.write(GRAPH)
        yield database
        database.write("MATCH (n) DETACH DELETE n")


@pytest.fixture(scope="module")
def attach(database, second_server, neo4j_server):
    """The shared server stands in as the managed one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(connecting, "_managed", lambda *_: Connection(neo4j_server))
        yield lambda **settings: agent_on(second_server, records="local", **settings)


@pytest.fixture(scope="module")
def attached(attach):
    with attach() as agent:
        agent.attach()
        yield agent._knowledge.view("default")


def test_a_failed_query_is_repaired_once_from_its_error(server, session, attached):
    server.on(None, {"cypher": "MATCH (p:Potter) RETURN q.age"}, {"cypher": f"```{SPREAD};```"})
    found = write_cypher(session, attached, "What is the spread of ages?").value
    assert (found.names, found.cypher, session.calls) == (("33",), SPREAD, 2)
    assert "`q` not defined" in server.requests[1].input("failed")


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("MATCH (p:Potter) SET p.age = 0 RETURN p.age", "would change"),
        ("MATCH (p:Potter) CALL (p) { DETACH DELETE p } RETURN 1", "would change"),
        ("MATCH (p) LOAD CSV FROM 'file:///absent.csv' AS row RETURN row", "LOAD CSV"),
        ("MATCH (p) CALL db.labels() YIELD label RETURN label", "Procedures"),
        ("MATCH (p) CALL /* */ `db`.labels() YIELD label RETURN label", "Procedures"),
        ("USE system MATCH (p) RETURN p.name", "USE"),
        ("RETURN 'Paris'", "must MATCH"),
        ("MATCH (t:ClewTurn) RETURN t.question", "no label"),
        ("MATCH (p:Potter) RETURN p", "not a node"),
        ("MATCH (p:Potter) UNWIND range(1, 600) AS n RETURN n", "more than 1,000 rows"),
    ],
)
def test_anything_but_a_bounded_read_is_refused(server, session, attached, database, query, why):
    server.on(None, {"cypher": query})
    assert (write_cypher(session, attached, "Why?").value, session.calls) == (None, 2)
    assert why in session.warnings[0]
    assert database.read(SPREAD) == [{"spread": 33}]


def test_a_turn_answers_from_a_query_where_no_plan_can(server, attach, attached):
    sound(server)
    server.on(CYPHER, {"cypher": SPREAD})
    with attach(space=attached.space.name, **server.settings) as agent:
        result = agent.ask("What is the secret password of Mirela Voss?")
        assert (result.status, result.text, result.cypher) == ("answered", "33", SPREAD)
        assert agent.feedback(result.turn, right=True).event is None


def test_a_query_has_a_time_limit(server, session, attached):
    slow = "MATCH (p) UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"
    server.on(None, {"cypher": slow}, {"cypher": ""})
    hurried = replace(
        attached, settings=attached.settings.model_copy(update={"query_seconds": 0.2})
    )
    advice = write_cypher(session, hurried, "Why?")
    assert advice.value is None and "ran longer" in advice.steps[0].observation


def test_it_is_off_where_the_database_holds_records(server, session, view):
    advice = write_cypher(session, view, "Why?")
    assert "CLEW_RECORDS=local" in advice.steps[0].observation and server.requests == []


def test_it_is_off_where_anything_is_hidden(attach, attached, database):
    assert cypher_is_allowed(attached) is None
    assert "marked as wrong" in cypher_is_allowed(replace(attached, refuted=(("a", "MADE", "b"),)))
    with attach() as agent:
        agent.attach(exclude_properties=["Potter.age"])
        assert "excluded" in cypher_is_allowed(agent._knowledge.view("default"))
    database.write("CREATE (:ClewTurn {space: 'another'})")
    reason = cypher_is_allowed(attached)
    database.write("MATCH (turn:ClewTurn) DELETE turn")
    assert "other spaces" in reason
