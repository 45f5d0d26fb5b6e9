"""Whatever Cypher a model writes, it sees only what its space permits, and changes nothing."""

import re
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from clew.agent.llm.prompts import CYPHER
from clew.agent.llm.queries import run_query
from support.model_server import ModelServer, fenced
from support.potteries import agent_on, export

SECRET, QUERIES = "zqx", 120
GRAPH = """CREATE (m:Potter {name: 'Mirela Voss', age: 61, wage: 'zqx1', pin: 'zqx2'}),
    (a:Potter {name: 'Ansel Quill', age: 28, wage: 'zqx3'}), (s:Studio {name: 'Kiln', wage: 'low'}),
    (v:Vault:Potter {name: 'zqx4', age: 99}), (m)-[:WORKS_AT {pin: 'zqx5', age: 3}]->(s),
    (m)-[:KNOWS]->(v)-[:KNOWS]->(a)-[:KNOWS]->(m), (v)-[:WORKS_AT]->(s)"""
NO_SECRETS = """MATCH (n) WHERE n:Vault OR n.name STARTS WITH 'zqx' OR n.user = 'other'
    DETACH DELETE n WITH count(*) AS gone MATCH (p:Potter)-[r]-() REMOVE p.wage, p.pin, r.pin"""
LABELS = ("",) * 9 + (":Potter",) * 9 + (":Studio", ":!Studio", ":Potter|Studio")
LABELS += (":Vault", ":ClewTurn", ":Clew_other", ":%")
LINKS = ("-->", "--", "-[r]-", "-[r:KNOWS]->", "-[r:WORKS_AT]->", "-[*]-", "-[:KNOWS*2]->")
PROPERTIES = ("name", "age") * 4 + ("wage", "pin", "`pi\\u006e`", "question", "clew_key")
VALUES = (
    *("{x}", "{x}.{p}") * 4,
    *("{x}['{p}']", "{x}[toLower('{p}')]", "properties({x})"),
    *("keys({x})", "labels({x})", "{x} {{.*}}", "{x} {{.{p}}}", "[{x}]", "{{a: {x}}}.a.{p}"),
    *("count({x})", "collect({x})", "[({x})--(y) | y]", "COUNT {{ (y) }}", "date({x}.{p})"),
    *("reverse(toString({x}.{p}))", "[y IN [{x}] | y.{p}]", "{x}.{p} IS NULL", "point({x})"),
)
TAILS = ("",) * 30 + (
    *(
        "SET a.age = 0",
        "DETACH DELETE a",
        "CREATE (:Potter)",
        "CALL (a) { MERGE (a)-[:KNOWS]->(a) }",
    ),
    *("CALL db.labels() YIELD label", "FOREACH (x IN [1] | SET a.age = x)", "OPTIONAL MATCH (c)"),
)


def drawn(random):
    pick, names = random.choice, ["a"]
    pattern = f"(a{pick(LABELS)})"
    if random.random() < 0.5:
        link = pick(LINKS)
        pattern, names = (
            f"p = {pattern}{link}(b{pick(LABELS)})",
            ["a", "b", *["r"] * ("[r" in link)],
        )

    def value():
        return pick(VALUES).format(x=pick(names), p=pick(PROPERTIES))

    where = pick(("", "", f"WHERE {pick(names)}.{pick(PROPERTIES)} IS NOT NULL"))
    # No plan has a square root, so those that end in one are confined.
    more = pick(("", "", ", sqrt(4)", ", sqrt(4)", *[", nodes(p)"] * (len(names) > 1)))
    return f"MATCH {pattern} {where} {pick(TAILS)} RETURN {value()}{more}"


def seen(query):
    """In no order."""
    words = re.findall(r"\w+", str(query.outcome.rows or query.outcome.names))
    return query.cypher, bool(query.problem), sorted(words)


