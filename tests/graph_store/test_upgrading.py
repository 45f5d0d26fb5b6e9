"""A store that was written in format 1 opens whole."""

import json
from datetime import datetime
from pathlib import Path

from clew.graph_store.migrations import MIGRATIONS, stored_format
from support.potteries import agent_on, names

DUMP = json.loads(Path(__file__).with_name("format_1.json").read_text(encoding="utf-8"))
"""All that format 1 held for four triples, one turn, its correction and a glossary term."""


def restore(database):
    for command in DUMP["schema"]:
        database.write(command)
    for node in DUMP["nodes"]:
        properties = dict(node["properties"])
        if "at" in properties:
            properties["at"] = datetime.fromisoformat(properties["at"])
        database.write(f"CREATE (n:{':'.join(node['labels'])}) SET n = $p", {"p": properties})
    for each in DUMP["relationships"]:
        ends = "MATCH (a {clew_key: $start}), (b {clew_key: $end})"
        database.write(f"{ends} CREATE (a)-[:`{each['type']}`]->(b)", each)


def test_format_1_is_migrated_and_nothing_is_lost(users_database, second_server):
    restore(users_database)
    assert stored_format(users_database) == 1
    with agent_on(second_server, "old") as agent:
        [turn] = agent.history()
        assert stored_format(users_database) == len(MIGRATIONS)
        assert (turn.question, agent.glossary()) == (
            "Who is behind Dawn Heron?",
            {"urn": "Dawn Heron"},
        )
        assert names(agent.ask("And Salt Lantern?", conversation="c")) == {"Mirela Voss"}
        assert agent.feedback(turn.turn, answers=["Mirela Voss"]).event
        assert agent.forget(conversation="c").turns == 2
        assert agent.events() == []
