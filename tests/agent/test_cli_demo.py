import re

import pytest

from clew.agent.demo import script
from clew.agent.demo.bundled import GRAPH, bundled
from support.command_line import clew, point_at, write


@pytest.fixture
def space(neo4j_server, monkeypatch):
    return point_at(monkeypatch, neo4j_server)


def demo(space, *flags):
    return clew("demo", "--space", space, "--allow-shared", *flags)


def test_the_demo_answers_asks_learns_and_does_better(space):
    scenes = demo(space, "--json").json["scenes"]
    hops, before, after = (scene["result"] for scene in scenes if "result" in scene)
    [correction] = (scene["correction"] for scene in scenes if "correction" in scene)
    assert {answer["name"] for answer in hops["answers"]} == {"Austria", "Germany"}
    assert [len(trail["facts"]) for trail in hops["evidence"]] == [3, 3]
    assert (before["status"], len(before["options"])) == ("clarify", len(script.MEANINGS))
    meant = after["evidence"][0]["facts"][0]["type"]
    assert tuple(correction["answers"]) == bundled().neighbours(script.CORRECTED, meant)


def test_the_demo_is_the_same_twice_and_says_what_to_type_next(space):
    first, second = (re.sub(r"\b[0-9a-f]{12}\b", "", demo(space).out) for _ in range(2))
    assert first == second
    assert f"clew --space {space} chat" in first


@pytest.mark.parametrize("beside", [[], [GRAPH]])
def test_the_demo_leaves_a_users_own_graph_alone(space, beside, tmp_path):
    own = write(tmp_path / "own.tsv", "Ada\tknows\tAlan\n")
    assert clew("load", *beside, own, "--allow-shared", "--json").json["changed"]
    before = clew("stats", "--json").json
    ran = demo(space, "--json")
    assert ran.json["space"] == f"{space}-2"
    assert "holds a graph of yours" in ran.err
    assert clew("stats", "--json").json == before
