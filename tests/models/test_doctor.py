import json

import pytest

from clew.agent.consulting.trust import PAIRS
from clew.agent.doctor import diagnose
from clew.agent.models.chat.prompts import EXAMINE, PROBE
from support.command_line import clew, point_at
from support.model_server import KEY, Status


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
    server.on(EXAMINE, {"verdicts": [pair[2] for pair in PAIRS]})
    checks = {each.name: each for each in diagnose(**own, embedding_model="bag")}
    assert {each.state for each in checks.values()} == {"ok"} and "Java" not in checks
    assert own["neo4j_uri"] in checks["Your Neo4j"].text
    assert "16 dimensions" in checks["Embeddings"].text


@pytest.mark.parametrize(
    ("probe", "state", "remedy"),
    [
        ({"word": "thread"}, "warning", "CLEW_MODEL_TRUST"),
        (Status(401, KEY), "failed", "OPENAI_API_KEY"),
        (Status(404, "no such model"), "failed", "CLEW_MODEL"),
    ],
)
def test_a_weak_or_absent_model_is_explained(server, own, probe, state, remedy):
    server.on(PROBE, probe)
    server.on(EXAMINE, {"verdicts": [True] * len(PAIRS)})
    given, text = found("Chat model", **own)
    assert given == state and remedy in text and KEY not in text
