"""Cypher as people write it, read into plans and run on the vineyards."""

import pytest

from clew.cypher.plan import Match, Measure, Plan, Property, Rank, Step, Test
from clew.cypher.reader import CypherError, read_cypher
from clew.graph_store.running import run

SCORES = "MATCH (t:Taster)-[s:SCORED]->(w:Wine)"


@pytest.mark.parametrize(
    ("cypher", "rows"),
    [
        ("match (:Winery {name: 'Casa Alta'})-->(w) return w.name;", ["Old Vine", "Red Heron"]),
        ("MATCH (t:Taster) WHERE NOT (t)--({name: 'Old Vine'}) RETURN t", ["Ana"]),
        ("MATCH (w:Wine) WHERE 12 < w.price <= 20 RETURN w", ["Red Heron"]),
        ("MATCH (w:Wine) WHERE toLower(w.name) CONTAINS 'ow' RETURN w", ["Night Owl"]),
        ("MATCH (w:Wine) WHERE w.name CONTAINS 'ow' RETURN w", []),
        ("MATCH (y:Winery) WHERE y.founded.year < 1930 RETURN y", ["Monte Sol"]),
        ("MATCH (y:Winery) WHERE y.founded IS NULL RETURN y.country", ["Italy"]),
        ("MATCH (y:Winery) RETURN y.country, count(*)", [("Chile", 2), ("Italy", 1)]),
        ("MATCH (w:Wine) RETURN w ORDER BY w.price DESC SKIP 1 LIMIT 1", [("Red Heron", 20)]),
        (f"{SCORES} WHERE s.points > 90 RETURN t.name, w.name", [("Li", "Old Vine")]),
        (f"{SCORES} RETURN count(w), count(DISTINCT w), sum(w.price)", [(5, 3, 122)]),
        (f"{SCORES} WITH t, count(w) AS n WHERE n > 1 RETURN t", ["Li", "Zoe"]),
        (f"{SCORES} WITH t, count(w) AS n RETURN max(n), min(n)", [(2, 1)]),
        (
            f"{SCORES}<-[:MAKES]-(y) WITH t, count(w) AS n RETURN sum(n), count(t)",
            [(5, 3)],
        ),
        (
            f"{SCORES} MATCH (y)-[:MAKES]->(w) WITH y, w, count(t) AS n RETURN y, avg(n)",
            [("Casa Alta", 2), ("Monte Sol", 1)],
        ),
        (
            f"{SCORES} WITH w, avg(s.points) AS mean ORDER BY mean LIMIT 1 "
            "MATCH (y:Winery)-[:MAKES]->(w) RETURN y",
            ["Monte Sol"],
        ),
        (
            "MATCH (w:Wine) OPTIONAL MATCH (w)<-[:SCORED]-(t) WITH w, count(t) AS n WHERE n = 0 "
            "RETURN w",
            ["Plain Song"],
        ),
        ("MATCH (:Taster {name: 'Ana'})-[:SCORED]->()<-[:SCORED]-(t) RETURN t", ["Zoe"]),
        ("MATCH (:Taster {name: 'Ana'})-[:SCORED*1..3]-(t:Taster) RETURN t", ["Zoe"]),
        (
            "MATCH (w:Wine), (o:Wine {name: 'Red Heron'}) WHERE w.price > o.price RETURN w",
            ["Old Vine"],
        ),
        (
            "MATCH (w:Wine) WHERE w.price < 99 WITH avg(w.price) AS mean "
            "MATCH (w:Wine) WHERE w.price < mean RETURN w",
            ["Night Owl", "Red Heron"],
        ),
        ("MATCH (y:Winery) WHERE COUNT { (y)-[:MAKES]->() } = 2 RETURN y", ["Casa Alta"]),
        ("RETURN EXISTS { (:Taster {name: 'Li'})-->(:Wine {name: 'Red Heron'}) }", ["no"]),
        (
            "MATCH (t:Taster {name: 'Li'}) RETURN t.name AS n UNION "
            "MATCH (y:Winery {country: 'Italy'}) RETURN y.name AS n",
            ["Bella Riva", "Li"],
        ),
        (
            "MATCH p = shortestPath((:Taster {name: 'Ana'})-[*]-(:Taster {name: 'Li'})) "
            "RETURN length(p)",
            ["4"],
        ),
    ],
)
def test_a_plan_gives_what_its_query_gives(vineyards, cypher, rows):
    outcome = run(vineyards, read_cypher(cypher, vineyards.catalog))
    assert sorted(outcome.rows or outcome.names) == rows


