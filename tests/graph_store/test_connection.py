import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from dataclasses import replace
from datetime import date, datetime, timedelta
from uuid import uuid4

import pytest

from clew.cypher.statements import statement
from clew.graph_store.connection import Connection, counting
from clew.graph_store.errors import UserError
from clew.graph_store.profile import as_text

SLOW = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b) AS total"


@pytest.fixture
def dead_uri():
    """A port that this test holds and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"bolt://127.0.0.1:{held.getsockname()[1]}"


def test_values_come_back_as_pythons_own(connection):
    [row] = connection.read(
        "RETURN date('2020-02-29') AS day, [{at: localdatetime('2020-01-01T10:00')}] AS nested, "
        "duration('PT90M') AS span, duration('P1M') AS month, point({x: 1, y: 2}) AS place"
    )
    assert row == {
        "day": date(2020, 2, 29),
        "nested": [{"at": datetime(2020, 1, 1, 10)}],
        "span": timedelta(minutes=90),
        "month": "P1M",
        "place": {"srid": 7203, "x": 1.0, "y": 2.0},
    }
    assert type(row["day"]) is date


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("date('-0044-03-15')", "-0044-03-15"),
        ("date('0000-02-29')", "0000-02-29"),
        ("[localdatetime('+12345-01-01T10:00')]", "+12345-01-01T10:00:00"),
        ("datetime('9999-12-31T23:59:59-08:00')", "9999-12-31T23:59:59-08:00"),
        ("datetime('9999-12-31T23:00[America/New_York]')", "9999-12-31T23:00:00-05:00"),
        ("datetime('0001-01-01T00:00+09:00')", "0001-01-01T00:00:00+09:00"),
        ("duration('P9999999999D')", "P9999999999D"),
    ],
)
def test_a_date_that_python_lacks_is_shown_as_written(connection, value, shown):
    query = f"RETURN {value} AS v"
    [row], [streamed] = connection.read(query), connection.stream(query)
    [guarded] = connection.read_guarded(query)
    assert {as_text(row["v"]), as_text(streamed), as_text(guarded["v"])} == {shown}


def test_bytes_and_points_are_shown_as_people_write_them(connection):
    query = "RETURN [$b, point({latitude: 59.9, longitude: 10.7}), point({x: 1, y: 2})] AS v"
    shown = map(as_text, connection.read(query, {"b": b"\x01\xff"})[0]["v"])
    assert list(shown) == ["01ff", "latitude 59.9, longitude 10.7", "x 1.0, y 2.0"]


@pytest.mark.parametrize("method", ["read", "write"])
@pytest.mark.parametrize(
    ("change", "message"),
    [({"password": "not it"}, "refused the password"), ({"database": "absent"}, "no database")],
)
def test_bad_credentials_are_explained(neo4j_server, connection, method, change, message):
    bad = Connection(replace(neo4j_server, **change))
    with closing(bad), pytest.raises(UserError, match=message):
        getattr(bad, method)("RETURN 1")
    with closing(Connection(neo4j_server)) as good:  # a good sign-in lifts the rate limit
        assert good.read("RETURN 1 AS one") == [{"one": 1}]


@pytest.mark.parametrize("method", ["read", "write"])
@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_fails_soon(neo4j_server, dead_uri, method, scheme, monkeypatch):
    monkeypatch.setattr("clew.graph_store.connection.OUTAGE_SECONDS", 0.1)
    started = time.monotonic()
    credentials = replace(neo4j_server, uri=dead_uri.replace("bolt", scheme))
    with closing(Connection(credentials)) as dead, pytest.raises(UserError, match="Cannot reach"):
        getattr(dead, method)("RETURN 1")
    assert time.monotonic() - started < 1


def test_an_address_of_another_kind_is_refused(neo4j_server):
    with pytest.raises(UserError, match="not a Neo4j address"):
        Connection(replace(neo4j_server, uri="my database"))


def test_a_stopped_server_is_revived_once(neo4j_server, dead_uri):
    calls = []
    revived = Connection(
        replace(neo4j_server, uri=dead_uri),
        revive=lambda: calls.append("revive") or neo4j_server,
        on_use=lambda: calls.append("use"),
    )
    with closing(revived):
        assert revived.write("RETURN 1 AS one") == revived.read("RETURN 1 AS one") == [{"one": 1}]
    assert calls == ["use", "revive", "use"]


def test_a_slow_query_is_stopped(connection):
    with pytest.raises(UserError, match=r"longer than 0\.2 s"):
        connection.read(SLOW, timeout=0.2)


def test_a_failed_transaction_leaves_nothing(connection):
    mark = {"mark": uuid4().hex}

    def fail(transaction):
        transaction.run("CREATE (:ClewTerm {space: $mark})", mark)
        raise KeyError

    with pytest.raises(KeyError):
        connection.transact(fail)
    assert connection.read("MATCH (n:ClewTerm {space: $mark}) RETURN n", mark) == []


def test_deadlocked_transactions_both_finish(connection, space):
    where = {"space": space.name}
    connection.write("UNWIND [0, 1] AS i CREATE (:ClewTerm {space: $space, i: i, n: 0})", where)

    def bump(order):
        def work(transaction):
            for i in order:
                query = "MATCH (t:ClewTerm {space: $space, i: $i}) SET t.n = t.n + 1"
                transaction.run(query, {**where, "i": i})
                time.sleep(0.1)

        connection.transact(work)

    with ThreadPoolExecutor() as pool:
        list(pool.map(bump, [(0, 1), (1, 0)]))
    rows = connection.read("MATCH (t:ClewTerm {space: $space}) RETURN t.n AS n", where)
    assert rows == [{"n": 2}, {"n": 2}]


def test_queries_are_counted_across_threads(connection):
    with counting() as tally, ThreadPoolExecutor() as pool:
        for _ in range(4):
            pool.submit(copy_context().run, connection.read, "RETURN 1")
    connection.read("RETURN 1")
    assert tally.queries == 4


@pytest.mark.parametrize("name", ["a`b", "a\\u0060) DELETE n //", "{{label}}", "it's/a \\ b"])
def test_spliced_identifiers_are_plain_text(connection, name):
    query = statement("nodes.by_property", labels=(name,), property=name)
    assert connection.read(query, {"values": [1]}) == [{"ids": []}]


def test_a_statement_takes_exactly_its_placeholders():
    with pytest.raises(TypeError, match="marker"):
        statement("nodes.by_key")
