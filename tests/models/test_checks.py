"""Each use of a model: what a good reply gives, and what a bad one cannot."""

from datetime import UTC, datetime

import pytest

from clew.agent.llm.facts import Quoted, extract_facts
from clew.agent.llm.passages import read_passages
from clew.agent.llm.replying import write_reply
from clew.agent.results import Answer, Evidence, Fact, Passage, Result
from support.model_server import Hang

TEXT = "I moved to Lyon. My sister works at Orbis. Does Tom live in Rome? Eva doesn't own a car."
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


@pytest.mark.parametrize(
    ("parts", "kept"),
    [
        ([(2, "1815.")], [("1815", 1)]),
        ([(1, "1815")], None),
        ([(2, "181")], None),
        ([(2, "Ada")], None),
        ([(3, "1815")], None),
        ([], None),
        ([(2, "Born in 1815."), (1, "Lyon is one.")], [("Born in 1815.", 1), ("Lyon is one.", 0)]),
        ([(2, "Born in 1815."), (1, "She lived in Paris.")], None),
    ],
)
def test_what_is_written_keeps_to_the_passages_cited(server, session, parts, kept):
    server.on(None, {"parts": [{"passage": number, "text": text} for number, text in parts]})
    found = read_passages(session, "When was Ada born?", PASSAGES).value
    assert (found and [*found.parts]) == kept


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
