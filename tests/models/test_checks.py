"""Each use of a model: what a good reply gives, and what a bad one cannot."""

from datetime import UTC, datetime

import pytest

from clew.agent.consulting.communities import review_communities
from clew.agent.consulting.facts import Quoted, extract_facts
from clew.agent.consulting.passages import read_passages
from clew.agent.consulting.plans import adopted, joined
from clew.agent.consulting.proposing import by_driving
from clew.agent.consulting.replying import write_reply
from clew.agent.consulting.rewording import reword, split_question
from clew.agent.consulting.trust import PAIRS, examine
from clew.agent.consulting.weighing import weigh_readings
from clew.agent.interpreting import extracted, parser_for
from clew.agent.models.chat.prompts import DRIVE, WEIGH
from clew.agent.results import Answer, Evidence, Fact, Passage, Result, SelectedCommunity
from support.model_server import Hang, favouring, walking

TEXT = "I moved to Lyon. My sister works at Orbis. Does Tom live in Rome? Eva doesn't own a car."
READINGS = [("the makers", ["Ada"]), ("the painters", ["Eva"]), ("the owners", None)]
PASSAGES = [Passage(id="a", text="Lyon is a city."), Passage(id="b", text="Ada was born in 1815.")]
ADA, NOTES = Answer(name="Ada"), Answer(name="Notes")
WROTE = Fact(id="1", start=ADA, type="WROTE", end=NOTES, confidence=1, source="graph")
RESULT = Result(
    turn="t",
    question="Who wrote Notes?",
    conversation="c",
    at=datetime.now(UTC),
    status="answered",
    text="Ada",
    answers=(ADA,),
    evidence=(Evidence(answer="Ada", facts=(WROTE,)),),
)


def stated(*parts):
    return {"facts": [dict(zip(("quote", "subject", "relation", "object"), parts, strict=True))]}


def test_a_fact_is_kept_in_the_sources_spelling(server, session):
    server.on(None, stated("i moved to lyon.", "I", "MOVED_TO", "lyon"))
    assert extract_facts(session, TEXT, "me").value == (
        Quoted("me", "moved to", "Lyon", "I moved to Lyon"),
    )


@pytest.mark.parametrize(
    ("parts", "why"),
    [
        (("I moved to Paris", "I", "moved to", "Paris"), "not in the source"),
        (("I moved to Lyon", "I", "moved to", "Paris"), "not both named"),
        (("I moved to Lyon", "I", "governs", "Lyon"), "relation is not"),
        (("My sister works at Orbis", "I", "works at", "Orbis"), "someone else"),
        (("Tom live in Rome", "Tom", "lives in", "Rome"), "asks, doubts or denies"),
        (("Eva doesn't own a car", "Eva", "owns", "a car"), "asks, doubts or denies"),
    ],
)
def test_a_fact_that_the_source_does_not_state_is_dropped(server, session, parts, why):
    server.on(None, stated(*parts))
    advice = extract_facts(session, TEXT, "me")
    assert advice.value is None and why in advice.steps[0].observation


def test_a_choice_counts_only_if_it_survives_a_new_order(server, chat_with):
    server.on(WEIGH, favouring("the painters"))
    weighing = weigh_readings(chat_with().session(), "Who?", READINGS).value
    assert (weighing.probabilities, weighing.intent) == ((0, 1, 0), "to know")
    server.on(WEIGH, {"intent": "", "choice": 2, "percents": [0, 100, 0], "reaction": ""})
    assert weigh_readings(chat_with().session(), "Who?", READINGS).value is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Who made it in 1990?", "leaves out Heron"),
        ("Who made Heron?", "leaves out 1990"),
        ("Who made Heron in Paris in 1990?", "brings in Paris"),
        ("Who never made Heron in 1990?", "what is denied"),
        ("", "empty"),
    ],
)
def test_a_rewording_must_ask_the_same(server, session, text, why):
    server.on(None, {"questions": [text]})
    advice = reword(session, "Who threw Heron in 1990?", ["made"])
    assert advice.value is None and why in advice.steps[0].observation


@pytest.mark.parametrize(
    "parts", [["Who is #2?", "Who is Ada?"], ["Who is Ada?", "Why?"], ["Ada?"]]
)
def test_parts_must_form_a_chain(server, session, parts):
    server.on(None, {"questions": parts})
    assert split_question(session, "Who taught the father of Ada?").value is None


def test_parts_join_into_one_plan_over_all_the_earlier_answers(view):
    shape = joined(["Which vases did Mirela Voss make?", "Who painted #1?"], view)
    parser = parser_for(extracted("Who embellished the output of Mirela Voss?", view)[0], view)
    found = view.run(adopted(parser, view, shape).reading.plan).names
    assert set(found) == {"Zoë Marchétti", "Ansel Quill", "ines_okafor"}


