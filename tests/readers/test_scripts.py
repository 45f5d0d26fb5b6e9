"""Cypher scripts: the graph that Clew makes of one is the graph that Neo4j makes."""

from collections import Counter
from datetime import date
from uuid import uuid4

import pytest

from clew.agent import Agent, UserError
from clew.agent.readers import read_graph
from clew.agent.readers.sorting import sort_paths
from clew.graph_store.connection import Connection

SCRIPTS = {
    "one statement": """
        // A comment; with a semicolon
        CREATE (tern:Boat {name: 'Tern', masts: 2, tags: ["old", "wood"], motto: 'It\\'s; so'})
        CREATE (bo:Sailor:`Old Hand` {name: "Bo", born: date('1970-1-2'), height: 1.8, at: null})
        /* Crews */ CREATE (bo)-[:SAILS {since: -3}]->(tern), (tern)<-[:OWNS]-(bo),
            (:Port {name: 'Oban'})<-[:MOORED_AT]-(tern)-[:MOORED_AT]->(:Port {name: 'Oban'})
        WITH bo AS a MATCH (a)-[:SAILS]->(b) RETURN a, count(b) LIMIT 10""",
    "matches": """
        MATCH (n) DETACH DELETE n;
        CREATE (:Boat {name: 'Tern', port: 1}), (:Boat {name: 'Skua', port: 2}), (:Port {id: 1});
        create (:Sailor {name: 'Bo'}), (:Sailor {name: 'Cy'});
        MATCH (b:Boat), (p:Port) WHERE b.port = p.id CREATE (b)-[:AT]->(p);
        MATCH (s:Sailor {name: 'Bo'}) MATCH (b:Boat) WHERE b.name IN ['Tern', 'Gull']
        MERGE (s)-[r:SAILS]->(b) SET r.days = 7 / 2, s:Skipper;
        MATCH (s:Sailor) OPTIONAL MATCH (s)-[:SAILS]->(b)-[:AT]-() SET b.crewed = true, s.n = 1;
        MATCH (a:Sailor), (b:Sailor) WHERE a.name < b.name CREATE (a)-[:KNOWS]->(b);
        MATCH (b:Boat) WHERE NOT b.name STARTS WITH 'T' SET b = {name: toUpper(b.name)};
        MATCH (p:Port) REMOVE p.id;
        MATCH (s {name: 'Cy'}) DETACH DELETE s""",
    "merges": """
        UNWIND [{n: 'Bo', b: 'Tern'}, {n: 'Bo', b: 'Skua'}, {n: 'Bo', b: 'Tern'}] AS row
        MERGE (s:Sailor {name: row.n}) ON CREATE SET s.seen = 1 ON MATCH SET s.seen = s.seen + 1
        MERGE (b:Boat {name: row['b']}) MERGE (b)-[:CREW]-(s);
        MERGE (:Sailor {name: 'Bo'})-[:OWNS]->(:Boat {name: 'Tern'});
        UNWIND range(1, 3) AS n WITH n, 'Buoy ' + n AS name WHERE n <> 2
        CREATE (:Buoy {name: name, side: CASE n % 3 WHEN 0 THEN 'port' END, k: toInteger('4.5')});
        UNWIND split('a,b,a', ',') AS x WITH DISTINCT x CREATE (:Mark {x: coalesce(null, x)})""",
    "an export": """
        UNWIND [{_id:0, properties:{name:"Bo"}}, {_id:1, properties:{name:"Bo"}}] AS row
        CREATE (n:`UNIQUE IMPORT LABEL`{`UNIQUE IMPORT ID`: row._id}) SET n += row.properties
        SET n:Sailor;
        UNWIND [{start: {_id:0}, end: {_id:1}, properties:{w:1}}] AS row
        MATCH (start:`UNIQUE IMPORT LABEL`{`UNIQUE IMPORT ID`: row.start._id})
        MATCH (end:`UNIQUE IMPORT LABEL`{`UNIQUE IMPORT ID`: row.end._id})
        CREATE (start)-[r:KNOWS]->(end) SET r += row.properties;
        MATCH (n:`UNIQUE IMPORT LABEL`)  WITH n LIMIT 20000
        REMOVE n:`UNIQUE IMPORT LABEL` REMOVE n.`UNIQUE IMPORT ID`""",
}


def shown(labels, properties):
    return f"{sorted(labels)} {sorted((name, str(value)) for name, value in properties.items())}"


def contents(data):
    [export] = data.exports
    nodes = {id: shown(*node) for id, node in export.nodes.items()}
    edges = (each.edge for each in export.edges)
    links = [(nodes[start], shown([type], own), nodes[end]) for start, type, end, own in edges]
    return Counter(nodes.values()), Counter(links)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_gives_what_it_gives_on_neo4j(write, second_server, name):
    database = Connection(second_server)
    database.write("MATCH (n) DETACH DELETE n")
    for statement in SCRIPTS[name].split(";\n"):
        database.write(statement)
    rows = database.read("MATCH (n) RETURN elementId(n) AS id, labels(n) AS l, properties(n) AS p")
    nodes = {row["id"]: shown(row["l"], row["p"]) for row in rows}
    links = database.read(
        "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, type(r) AS t, properties(r) AS p, "
        "elementId(b) AS b"
    )
    database.write("MATCH (n) DETACH DELETE n")
    database.close()
    assert contents(read_graph([write("a.cypher", SCRIPTS[name])])) == (
        Counter(nodes.values()),
        Counter((nodes[x["a"]], shown([x["t"]], x["p"]), nodes[x["b"]]) for x in links),
    )


