"""Relationships between nodes of one label are followed the way that the words say."""

import pytest

from support.potteries import agent_on, export, names

PEOPLE = ["Ada Quill", "Ben Roth", "Cy Vale", "Dee Marsh", "Eli Stone", "Fay Wren", "Gus Pike"]
PEOPLE += ["Hal Finch", "Ivy Lark", "Jon Reed", "Kit Moss", "Lu Fern", "Max Holt"]
STRIDES = {"REPORTS_TO": 1, "FOLLOWS": 2, "PARENT_OF": 3, "INFLUENCED_BY": 4, "STUDIED_UNDER": 5}


@pytest.fixture(scope="module")
def circle(neo4j_server, tmp_path_factory):
    edges = [
        (name, type, PEOPLE[(at + stride) % len(PEOPLE)])
        for type, stride in STRIDES.items()
        for at, name in enumerate(PEOPLE)
    ]
    nodes = dict.fromkeys(PEOPLE, ("Person", {}))
    with agent_on(neo4j_server) as agent:
        path = export(tmp_path_factory.mktemp("circle") / "graph.jsonl", nodes, edges)
        agent.load(path, allow_shared=True)
        yield agent


@pytest.mark.parametrize(
    ("type", "onwards", "backwards"),
    [
        ("REPORTS_TO", "Who does {} report to?", "Who reports to {}?"),
        ("FOLLOWS", "Who is followed by {}?", "Who are {}'s followers?"),
        ("PARENT_OF", "Who are {}'s children?", "Who is the parent of {}?"),
        ("INFLUENCED_BY", "Who influenced {}?", "Who did {} influence?"),
        ("INFLUENCED_BY", "By whom was {} influenced?", "Who was influenced by {}?"),
        ("STUDIED_UNDER", "Who did {} study under?", "Who studied under {}?"),
        ("STUDIED_UNDER", "Who taught {}?", "Who were {}'s students?"),
    ],
)
def test_word_order_gives_the_direction(circle, type, onwards, backwards):
    for question, sign in ((onwards, 1), (backwards, -1)):
        result = circle.ask(question.format(PEOPLE[0]), learn=False)
        assert names(result) == {PEOPLE[sign * STRIDES[type]]}


def test_roles_are_followed_from_the_name_outwards(circle):
    result = circle.ask(f"Who is the father of {PEOPLE[0]}'s mother?", learn=False)
    assert names(result) == {PEOPLE[-2 * STRIDES["PARENT_OF"]]}


@pytest.mark.parametrize(
    ("question", "sign"),
    [
        ("Who is the grandmother of {}?", -1),
        ("Who are {}'s grandparents?", -1),
        ("Who is {}'s grandson?", 1),
        ("List the grandchildren of {}", 1),
    ],
)
def test_a_grandparent_is_two_steps_away(circle, question, sign):
    result = circle.ask(question.format(PEOPLE[0]), learn=False)
    assert names(result) == {PEOPLE[2 * sign * STRIDES["PARENT_OF"]]}


def test_a_grandparent_that_the_graph_names_is_one_step_away(agent_with):
    edges = [(PEOPLE[0], "PARENT_OF", PEOPLE[1]), (PEOPLE[1], "PARENT_OF", PEOPLE[2])]
    edges.append((PEOPLE[3], "GRANDPARENT_OF", PEOPLE[2]))
    agent = agent_with(dict.fromkeys(PEOPLE[:4], ("Person", {})), edges)
    assert names(agent.ask(f"Who is the grandparent of {PEOPLE[2]}?")) == {PEOPLE[3]}
