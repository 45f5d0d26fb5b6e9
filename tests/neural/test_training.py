import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from clew.agent import Example, UserError
from clew.agent.neural import layer
from clew.agent.neural.examples import given_cases
from clew.agent.neural.sampling import surroundings
from clew.agent.neural.walks import Atlas
from clew.agent.workflow.attending import by_focus
from clew.graph_store.progress import silent
from clew.graph_store.trained import save_model
from support import guild
from support.command_line import clew, point_at
from support.guild import POTTERS
from support.potteries import agent_on, export, names

UNSEEN = [
    (POTTERS[31], "mentor"),
    (POTTERS[32], "patron"),
    (POTTERS[33], "mentor", "patron"),
    (POTTERS[34], "patron", "patron"),
]


def question(potter, *words):
    return guild.phrase("who is", *words).replace("@", potter) + "?"


def hits(agent):
    return sum(names(agent.ask(question(*e), learn=False)) == {guild.answer(*e)} for e in UNSEEN)


def test_it_learns_and_can_be_rolled_back(trained):
    model = trained.models()[0]
    assert model.active and model.accuracy > model.accuracy_before
    assert hits(trained) == len(UNSEEN)
    trained.use_model(None)
    assert hits(trained) == 0 and not any(each.active for each in trained.models())
    trained.use_model(model.version)
    assert hits(trained) == len(UNSEEN)


def test_a_worse_model_is_kept_but_stays_off_and_a_seed_repeats(trained):
    worse = [trained.train(engines=[], epochs=1, seed=7) for _ in range(2)]
    assert [each.version for each in trained.models() if each.active] == [1]
    assert worse[0].accuracy < worse[0].accuracy_before
    space, versions = trained.settings.space, [each.version for each in worse]
    [row] = trained.cypher(
        f"MATCH (m:ClewModel {{space: '{space}'}}) WHERE m.version IN {versions} "
        "WITH collect(m.weights) AS both RETURN both[0] = both[1] AS same",
        records=True,
    )
    assert row["same"]


