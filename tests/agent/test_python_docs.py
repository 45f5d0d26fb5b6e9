"""The examples and tables of docs/python.md and docs/learning.md are true."""

import inspect
import re
from dataclasses import fields
from functools import partialmethod
from pathlib import Path
from uuid import uuid4

import pytest

import clew.agent
from clew.agent import Agent, Example, results
from clew.agent.learning.teaching import Taught
from clew.agent.learning.verdicts import Feedback
from clew.graph_store.attaching import AttachReport
from clew.graph_store.beliefs import Belief
from clew.graph_store.communities import Community
from clew.graph_store.learning import Event
from clew.graph_store.loading import LoadReport
from clew.graph_store.space import Stats
from clew.graph_store.store import SpaceInfo

DOCS = Path(__file__).parents[2] / "docs"
PYTHON, LEARNING = ((DOCS / f"{name}.md").read_text("utf-8") for name in ("python", "learning"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def quoted(text):
    return set(re.findall(r"`(\w+)`", text))


def test_the_python_examples_run(neo4j_server, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("NEO4J_URI", neo4j_server.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    monkeypatch.setattr(Agent, "load", partialmethod(Agent.load, allow_shared=True))
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(PYTHON, "python"))
    exec(code.replace('space="potters"', f'space="{uuid4().hex}"'), {})
    assert capsys.readouterr().out == "Mirela Voss made Dawn Heron 0.9\nThe question is empty.\n"


def test_every_public_name_and_method_is_listed_as_it_is():
    assert set(clew.agent.__all__) <= quoted(PYTHON)
    assert all(getattr(clew.agent, name).__name__ == name for name in clew.agent.__all__)
    actual = {}
    for name, method in inspect.getmembers(Agent, inspect.isfunction):
        if not name.startswith("_"):
            parameters = list(inspect.signature(method).parameters.values())[1:]
            bare = [each.replace(annotation=each.empty) for each in parameters]
            actual[name] = str(inspect.Signature(bare))
    listed = re.findall(r"^\| `(\w+)(\(.*?\))` \|", PYTHON, re.MULTILINE)
    assert dict(listed) == actual


@pytest.mark.parametrize(
    "kind",
    [
        *(results.Answer, results.Evidence, results.Fact, results.Value, results.Interpretation),
        *(results.SelectedCommunity, results.Step, results.Usage, results.Result),
        *(results.Passage, results.TurnEvent),
        *(Feedback, Taught, Event, Belief, LoadReport, AttachReport, Stats, SpaceInfo, Community),
    ],
)
def test_every_returned_field_is_listed(kind):
    place = r"^## `Result`.*?^\| part" if kind is results.Result else rf"^\| `{kind.__name__}` .*?$"
    listed = quoted(re.search(place, PYTHON, re.MULTILINE | re.DOTALL)[0])
    assert set(getattr(kind, "model_fields", None) or (f.name for f in fields(kind))) <= listed


def test_the_recipes_find_what_was_learned_and_every_property_is_listed(agent_with):
    agent = agent_with()
    result = agent.ask("Who made Dawn Heron?")
    agent.feedback(result.turn, right=True)
    agent.feedback(result.turn, fact=result.evidence[0].facts[0].id)
    agent.undo(agent.teach([Example("Who made Quiet Ember?", ("Tobin Ashgrove",))]).event)
    agent.define("urn", "Vase")
    space = repr(agent.settings.space)

    wordings, aliases, refuted, used, verdicts = (
        agent.cypher(recipe.replace("'default'", space), records=True)
        for recipe in blocks(LEARNING, "cypher")
    )
    [wording] = [each for each in agent.beliefs("wording") if each.weight > 0]
    assert wordings == [
        {"user": "default", "wording": wording.text, "confidence": round(wording.confidence, 2)}
    ]
    assert [(row["mention"], row["key"]) for row in aliases] == [("dawn heron", "Dawn Heron")]
    assert refuted == [{"fact": "Mirela Voss MADE Dawn Heron", "users": ["default"]}]
    assert used == [{"fact": "Mirela Voss MADE Dawn Heron", "wins": 1}]
    assert [row["verdict"] for row in verdicts] == ["fact", "right"]

    stored = agent.cypher(
        f"MATCH (n:ClewWording|ClewAlias|ClewFact|ClewEvent|ClewTurn|ClewTerm {{space: {space}}}) "
        "UNWIND keys(n) + labels(n) AS name RETURN DISTINCT name",
        records=True,
    )
    assert {row["name"] for row in stored} <= quoted(LEARNING.split("## The records")[1])
