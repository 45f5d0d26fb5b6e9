"""The commands that ask and correct, on the demo's graph. Each test is a user of its own."""

import os
import subprocess
import sys
from uuid import uuid4

import pytest

from clew.agent import Agent, ClewError, Result
from clew.agent.demo.bundled import GRAPH
from support.command_line import clew, json_lines, point_at, write

POLONIUM = "Who discovered polonium?"
NEUTRON = "Who discovered the neutron?"
CURIES = {"Marie Curie", "Pierre Curie"}
PROCESS = [sys.executable, "-c", "import sys, clew.agent.interfaces.cli as c; sys.exit(c.main())"]


@pytest.fixture(scope="module")
def loaded(neo4j_server):
    with pytest.MonkeyPatch.context() as patch:
        space = point_at(patch, neo4j_server)
        assert clew("load", GRAPH, "--allow-shared", "--json").json["changed"]
    return space


@pytest.fixture(autouse=True)
def _own_user(loaded, neo4j_server, monkeypatch):
    point_at(monkeypatch, neo4j_server, loaded)
    monkeypatch.setenv("CLEW_USER", uuid4().hex)


def names(result):
    return {answer["name"] for answer in result["answers"]}


def test_the_answer_comes_first_then_the_paths_and_the_turn():
    ran = clew("ask", NEUTRON)
    [turn] = clew("history", "--json").json
    lines = ran.out.splitlines()
    assert (ran.status, ran.err, lines[0]) == (0, "", "James Chadwick")
    assert lines[1].startswith("Read as: ")
    assert f"└── DISCOVERED ← James Chadwick [{turn['evidence'][0]['facts'][0]['id']}]" in ran.out
    assert f"Confidence  {turn['confidence']:.0%}" in lines
    assert lines[-1] == f"Not right? clew feedback {turn['turn']} --answer NAME"


def test_verbose_adds_the_stages_and_a_query_that_gives_the_answer():
    out = clew("ask", *NEUTRON.split(), "--verbose").out
    for part in ("Readings", "extract", "explore", "duplicates removed", "Communities", "Usage"):
        assert part in out
    query = out.split("\nCypher\n")[1].split("\n\n")[0]
    assert clew("cypher", query, "--json").json == [{"answer": "James Chadwick"}]


def test_json_is_the_whole_result():
    found = clew("ask", POLONIUM, "--json", "--no-multi-hop").json
    assert names(found) == CURIES
    assert found.keys() == Result.model_fields.keys()
    assert clew("history", found["turn"], "--json").json["answers"] == found["answers"]


def test_space_and_user_go_before_or_after_the_command(loaded, monkeypatch):
    monkeypatch.setenv("CLEW_SPACE", f"{loaded}_other")
    user = uuid4().hex
    before = clew("--space", loaded, "--user", user, "ask", NEUTRON, "--json").json
    after = clew("history", "--space", loaded, "--user", user, "--json").json
    assert [each["turn"] for each in after] == [before["turn"]]
    assert clew("--space", loaded, "history", "--json").json == []
    assert f"clew --space {loaded} feedback" in clew("ask", NEUTRON, "--space", loaded).out


def test_history_keeps_to_a_conversation_and_a_limit():
    turns = [clew("ask", NEUTRON, "--conversation", id, "--json").json["turn"] for id in "aba"]
    in_a = clew("history", "--conversation", "a", "--json").json
    assert [each["turn"] for each in in_a] == turns[::2]
    listed = clew("history", "--limit", 2).out
    assert [turn in listed for turn in turns] == [False, True, True]
    assert turns[-1] in clew("history", "last").out


def test_no_learn_changes_no_confidence():
    clew("ask", NEUTRON, "--no-learn")
    assert clew("learned", "--wins", "--json").json["events"] == []
    clew("ask", NEUTRON)
    assert [each["cause"] for each in clew("learned", "--wins", "--json").json["events"]] == ["won"]


