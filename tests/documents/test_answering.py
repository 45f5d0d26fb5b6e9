"""Short answers from passages, with the real reader and a real library."""

from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clew.agent.documents.answering import answer
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.showing import excerpt
from clew.agent.documents.findings import Findings
from clew.agent.english.numbers import amount, moment
from clew.agent.english.sentences import sentences
from clew.agent.models.reading import Reader, reader
from clew.agent.models.reranking import reranker
from clew.graph_store.errors import UserError
from clew.graph_store.sources import Document, Part
from support.shelves import articles

HANDBOOK = {
    "Holidays": "Employees get 27 days of paid holiday a year.",
    "Parental leave": "Parents get 16 weeks. Contractors are not eligible for parental leave.",
    "Passwords": "Two-factor authentication is mandatory for all accounts.",
    "Offices": "The Porto office has 45 desks. The Tallinn office has 60 desks.",
    "Results": "Revenue rose to £18.4 million in 2023.",
}
CHAT = (
    ("Nadia", "I finally passed my driving test yesterday."),
    ("Owen", "Congratulations! Are you getting a car?"),
    ("Owen", "I fixed the login bug."),
)
SAID_AT = datetime(2024, 5, 8, 9, tzinfo=UTC)


@pytest.fixture(scope="module")
def ask(new_library):
    library = new_library()
    sections = tuple(Part(text, title=title) for title, text in HANDBOOK.items())
    turns = tuple(Part(text, speaker=speaker, at=SAID_AT) for speaker, text in CHAT)
    handbook = Document("/shelf/handbook.md", "handbook.md", "prose", sections, "Tarnwell handbook")
    library.load([articles(), handbook, Document("/shelf/chat.txt", "chat.txt", "chat", turns)])
    library.space.refresh()
    return lambda question: answer(
        question, library.search, library.search(question), library.section
    )


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How many days of holiday do Tarnwell employees get?", "27"),
        ("tell me who directed glass harbour", "Pieter Okonkwo"),
        ("When did the director of The Salt Orchard die?", "1988"),
        ("Which film was released first, Glass Harbour or The Salt Orchard?", "The Salt Orchard"),
        ("Who is younger, Ilse Varnhagen or Pieter Okonkwo?", "Pieter Okonkwo"),
        ("Which has the older director, Glass Harbour or The Salt Orchard?", "The Salt Orchard"),
        ("Was Ilse Varnhagen born before Pieter Okonkwo?", "yes"),
        ("Were Ilse Varnhagen and Pieter Okonkwo born in the same town?", "no"),
        ("Are Odile Marsh and Nadia Crewe both film directors?", "yes"),
        ("Was Pieter Okonkwo born in Tromsdal?", "no"),
        ("Are contractors eligible for parental leave?", "no"),
        ("Is two-factor authentication required?", "yes"),
        ("When did Nadia pass her driving test?", "7 May 2024"),
        ("When did Owen fix the login bug?", "8 May 2024"),
        ("Who fixed the login bug?", "Owen"),
    ],
)
def test_what_the_text_says_is_answered(ask, question, wanted):
    found = ask(question)
    assert [name.removesuffix(" days") for name in found.names] == [wanted]
    assert found.hits and found.text.startswith(found.names[0])
    assert 0.3 <= found.confidence < 1


@pytest.mark.parametrize(
    "question",
    [
        "What is the dress code?",
        "How many days of bereavement leave do employees get?",
        "How many desks does the Madrid office have?",
        "What was the revenue in 2021?",
        "When did Owen pass his driving test?",
        "Who is the wife of the director of Glass Harbour?",
        "Who is older, Ilse Varnhagen or Odile Marsh?",
        "Is two-factor authentication optional?",
        "Is Owen getting a car?",
    ],
)
def test_what_it_does_not_say_is_unknown(ask, question):
    assert ask(question) is None


def test_a_bridge_is_traced_and_cited_hop_by_hop(ask):
    found = ask("Where was the director of The Salt Orchard born?")
    assert [hit.title for hit in found.hits] == ["The Salt Orchard", "Ilse Varnhagen"]
    assert [(step.thought, step.observation) for step in found.steps] == [
        ("Who is the director of The Salt Orchard?", "Ilse Varnhagen"),
        ("Where was Ilse Varnhagen born?", "Tromsdal"),
    ]


@pytest.mark.parametrize(
    "question",
    [
        "",
        "?",
        "Is",
        "or",
        "Porto or Tallinn?",
        "Is Porto or?",
        "Are the same Porto and",
        '"" Porto',
        "波尔图 Porto?",
    ],
)
def test_a_scrap_of_a_question_is_no_error(ask, question):
    found = ask(question)
    assert found is None or found.text


def test_no_passages_give_no_answer():
    assert answer("Who?", lambda _: Findings(), Findings(), lambda *_: ()) is None


def test_the_reader_reads_past_its_window_and_can_abstain():
    text = "The tide comes in twice a day. " * 45 + "The lighthouse was built by Ann Lee."
    best = reader().read("Who built the lighthouse?", text)[0]
    assert best.text == text[best.start : best.end] == "Ann Lee"
    assert best.score > 0 > reader().read("Who built the bridge?", "The tide is low.")[0].score
    assert reader().read("Who?", "") == []


def test_a_text_is_ranked_the_same_in_any_company():
    texts = ["Lima is the capital of Peru.", "Bread needs [SEP] yeast."]
    scores = reranker().scores("What is the capital of Peru?", texts)
    assert scores[0] > 0 > scores[1]
    assert np.isclose(scores[0], reranker().scores("What is the capital of Peru?", texts[:1])[0])


def test_a_model_folder_that_lacks_a_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"no file tokenizer\.json"):
        Reader(str(tmp_path)).read("Who?", "Ann.")


def test_dates_and_amounts_compare_across_their_spellings():
    dates = ["44 BC", "12th century", "3 March 1920", "April 2, 1920", "1920-12-01"]
    assert sorted(dates, key=moment) == dates
    assert amount("twenty-one") < amount("£1,200") < amount("1.5 million")
    assert amount("900 m") < amount("1 km") < amount("1 mile")


def test_roots_join_a_country_and_its_people_but_not_two_places():
    assert roots("Canada France Italy") == roots("Canadian French Italian")
    assert roots("Austria") != roots("Australia")


@given(st.text("aB .\n?)1", max_size=80))
def test_sentences_join_up_again(text):
    assert "".join(sentences(text)) == text


def test_an_excerpt_keeps_the_opening_and_what_is_asked_about():
    text = "Ann Lee was a pilot. " + "She flew far. " * 50 + "She died in Lyon."
    kept = excerpt(text, roots("place of death"), 60)
    assert kept.startswith("Ann Lee") and kept.endswith("Lyon.") and len(kept) <= 60
