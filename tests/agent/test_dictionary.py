"""The dictionary: its file, what it changes, and what it outlives."""

from contextlib import closing

import pytest

from clew.agent import UserError
from clew.agent.llm.prompts import DESCRIBE
from support.command_line import clew, point_at, write
from support.model_server import ModelServer
from support.potteries import agent_on, export, names

ODD = 'a: "b" #c\n[\u202e\U000e0001'
COLUMNS = ("ref", "opened", "wt", "state", "pin", ODD)
CASES = {
    "Jam": ("north gate", "01/02/2024", 3, "open", "k9z", 1),
    "Leak": ("south gate", "02/01/2024", 5, "open", "k9z", 2),
    "Draught": ("west door", "03/03/2023", 4, "closed", "k9z", 3),
}
NODES = {name: ("Case", dict(zip(COLUMNS, row, strict=True))) for name, row in CASES.items()}
EDGES = (("Jam", "BLOCKS", "Leak"),)
FILE = """\
labels:
  Case:
    synonyms: ticket, issue
    name: [name, state]
    properties:
      opened:
        format: MM/DD/YYYY
      ref: {format: identifier}
      wt:
        description: "how heavy: it's #1"
        unit: kilos
      load: {formula: wt * (wt - 1) / 4}
relationships:
  BLOCKS: holds up
glossary:
  no: closed
sets:
  live case: cases whose state is open
"""


@pytest.fixture(scope="module")
def desk(neo4j_server, tmp_path_factory):
    with agent_on(neo4j_server) as agent:
        path = export(tmp_path_factory.mktemp("desk") / "graph.jsonl", NODES, EDGES)
        agent.load(path, allow_shared=True)
        yield agent


def test_it_is_applied_and_outlives_reloads_and_exports(agent_with, new_agent, tmp_path):
    agent, path = agent_with(NODES, EDGES), tmp_path / "dictionary.yaml"
    other = new_agent(space=agent.settings.space)
    assert "its values leave that open" in other.schema()
    assert not agent.apply_schema(write(path, agent.schema()))
    path.write_bytes(FILE.replace("\n", "\r\n").encode("utf-16"))
    assert agent.apply_schema(path)

    def check(agent):
        catalog = agent.catalog()
        assert catalog.label("Case").description == "ticket, issue"
        assert catalog.patterns[0].description == "holds up"
        weight = catalog.property("Case", "wt")
        assert (weight.unit, weight.description) == ("kg", "how heavy: it's #1")
        assert agent.glossary() == {"no": "closed", "live case": "cases whose state is open"}
        assert names(agent.ask("Which cases were opened in January 2024?")) == {"Jam open"}
        assert "Jam" in {hit.key for hit in agent._knowledge.space.names.exact(["north gate"])}
        assert not agent.apply_schema(write(path, agent.schema()))

    check(other)
    assert names(agent.ask("How many live cases are there?")) == {"2"}
    result = agent.ask("What is the total load of the cases?")
    assert (names(result), agent.cypher(result.cypher)) == ({"9.5"}, [{"answer": 9.5}])
    fewer = {name: (label, own | {"wt": 1}) for name, (label, own) in NODES.items()}
    agent.load(export(tmp_path / "graph.jsonl", fewer, EDGES))
    check(agent)
    agent.export(tmp_path / "space.clew")
    (copy := new_agent()).load(tmp_path / "space.clew", allow_shared=True)
    check(copy)

    agent.load(export(tmp_path / "graph.jsonl", {"Ada": ("Clerk", {})}, ()))
    assert "Case:  # not in the graph now" in agent.schema()
    assert not agent.apply_schema(write(path, agent.schema()))
    assert agent.apply_schema(write(path, "glossary:\n"))
    assert (list(agent.glossary()), "holds up" in agent.schema()) == (["live case"], True)


def test_its_questions_are_taught_and_go_with_it(agent_with, tmp_path):
    agent, path = agent_with(NODES, EDGES), tmp_path / "dictionary.yaml"
    cypher = "MATCH (c:Case) WHERE c.wt > 4 RETURN c.state"
    agent.apply_schema(write(path, f"questions:\n  Any zorbs past 4?: |\n    {cypher}\n"))
    assert names(agent.ask("Any zorbs past 3?", learn=False)) == {"open", "closed"}
    assert cypher in agent.schema() and not agent.apply_schema(write(path, agent.schema()))
    agent.apply_schema(write(path, "questions:\n"))
    assert names(agent.ask("Any zorbs past 3?", learn=False)) != {"open", "closed"}


@pytest.mark.parametrize(
    ("old", "new", "line", "problem"),
    [
        ("  Case:", "  Cases:", 2, "no label 'Cases'. The nearest is 'Case'"),
        ("synonyms:", "synonym:", 3, "The nearest is 'synonyms'"),
        ("[name, state]", "[name, town]", 4, "no property of Case 'town'"),
        ("MM/DD/YYYY", "yyyy-mm-dd", 7, "does not fit the value"),
        ("MM/DD/YYYY", "dd/dd/yyyy", 7, "no format"),
        ("{format: identifier}", "{unit: kg}", 8, "no number"),
        ("      ref:", "      opened:", 8, "given twice"),
        ("wt * (", "opened * (", 12, "no property with numbers 'opened'"),
        ("wt * (", "sleep(", 12, "may have only"),
        ("load:", "state:", 12, "is stored"),
        ("kilos", "stone", 11, "no unit"),
        ("holds up", "holds: up", 14, "not YAML"),
        ("holds up", "[holds, up]", 14, "belong here"),
        ("holds up", "!!python/name:os.system [x]", 14, "belong here"),
        ("  no: closed", "\tno: closed", 16, "not YAML"),
        ("live case:", "NO:", 18, "already in the glossary"),
        ("cases whose state is open", "", 18, "are words"),
        ("sets:", "questions:\n  Which?: MATCH (x:Cas) RETURN x\nsets:", 18, "Cas"),
        (FILE, "# nothing", 1, "empty"),
    ],
)
def test_a_mistake_is_refused_with_its_line(desk, tmp_path, old, new, line, problem):
    before = desk.schema()
    with pytest.raises(UserError, match=f"line {line}: .*{problem}"):
        desk.apply_schema(write(tmp_path / "dictionary.yaml", FILE.replace(old, new)))
    assert desk.schema() == before


def test_the_command_shows_applies_and_drafts(agent_with, neo4j_server, monkeypatch, tmp_path):
    agent = agent_with(NODES, EDGES)
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    assert "CLEW_MODEL" in clew("schema", "--draft").refusal()
    edited = clew("schema").out.replace("    properties:", "    description: mine\n    properties:")
    assert clew("schema", write(tmp_path / "d.yaml", edited), "--json").json == {"changed": True}
    with closing(ModelServer()) as server:
        for name, value in server.settings.items():
            monkeypatch.setenv(("CLEW_" * (name == "model") + name).upper(), value)

        def reply(request):
            part = {"synonyms": ["weight", "mass\n"], "description": "How heavy"}
            return {
                "parts": [part | {"number": n} for n in (request.number_of("parts", ".wt"), 99)]
            }

        server.on(DESCRIBE, reply)
        drafted = clew("schema", "--draft", "--json").json
        assert (drafted["drafted"], "7 undescribed" in drafted["warnings"][0]) == (1, True)
        assert not any(x in server.requests[0].input("parts") for x in ("k9z", "label Case"))
    assert agent.catalog().property("Case", "wt").description == "weight, mass; How heavy"
    assert "synonyms: [weight, mass]  # drafted" in agent.schema()
    assert not agent.apply_schema(write(tmp_path / "d.yaml", agent.schema()))
