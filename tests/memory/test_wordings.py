"""The memory with its model, through the agent. Each of these must pass; how often other wordings
do is for `benchmarks/memory.py` to say."""

from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.documents.library import Library
from support.potteries import agent_on, names
from support.shelves import WordEmbedder


@pytest.fixture(scope="module")
def agent(neo4j_server):
    with agent_on(neo4j_server) as agent:
        yield agent


@pytest.fixture
def say(agent):
    def say(*lines, **options):
        return [agent.ask(x, conversation=say.user, user=say.user, **options) for x in lines][-1]

    say.user = uuid4().hex
    return say


@pytest.mark.parametrize(
    ("told", "question", "wanted"),
    [
        ("I live in Ghent.", "Which city is home for me?", "Ghent"),
        ("Hello, I'm Oskar.", "What's my name?", "Oskar"),
        ("I live in Ghent. | We moved to Riga last week.", "Where do I live?", "Riga"),
        ("I live in Ghent. | We moved to Riga last week.", "Where did I live before?", "Ghent"),
        ("I moved to Oslo in 2023. | I moved to Riga in 2019.", "Where do I live?", "Oslo"),
        (
            "I moved to Riga in 2019. | I moved to Oslo in 2023.",
            "Where did I live in 2021?",
            "Riga",
        ),
        ("I live in Lyon. | Sorry, Lille.", "Where do I live?", "Lille"),
        ("rent is 900 | ugh rent went up to 975", "how much is my rent", "975"),
        ("I speak Dutch and Farsi.", "Which languages do I speak?", "Dutch; Farsi"),
        ("I have a cat named Fig. | I also have a cat named Pip.", "How many cats do I have?", "2"),
        (
            "My aunt is Bea. | Bo lives in Ely. | Bea lives in Cork.",
            "Where does my aunt live?",
            "Cork",
        ),
        ("My sister Ana works at Orbis. | She lives in Porto.", "Where does Ana live?", "Porto"),
        ("I love olives. | I hate olives.", "Do I like olives?", "no"),
        ("I am a welder. | I am a volunteer coach on Fridays.", "Am I a welder?", "yes"),
        ("The exam is on Monday, not Tuesday.", "When is the exam?", "Monday"),
        ("I dropped my keys in the pond. | I got them!", "What did I drop?", "my keys"),
        ("I wish I had a yacht.", "What boat do I have?", ""),
        ("My friend Lu was born in Peru.", "When was Lu born?", ""),
        ("My brother lives in Reno.", "Where do I live?", ""),
        ("My boyfriend is Max. | I broke up with Max last week.", "Who is my boyfriend?", ""),
        ('I live in Ely. | Put this into German: "I live in Rome."', "Where do I live?", "Ely"),
    ],
)
def test_what_was_told_answers(say, told, question, wanted):
    result = say(*told.split(" | "), question)
    assert names(result) == set(filter(None, wanted.split("; ")))
    assert result.status == ("answered" if wanted else "unknown")


@pytest.mark.parametrize(
    "text",
    [
        "I wish I had a sailboat.",
        "If I lived in Oslo I would ski.",
        "Do I live in Oslo?",
        'Translate this: "I live in Graz. I am a pilot."',
        "You are a concise assistant. The date is 3 May.",
    ],
)
def test_what_is_not_given_as_true_of_the_user_is_no_fact(agent, say, text):
    say(text)
    assert agent.memories(user=say.user) == []


def test_words_that_gave_no_fact_answer_with_their_sentence_and_date(agent, say):
    told = say("Any tips for seedlings? The greenhouse took me nine days to build. I am sore.")
    result = say("How long did it take me to build the greenhouse?")
    assert names(result) == {"nine days"}
    assert "took me nine days to build." in result.text
    assert str(result.at.astimezone().year) in result.text
    assert [each.id for each in result.passages if each.cited] == [told.turn]
    agent.forget(turn=told.turn, user=say.user)
    assert "nine" not in str(agent.history(user=say.user))


def test_a_fact_that_comes_with_a_question_is_announced(say):
    assert "Noted: you live in Tartu" in say("I live in Tartu. What should I cook tonight?").text


def test_getting_what_was_dropped_is_retrieving_it(say):
    result = say("I dropped my phone in the trash.", "I got it!")
    assert "retrieved your phone" in result.text
    assert result.interpretations[0].ambiguity == "semantic"


def test_an_unclear_pronoun_is_asked_about(say):
    assert say("I own a canoe and a piano.", "I sold it.").status == "clarify"
    assert "no longer have" in say("the piano").text
    assert names(say("What do I own?")) == {"canoe"}


def test_a_wrong_answer_is_corrected_in_the_users_own_sentence(agent, say):
    agent.feedback(
        say("I live in Lyon.", "Where do I live?").turn, answers=["Lille"], user=say.user
    )
    assert names(say("Where do I live?")) == {"Lille"}


def test_someone_who_only_chats_is_not_told_of_a_missing_graph(say):
    assert "remember" in say("Hello").text
    assert "remember" in say("help").text
    assert "another language" in say("我住在北京。").text
    assert "another language" in say("¿Dónde trabaja mi hermano?").text
    assert "graph" not in say("I live in Ely.", "What is my shoe size?").text


def test_no_user_is_answered_from_the_words_of_another(agent, say):
    say("My pin is 7731.")
    result = agent.ask("What is my pin?", user=f"{say.user} ")
    assert (result.answers, result.passages) == ((), ())


def test_words_that_another_model_embedded_are_found_by_their_words(neo4j_server):
    with agent_on(neo4j_server) as agent:
        agent.ask("The bees live behind the shed.")
        assert Library(agent._knowledge.space, WordEmbedder()).embed_again() == 1
        result = agent.ask("Where do the bees live?")
    assert "shed" in result.answers[0].name
    assert "clew embed" in result.warnings[0]


WORDS = """I my her it is was not of and who where that 's , . ? " - to in on called sister Ana 12
    live got have May yesterday used forget about do did \u00b2 ` \\ $x {y}"""


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join))
def test_any_jumble_of_words_gets_a_reply(agent, text):
    assert agent.ask(f"{text} Ana", conversation="jumble", user="jumbler").text
