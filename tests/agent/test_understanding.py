"""What the shipped parser makes of questions about graphs that it has never seen."""

import json
from itertools import pairwise

import pytest

from clew.agent.evaluating import evaluate
from clew.agent.readers.questions import read_questions
from clew.cypher.compiler import to_cypher
from clew.cypher.plan import SELF, Aggregate, AnyOf, Match, Plan, PlanError, Step, Test
from support.command_line import clew, json_lines, point_at, write
from support.potteries import NODES, names

CHAIN = ["Odile Marsh", "Pim Okoro", "Quentin Hale", "Rosa Lind", "Sten Vale"]


def rows(result):
    return {frozenset(row) for row in result.rows}


@pytest.mark.parametrize(
    ("question", "table"),
    [
        ("What are the height and colour of Dawn Heron?", [(30, "blue")]),
        ("How many vases are there of each colour?", [("blue", 3), ("green", 2), ("red", 1)]),
        ("List the red vases and who made each", [("Quiet Ember", "Zoë Marchétti")]),
        ("Which is the second tallest vase?", [("Amber Tide", 50)]),
        ("What are the lowest and highest ages of the potters?", [(23, 70)]),
    ],
)
def test_tables(potteries, question, table):
    assert rows(potteries.ask(question, learn=False)) == set(map(frozenset, table))


@pytest.mark.parametrize("held", ["age", "born", "birth_date"])
def test_older_is_a_higher_age_and_an_earlier_time(agent_with, held):
    values = {"age": (60, 40, 20), "born": (1960, 1980, 2000)}
    values["birth_date"] = "1990-01-05", "2005-03-01", "2020-07-09"
    crew = {name: ("Sailor", {held: x}) for name, x in zip(CHAIN, values[held], strict=False)}
    agent = agent_with(crew, [])
    assert names(agent.ask("Who is the oldest sailor?")) == {CHAIN[0]}
    assert names(agent.ask("Who is the youngest sailor?")) == {CHAIN[2]}
    assert names(agent.ask(f"Which sailors are younger than {CHAIN[1]}?")) == {CHAIN[2]}


def test_a_follow_up_changes_the_last_plan(potteries):
    def said(text):
        return potteries.ask(text, conversation="shelf", user="follower", learn=False)

    assert len(said("Which vases did Mirela Voss make?").answers) == 3
    assert names(said("only the blue ones")) == {"Dawn Heron", "Night Thistle"}
    assert {30, 55} <= {cell for row in said("and their heights too?").rows for cell in row}
    assert names(said("Where is Emberworks located?")) == {"Harnwick"}


def test_a_hierarchy_is_followed_as_far_as_the_words_say(agent_with):
    edges = [(low, "REPORTS_TO", high) for high, low in pairwise(CHAIN)]
    agent = agent_with(dict.fromkeys(CHAIN, ("Employee", {})), edges)
    assert names(agent.ask("Who reports to Pim Okoro?")) == {CHAIN[2]}
    assert names(agent.ask("Who reports to Pim Okoro, directly or indirectly?")) == {*CHAIN[2:]}
    assert names(agent.ask("Does Sten Vale indirectly report to Odile Marsh?")) == {"yes"}


def test_what_is_asked_of_the_schema(potteries):
    assert names(potteries.ask("Is Ansel Quill a town?")) == {"no"}
    assert names(potteries.ask("What properties does a vase have?")) == {"colour", "height", "name"}
    assert ("Potter", "MADE", "Vase") in potteries.ask("What is this graph's schema?").rows


def test_a_links_properties_are_its_own(agent_with, tmp_path):
    agent = agent_with()
    script = "CREATE (:Kiln {name: 'Old'})-[:FIRED {heat: 900}]->(:Jug {name: 'Tall', litres: 2})"
    agent.load(write(tmp_path / "kiln.cypher", script))
    assert names(agent.ask("What properties does the FIRED relationship have?")) == {"heat"}


def test_we_and_a_clause_with_no_comma_are_part_of_the_question(potteries):
    assert names(potteries.ask("How many vases do we have?", learn=False)) == {"6"}
    asked = 'Find the town the studio named "Emberworks" is in.'
    assert names(potteries.ask(asked, learn=False)) == {"Harnwick"}


def test_a_test_on_groups_that_is_also_about_one_node_is_no_plan(potteries):
    made, count = Step("MADE", "out", Match("Vase")), Aggregate("count", SELF)
    having = (AnyOf((Test(count, ">", 1), made)),)
    plan = Plan("table", Match("Potter"), columns=(count,), having=having)
    with pytest.raises(PlanError):
        to_cypher(plan, potteries.catalog())


def test_everyone_with_a_name_is_no_reason_to_ask(potteries):
    assert names(potteries.ask("How many potters are named Corin Hale?")) == {"2"}


def test_a_name_that_could_be_another_is_asked_about_and_a_slip_is_said(agent_with):
    people = {"Paula Reid": ("Patient", {"age": 30}), "Martin Sandoval": ("Patient", {"age": 41})}
    agent = agent_with(people, [])
    asked = agent.ask("What is the age of Paulo Reid?")
    assert (asked.status, asked.options, asked.answers) == ("clarify", ("Paula Reid",), ())
    assert "30" not in asked.model_dump_json(include={"text", "interpretations"}).replace("0.", "")
    assert names(agent.ask("yes", conversation=asked.conversation)) == {"30"}
    slipped = agent.ask("What is the age of Martin Sandovla?")
    assert names(slipped) == {"41"} and "Martin Sandoval" in slipped.text


def test_a_label_that_is_named_is_found_among_hundreds(agent_with):
    firsts = "Rush Bulk Trial Return Repair Lease Gift Export Spare Sample Custom Trade".split()  # noqa: SIM905
    seconds = "Order Quote Ticket Permit Notice Claim Report Batch Lot Deal Bill Slip".split()  # noqa: SIM905
    labels = [first + second for first in firsts for second in seconds]
    nodes = {f"{x} {n}": (x, {"amount": n}) for x in labels for n in (1, 2)}
    agent = agent_with(nodes, [])
    assert names(agent.ask("Which lease permit has the highest amount?")) == {"LeasePermit 2"}


def test_eval_scores_rows_by_some_choice_of_columns(potteries, tmp_path):
    asked = "What are the height and colour of Dawn Heron?"
    lines = json_lines(
        {"question": asked, "rows": [["BLUE", 30.001]]},
        {"question": asked, "rows": [["blue"]]},
        {"question": asked, "rows": [["blue", 31]]},
        {"question": "Which vases are green?", "rows": [[20], [50]]},
        {"question": asked, "rows": None},
    )
    marks = evaluate(potteries, read_questions(write(tmp_path / "q.jsonl", lines)))
    assert [each.exact for each in marks] == [True, True, False, True]


def test_csv_keeps_text_as_text(agent_with, neo4j_server, monkeypatch):
    nodes = {**NODES, "=SUM(A1)": ("Vase", {"height": -5, "colour": "pink, pale"})}
    point_at(monkeypatch, neo4j_server, agent_with(nodes).settings.space)
    ran = clew("ask", "List each vase with its height and colour", "--csv")
    assert ran.status == 0 and '\'=SUM(A1),-5,"pink, pale"' in ran.out.splitlines()
    assert "no table" in clew("ask", "Which vases did Nils Oberg make?", "--csv").refusal()
    assert json.loads(clew("ask", "How tall is Dawn Heron?", "--json").out)["rows"] == []