def test_transactions_indexes_and_queries_are_passed_over(write):
    script = """:use neo4j
        :begin
        CREATE CONSTRAINT boat IF NOT EXISTS FOR (b:Boat) REQUIRE (b.name) IS UNIQUE;
        CREATE RANGE INDEX FOR (b:Boat) ON (b.masts);
        :commit
        CALL db.awaitIndexes(300);
        BEGIN
        CREATE INDEX ON :Boat(name)
        CREATE (index:Boat {name: 'Tern'});
        COMMIT
        MATCH (b:Boat) RETURN count(b);
        DROP CONSTRAINT boat;"""
    assert contents(read_graph([write("a.cql", script)])) == (
        {shown(["Boat"], {"name": "Tern"}): 1},
        {},
    )


def test_dates_and_points_are_kept_and_fleeting_values_are_not(write):
    script = """CREATE (:Buoy {laid: date({year: 2020, month: 3}), seen: datetime('2024-07-01T09:00
        [Europe/Oslo]'), at: point({latitude: 56.4, longitude: -5.5}), made: timestamp()})"""
    data = read_graph([write("a.cypher", script.replace("\n        ", ""))])
    [node] = data.exports[0].nodes.values()
    assert node.properties == {
        "laid": date(2020, 3, 1),
        "seen": "2024-07-01T09:00:00+02:00",
        "at": {"srid": 4326, "x": -5.5, "y": 56.4},
    }
    assert "timestamp() would give another value" in data.warnings[0]


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("LOAD CSV FROM 'file:///a.csv' AS row CREATE (:Boat)", "it uses LOAD"),
        ("CALL apoc.create.node(['Boat'], {})", "procedure apoc.create.node"),
        ("CREATE (:Boat {name: $name})", r"parameter \$name"),
        ("CREATE (:Boat {name: 'Tern})", "never closed"),
        ("CREATE (:Boat {name: reverse('a')})", r"does not run reverse\(\)"),
        ("CREATE (:Boat {name: tern})", "tern is not defined"),
        ("CREATE (:Boat {laid: date('soon')})", "date cannot be applied to 'soon'"),
        ("CREATE (:Boat {crew: {a: 1}})", "crew cannot hold a map"),
        ("CREATE (:Clew_other {name: 'Tern'})", "one of Clew's own"),
        ("MATCH (b:Boat) SET b.clew_key = 'a'", "Clew's own"),
        ("CREATE (a:Boat) CREATE (a:Boat)", "already declared"),
        ("CREATE (:Boat)-[:NEAR]-(:Boat)", "needs one type and a direction"),
        ("MERGE (:Boat {id: randomUUID()})", "merges by id"),
        ("UNWIND range(1, 1000000000) AS n CREATE (:Boat)", "far more work"),
        (":rollback", "expected a clause"),
    ],
)
def test_the_rest_is_refused_by_line(write, statement, problem):
    with pytest.raises(UserError, match=f"a.cypher, line 3: .*{problem}"):
        read_graph([write("a.cypher", f"CREATE (:Boat);\n\n{statement};")])


def test_only_a_script_that_holds_data_is_a_graph(write, tmp_path):
    seed = write("seed.txt", "// Boats\nMERGE (a:Boat {name: 'Tern', price: 'in $usd'})")
    links = write("links.cypher", "MATCH (a:Boat), (b:Port) CREATE (a)-[:AT]->(b)")
    write("upsert.cypher", "MERGE (a:Boat {name: $name})")
    query = write("all.cypher", "MATCH (a:Boat {name: 'create'}) RETURN a")
    assert sort_paths([tmp_path]).graphs == [links, seed]
    assert sort_paths([query]).graphs == []


def test_the_scripts_of_a_folder_make_one_graph(write, tmp_path, neo4j_server):
    write("crews.cypher", "MATCH (s:Sailor), (b:Boat) CREATE (s)-[:OWNS]->(b)")
    write("fleet.cypher", "CREATE (:Boat {name: 'Tern'})")
    people = write(
        "people.cypher", "MATCH (n) DETACH DELETE n; CREATE (:Sailor {name: 'Bo Marsh'})"
    )
    settings = {"neo4j_uri": neo4j_server.uri, "neo4j_password": neo4j_server.password}
    with Agent(space=uuid4().hex, **settings) as agent:
        agent.load(tmp_path, allow_shared=True)
        assert [each.name for each in agent.ask("Who owns Tern?").answers] == ["Bo Marsh"]
        assert not agent.load(tmp_path).changed
        people.unlink()
        report = agent.load(tmp_path)
        assert (agent.stats().nodes, agent.stats().relationships) == (1, 0)
        assert "crews.cypher, line 1: the statement matched nothing" in report.warnings[0]