def test_a_seed_repeats_whatever_order_the_graph_was_stored_in(neo4j_server, tmp_path):
    pytest.importorskip("torch")
    lines = guild.write(tmp_path / "graph.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "turned.jsonl").write_text("".join(reversed(lines)))
    weights = []
    for name in ("graph.jsonl", "turned.jsonl"):
        with agent_on(neo4j_server) as agent:
            agent.load(tmp_path / name, allow_shared=True)
            agent.train(engines=["structural"], epochs=1)
            query = f"MATCH (m:ClewModel {{space: '{agent.settings.space}'}}) RETURN m.weights AS w"
            weights.append(agent.cypher(query, records=True))
    assert weights[0] == weights[1] != []


def test_a_new_node_needs_no_training(trained, tmp_path):
    trained.load(
        guild.write(tmp_path / "more.jsonl", newcomer="Petra Lindqvist"), allow_shared=True
    )
    assert names(trained.ask(question("Petra Lindqvist", "mentor"))) == {POTTERS[1]}


def test_a_correction_acts_at_once_and_for_its_user_alone(trained):
    first, second = POTTERS[35:37]
    turn = trained.ask(question(first, "mentor"), user="literal").turn
    trained.feedback(turn, answers=[guild.NEXT[first, "MENTOR"]], user="literal")
    again = question(second, "mentor")
    assert names(trained.ask(again, user="literal")) == {guild.NEXT[second, "MENTOR"]}
    assert names(trained.ask(again)) == {guild.NEXT[second, "PATRON"]}


def test_a_correction_from_before_the_model_still_holds(trained):
    trained.use_model(None)
    result = trained.ask(question(POTTERS[37], "patron"), user="early")
    trained.feedback(result.turn, right=True, user="early")
    trained.use_model(1)
    assert names(trained.ask(result.question, user="early")) == names(result)


def test_it_leaves_other_kinds_of_question_alone(trained):
    assert names(trained.ask("How many potters work at Emberworks?")) == {"10"}
    assert trained.ask(f"What is the shoe size of {POTTERS[3]}?").status == "unknown"


def test_the_focus_shows_in_the_trace_and_orders_evidence(trained):
    case = UNSEEN[2]
    steps = {step.thought: step.observation for step in trained.ask(question(*case)).steps}
    assert steps["Which way does trained model 1 favour?"].startswith("PATRON →, MENTOR → (")
    assert steps["Where is its focus?"].count("%") == 5

    trained.use_model(None)  # It was not trained on such a question, and may misread it.
    result = trained.ask("Who works at Kilnhouse?")
    trained.use_model(1)
    view = trained._knowledge.view("default")
    [studio] = view.space.nodes.resolve(["Kilnhouse"])
    weights = {
        n.name: w for n, w in view.rescorer.opinion(("who works at @", studio)).focus.items()
    }
    ordered = [weights.get(each.answer, 0) for each in by_focus(result, view).evidence]
    assert ordered == sorted(ordered, reverse=True) and ordered[0] > ordered[-1]


def test_it_learns_from_teaching_and_own_feedback_until_they_are_undone(neo4j_server, tmp_path):
    def questions(user):
        view = agent._knowledge.view(user)
        atlas = Atlas(view.focus.whole.schema)
        cases = given_cases(view, surroundings(view), atlas, Random(0), silent)
        return {(case.question, case.graph.anchor.name, case.right[0][0].type) for case in cases}

    with agent_on(neo4j_server) as agent:
        agent.load(export(tmp_path / "graph.jsonl"), allow_shared=True)
        event = agent.teach([Example("Who made Quiet Ember?", ("Tobin Ashgrove",))]).event
        turn = agent.ask("Where does Ansel Quill work?").turn
        agent.feedback(turn, right=True)
        taught = "Who made Quiet Ember?", "Quiet Ember", "PAINTED"
        confirmed = "Where does Ansel Quill work?", "Ansel Quill", "WORKS_AT"
        assert (questions("default"), questions("other")) == ({taught, confirmed}, {taught})
        agent.undo(event)
        agent.forget(turn=turn)
        assert questions("default") == set()


def test_a_damaged_model_is_reported_and_left_out(trained):
    summary = trained.cypher("MATCH (m:ClewModel) RETURN m.summary AS s LIMIT 1", records=True)
    save_model(trained._knowledge.space, summary[0]["s"], "{}", b"not tensors", active=True)
    result = trained.ask("Where does Mirela Voss work?")
    assert names(result) == {"Emberworks"} and "is damaged" in result.warnings[0]


def test_without_the_extra_it_says_what_to_install(trained, neo4j_server, monkeypatch):
    monkeypatch.setattr(layer, "find_spec", lambda name: None)
    point_at(monkeypatch, neo4j_server, trained.settings.space)
    assert "--extra neural" in clew("train").refusal()
    result = clew("ask", "Where does Mirela Voss work?", "--json").json
    assert result["answers"][0]["name"] == "Emberworks" and "torch" in result["warnings"][0]


def test_with_no_model_on_torch_is_never_imported(trained, neo4j_server, monkeypatch):
    trained.use_model(None)
    point_at(monkeypatch, neo4j_server, trained.settings.space)
    script = (
        "import sys; from clew.agent import Agent; agent = Agent(infer=True); agent.models();"
        f"print(agent.ask('Where does {POTTERS[0]} work?').answers[0].name, "
        "'torch' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "Emberworks False\n", ran.stderr


def test_a_command_that_uses_a_model_ends_quietly(trained, neo4j_server, monkeypatch):
    point_at(monkeypatch, neo4j_server, trained.settings.space)
    command = [Path(sys.executable).with_name("clew"), "ask", "Where does Mirela Voss work?"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert "Emberworks" in ran.stdout and "leak" not in ran.stderr


def test_the_command_lists_switches_and_refuses(trained, neo4j_server, monkeypatch):
    point_at(monkeypatch, neo4j_server, trained.settings.space)
    assert "1 (on)" in clew("train", "--list").out
    assert not any(each["active"] for each in clew("train", "--use", 0, "--json").json)
    assert "no model 99" in clew("train", "--use", 99).refusal()
    assert "no engine 'psychic'" in clew("train", "--engines", "focus,psychic").refusal()
    assert "Epochs" in clew("train", "--epochs", 0).refusal()
    assert "do not train" in clew("train", "--list", "--seed", 1).refusal()


def test_an_empty_space_has_nothing_to_train_on(neo4j_server):
    pytest.importorskip("torch")
    with agent_on(neo4j_server) as agent, pytest.raises(UserError, match="no relationships"):
        agent.train()
