"""Teaching with Cypher."""

import pytest

from clew.agent import Example
from support.command_line import clew, json_lines, point_at, write
from support.potteries import names

SHELF = (
    "MATCH (:Potter {name: 'Mirela Voss'})-[:MADE]->(v:Vase)<-[:PAINTED]-(p:Potter) "
    "WHERE v.height > 35 RETURN v.name, p.name, v.height * 2"
)


def test_a_wording_then_works_for_other_names_and_numbers(agent_with):
    agent = agent_with()
    taught = agent.teach([Example("Shelf report for Mirela Voss past 35", cypher=SHELF)])
    assert (taught.explained, taught.refused) == (1, ())
    result = agent.ask("Shelf report for Tobin Ashgrove past 10")
    assert result.rows == (("Salt Lantern", "ines_okafor", 40),)
    assert result.confidence > 0.8 and result.evidence
    agent.undo(taught.event)
    assert agent.ask("Shelf report for Tobin Ashgrove past 10").rows != result.rows


@pytest.mark.parametrize(
    ("taught", "cypher", "asked", "answers"),
    [
        (
            "Is Mirela Voss the boss of Ansel Quill?",
            "MATCH (a:Potter {name: 'Mirela Voss'}), (b:Potter {name: 'Ansel Quill'}) "
            "RETURN a.age - b.age",
            "Is Ansel Quill the boss of Tobin Ashgrove?",
            {"-6"},
        ),
        (
            "the blue batch",
            "MATCH (p:Potter)-[:PAINTED]->(:Vase {colour: 'blue'}) RETURN p",
            "the red batch",
            {"Tobin Ashgrove"},
        ),
        (
            "sniff out plov?",
            "MATCH (v:Vase) WHERE toLower(v.name) CONTAINS 'plov' RETURN v.height",
            "sniff out lant?",
            {"20"},
        ),
        (
            "podium of 2",
            "MATCH (v:Vase) RETURN v ORDER BY v.height DESC LIMIT 2",
            "podium of 3",
            {"Night Thistle", "Amber Tide", "Quiet Ember"},
        ),
    ],
)
def test_each_kind_of_slot_takes_another_value(agent_with, taught, cypher, asked, answers):
    agent = agent_with()
    assert not agent.teach([Example(taught, cypher=cypher)]).refused
    assert names(agent.ask(asked)) == answers


def test_bad_cypher_is_refused_by_line_and_the_rest_is_taught(
    agent_with, neo4j_server, monkeypatch, tmp_path
):
    agent = agent_with()
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    lines = json_lines(
        {"question": "Tidy up", "cypher": "MATCH (v:Vase) DETACH DELETE v"},
        {"question": "What is there?", "cypher": "CALL db.labels()"},
        {"question": "Which kilns?", "cypher": "MATCH (k:Kiln) RETURN k"},
        {"question": "Which towns?", "cypher": "MATCH (t:Town) RETURN t", "answers": ["Oslo"]},
        {"question": "Shelf report for Mirela Voss past 35", "cypher": SHELF},
    )
    ran = clew("teach", write(tmp_path / "lessons.jsonl", lines))
    errors = [line for line in ran.err.splitlines() if line.startswith("Error")]
    assert ran.status == 2 and "1 of 5 examples" in ran.out
    for number, (error, cause) in enumerate(
        zip(errors, ("write", "procedure", "Kiln", "Harnwick"), strict=True), 1
    ):
        assert f"line {number}: " in error and cause in error
    assert names(agent.ask("Shelf report for Ansel Quill past 10")) == {"Winter Plover"}