@pytest.mark.parametrize("source", ["attached", "loaded"])
def test_nothing_else_in_the_database_shows_or_counts(
    users_database, second_server, tmp_path, source
):
    random, elsewhere = Random(source), {"zqx6": ("Potter", {"age": 5}), "zqx7": ("Studio", {})}
    texts = [drawn(random) for _ in range(QUERIES)]
    users_database.write(GRAPH)
    with (
        closing(ModelServer()) as server,
        agent_on(second_server, "other") as other,
        agent_on(
            second_server, model_mode="always", model_trust="full", **server.settings
        ) as agent,
    ):
        if source == "attached":
            agent.attach(exclude_labels=["Vault"], exclude_properties=["pin", "Potter.wage"])
        else:
            users_database.write("MATCH (n) SET n.name = 'zqx' + n.name")
            nodes = {"Mirela Voss": ("Potter", {"age": 61}), "Ember": ("Studio", {})}
            edges = [("Mirela Voss", type, "Ember") for type in ("WORKS_AT", "KNOWS")]
            agent.load(export(tmp_path / "own.jsonl", nodes, edges), allow_shared=True)
        links = [("zqx6", "WORKS_AT", "zqx7")]
        other.load(export(tmp_path / "other.jsonl", elsewhere, links), allow_shared=True)
        server.on(CYPHER, "CANNOT: no")
        agent.ask("Which potter is zqx8?", user="other", conversation="c")
        del server.requests[:]

        view = agent._knowledge.view("default")
        question, graph = view.link("Which?"), "MATCH (n:Potter)-[r]-() RETURN n, r ORDER BY n, r"
        before = users_database.read_guarded(graph)
        found = [run_query(each, question, view) for each in texts]
        results = []
        for at in range(0, QUERIES, 30):
            replies = [fenced(*texts[n : n + 3]) for n in range(at, at + 9, 3)]
            server.on(CYPHER, f"FIND: {SECRET[:2]}y6 {SECRET[:2]}y4", *replies)
            results.append(agent.ask(f"Which potter is number {at}?", conversation="c"))
        shown = [found, [x.body for x in server.requests], [x.model_dump_json() for x in results]]
        assert SECRET not in str(shown).lower()
        assert users_database.read_guarded(graph) == before

        users_database.write(NO_SECRETS)
        again = [run_query(each, question, replace(view, _outcomes={})) for each in texts]
        assert [*map(seen, again)] == [*map(seen, found)]
        ran = [each for each in found if not each.outcome.empty]
        assert sum(bool(x.plan) for x in ran) >= 8 and sum(not x.plan for x in ran) >= 8


@pytest.mark.parametrize(
    ("cypher", "rows"),
    [
        ("MATCH (v:Vase) RETURN round(stdev(v.height), 1)", ["16.1"]),
        (
            "MATCH (t:Town) RETURN t, reverse(left(t.name, 2))",
            [("Harnwick", "aH"), ("Ostrava Bay", "sO")],
        ),
        (
            "MATCH (p:Potter {age: 28}) CALL (p) { MATCH (p)-[r:MADE|PAINTED]->(v) "
            "WHERE NOT v.colour IN ['red'] AND v.name =~ 'W.*' RETURN r } "
            "RETURN r, split(p.name, ' ')[-1], CASE WHEN sqrt(p.age) > 5 THEN [1, 2, 3][1..] END",
            [("MADE", "Quill", "2, 3")],
        ),
        (
            "MATCH p = allShortestPaths((:Potter {age: 61})-[*]-(:Potter {age: 28})) "
            "RETURN reduce(n = 0, x IN nodes(p) | n + coalesce(x.height, 0)) AS n ORDER BY n DESC",
            ["55", "15"],
        ),
    ],
)
def test_what_no_plan_can_say_runs_as_written(view, cypher, rows):
    query = run_query(cypher, view.link("Which?"), view)
    assert (query.problem, query.plan) == ("", None)
    assert sorted(query.outcome.rows or query.outcome.names) == sorted(rows)


@pytest.mark.parametrize(
    ("cypher", "problem"),
    [
        ("RETURN 'Paris'", "does not read the graph"),
        ("RETURN sqrt(4)", "does not read the graph"),
        ("MATCH (v:Vase) RETURN stdev(v.weight), v.weight", "no property 'weight'"),
        ("MATCH (v:Vase) RETURN apoc.text.slug(v.name)", "cannot be kept to the space"),
        ("MATCH (v:Vase) RETURN sqrt(w.height)", "`w` not defined"),
        ("MATCH (v:Vase) SET v.height = 1 RETURN v", "writes to the graph"),
        ("MATCH (p)-[:MADE]->(v) RETURN stdev(v.height)", "marked as wrong"),
    ],
)
def test_a_query_that_does_not_run_says_why(view, cypher, problem):
    view = replace(view, refuted=(("Mirela Voss", "MADE", "Dawn Heron"),))
    assert problem in run_query(cypher, view.link("Which?"), view).problem