@pytest.mark.parametrize("second", [[], ["--answer"]])
def test_answers_follow_one_flag_or_several(second, monkeypatch):
    given, real = [], Agent.feedback

    def spy(agent, turn, **verdict):
        given.extend(verdict["answers"])
        return real(agent, turn, **verdict)

    monkeypatch.setattr(Agent, "feedback", spy)
    clew("ask", POLONIUM)
    noted = clew("feedback", "last", "--answer", "Marie Curie", *second, "Pierre Curie", "--json")
    assert given == ["Marie Curie", "Pierre Curie"]
    assert clew("learned", "--json").json["events"][0]["id"] == noted.json["event"]


def test_a_wrong_fact_is_left_out_until_that_is_undone():
    turn = clew("ask", POLONIUM, "--json").json
    [fact] = next(each for each in turn["evidence"] if each["answer"] == "Pierre Curie")["facts"]
    event = clew("feedback", turn["turn"], "--fact", fact["id"], "--json").json["event"]
    assert names(clew("ask", POLONIUM, "--json").json) == {"Marie Curie"}
    assert event in clew("learned").out
    assert clew("learned", "--undo", event).status == 0
    assert names(clew("ask", POLONIUM, "--json").json) == CURIES


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--right"], "It does mean"), (["--wrong"], "It does not mean"), (["--reading", 1], "means")],
)
def test_each_verdict_is_said_back(flags, said):
    clew("ask", NEUTRON)
    assert said in clew("feedback", "last", *flags).out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["feedback", "last", "--right"], "no last turn"),
        (["feedback", "f00", "--right"], "no turn 'f00'"),
        (["feedback", "last"], "one of --right"),
        (["feedback", "last", "--right", "--wrong"], "one of --right"),
        (["feedback", "last", "Ulm", "--right"], "one of --right"),
        (["learned", "--undo", "f00"], "no event 'f00'"),
        (["history", "--limit", 0], "--limit"),
        (["communities", 9999], "no community 9999"),
        (["cypher", "CREATE (n)"], ""),
        (["cypher", "MATCH (n RETURN n"], "cannot run this query"),
        (["glossary", "--remove"], "takes a phrase"),
        (["ask"], "either a question"),
        (["ask", "Who?", "--batch", "-"], "either a question"),
        (["ask", ""], "empty"),
        (["ask", " ?! ", "--json"], "empty"),
        (["ask", "why " * 50_000], "at most 2,000 characters"),
        (["ask", "Who?", "--space", ""], "A space's name"),
        (["ask", "Who?", "--loud"], "see `clew ask --help`"),
        (["frobnicate"], "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(arguments, said):
    assert said in clew(*arguments).refusal()


def test_a_batch_keeps_its_order_around_a_line_that_fails():
    asked = [NEUTRON, "why " * 1_000, POLONIUM]
    lines = [{"question": each, "user": "batch"} for each in asked]
    ran = clew("ask", "--batch", "-", "--no-learn", stdin=json_lines(*lines))
    first, failed, last = ran.json_lines
    assert (names(first), failed["status"], names(last)) == ({"James Chadwick"}, "error", CURIES)
    assert ran.status == 2
    assert "standard input, line 2: " in ran.err
    assert (
        clew("history", "--user", "batch", "--limit", 1, "--json").json[0]["turn"] == last["turn"]
    )


@pytest.mark.parametrize("error", [ClewError("The connection broke."), KeyError("defect")])
def test_a_batch_survives_a_failure_that_is_not_the_users(error, monkeypatch):
    real = Agent.ask

    def failing(agent, text, **options):
        if text == NEUTRON:
            raise error
        return real(agent, text, **options)

    monkeypatch.setattr(Agent, "ask", failing)
    ran = clew(
        "ask", "--batch", "-", stdin=json_lines({"question": NEUTRON}, {"question": POLONIUM})
    )
    assert (ran.status, [each["status"] for each in ran.json_lines]) == (1, ["error", "answered"])


def test_a_batch_is_checked_before_anything_is_asked(tmp_path):
    file = write(tmp_path / "q.jsonl", json_lines({"question": NEUTRON}) + "\n{oops\n")
    assert f"{file}, line 3: " in clew("ask", "--batch", file).refusal()
    assert clew("history", "--json").json == []


def test_eval_scores_by_kind_and_learns_nothing(tmp_path):
    lines = json_lines(
        {
            "question": NEUTRON,
            "answers": ["JC"],
            "aliases": {"JC": ["James Chadwick"]},
            "kind": "a",
        },
        {"question": POLONIUM, "answers": [*CURIES, "Otto Hahn"], "kind": "b"},
    )
    file = write(tmp_path / "q.jsonl", lines)
    report = clew("eval", file, "--misses", "--json").json
    assert (report["total"]["hits_at_1"], report["total"]["exact"]) == (1, 0.5)
    assert [each["exact"] for each in report["kinds"].values()] == [1, 0]
    assert [each["question"]["line"] for each in report["misses"]] == [2]
    out = clew("eval", file, "--misses").out
    assert f"Line 2: {POLONIUM}" in out
    assert ["total", "2", "100.0%", "50.0%", "0.0%"] in [line.split() for line in out.splitlines()]
    assert clew("learned", "--wins", "--json").json["events"] == []


def test_piped_chat_takes_questions_and_verdicts_without_prompts():
    said = ["/right", NEUTRON, "", "/why", "/answer James Chadwick", "/nope", "/help", "/quit", "x"]
    ran = clew("chat", stdin="\n".join(said))
    assert ran.status == 2
    assert ran.err.splitlines() == [
        "Error: Ask a question first.",
        "Error: There is no command /nope. /help lists them.",
    ]
    for part in ("You could ask", "\nJames Chadwick\n", "Stages", "Noted. It means", "/reading N"):
        assert part in ran.out
    assert not any(line.startswith(">") for line in ran.out.splitlines())
    assert len(clew("history", "--json").json) == 1


def test_chat_writes_json_lines():
    turn, noted = clew("chat", "--json", stdin=f"{POLONIUM}\n/right\n").json_lines
    assert names(turn) == CURIES
    assert clew("learned", "--json").json["events"][0]["id"] == noted["event"]


def test_suggested_questions_get_answers():
    questions = clew("suggest", "--limit", 2, "--json").json
    assert [clew("ask", each, "--json").json["status"] for each in questions] == ["answered"] * 2


def test_stats_and_communities():
    stats = clew("stats", "--json").json
    communities = clew("communities", "--json").json
    assert (stats["nodes"], stats["relationships"], stats["passages"]) == (161, 364, 0)
    assert len(communities) == stats["communities"]
    assert sum(each["size"] for each in clew("communities", "--level", 0, "--json").json) == 161
    assert "161 nodes" in clew("stats").out
    assert "There are more" in clew("communities", "--limit", 1).out
    assert communities[0]["description"] in clew("communities", communities[0]["id"]).out


def test_a_narrow_terminal_wraps_and_loses_nothing(monkeypatch):
    monkeypatch.setenv("COLUMNS", "36")
    *lines, _hint = clew("ask", POLONIUM).out.splitlines()
    [turn] = clew("history", "--json").json
    assert max(map(len, lines)) <= 36
    assert all(each["facts"][0]["id"] in "\n".join(lines) for each in turn["evidence"])


def test_ctrl_c_is_quiet(monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(Agent, "ask", interrupted)
    ran = clew("ask", NEUTRON)
    assert (ran.status, ran.out, ran.err) == (130, "", "")


def test_a_real_process_answers_even_in_ascii():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    ran = subprocess.run([*PROCESS, "ask", NEUTRON], capture_output=True, env=environment)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"DISCOVERED <- James Chadwick" in ran.stdout


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(flags):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*PROCESS, "stats", *flags], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (1, b"")
