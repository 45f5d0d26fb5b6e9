"""Exporting a space, and restoring it."""

import gzip
import json
import resource
import stat
from uuid import uuid4

import neo4j
import pytest
from fastapi.testclient import TestClient

from clew.agent import Example, UserError
from clew.agent.interfaces.http.app import create_app
from clew.cypher.labels import marker
from clew.cypher.text import identifier
from clew.graph_store.trained import kept_examples, load_model, save_model
from support.command_line import clew, point_at
from support.potteries import export, names

QUESTIONS = (
    ("ana", "Who is behind Salt Lantern?"),
    ("ana", "Where do I live?"),
    ("ben", "Who made Dawn Heron?"),
    ("ben", "Who made the urn Amber Tyde?"),
    ("ben", "How hot does the anagama kiln burn?"),
)
ODD = "a`) DETACH DELETE n // \\u0060"
TYPES = """{
  day: date('2020-02-29'), local: localdatetime('2020-01-01T01:02:03.123456789'),
  zoned: datetime('2021-10-31T02:30:00.000000001+01:00[Europe/Paris]'),
  offset: datetime('1969-01-01T00:00-03:30'), clock: time('12:00:00.5+02:00'),
  noon: localtime('12:00'), span: duration('P1Y2M-3DT4.000000005S'), whole: 1.0, none: [],
  spots: [point({x: 1, y: 2}), point({x: 3, y: 4})], big: 9223372036854775807, text: 'é\\n😀',
  place: point({latitude: 1, longitude: 2, height: 3}), odd: [0.0 / 0.0, -1.0 / 0.0], raw: $raw
}"""


@pytest.fixture(scope="module")
def original(new_agent, tmp_path_factory):
    folder, agent = tmp_path_factory.mktemp("original"), new_agent()
    kiln = "# Kilns\n\nThe anagama kiln at Emberworks burns at 1300 degrees.\n"
    (folder / "kilns.md").write_text(kiln)
    agent.load(export(folder / "graph.jsonl"), folder / "kilns.md", allow_shared=True)
    agent.define("urn", "Vase")
    agent.teach([Example("Whose work is Quiet Ember?", ("Zoë Marchétti",))])
    save_model(agent._knowledge.space, "{}", "design", b"\0\xff", active=False)
    for text in ("I live in Lyon.", "I moved to Oslo."):
        agent.ask(text, user="ana", conversation="home")
    asked = agent.ask("Who is behind Dawn Heron?", user="ana")
    agent.feedback(asked.turn, answers=["Zoë Marchétti"], user="ana")
    agent.feedback(agent.ask("Who made Dawn Heron?", user="ben").turn, right=True, user="ben")
    assert agent.ask("Where does Corin Hale work?", conversation="open").status == "clarify"
    return agent, agent.export(folder / "whole.clew").path, folder


@pytest.fixture(scope="module")
def small(new_agent, tmp_path_factory):
    folder, agent = tmp_path_factory.mktemp("small"), new_agent()
    agent.load(export(folder / "graph.jsonl"), allow_shared=True)
    agent.export(folder / "small.clew")
    return agent, folder / "small.clew"


def answers(agent):
    results = [agent.ask(text, user=user, learn=False) for user, text in QUESTIONS]
    return [
        (each.status, each.answers, each.confidence, [p.text for p in each.passages])
        for each in results
    ]


