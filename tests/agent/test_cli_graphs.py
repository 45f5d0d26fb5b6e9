"""The commands that change a space, and what a bad set-up or a bad file gets."""

import socket
import subprocess
import sys

import pytest

from clew.graph_store.connection import Connection
from support.command_line import clew, json_lines, point_at, write
from support.repository import running_repository

TRIPLES = "Ada Byron\tborn_in\tLondon\nAlan Turing\tborn_in\tLondon\nKurt Gödel\tborn_in\tBrno\n"


@pytest.fixture
def space(neo4j_server, monkeypatch):
    return point_at(monkeypatch, neo4j_server)


@pytest.fixture
def load(space, tmp_path):
    return lambda text, *flags: clew(
        "load", write(tmp_path / "g.tsv", text), "--allow-shared", *flags
    )


def test_load_says_what_it_found_and_what_to_ask(load):
    ran = load(TRIPLES)
    assert "holds 5 nodes, 3 relationships" in ran.out
    assert "born_in" in ran.out
    assert '  clew ask "' in ran.out
    assert "Nodes..." in ran.err
    assert load(TRIPLES).out.startswith("Nothing changed.")


def test_replace_drops_what_the_file_no_longer_holds(load):
    assert load(TRIPLES, "--json").json["relationships"]["added"] == 3
    report = load(TRIPLES.split("\n", 1)[1], "--replace", "--json").json
    assert (report["nodes"]["removed"], report["relationships"]["removed"]) == (1, 1)


def test_a_bad_file_is_named_with_its_line(load, tmp_path):
    assert f"{tmp_path / 'g.tsv'}, line 4: " in load(f"{TRIPLES}only\ttwo\n", "--json").refusal()
    assert "There is no file" in clew("load", tmp_path / "absent.tsv").refusal()
    assert clew("stats", "--json").json["nodes"] == 0


def test_an_empty_space_says_how_to_load_a_graph(space):
    result = clew("ask", "Who is there?", "--json").json
    assert (result["status"], result["answers"]) == ("unknown", [])
    for command in (["ask", "Who is there?"], ["stats"], ["communities"], ["suggest"], ["chat"]):
        ran = clew(*command)
        assert (ran.status, "clew load" in ran.out) == (0, True)


@pytest.mark.parametrize(
    "odd",
    [
        "[bold red]Odd[/] :smile: [/x]",
        'O\'Odd `x` "y" a/b\\c',
        "Odd +x -y AND (z) ~2 ^3 *",
        "Odd \x1b[31m\x1b]0;t\x1b\\ \x9b2J \u202e",
    ],
)
def test_names_and_types_stay_text(odd, space, tmp_path, monkeypatch):
    nodes = [
        {"type": "node", "id": "1", "labels": ["Person"], "properties": {"name": "Ada Byron"}},
        {"type": "node", "id": "2", "labels": ["City"], "properties": {"name": odd}},
    ]
    edges = [
        {"type": "relationship", "label": type, "start": {"id": start}, "end": {"id": "2"}}
        for start, type in (("1", "BORN_IN"), ("2", odd))
    ]
    loaded = clew("load", write(tmp_path / "g.jsonl", json_lines(*nodes, *edges)), "--allow-shared")
    shown = odd.replace("\x1b", r"\u001b").replace("\x9b", r"\u009b").replace("\u202e", r"\u202e")
    question = "In which city was Ada Byron born?"
    answered, as_json = clew("ask", question, "--verbose"), clew("ask", question, "--json")
    assert answered.out.splitlines()[0] == shown
    assert as_json.json["answers"][0]["name"] == odd
    others = [
        clew("ask", f"Who was born in {odd}?", "--verbose"),
        clew("history"),
        clew("learned", "--wins"),
        clew("communities"),
    ]
    for ran in (loaded, answered, *others):
        assert (ran.status, shown in ran.out) == (0, True), ran
    refused = clew("load", tmp_path / odd.replace("/", ""))
    for ran in (loaded, answered, as_json, refused, *others):
        assert not set(ran.out + ran.err) & set("\x1b\x9b\u202e")


def test_teach_reports_what_it_could_not_explain(load, tmp_path):
    load(TRIPLES, "--json")
    examples = json_lines(
        {"question": "cradle of Ada Byron", "answers": ["London"]},
        {"question": "dog of Alan Turing", "answers": ["Rex"]},
    )
    taught = clew("teach", "-", "--json", stdin=examples).json
    assert (taught["explained"], taught["unexplained"]) == (1, ["dog of Alan Turing"])
    assert clew("ask", "cradle of Kurt Gödel", "--user", "other").out.startswith("Brno\n")
    assert "1 of 2 examples" in clew("teach", write(tmp_path / "t.jsonl", examples)).out
    huge = json_lines({"question": "why " * 1_000, "answers": []})
    assert "standard input, line 3: " in clew("teach", "-", stdin=examples + huge).refusal()


