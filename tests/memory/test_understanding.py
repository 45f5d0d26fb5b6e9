from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.english import analyse
from clew.agent.memory.results import Proposal
from support.remembering import START, Talk


def test_a_statement_becomes_who_did_what_to_whom_and_when(talk):
    [event] = talk.understand("I lent my drill to Marco yesterday").events
    assert event.predicate == "lend"
    assert event.roles == (("subject", "user"), ("object", "my drill"), ("to", "Marco"))
    assert (event.negated, event.modality, event.time) == (False, "tell", "2025-06-10")


@pytest.mark.parametrize(
    "text",
    [
        "I wish I had a sailboat",
        "If I lived in Oslo I would ski",
        "Someone said Ida works at Orbis",
        "I'm going to move to Nice next year",
        "Do I live in Oslo?",
    ],
)
def test_what_is_not_given_as_true_is_not_kept(talk, text):
    assert talk.tell(text).new == ()
    assert talk.memory.facts() == []


def test_getting_what_was_dropped_is_retrieving_it(talk):
    talk.tell("I dropped my phone in the trash")
    readings = talk.understand("I got it!").readings
    assert sum(each.probability for each in readings) == pytest.approx(1)
    assert readings[0].text == "I retrieved my phone from the trash"
    assert readings[0].ambiguity == "semantic"
    assert [each.text for each in readings[0].used] == ["my phone"]
    assert {"retrieved", "understood", "received"} == {each.text.split()[1] for each in readings}
    [fact] = talk.tell("I got it!").new
    assert START < fact.since < START + timedelta(minutes=5)
    assert talk.ask("what did I get out of the trash?") == ["your phone"]
    assert talk.ask("where is my phone?") == []


@pytest.mark.parametrize(
    ("before", "sense"),
    [("I was struggling with a riddle", "understood"), ("I ordered a lamp", "received")],
)
def test_the_sense_follows_the_turn_before(talk, before, sense):
    talk.tell(before)
    assert sense in talk.understand("I got it!").readings[0].text


def test_a_reading_that_was_kept_is_likelier_the_next_time(talk):
    talk.tell("I dropped my phone in the trash")
    first = talk.understand("I got it!").readings[0].probability
    talk.tell("I got it!")
    talk.turns.clear()
    talk.tell("I dropped my phone in the trash")
    assert talk.understand("I got it!").readings[0].probability > first


def test_an_unclear_pronoun_gives_equal_readings_and_none_is_kept(talk):
    talk.tell("I own a canoe and a piano")
    readings = talk.understand("I sold it").readings
    assert [round(each.probability, 2) for each in readings] == [0.5, 0.5]
    assert readings[0].ambiguity == "referential"
    assert talk.tell("I sold it").new == ()


def test_what_a_chat_model_proposes_is_kept_like_any_fact(talk):
    proposals = [Proposal("I", "sister", "Ana", ""), Proposal("Ana", "works at", "Orbis", "")]
    kept = talk.memory.keep(talk.memory.reading_of(proposals, START), "turn", START)
    assert [fact.confidence for fact in kept.new] == [0.85, 0.85]
    assert talk.ask("where does my sister work?") == ["Orbis"]


WORDS = """I my her it is was not of and who where that 's , . ? " - to in on called sister Ana 12
    live got have May yesterday used forget about do did \u00b2 ` \\ $x {y}"""


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_jumble_of_words_has_readings_that_sum_to_one(shared_space, text):
    talk, analysis = Talk(shared_space, "jumbler"), analyse(text)
    assert sum(each.probability for each in talk.understand(text).readings) == pytest.approx(1)
    talk.tell(text)
    talk.ask(text)
    talk.memory.substitutions(analysis, START)
    talk.memory.matching(analysis, 0, len(analysis.tokens))
