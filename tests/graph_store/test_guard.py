import json

import pytest

from clew.cypher.guard import objection, plan_objection
from clew.graph_store.errors import UserError

READS_A_FILE = "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row"


@pytest.mark.parametrize(
    "query",
    [
        READS_A_FILE,
        READS_A_FILE.replace("LOAD ", "load /* a */ // b\n"),
        READS_A_FILE.replace("LOAD", "\\u004COAD"),
        "CALL apoc.load.json('absent.json')",
        "CALL `dbms` . `listConfig`",
        "RETURN apoc.cypher.runFirstColumn('RETURN 1', {})",
        "TERMINATE TRANSACTIONS 'absent'",
        " // nothing",
    ],
)
def test_text_that_reaches_beyond_the_graph_is_refused(query):
    assert objection(query)


@pytest.mark.parametrize(
    "query",
    [
        "RETURN 'LOAD CSV' AS `call a.b()` // CALL apoc.x()",
        "MATCH (load:Load) WHERE load.csv IN (['a']) RETURN load.call, (1.5)",
        "CALL () { RETURN 1 AS one } RETURN one, duration.between(date(), date()) AS none",
        "CALL db.labels()",
    ],
)
def test_plain_reads_run(connection, query):
    assert isinstance(connection.read_guarded(query), list)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Intruder)",
        "CALL () { MERGE (:Intruder) } RETURN 1",
        "CREATE INDEX FOR (n:Intruder) ON (n.x)",
        "CREATE USER intruder SET PASSWORD 'password'",
        "RETURN 1; CREATE (:Intruder)",
        "PROFILE CREATE (:Intruder)",
        "RETURN (",
    ],
)
def test_writes_and_nonsense_are_refused(connection, query):
    with pytest.raises(UserError):
        connection.read_guarded(query)
    assert connection.read("MATCH (n:Intruder) RETURN n") == []


@pytest.mark.parametrize("query", [READS_A_FILE, "CALL dbms.listConfig()"])
def test_the_servers_plan_is_checked_too(connection, monkeypatch, query):
    monkeypatch.setattr("clew.cypher.guard.objection", lambda query: None)
    with pytest.raises(UserError, match="Only queries that read"):
        connection.read_guarded(query)
    assert plan_objection({"operatorType": "AllNodesScan@neo4j"}) is None


def test_rows_are_json(connection, space, load_text):
    load_text("Ada|knows|Bob")
    rows = connection.read_guarded(
        f"MATCH p = (:{space.catalog.marker})-->() "
        "RETURN p, date('2020-01-02') AS day, 1.0 / 0 AS big, duration('P1D') AS span"
    )
    [row] = json.loads(json.dumps(rows, allow_nan=False))
    assert (row["day"], row["big"], row["span"]) == ("2020-01-02", "inf", "P1D")
    assert [row["p"][0]["properties"]["name"], row["p"][1]["type"]] == ["Ada", "knows"]


def test_the_row_cap_is_an_error(connection):
    query = "UNWIND range(1, 5) AS n RETURN n"
    assert len(connection.read_guarded(query, max_rows=5)) == 5
    with pytest.raises(UserError, match="more than 4 rows"):
        connection.read_guarded(query, max_rows=4)
