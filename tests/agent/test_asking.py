"""Questions, from text to result. They are plain enough for any sound parser."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from uuid import uuid4

import pytest

from clew.agent import Result, UserError
from support.potteries import names

HER_VASES = {"Dawn Heron", "Night Thistle", "Amber Tide"}
THREE_HOPS = "Which vases were made by potters who work at studios located in Harnwick?"
WALKS = [
    ("Who made Dawn Heron?", 1, {"Mirela Voss"}),
    ("Which vases did Mirela Voss make?", 1, HER_VASES),
    ("Which town is the studio that Mirela Voss works at located in?", 2, {"Harnwick"}),
    ("Which vases were made by potters who work at Emberworks?", 2, {*HER_VASES, "Salt Lantern"}),
    ("In which town is the studio of the potter who made Dawn Heron located?", 3, {"Harnwick"}),
    (THREE_HOPS, 3, {*HER_VASES, "Salt Lantern"}),
]


def pasted(agent, result):
    return [list(row.values()) for row in agent.cypher(result.cypher)]


@pytest.mark.parametrize(("question", "hops", "expected"), WALKS)
def test_a_walk_is_answered_with_its_path_and_its_query(potteries, question, hops, expected):
    result = potteries.ask(question, learn=False)
    assert (result.status, names(result)) == ("answered", expected)
    assert {row[0] for row in pasted(potteries, result)} == expected
    assert [each.answer for each in result.evidence] == [each.name for each in result.answers]
    for each in result.evidence:
        ends = [{fact.start.name, fact.end.name} for fact in each.facts]
        assert len(ends) == hops
        assert any(name in question for name in ends[0])
        assert each.answer in ends[-1]
        assert all(one & other for one, other in pairwise(ends))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the height of Dawn Heron?", {"30"}),
        ("How many vases did Mirela Voss make?", {"3"}),
        ("What is the average height of the vases?", {"35.0"}),
        ("Which vase has the greatest height?", {"Night Thistle"}),
        ("Which vases have a height over 45?", {"Night Thistle", "Amber Tide"}),
        ("Did Mirela Voss make Dawn Heron?", {"yes"}),
        ("Did Tobin Ashgrove make Dawn Heron?", {"no"}),
    ],
)
def test_values_counts_extremes_filters_and_yes_or_no(potteries, question, expected):
    result = potteries.ask(question, learn=False)
    assert names(result) == expected
    assert {str(row[0]) for row in pasted(potteries, result)} == expected


@pytest.mark.parametrize(
    ("question", "some_rows"),
    [
        ("How many vases did each potter make?", {("Mirela Voss", 3), ("Ansel Quill", 1)}),
        ("How many vases are there of each colour?", {("blue", 3), ("green", 2), ("red", 1)}),
    ],
)
def test_tables(potteries, question, some_rows):
    result = potteries.ask(question, learn=False)
    assert len(result.columns) == 2
    assert some_rows <= set(result.rows)
    assert sorted(map(tuple, pasted(potteries, result))) == sorted(result.rows)


@pytest.mark.parametrize(
    "question",
    [
        "How is Tobin Ashgrove connected to Harnwick?",
        "What is the flow from Tobin Ashgrove to Harnwick?",
    ],
)
def test_paths(potteries, question):
    result = potteries.ask(question, learn=False)
    assert [each.name for each in result.answers] == ["Tobin Ashgrove", "Emberworks", "Harnwick"]
    assert [fact.type for fact in result.evidence[0].facts] == ["WORKS_AT", "LOCATED_IN"]


def test_a_result_has_the_fields_that_scripts_rely_on(potteries):
    result = potteries.ask("Who made Dawn Heron?", user=uuid4().hex)
    fields = json.loads(result.model_dump_json())
    assert set(fields) >= {
        *("turn", "status", "text", "answers", "columns", "rows", "truncated", "warnings"),
        *("options", "confidence", "evidence", "passages", "cypher", "interpretations"),
        *("communities", "steps", "usage"),
    }
    assert fields["answers"] == [
        {"name": "Mirela Voss", "key": "Mirela Voss", "labels": ["Potter"]}
    ]
    assert 0.5 < result.confidence < 1
    assert sum(each.probability for each in result.interpretations) == pytest.approx(1, abs=0.01)
    assert [each.fate for each in result.interpretations].count("chosen") == 1
    assert result.evidence[0].facts[0].confidence == 0.9
    assert result.communities[0].why
    stages = list(dict.fromkeys(step.stage for step in result.steps if step.stage != "decompose"))
    assert stages == ["extract", "expand", "deepen", "route", "explore", "prune"]
    assert result.usage.ms > 0 and result.usage.db_queries > 0
    assert result.usage.llm_calls == result.usage.tokens == 0
    assert Result.model_validate(fields) == result


def test_an_empty_space_says_how_to_load_a_graph(new_agent):
    agent = new_agent()
    result = agent.ask("Who made Dawn Heron?")
    assert (result.status, result.answers) == ("unknown", ())
    assert "clew load" in result.text
    assert agent.suggest() == []
    with pytest.raises(UserError, match="empty space"):
        agent.feedback(result.turn, right=True)


def test_the_hop_limit_is_kept(potteries, new_agent):
    result = new_agent(space=potteries.settings.space, max_hops=2).ask(THREE_HOPS, learn=False)
    assert result.status == "unknown"
    assert "more than 2 hops" in result.text


def test_steps_or_one_query_give_the_same_answers(potteries):
    stepped, whole = (potteries.ask(THREE_HOPS, multi_hop=on, learn=False) for on in (True, False))

    def queries(result):
        chosen = result.interpretations[0].number
        return sum(step.stage == "explore" and step.reading == chosen for step in result.steps)

    assert names(stepped) == names(whole) != set()
    assert queries(stepped) >= 3 and queries(whole) == 1


def test_a_cut_answer_says_so(potteries, new_agent):
    agent = new_agent(space=potteries.settings.space, max_answers=2)
    cut = agent.ask("Which vases did Mirela Voss make?", learn=False)
    assert cut.truncated and len(cut.answers) == 2 and names(cut) < HER_VASES
    assert not agent.ask("Who made Dawn Heron?", learn=False).truncated


def test_the_cap_on_answers_does_not_cut_a_step_on_the_way(potteries, new_agent):
    agent = new_agent(space=potteries.settings.space, max_answers=1)
    result = agent.ask("How many vases were made by potters who work at Emberworks?", learn=False)
    assert (names(result), result.truncated) == ({"4"}, False)


def test_a_narrow_beam_can_go_through_many_readings(potteries, new_agent):
    agent = new_agent(space=potteries.settings.space, beam_width=1, beam_floor=0, max_branches=30)
    assert names(agent.ask("Who made Dawn Heron?", learn=False)) == {"Mirela Voss"}


def test_history_is_by_user_and_conversation(potteries):
    user = uuid4().hex
    turns = [
        potteries.ask("Who made Dawn Heron?", user=user, conversation=conversation, learn=False)
        for conversation in ("a", "b", "a")
    ]

    def listed(**options):
        return [each.turn for each in potteries.history(user=user, **options)]

    assert listed() == listed(limit=10**30) == [each.turn for each in turns]
    assert listed(limit=1) == [turns[2].turn]
    assert listed(conversation="a") == [turns[0].turn, turns[2].turn]
    stored = potteries.turn(turns[0].turn, user=user)
    assert stored.model_dump(exclude={"usage"}) == turns[0].model_dump(exclude={"usage"})
    assert potteries.history(user=uuid4().hex) == []
    with pytest.raises(UserError, match="no turn"):
        potteries.turn(turns[0].turn, user="someone else")


def test_threads_share_one_agent(potteries):
    user = uuid4().hex
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda walk: potteries.ask(walk[0], user=user), WALKS * 2))
    assert [names(result) for result in results] == [walk[2] for walk in WALKS * 2]
    assert len(potteries.history(user=user)) == len(results)


@pytest.mark.parametrize(
    "question",
    [
        'Who made `x`}) DETACH DELETE n // AND ~* OR "a\\ $p {{label}}?',
        'Who made "_"?',
        "Who made 🏺 \x00 Dawn Heron\ud800?",
        "谁做了这个花瓶",
        "ใครทำแจกันใบนี้",
        "ﷺ ½ ™ ㈱ ²",
        "Who made " + "x" * 1900,
        "Which vases have a height over 999999999999999999 billion?",
        "Which vases have a height under 1" + ",000" * 50,
        "Which vases have a height over " + "9" * 400,
        "List the top 999999999999999999 vases by height.",
        "vase " * 120,
    ],
    ids=lambda question: ascii(question[:45]),
)
def test_odd_questions_are_plain_text(potteries, question):
    result = potteries.ask(question, learn=False)
    assert result.status in ("answered", "unknown")
    assert not [warning for warning in result.warnings if "failed" in warning]
    assert potteries.turn(result.turn).text == result.text


def test_odd_names_are_plain_text(agent_with):
    odd = ['O\'Hara "Ash" `Kiln` \\u0060', "Glaze/Fire AND (Ice)~2*", "青磁工房", "Wheel 🏺 House"]
    nodes = {name: ("Studio`) //", {}) for name in odd}
    nodes |= {f"Town {number}": ("Town", {}) for number in range(len(odd))}
    edges = [(name, "LOCATED `IN", f"Town {number}") for number, name in enumerate(odd)]
    agent = agent_with(nodes, edges)
    for number, name in enumerate(odd):
        result = agent.ask(f"Which town is {name} located in?")
        assert names(result) == {f"Town {number}"}
        assert pasted(agent, result)[0][0] == f"Town {number}"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda agent: agent.ask(" \n?"), "empty"),
        (lambda agent: agent.ask("x" * 2001), "at most 2,000"),
        (lambda agent: agent.ask("vase " * 121), "at most 120"),
        (lambda agent: agent.ask("Who?", user=""), "user's name"),
        (lambda agent: agent.ask("Who?", conversation="a\nb"), "conversation's id"),
        (lambda agent: agent.history(conversation="\ud800"), "conversation's id"),
        (lambda agent: agent.history(limit=-1), "0 or more"),
        (lambda agent: agent.events(limit=-1), "0 or more"),
        (lambda agent: agent.communities(limit=-1), "0 or more"),
        (lambda agent: agent.beliefs("facts"), "fact, wording, name"),
        (lambda agent: agent.turn("\ud800"), "turn's id"),
        (lambda agent: agent.undo("nothing"), "no event"),
        (lambda agent: agent.feedback("nothing"), "one verdict"),
        (lambda agent: agent.feedback("nothing", right=True, reading=1), "one verdict"),
        (lambda agent: agent.feedback("nothing", right=True), "no turn"),
        (lambda agent: agent.define("?!", "Vase"), "a letter or a digit"),
        (lambda agent: agent.define("urn", None), "no term"),
        (lambda agent: agent.load(), "at least one file"),
    ],
)
def test_bad_input_is_the_users_error(potteries, call, message):
    with pytest.raises(UserError, match=message):
        call(potteries)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Which studio does Mirela Jones work at?", ['"Mirela Jones"', "Mirela Voss"]),
        ("Which potters work at Room 102?", ['"Room 102"', "Room 101"]),
        ("What is the salary of Mirela Voss?", ["Mirela Voss", "age", "works at"]),
    ],
)
def test_unknown_says_what_is_missing_and_what_is_there(potteries, question, said):
    result = potteries.ask(question, learn=False)
    assert (result.status, result.answers, result.evidence) == ("unknown", (), ())
    assert all(words in result.text for words in said), result.text


def test_a_reading_that_finds_nothing_is_unknown_with_its_query(potteries):
    result = potteries.ask("Which vases have a height over 900?", learn=False)
    assert (result.status, result.answers) == ("unknown", ())
    assert pasted(potteries, result) == []


def test_suggested_questions_are_answered(potteries):
    questions = potteries.suggest(3)
    assert len(set(questions)) == 3
    assert {potteries.ask(question, learn=False).status for question in questions} == {"answered"}


def test_a_schema_too_large_to_show_whole(agent_with):
    nodes = {"Mirela Voss": ("Potter", {"age": 61}), "Dawn Heron": ("Vase", {})}
    edges = [("Mirela Voss", "MADE", "Dawn Heron")]
    for number in range(15):
        gauges = {f"gauge{letter}": number for letter in "ABCDEFGHIJ"}
        nodes[f"Sensor {number}"] = (f"Array{number}", gauges)
        edges.append((f"Sensor {number}", "FEEDS", f"Sensor {max(number - 1, 0)}"))
    agent = agent_with(nodes, edges)
    result = agent.ask("Who made Dawn Heron?")
    assert names(result) == {"Mirela Voss"}
    assert any("nearest the question" in step.observation for step in result.steps)
    assert names(agent.ask("What is the age of Mirela Voss?")) == {"61"}
