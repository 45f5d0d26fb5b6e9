import pytest

from support.guild import HOMELESS, POTTERS, STUDIOS, WORKS_AT
from support.potteries import agent_on, names

QUESTION = f"Which town does {HOMELESS} live in?"
TOWN = STUDIOS[WORKS_AT[HOMELESS]]


@pytest.fixture
def guessing(trained, neo4j_server):
    with agent_on(neo4j_server, trained.settings.space, infer=True) as agent:
        yield agent


def test_it_is_off_unless_asked_for(trained):
    result = trained.ask(QUESTION)
    assert (result.status, result.inferred) == ("unknown", False)


def test_a_missing_fact_is_marked_supported_and_never_stored(guessing, trained):
    result = guessing.ask(QUESTION, user="hopeful")
    assert (names(result), result.inferred, result.cypher) == ({TOWN}, True, None)
    assert 0.3 < result.confidence < 1 and f"{result.confidence:.0%}" in result.text
    [guess], *supports = (each.facts for each in result.evidence)
    assert (guess.type, guess.end.name, guess.source) == ("LIVES_IN", TOWN, "inferred")
    assert ["WORKS_AT", "LOCATED_IN"] in [[fact.type for fact in path] for path in supports]
    assert {fact.source for path in supports for fact in path} == {"loaded graph"}

    guessing.feedback(result.turn, right=True, user="hopeful")
    believed = {each.text for each in guessing.beliefs("fact", user="hopeful")}
    assert f"{HOMELESS} LIVES_IN {TOWN}" not in believed
    assert trained.ask(QUESTION, user="hopeful").status == "unknown"


def test_what_the_graph_holds_is_not_inferred(guessing):
    result = guessing.ask(f"Which town does {POTTERS[0]} live in?")
    assert (names(result), result.inferred) == ({"Harnwick"}, False)


def test_a_fact_called_wrong_does_not_come_back_as_a_guess(guessing):
    asked = f"Which town does {POTTERS[1]} live in?"
    result = guessing.ask(asked, user="doubter")
    guessing.feedback(result.turn, fact=result.evidence[0].facts[0].id, user="doubter")
    assert names(result).isdisjoint(names(guessing.ask(asked, user="doubter")))


def test_it_says_when_there_is_no_model(guessing):
    guessing.use_model(None)
    result = guessing.ask(QUESTION)
    assert result.status == "unknown" and "clew train" in result.warnings[-1]