def lines_of(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def rewritten(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_a_copy_beside_the_original_knows_the_same_and_stands_alone(original, new_agent):
    agent, path, folder = original
    copy = new_agent(space=f"it's a `copy` {uuid4().hex}")
    report = copy.load(path, allow_shared=True)
    assert report.restored.space == agent.settings.space
    assert "new ids" in report.warnings[0]
    assert copy.stats() == agent.stats()
    assert (copy.communities(), copy.glossary()) == (agent.communities(), agent.glossary())
    for user in ("ana", "ben"):
        for kind in ("fact", "wording", "name"):
            assert copy.beliefs(kind, user=user) == agent.beliefs(kind, user=user)
        ours, theirs = (each.history(user=user) for each in (copy, agent))
        assert [(r.text, r.at) for r in ours] == [(r.text, r.at) for r in theirs]
        assert copy.turn(ours[0].turn, user=user) == ours[0]
    assert marker(copy.settings.space) in ours[0].cypher
    space = copy._knowledge.space
    assert kept_examples(space) == kept_examples(agent._knowledge.space) != []
    query = f"MATCH (m:ClewModel {{space: '{agent.settings.space}'}}) RETURN m.id AS id"
    assert load_model(space, agent.cypher(query)[0]["id"]).weights == b"\0\xff"
    oslo, lyon = copy.memories(user="ana")
    assert (oslo.object, lyon.object, lyon.ended_by) == ("Oslo", "Lyon", oslo.id)
    expected = answers(agent)
    assert [each[0] for each in expected] == ["answered"] * len(QUESTIONS)
    assert answers(copy) == expected

    assert names(copy.ask("the one who is 23", conversation="open")) == {"Slipway Ceramics"}
    again = copy.feedback(ours[0].turn, right=True, user="ben")
    assert again.event is None
    copy.undo(next(e.id for e in copy.events(user="ana") if e.cause == "answer"), user="ana")
    assert not any(each.weight for each in copy.beliefs("wording", user="ana") if each.user)
    assert copy.forget(turn=oslo.turn, user="ana").facts == 1
    assert not copy.load(folder / "kilns.md").changed
    copy.drop_space(copy.settings.space)
    assert answers(agent) == expected


def test_a_space_is_put_back_as_it_was_with_its_ids(original, new_agent, tmp_path):
    agent, worker = original[0], new_agent(space=original[0].settings.space)
    before = [agent.history(user="ana"), agent.memories(user="ana"), agent.events(user="ana")]
    agent.export(path := tmp_path / "now.clew")
    agent.forget(everything=True, user="ana")
    assert worker.ask("Where do I live?", user="ana", learn=False).status == "unknown"
    with pytest.raises(UserError, match="--replace"):
        agent.load(path)
    assert agent.load(path, replace=True).warnings == ()
    assert [
        agent.history(user="ana"),
        agent.memories(user="ana"),
        agent.events(user="ana"),
    ] == before
    assert names(worker.ask("Where do I live?", user="ana", learn=False)) == {"Oslo"}
    assert names(worker.ask(QUESTIONS[0][1], user="ana", learn=False)) == {"ines_okafor"}


def test_types_and_odd_names_are_kept(neo4j_server, new_agent, tmp_path):
    agent, copy = new_agent(), new_agent()
    agent.load(export(tmp_path / "graph.jsonl"), allow_shared=True)
    first, second = (marker(each.settings.space) for each in (agent, copy))
    odd, login = identifier(ODD), (neo4j_server.username, neo4j_server.password)
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=login) as driver:
        driver.execute_query(
            f"MATCH (n:{first} {{name: 'Harnwick'}}) CREATE (n)-[r:{odd}]->(n) "
            f"SET n:{odd}, n.{odd} = 1, r = {TYPES}",
            raw=b"\0\xff",
        )
        copy.load(agent.export(tmp_path / "types.clew").path, allow_shared=True)
        [[differing]] = driver.execute_query(
            f"MATCH (:{first})-[a:{odd}]->(), (:{second}:{odd} {{{odd}: 1}})-[b:{odd}]->() "
            "RETURN [k IN keys(a) WHERE b[k] IS NULL OR valueType(a[k]) <> valueType(b[k]) "
            "OR CASE k WHEN 'odd' THEN toStringList(a[k]) <> toStringList(b[k]) "
            "ELSE a[k] <> b[k] END]"
        ).records
    assert differing == []


def test_an_interrupted_restore_leaves_the_space_empty(small, new_agent):
    def interrupt(stage, done, total):
        if stage == "restoring" and done > 20:
            raise KeyboardInterrupt

    stopped = new_agent(progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        stopped.load(small[1], allow_shared=True)
    agent = new_agent(space=stopped.settings.space)
    assert (agent.stats().source, agent.history()) == ("empty", [])
    agent.load(small[1], allow_shared=True)
    count = f"MATCH (:{marker(agent.settings.space)})-[r]->() RETURN count(r) AS n"
    assert agent.cypher(count) == [{"n": small[0].stats().relationships}]
    assert names(agent.ask("Who made Dawn Heron?")) == {"Mirela Voss"}


def test_a_bad_file_is_refused_before_anything_is_written(small, tmp_path):
    agent, path = small
    header, node, *rest = lines_of(path)
    cut = tmp_path / "cut"
    cut.write_bytes(path.read_bytes()[:-200])
    bad = {
        "newer Clew": [[header | {"clew_export": 2}], [header | {"store_format": 999}]],
        "damaged or cut short": [
            [header, node, *rest[:-1]],
            [header, *rest],
            [header, ["node", [marker("default")], node[2]], *rest],
            [header, ["node", node[1], node[2] | {"x": [1, "a"]}], *rest],
            [header, ["record", "ClewStore", {"format": 999}], node, *rest],
        ],
    }
    before = agent.stats()
    for message, files in bad.items():
        for lines in files:
            with pytest.raises(UserError, match=message):
                agent.load(rewritten(tmp_path / "bad", lines), replace=True)
    with pytest.raises(UserError, match="cut short"):
        agent.load(cut, replace=True)
    with pytest.raises(UserError, match="by itself"):
        agent.load(path, export(tmp_path / "graph.jsonl"))
    assert agent.stats() == before


def test_a_file_cannot_write_into_another_space(small, new_agent, tmp_path):
    agent, path = small
    *lines, (_, counts) = lines_of(path)
    term = {"space": agent.settings.space, "folded": "x", "phrase": "x", "meaning": "Vase"}
    lines += [["record", "ClewTerm", term], ["end", counts | {"ClewTerm": 1}]]
    for line in lines:
        if isinstance(line, list) and line[1] == "ClewSpace":
            line[2]["learning"] = 1
    copy = new_agent()
    copy.load(rewritten(tmp_path / "edited", lines), allow_shared=True)
    assert copy.glossary() == {"x": "Vase"}
    stray = f"MATCH (t:ClewTerm {{space: '{agent.settings.space}'}}) RETURN t"
    assert agent.cypher(stray) == []


def test_the_commands(small, neo4j_server, monkeypatch, tmp_path):
    space, path = point_at(monkeypatch, neo4j_server, small[0].settings.space), tmp_path / "x"
    assert f"Exported the space '{space}'" in clew("export", path).out
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "--overwrite" in clew("export", path).refusal()
    assert clew("export", path, "--overwrite", "--json").json["counts"]["nodes"] == 18
    assert "Name a file" in clew("export", tmp_path, "--overwrite").refusal()
    assert "No such file" in clew("export", tmp_path / "no" / "x").refusal()
    assert f"is an export of '{space}'" in clew("load", path, "--dry-run").out
    assert "by itself" in clew("load", tmp_path).refusal()
    point_at(monkeypatch, neo4j_server)
    assert "nothing to export" in clew("export", tmp_path / "empty").refusal()
    assert "Restored the space" in clew("load", path, "--allow-shared").out


def test_an_export_that_does_not_fit_leaves_the_old_file(small, tmp_path):
    (path := tmp_path / "x").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, limits[1]))
    try:
        with pytest.raises(UserError, match="Free some disk space"):
            small[0].export(path, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_only_the_operator_restores_an_upload(small, neo4j_server):
    space, token = f"up_{uuid4().hex}", "ana-token-0123456789"
    own = {"neo4j_uri": neo4j_server.uri, "neo4j_password": neo4j_server.password, "space": space}
    app = create_app(**own, tokens=f"{token}=ana@{space}", operator_token=token[::-1])
    files = {"files": ("notes.txt", small[1].read_bytes())}
    with TestClient(app, "http://127.0.0.1") as client:
        headers = {"Authorization": f"Bearer {token}"}
        assert client.post("/api/load", files=files, headers=headers).status_code == 403
        headers = {"Authorization": f"Bearer {token[::-1]}"}
        sent = client.post("/api/load", files=files, headers=headers, data={"allow_shared": True})
    assert '"nodes":{"added":18' in sent.text


def test_an_attached_space_moves_without_its_graph(new_agent, tmp_path, neo4j_server):
    label, login = f"Kiln{uuid4().hex}", (neo4j_server.username, neo4j_server.password)
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=login) as driver:
        driver.execute_query(
            f"CREATE (:{label} {{name: 'Old Betsy'}})-[:FIRED]->(:{label} {{name: 'Blue Jug'}})"
        )
        try:
            agent, copy = new_agent(), new_agent()
            agent.attach()
            backup = agent.export(tmp_path / "attached.clew")
            assert "nodes" not in backup.counts and "not the graph" in backup.warnings[0]
            assert copy.load(backup.path).warnings == backup.warnings
            assert copy.stats().source == "attached"
            assert names(copy.ask("What did Old Betsy fire?")) == {"Blue Jug"}
        finally:
            driver.execute_query(f"MATCH (n:{label}) DETACH DELETE n")
