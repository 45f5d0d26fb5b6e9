"""An agent on a graph that is the user's own."""

import json
from dataclasses import replace

import pytest

from clew.agent import UserError, connecting
from clew.graph_store.connection import Connection
from support.dumps import dump
from support.potteries import EDGES, NODES, agent_on, names

VAGUE = "Which potter is behind Dawn Heron?"
SECRET = "opensesame"


@pytest.fixture
def database(users_database):
    at = {id: f"n{number}" for number, id in enumerate(NODES)}
    parts = [f"({at[id]}:{label} ${at[id]})" for id, (label, _) in NODES.items()]
    parts += [f"({at[start]})-[:{type} $secret]->({at[end]})" for start, type, end in EDGES]
    secret = {"passcode": SECRET}
    properties = {at[id]: {"name": id, **own, **secret} for id, (_, own) in NODES.items()}
    users_database.write(f"CREATE {', '.join(parts)}", {**properties, "secret": secret})
    return users_database


@pytest.fixture
def local_records(database, second_server, neo4j_server, monkeypatch):
    """An agent with `records="local"`, for which the shared server stands in as the managed one."""
    monkeypatch.setattr(connecting, "_managed", lambda *_: Connection(neo4j_server))
    with agent_on(second_server, records="local") as agent:
        yield agent


def teach_a_little(agent):
    """Corrects a wording, refutes a fact and defines a term. Returns the corrected answer."""
    result = agent.ask(VAGUE)
    meant = min({"Mirela Voss", "Zoë Marchétti"} - names(result))
    agent.feedback(result.turn, answers=[meant])
    located = agent.ask("Which town is Emberworks located in?")
    agent.feedback(located.turn, fact=located.evidence[0].facts[0].id)
    agent.define("urn", "Vase")
    return meant


def test_learning_survives_attaching_again_and_detaching_leaves_no_trace(database, second_server):
    before = dump(database)
    with agent_on(second_server) as agent:
        agent.attach()
        meant = teach_a_little(agent)
        database.write("CREATE (:Town {name: 'Newhaven'})")
        agent.attach()
        assert names(agent.ask(VAGUE)) == {meant}
        assert "Harnwick" not in names(agent.ask("Which town is Emberworks located in?"))
        assert agent.glossary() == {"urn": "Vase"}
        database.write("MATCH (town:Town {name: 'Newhaven'}) DELETE town")
        agent.detach()
    assert dump(database) == before


def test_with_local_records_the_users_server_is_only_read(database, local_records):
    def last_commit():
        query = "SHOW DATABASES YIELD name, lastCommittedTxn WHERE name = 'neo4j' RETURN *"
        return database.read(query)[0]["lastCommittedTxn"]

    before = dump(database), last_commit()
    local_records.attach()
    meant = teach_a_little(local_records)
    assert names(local_records.ask(VAGUE)) == {meant}
    assert (dump(database), last_commit()) == before


def test_an_excluded_property_reaches_no_result_or_record(local_records):
    owners = {label for label, _ in NODES.values()} | {type for _, type, _ in EDGES}
    local_records.attach(exclude_properties=[f"{owner}.passcode" for owner in owners])
    questions = (
        "Who made Dawn Heron?",
        "What is the salary of Mirela Voss?",
        "How is Tobin Ashgrove connected to Harnwick?",
        "Which studio does Corin Hale work at?",
    )
    seen = [local_records.ask(question).model_dump_json() for question in questions]
    assert "passcode" not in "".join([*seen, *local_records.suggest(2)])
    asked = local_records.ask("What is the passcode of Mirela Voss?")
    query = f"MATCH (n {{space: '{local_records.settings.space}'}}) RETURN properties(n)"
    records = json.dumps(local_records.cypher(query, records=True))
    assert asked.turn in records
    assert SECRET not in "".join([*seen, asked.model_dump_json(), records])


def test_a_later_exclusion_reaches_earlier_turns_and_spares_the_rest(database, local_records):
    agent = local_records
    database.write(
        "MATCH (p {name: 'Mirela Voss'}) CREATE (p)-[:NAMED_IN]->(:Suit {name: 'Glaze v. Voss'})"
    )
    agent.attach()
    meant = teach_a_little(agent)
    for user in ("ada", "ben"):
        for text in ("What is the passcode of Mirela Voss?", "why?", "Which suit is she named in?"):
            result = agent.ask(text, conversation="c", user=user)
        agent.feedback(result.turn, right=True, user=user)
    query = f"MATCH (n {{space: '{agent.settings.space}'}}) RETURN properties(n)"
    assert SECRET in json.dumps(agent.cypher(query, records=True))
    agent.attach(exclude_properties=["passcode"], exclude_labels=["Suit"])
    records = json.dumps(agent.cypher(query, records=True))
    assert (SECRET in records, "Glaze v" in records) == (False, False)
    assert agent.history()[0].question == VAGUE
    assert names(agent.ask(VAGUE)) == {meant}

    rows = agent.cypher("MATCH (v:Vase {name: 'Dawn Heron'}) RETURN v, count(*)", exclusions=True)
    assert ("Dawn Heron" in str(rows), SECRET in str(rows)) == (True, False)
    for barred in (
        "MATCH (v:Vase) RETURN v.`passcode` AS x",
        "MATCH (v:Vase) RETURN v['pass' + 'code']",
        "MATCH (v:Vase) RETURN properties(v)",
        "MATCH (s:Suit) RETURN count(s)",
        "MATCH (:Potter)-->(s) RETURN s.name",
        "MATCH (s:!Vase) RETURN s.name",
        "MATCH p = (:Potter)-[*]-(:Potter) RETURN p",
    ):
        with pytest.raises(UserError, match="leaves out"):
            agent.cypher(barred, exclusions=True)


def test_local_records_are_remembered_without_the_setting(database, local_records, second_server):
    local_records.attach(exclude_properties=["passcode"])
    before, space = dump(database), local_records.settings.space
    elsewise = second_server.uri.replace("127.0.0.1", "localhost")
    with agent_on(replace(second_server, uri=elsewise), space) as agent:
        assert names(agent.ask("Who made Dawn Heron?")) == {"Mirela Voss"}
        assert agent.attach().options.exclude_properties == ("passcode",)
        agent.detach()
    assert dump(database) == before
    with agent_on(second_server, space) as agent:
        assert agent._store.records is agent._store.domain