def test_the_glossary_is_set_read_and_removed(space):
    assert clew("glossary", "client", "Customer").out == '"client" means Customer\n'
    assert clew("glossary", "CLIENT", "--json").json == {"client": "Customer"}
    assert "Customer" in clew("glossary").out
    assert clew("glossary", "client", "--remove").status == 0
    assert clew("glossary", "--json").json == {}
    assert "no term 'client'" in clew("glossary", "client").refusal()


def test_dropping_a_space_asks_only_on_a_terminal(load, space):
    def exists():
        return space in [each["name"] for each in clew("spaces", "--json").json]

    load(TRIPLES, "--json")
    assert space in clew("spaces").out
    declined = clew("spaces", "--drop", space, stdin="\n", terminal=True)
    assert (declined.status, "[y/N]" in declined.err, exists()) == (2, True, True)
    assert clew("spaces", "--drop", space, stdin="y\n", terminal=True).status == 0
    assert not exists()
    load(TRIPLES, "--json")
    assert (clew("spaces", "--drop", space).err, exists()) == ("", False)
    assert "There is no space" in clew("spaces", "--drop", space).refusal()


def test_attach_takes_its_options_and_detach_leaves_the_graph(second_server, monkeypatch):
    point_at(monkeypatch, second_server)
    database = Connection(second_server)
    database.write("MATCH (n) DETACH DELETE n")
    database.write(
        "CREATE (:Person {a: 'Ada', b: 'Byron', no: 1, pin: 7})"
        "-[:BORN_IN]->(:City {name: 'London'}), (:Audit {name: 'x'})"
    )
    options = ["--name", "Person=a,b", "--key", "Person=no", "--exclude-label", "Audit"]
    assert clew("attach", *options, "--exclude-property", "Person.pin", "--json").json[
        "options"
    ] == {
        "names": {"Person": ["a", "b"]},
        "keys": {"Person": "no"},
        "exclude_labels": ["Audit"],
        "exclude_properties": ["Person.pin"],
    }
    again = clew("attach").out
    for part in ("holds 2 nodes", "a + b", "Audit, Person.pin", "CREATE INDEX", "clew ask"):
        assert part in again
    assert clew("attach", "--reset", "--json").json["catalog"]["nodes"] == 3
    assert "LABEL=PROPERTY" in clew("attach", "--name", "Person").refusal()
    assert clew("detach", "--json").json["detached"]
    assert clew("cypher", "MATCH (n) RETURN count(n) AS n", "--json").json == [{"n": 3}]
    database.close()


@pytest.mark.parametrize("command", [["stats"], ["ask", "--batch", "-"], ["eval", "-"], ["chat"]])
def test_an_unreachable_server_is_one_message(command, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{unheard.getsockname()[1]}"
        monkeypatch.setenv("NEO4J_URI", uri)
        ran = clew(*command, stdin=json_lines(*[{"question": "Who?", "answers": []}] * 2))
    assert f"Cannot reach Neo4j at {uri}" in ran.refusal()


def test_a_wrong_password_is_one_message(space, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    message = clew("ask", "Who?", "--json").refusal()
    assert "NEO4J_PASSWORD" in message
    assert "not-the-password" not in message


def test_a_broken_download_is_one_message(monkeypatch, tmp_path):
    with running_repository() as repository:
        monkeypatch.setenv("CLEW_MAVEN_REPOSITORY", repository.url)
        monkeypatch.setenv("CLEW_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert "Could not download" in clew("db", "start", "--json").refusal(status=1)


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("CLEW_MAX_HOPS", "many")
    assert "CLEW_MAX_HOPS" in clew("stats").refusal()


def test_the_managed_server_starts_and_stops():
    assert clew("db", "status", "--json").json["running"] is False
    started = clew("db", "start", "--json").json
    assert (started["running"], started["username"]) == (True, "neo4j")
    shown = clew("db", "status").out
    assert (started["uri"] in shown, started["password"] in shown) == (True, False)
    assert clew("cypher", "RETURN 1 AS one", "--records", "--json").json == [{"one": 1}]
    assert clew("db", "stop", "--json").json["running"] is False
    assert clew("db", "stop").out == "Neo4j was not running.\n"


def test_help_and_status_load_no_model_and_no_workflow():
    code = (
        "import sys; from clew.agent.interfaces.cli import main\n"
        "assert main(['--help']) == main(['--version']) == main(['db', 'status']) == 0\n"
        "print(sorted({'langgraph', 'onnxruntime'} & sys.modules.keys()))"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.stdout.splitlines()[-1] == "[]", ran.stderr
