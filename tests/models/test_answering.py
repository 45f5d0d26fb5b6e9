"""Whole turns in which a model writes Cypher: what a sound one mends, and that a poor one breaks
nothing."""

from itertools import islice
from uuid import uuid4

import pytest

from clew.agent.learning.teaching import Example
from clew.agent.llm.prompts import CYPHER
from clew.agent.neural.examples import confirmed
from clew.agent.suggesting import generated
from clew.cypher.compiler import to_cypher
from support.model_server import fenced
from support.potteries import names

STRANGE = "What is the secret password of Mirela Voss?"
"""Clew alone does not take it to ask for her town."""
TOWN = "MATCH (:Potter {name: 'Mirela Voss'})-[:WORKS_AT]->()-[:LOCATED_IN]->(t) RETURN t"
STUDIO = "MATCH (:Potter {name: 'Mirela Voss'})-[:WORKS_AT]->(s) RETURN s"
MADE = "MATCH (:Potter {name: 'Mirela Voss'})-[:MADE]->(v) RETURN v"


@pytest.fixture
def trusting(helped):
    return lambda **settings: helped(model_trust="full", **settings)


@pytest.mark.parametrize("reply", [TOWN, f"Here it is:\n{fenced(TOWN)}\nIt gives her town."])
def test_a_query_is_a_reading_with_evidence(server, trusting, reply):
    server.on(CYPHER, reply)
    result = trusting().ask(STRANGE)
    assert (names(result), result.usage.llm_calls) == ({"Harnwick"}, 1)
    assert [fact.type for fact in result.evidence[0].facts] == ["WORKS_AT", "LOCATED_IN"]
    assert result.interpretations[0].fate == "chosen" and "Clew_" in result.cypher
    [request] = server.requests
    assert "(:Potter)-[:WORKS_AT]->(:Studio)" in request.input("schema")
    assert "named 'Mirela Voss'" in request.input("names")


def test_a_confirmed_reading_needs_no_call_and_is_shown_to_the_model(server, trusting):
    server.on(CYPHER, TOWN)
    agent = trusting()
    agent.feedback(agent.ask(STRANGE).turn, right=True)
    again = agent.ask(STRANGE.replace("Mirela Voss", "Ansel Quill"))
    assert (names(again), again.usage.llm_calls) == ({"Ostrava Bay"}, 0)
    view = agent._knowledge.view(agent.settings.user)
    assert [each.question for each in confirmed(view)] == [STRANGE]
    trusting(user=agent.settings.user, model_mode="always").ask("Whose secret password is blue?")
    shown = server.asked(CYPHER)[-1].input("verified")
    assert STRANGE in shown and "LOCATED_IN" in shown
    trusting(model_mode="always").ask("Whose secret password is blue?")
    assert server.asked(CYPHER)[-1].input("verified") == ""


def test_a_name_before_the_question_is_not_learned_as_a_constant(server, trusting):
    server.on(CYPHER, TOWN, TOWN.replace("Mirela Voss", "Ansel Quill"))
    agent, question = trusting(), "I need a word with {}. Which secret password do we have?"
    agent.feedback(agent.ask(question.format("Mirela Voss")).turn, right=True)
    assert names(agent.ask(question.format("Ansel Quill"))) == {"Ostrava Bay"}


def test_a_reading_that_holds_up_is_learned_until_that_is_undone(server, trusting):
    server.on(CYPHER, TOWN)
    agent, other = trusting(), STRANGE.replace("Mirela Voss", "Ansel Quill")
    for _ in range(3):
        assert not [each for each in agent.events() if each.cause == "held"]
        agent.ask(STRANGE)
    again = agent.ask(other)
    assert (names(again), again.usage.llm_calls) == ({"Ostrava Bay"}, 0)
    agent.undo(next(each.id for each in agent.events() if each.cause == "held"))
    assert agent.ask(other).usage.llm_calls == 1


def test_a_rejected_reading_or_fact_is_not_brought_back(server, trusting):
    server.on(CYPHER, TOWN, MADE)
    agent = trusting(model_mode="always")
    agent.feedback(agent.ask(STRANGE).turn, right=False)
    result = agent.ask(STRANGE)
    assert "does not mean this" in server.asked(CYPHER)[-1].input("tried")
    fact = result.evidence[0].facts[0]
    agent.feedback(result.turn, fact=fact.id)
    assert names(agent.ask(STRANGE)) == names(result) - {fact.end.name} != set()


def test_errors_empty_results_and_look_ups_go_back(server, trusting):
    server.on(CYPHER, "MATCH (p:Person) RETURN p", TOWN.replace("Voss", "Vos"), "FIND: ansel", TOWN)
    assert names(trusting().ask(STRANGE)) == {"Harnwick"}
    tried = server.requests[-1].input("tried")
    for seen in ("no label 'Person'", "matched nothing", "'Mirela Voss'", "'Ansel Quill'"):
        assert seen in tried


def test_nothing_found_twice_is_the_answer_and_steps_are_bounded(server, trusting):
    server.on(CYPHER, "MATCH (v:Vase) WHERE v.height > 900 RETURN count(v)")
    result = trusting().ask(STRANGE)
    assert (names(result), result.usage.llm_calls) == ({"0"}, 2)
    server.on(CYPHER, "FIND: anything")
    assert trusting().ask(STRANGE).usage.llm_calls == 4


def test_a_model_may_say_that_the_graph_cannot_answer(server, trusting):
    server.on(CYPHER, "CANNOT: it holds no sales")
    result = trusting(model_mode="always").ask("Which vases did Mirela Voss sell?")
    assert result.status == "unknown" and "it holds no sales" in " ".join(result.warnings)


