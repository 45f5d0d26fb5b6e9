import json

import pytest

from clew.agent.doctor import diagnose
from clew.agent.llm.prompts import PROBE
from support.command_line import clew, point_at
from support.model_server import KEY, Cut, Status


def found(name, **settings):
    [check] = [each for each in diagnose(**settings) if each.name == name]
    return check.state, check.text


def test_a_new_home_is_sound_and_stays_empty(clew_home):
    ran = clew("doctor", "--json")
    assert {check["state"] for check in ran.json} == {"ok"}
    assert {"Settings", "Java", "Managed Neo4j", "Chat model"} < {c["name"] for c in ran.json}
    assert list(clew_home.iterdir()) == []


def test_every_fault_is_reported_with_its_remedy(monkeypatch, tmp_path, neo4j_server):
    point_at(monkeypatch, neo4j_server)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    mistakes = {"PATH": tmp_path, "NEO4J_DATABASE": "absent", "CLEW_MODLE": "x"}
    for name, value in (mistakes | {"CLEW_RECORDS": "local"}).items():
        monkeypatch.setenv(name, str(value))
    ran = clew("doctor")
    assert ran.status == 2
    for remedy in ("Install Java 21", "Check NEO4J_DATABASE", "Did you mean CLEW_MODEL?"):
        assert remedy in ran.out
    assert neo4j_server.password not in ran.out + ran.err


def test_a_bad_setting_is_a_failed_check(monkeypatch):
    monkeypatch.setenv("CLEW_MODEL_MODE", "sometimes")
    ran = clew("doctor", "--json")
    [check] = json.loads(ran.out)
    assert (ran.status, check["state"]) == (2, "failed") and "CLEW_MODEL_MODE" in check["text"]


@pytest.fixture
def own(neo4j_server, server):
    return {
        "neo4j_uri": neo4j_server.uri,
        "neo4j_password": neo4j_server.password,
    } | server.settings


def test_a_server_and_a_sound_model_pass(server, own):
    server.on(PROBE, {"word": "thread"})
    checks = {each.name: each for each in diagnose(**own, embedding_model="bag")}
    assert {each.state for each in checks.values()} == {"ok"} and "Java" not in checks
    assert own["neo4j_uri"] in checks["Your Neo4j"].text
    assert "16 dimensions" in checks["Embeddings"].text


@pytest.mark.parametrize(
    ("probe", "remedy"),
    [
        (Status(401, KEY), "OPENAI_API_KEY"),
        (Status(404, "no such model"), "CLEW_MODEL"),
        (Cut("<think>Hm"), "reply_tokens"),
        (Status(400, "this region is not served"), "this region is not served"),
    ],
)
def test_a_model_that_fails_is_explained(server, own, probe, remedy):
    server.on(PROBE, probe)
    state, text = found("Chat model", **own)
    assert state == "failed" and remedy in text and KEY not in text
    assert ("OPENAI_BASE_URL" in text) == (remedy in ("OPENAI_API_KEY", "CLEW_MODEL"))
