"""What comes before the parser's model: linking, literals and the glossary."""

import sys
from datetime import date

import pytest

from clew.agent.english.words import split
from clew.agent.interpreting import extracted
from clew.agent.parser.literals import find_literals
from clew.cypher.plan import Range
from support.potteries import EDGES, NODES, names

TODAY = date(2031, 12, 15)


def linked(view, text):
    mentions = extracted(text, view)[0].mentions
    return {node.key for m in mentions for node in (*m.nodes, *(n for n, _ in m.namesakes))}


@pytest.mark.parametrize(
    ("said", "keys"),
    [
        ("MIRELA VOSS", {"Mirela Voss"}),
        ("mirela voss", {"Mirela Voss"}),
        ("mirela_voss", {"Mirela Voss"}),
        ("Mirela Voss's friend", {"Mirela Voss"}),
        ("Zoe Marchetti", {"Zoë Marchétti"}),
        ("Zoe\u0308 Marche\u0301tti", {"Zoë Marchétti"}),
        ("Ines Okafor", {"ines_okafor"}),
        ("Mirella Voss", {"Mirela Voss"}),
        ("Tobin Ashgorve", {"Tobin Ashgrove"}),
        ("Ashgrove", {"Tobin Ashgrove"}),
        ("Corin Hale", {"elder", "younger"}),
        ("Room 101", {"Room 101"}),
        ("Room 102", set()),
        ("Mirela Jones", set()),
    ],
)
def test_linking(view, said, keys):
    assert linked(view, f"Where does {said} work?") == keys


def test_namesakes_are_alternative_readings(potteries):
    result = potteries.ask("Which studio does Corin Hale work at?", learn=False)
    assert {each.answers for each in result.interpretations} >= {
        ("Emberworks",),
        ("Slipway Ceramics",),
    }
    assert (result.status, result.answers, len(result.options)) == ("clarify", (), 2)


def literals(text):
    return find_literals(text, split(text), TODAY)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("42", 42),
        ("-3.5", -3.5),
        ("$1,250.75", 1250.75),
        ("twenty-one", 21),
        ("a thousand", 1000),
        ("half a million", 500_000.0),
        ("two hundred", 200),
        ("two hundred thousand", 200_000),
        ("5k", 5000),
        ("1.1k", 1100.0),
        ("8.2 million", 8_200_000.0),
        ("9223372036854775807", 2**63 - 1),
        ("9223372036854775808", 2.0**63),
        ("9" * 400, sys.float_info.max),
        ("the 1990s", Range(1990, 2000)),
        ("the 80s", Range(1980, 1990)),
        ("the 19th century", Range(1800, 1900)),
        ("last year", 2030),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(text, number):
    [found] = literals(f"over {text} in all")
    assert (found.number, type(found.number)) == (number, type(number))


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("2020-02-29", (2020, 2, 29), (2020, 3, 1)),
        ("3rd of May, 2021", (2021, 5, 3), (2021, 5, 4)),
        ("Sept. 3, 2021", (2021, 9, 3), (2021, 9, 4)),
        ("December 2021", (2021, 12, 1), (2022, 1, 1)),
        ("Q4 2021", (2021, 10, 1), (2022, 1, 1)),
        ("1984", (1984, 1, 1), (1985, 1, 1)),
        ("next month", (2032, 1, 1), (2032, 2, 1)),
        ("yesterday", (2031, 12, 14), (2031, 12, 15)),
    ],
)
def test_dates(text, low, high):
    assert [m.period for m in literals(f"fired {text}?")] == [Range(date(*low), date(*high))]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('named "old oak" or \u2018elm\u2019', ["old oak", "elm"]),
        ("the potter's and the painters' vases", []),
        ('named "_"', []),
        ("kiln B52", []),
        ("from 10-20", ["10", "20"]),
    ],
)
def test_what_is_a_literal(text, found):
    assert [mention.text for mention in literals(text)] == found


def test_the_glossary(agent_with, new_agent):
    agent = agent_with()
    other = new_agent(space=agent.settings.space)
    assert other.glossary() == {}
    terms = {"urn": "Vase", "loftiness": "Vase.height", "the boss": "Mirela Voss"}
    terms |= {"heron": "Town", "emberwork": "Vase", "C++": "Studio", "C#": "Town"}
    for phrase, meaning in terms.items():
        agent.define(phrase, meaning)
    assert other.glossary() == terms

    result = other.ask("Which urns did the boss paint?")
    assert names(result) == {"Winter Plover"}
    assert any('"urns" as "vases"' in step.thought for step in result.steps)
    assert names(other.ask("What is the loftiness of Dawn Heron?")) == {"30"}
    assert names(other.ask("Which town is Emberworks located in?")) == {"Harnwick"}

    agent.define("The  Boss", "Tobin Ashgrove")
    assert names(other.ask("Which urns did the boss paint?")) == {"Quiet Ember"}
    agent.define("URN", None)
    assert "urn" not in other.glossary()


def test_the_glossary_goes_with_its_space(potteries, new_agent):
    agent = new_agent()
    agent.define("urn", "Vase")
    assert agent.glossary() == {"urn": "Vase"}
    potteries.drop_space(agent.settings.space)
    agent.define("maker", "Potter")
    assert agent.glossary() == {"maker": "Potter"}


def test_a_name_may_be_turned_round_or_misspelt_but_not_both(potteries):
    for said in ("Ashgrove Tobin", "Tobin Ashgrave"):
        result = potteries.ask(f"Where does {said} work?", learn=False)
        assert names(result) == {"Emberworks"}, said
    assert potteries.ask("Where does Ashgroves Robin work?", learn=False).status == "unknown"


def test_a_missing_fact_is_not_answered_by_another_relationship(agent_with):
    agent = agent_with(NODES, [each for each in EDGES if each[1:] != ("PAINTED", "Dawn Heron")])
    for question in ("Who is the painter behind {}?", "Which potter did the painting for {}?"):
        assert agent.ask(question.format("Dawn Heron")).status == "unknown"