def test_ways_to_write_a_query_read_as_one_plain_plan(vineyards):
    made = Step("MAKES", "out", Match("Wine"))
    chile = Test(Measure("value", property=Property("country")), "=", "Chile")
    subject = Match(
        "Winery", where=(made, chile), rank=Rank(Measure("count", (made,)), True, 2, ties=False)
    )
    for cypher in (
        "MATCH (y:Winery {country: 'Chile'})-[:MAKES]->(w) RETURN y ORDER BY count(w) DESC LIMIT 2",
        "MATCH (:Wine)<--(y:Winery) WHERE 'Chile' = y.country WITH y, count(*) AS n "
        "ORDER BY n DESC LIMIT 2 RETURN y.name, n",
    ):
        assert read_cypher(cypher, vineyards.catalog) == Plan("list", subject)


@pytest.mark.parametrize(
    ("cypher", "problem"),
    [
        ("CREATE (w:Wine) RETURN w", "it writes to the graph"),
        ("MATCH (w:Wine) SET w.price = 1 RETURN w", "it writes to the graph"),
        ("MATCH (w:Wine) DETACH DELETE w", "it writes to the graph"),
        ("MATCH (w:Wine) REMOVE w.price RETURN w", "it writes to the graph"),
        ("MATCH (w:Wine) CALL (w) { MERGE (w)-[:MAKES]->(w) } RETURN w", "it writes to the graph"),
        ("MATCH (w:Wine) RETURN w; MATCH (n) DELETE n", "more than one statement"),
        ("CALL db.labels()", "it calls the procedure db.labels"),
        ("LOAD CSV FROM 'file:///a.csv' AS row RETURN row", "it uses LOAD"),
        ("MATCH (b:Beer) RETURN b", "no label 'Beer'"),
        ("MATCH (t:ClewTurn) RETURN t", "no label 'ClewTurn'"),
        ("MATCH (w:Wine)-[:PAIRS]->(x) RETURN x", "no relationship type 'PAIRS'"),
        ("MATCH (w:Wine) RETURN w.colour", "Wine has no property 'colour'"),
        ("MATCH (w:Wine) RETURN v", "the variable 'v'"),
        ("MATCH (w:Wine {name: $name}) RETURN w", r"the parameter \$name"),
        ("MATCH (w:Wine) RETURN stdev(w.price)", r"the function stdev\(\)"),
        ("MATCH (w:Wine) RETURN apoc.text.slug(w.name)", r"the function apoc.text.slug\(\)"),
        ("MATCH (w:Wine) RETURN sum(w.name)", "arithmetic on a value that is text"),
        ("MATCH p = (:Taster)-->() RETURN p", "the variable 'p'|a path"),
        ("MATCH (w:Wine)", "does not end in RETURN"),
        ("MATCH (w:Wine RETURN w", r"expected '\)', but found 'RETURN'"),
        ("", "expected a clause"),
        (
            "MATCH (y:Winery) WITH y.country AS c, count(*) AS n MATCH (o:Winery {country: c}) "
            "RETURN o, n",
            "a grouping that is not by one node",
        ),
        (f"RETURN {'(' * 999}1{')' * 999}", "nested too deeply"),
        (f"MATCH (w:Wine) RETURN w.price{' + 1' * 3000}", "too long"),
        (f"RETURN '{'a' * 20_000}'", "more than 20,000 characters"),
    ],
    ids=lambda text: text[:40],
)
def test_what_no_plan_can_say_is_refused_by_name(vineyards, cypher, problem):
    with pytest.raises(CypherError, match=problem):
        read_cypher(cypher, vineyards.catalog)


def test_a_fault_of_syntax_has_its_line(vineyards):
    with pytest.raises(CypherError) as caught:
        read_cypher("MATCH (w:Wine)\n// cheap\nWHERE w.price < < 5\nRETURN w", vineyards.catalog)
    assert caught.value.line == 3