@pytest.mark.parametrize(
    ("question", "actions", "answers"),
    [
        (
            "Where is Mirela Voss's bench?",
            ["works at", "located in", "answer with the"],
            {"Harnwick"},
        ),
        ("Tally the output of Mirela Voss", ["(it) made", "how many"], {"3"}),
        (
            "Mirela Voss's output beyond 40?",
            ["(it) made", "height is above 40", "highest height", "their colour"],
            {"blue"},
        ),
        (
            "Mirela Voss's bench mates?",
            ["works at", "(potter) works at", "leave out", "answer with the"],
            {"Tobin Ashgrove", "Corin Hale"},
        ),
        (
            "Output of Mirela Voss with Ansel Quill?",
            ["start at Mirela", "(it) made", "(Ansel Quill) painted", "answer with the"],
            {"Night Thistle"},
        ),
        (
            "Output of Mirela Voss?",
            [("simpler question", "Which vases did Mirela Voss make?"), "lowest height", "answer"],
            {"Dawn Heron"},
        ),
    ],
)
def test_a_walk_is_a_reading_of_the_question(server, session, view, question, actions, answers):
    server.on(DRIVE, *walking(*actions))
    [advice] = by_driving(session, view, parser_for(extracted(question, view)[0], view))
    reading = advice.value.reading
    assert set(view.run(reading.plan).names) == answers
    assert "@" in reading.phrase and len(advice.steps) == len(actions)


def test_a_walk_may_search_and_find_what_the_question_does_not_name(server, session, view):
    actions = ("documents", "the founder"), ("find", "Mirela Voss"), "works at", "answer with the"
    server.on(DRIVE, *walking(*actions))
    parser = parser_for(extracted("Where is the founder?", view)[0], view)
    passage = Passage(id="p", text="Mirela Voss is the founder.")
    [advice] = by_driving(session, view, parser, lambda _: [passage])
    assert view.run(advice.value.reading.plan).names == ("Emberworks",)
    assert passage.text in server.requests[1].input("so_far")


@pytest.mark.parametrize(
    ("actions", "why"),
    [
        (["give up"], "gave up"),
        ([("find", "Nobody At All")], "did not finish"),
        (["start at Mirela", "(it) made", "answer with the"], "leaves out Ansel Quill"),
    ],
)
def test_an_unfinished_walk_gives_nothing(server, session, view, actions, why):
    server.on(DRIVE, *walking(*actions))
    parser = parser_for(extracted("Output of Mirela Voss with Ansel Quill?", view)[0], view)
    [advice] = by_driving(session, view, parser)
    assert advice.value is None and why in advice.steps[-1].observation and session.calls <= 5


def test_the_model_may_change_the_communities_but_the_local_best_stays(server, session):
    offered = [SelectedCommunity(id=n, score=1, description=f"c{n}", why="near") for n in range(4)]
    server.on(None, {"keep": [4, 3], "reason": ""}, {"keep": [9], "reason": ""})
    assert [each.id for each in review_communities(session, "?", offered, 2).value] == [3, 0]
    assert review_communities(session, "Why?", offered, 2).value is None


@pytest.mark.parametrize(
    ("choice", "answer", "span"),
    [(2, "1815.", "1815"), (1, "1815", None), (2, "181", None), (2, "Ada", None), (2, "", None)],
)
def test_an_answer_is_a_stretch_of_the_passage_cited(server, session, choice, answer, span):
    server.on(None, {"choice": choice, "answer": answer})
    found = read_passages(session, "When was Ada born?", PASSAGES).value
    assert (found and found.text) == span


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<think>Byron?</think>Ada wrote Notes [1].", ["Ada wrote Notes [1]."]),
        ("Ada did [1]. She wrote Notes [1].", ["Ada did [1].", " She wrote Notes [1]."]),
        ("Ada wrote Notes [1]. Byron helped [1].", ["Ada wrote Notes [1]."]),
        (Hang("Ada wrote Notes [1]. And"), ["Ada wrote Notes [1]."]),
        ("Ada wrote Notes.", []),
        ("Ada wrote Notes [2].", []),
        ("Ada wrote Notes in 1843 [1].", []),
        ("Ada never wrote Notes [1].", []),
        ("Someone wrote Notes [1].", []),
        ("Ada wrote \x1b[2JNotes [1].", []),
    ],
)
def test_only_checked_sentences_are_streamed(server, chat_with, text, shown):
    server.on(None, text)
    heard = []
    chat = chat_with(request_seconds=1 if isinstance(text, Hang) else 60)
    session = chat.session(heard.append)
    reply = write_reply(session, RESULT).value
    assert heard == shown and server.requests[0].body["stream"]
    assert reply.text == "".join(shown) if shown else reply is None and session.warnings


@pytest.mark.parametrize("mistakes", [0, 1])
def test_one_mistake_fails_the_test_of_judgement(server, session, mistakes):
    server.on(None, {"verdicts": [pair[2] != (n < mistakes) for n, pair in enumerate(PAIRS)]})
    assert examine(session, WEIGH).value is examine(session, DRIVE).value is (not mistakes)
    assert (session.calls, len(session.warnings)) == (1, mistakes)