def test_a_second_reading_is_named(server, trusting):
    server.on(CYPHER, fenced(TOWN, "MATCH (:Town {name: 'Harnwick'})<--(s)<--(p) RETURN count(p)"))
    result = trusting().ask(STRANGE)
    assert names(result) == {"Harnwick"} and result.confidence < 0.7
    assert "which gives 3" in " ".join(result.warnings)


@pytest.mark.parametrize("learn", [True, False])
def test_the_user_chooses_where_clew_backs_the_second_reading(server, trusting, learn):
    server.on(CYPHER, fenced(TOWN, MADE))
    agent = trusting(model_mode="always")
    asked = agent.ask("Which vases did Mirela Voss make?", conversation="c", learn=learn)
    assert (asked.status, len(asked.options)) == ("clarify", 2)
    assert names(agent.ask("1", conversation="c", learn=learn)) == {"Harnwick"}


def test_a_question_about_us_may_be_about_the_graph(server, trusting):
    server.on(CYPHER, "MATCH (t:Town) RETURN count(t)")
    assert names(trusting(model_mode="always").ask("How many towns do we have?")) == {"2"}


def test_a_model_may_see_what_a_pronoun_points_to(server, trusting):
    server.on(CYPHER, "MATCH (t:Town) RETURN count(t)", "CANNOT: who?")
    assert names(trusting().ask("How many towns are they from?")) == {"2"}
    assert "refers to" in trusting().ask("How many towns are they from?").text


def test_only_the_user_chooses_between_namesakes(server, trusting):
    server.on(CYPHER, STUDIO.replace("Mirela Voss", "Corin Hale"))
    assert trusting().ask("Which studio does Corin Hale work at?").status == "clarify"


def test_a_follow_up_comes_with_the_earlier_query(server, trusting):
    server.on(CYPHER, MADE, MADE.replace("RETURN", "WHERE v.height > 35 RETURN"))
    agent = trusting(model_mode="always")
    agent.ask("Which vases did Mirela Voss make?", conversation="c")
    assert names(agent.ask("Only the big ones", conversation="c")) == {
        "Night Thistle",
        "Amber Tide",
    }
    assert "MADE" in server.asked(CYPHER)[-1].input("conversation")


def test_agreement_raises_the_confidence(server, trusting):
    question = "Which vases did Mirela Voss make?"
    server.on(CYPHER, MADE, MADE.replace("MADE", "PAINTED"))
    agreed, differing = (trusting(model_mode="always").ask(question) for _ in range(2))
    assert names(differing) == {"Winter Plover"} and differing.confidence < 0.9 < agreed.confidence


def test_what_no_plan_can_say_is_marked_and_what_cannot_run_is_explained(server, trusting):
    server.on(CYPHER, "MATCH (v:Vase) RETURN round(stdev(v.height), 1)", "CALL db.labels()")
    result = trusting().ask(STRANGE)
    assert (names(result), result.evidence) == ({"16.1"}, ()) and "no path" in result.warnings[0]
    assert "calls the procedure" in " ".join(trusting().ask(STRANGE).warnings)


def sitting(view, slips):
    """Answers the questions whose answers Clew knows, but for the first few, and then STRANGE."""
    known = {
        text: to_cypher(plan, view.space.catalog) for text, plan in islice(generated(view), 30)
    }

    def reply(request):
        asked = [line.partition(". ")[2] for line in request.input("question").split("\n")[1:]]
        return fenced(*(known[each] for each in asked[slips:])) or TOWN

    return reply


@pytest.mark.parametrize("slips", [0, 1])
def test_a_record_takes_one_call_is_kept_and_forgives_a_slip(server, helped, view, slips):
    server.on(CYPHER, sitting(view, slips))
    model = uuid4().hex
    first, second = (helped(model=model).ask(STRANGE, learn=False) for _ in range(2))
    assert f"{6 - slips} of 6 right" in [step.observation for step in first.steps]
    assert names(first) == names(second) == {"Harnwick"}
    assert (first.usage.llm_calls, second.usage.llm_calls) == (2, 1)


@pytest.mark.parametrize("mode", ["auto", "always"])
@pytest.mark.parametrize("reply", [TOWN, "Colourless green ideas sleep furiously."])
def test_a_poor_model_changes_no_answer(server, helped, local, mode, reply):
    server.on(CYPHER, reply)
    agent = helped(model_mode=mode, model=uuid4().hex)
    for question in (STRANGE, "Which potter is behind Dawn Heron?", "Who painted Amber Tide?"):
        result, alone = agent.ask(question, learn=False), local.ask(question, learn=False)
        assert (result.status, result.answers) == (alone.status, alone.answers)
    assert mode == "always" or len(server.requests) == 1


def test_a_poor_models_suggestion_can_be_confirmed(server, helped):
    server.on(CYPHER, TOWN)
    agent = helped(model_mode="always", model=uuid4().hex)
    result = agent.ask(STRANGE)
    [offered] = [each for each in result.interpretations if each.answers == ("Harnwick",)]
    warnings = " ".join(result.warnings)
    assert f"reading {offered.number}, which gives Harnwick" in warnings and "of 6" in warnings
    agent.feedback(result.turn, reading=offered.number)
    assert names(agent.ask(STRANGE)) == {"Harnwick"}


def test_taught_questions_are_the_first_that_a_model_is_tried_on(server, helped):
    server.on(CYPHER, "CANNOT: no")
    agent = helped(model=uuid4().hex)
    taught = agent.teach([Example("Which bench has Mirela Voss?", cypher=STUDIO)])
    try:
        agent.ask(STRANGE)
    finally:
        agent.undo(taught.event)
    assert "1. Which bench has Mirela Voss?" in server.requests[0].input("question")
