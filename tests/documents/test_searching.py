"""Finding passages and turns."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.models.embedding import local_embedder
from clew.graph_store.sources import Document, Part
from support.shelves import articles, document

MAY_8 = datetime(2023, 5, 8, 14, tzinfo=UTC)
JUNE_2 = datetime(2023, 6, 2, 9, tzinfo=UTC)
CHAT = [
    ("Rosa", MAY_8, "I went to the dentist yesterday."),
    ("Imran", MAY_8, "Ouch. What did you name the new puppy?"),
    ("Rosa", MAY_8, "Biscuit, in the end."),
    ("Imran", MAY_8, "I started playing the cello."),
    ("Rosa", JUNE_2, "I went to the library yesterday."),
    ("Imran", JUNE_2, "The weather has turned."),
    ("Rosa", JUNE_2, "I started playing the drums."),
]
FOREIGN = {
    "Zoe Marchetti": "Zoë Marchétti fährt nach Łódź.",
    "北京的图书馆": "北京的国家图书馆收藏了很多古籍。",
    "タワー": "東京タワーは赤い電波塔です。",
    "กรุงเทพ": "เมืองหลวงคือกรุงเทพมหานคร",
    "москва": "Москва стоит на реке.",
}


@pytest.fixture(scope="module", params=["titled", "untitled"])
def films(request, new_library):
    library = new_library(local_embedder())
    library.load([articles(request.param == "titled")])
    return library


@pytest.fixture(scope="module")
def mixed(new_library):
    library = new_library(local_embedder())
    turns = (
        Part(text, f"t{n}", conversation=str(at), speaker=who, at=at)
        for n, (who, at, text) in enumerate(CHAT)
    )
    log = Document("/shelf/log.jsonl", "log.jsonl", "chat", tuple(turns))
    library.load([log, *(document(f"{n}.txt", text) for n, text in enumerate(FOREIGN.values()))])
    return library


def ids(library, text, limit=10, **options):
    return [hit.id for hit in library.search(text, limit, **options).hits]


def test_a_hop_finds_what_the_question_does_not_name(films):
    question = "Where was the director of The Salt Orchard born?"
    found = films.search(question)
    first, second = found.hits[:2]
    assert (first.id, second.id) == ("The Salt Orchard", "Ilse Varnhagen")
    assert (second.via.key, second.via.entity) == (first.key, "Ilse Varnhagen")
    assert any(step.action.startswith("follow Ilse Varnhagen") for step in found.steps)
    for mode in ("text", "vector"):
        assert "Ilse Varnhagen" not in ids(films, question, 2, mode=mode)


def test_a_comparison_hops_from_both_sides(films):
    question = "Which film has the older director, Glass Harbour or The Salt Orchard?"
    wanted = {"Glass Harbour", "The Salt Orchard", "Ilse Varnhagen", "Pieter Okonkwo"}
    assert set(ids(films, question, 4)) == wanted


@pytest.mark.parametrize("asked", FOREIGN)
def test_accents_and_scripts_without_spaces(mixed, asked):
    for mode in ("text", "graph"):
        assert mixed.search(asked, mode=mode).hits[0].text == FOREIGN[asked]


def test_any_text_is_only_text(mixed):
    pieces = ["AND", "OR", "NOT", "terms:", "cello", *'+-&|!(){}[]^"~*?:\\/ \u0130\u0e31\u3099']

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=4)).map("".join))
    def check(text):
        scores = [hit.score for hit in mixed.search(text, 5).hits]
        assert scores == sorted(scores, reverse=True)[:5]
        assert all(0 <= score <= 1 for score in scores)

    check()
    assert ids(mixed, "cello " + " ".join(f"w{n}" for n in range(3000)), mode="text") == ["t3"]


def test_a_chat_is_searched_by_speaker_and_by_the_day_that_was_meant(mixed):
    assert ids(mixed, "What did Rosa start playing?")[0] == "t6"
    assert ids(mixed, "What did Imran start playing?")[0] == "t3"
    assert ids(mixed, "Where did Rosa go on 1 June 2023?")[0] == "t4"
    hit = mixed.search("Where did Rosa go on 7 May 2023?").hits[0]
    assert (hit.id, hit.speaker, hit.at, hit.kind) == ("t0", "Rosa", MAY_8, "chat")


def test_a_reply_is_found_by_the_question_that_it_answers(mixed):
    assert "t2" in ids(mixed, "What is the name of Rosa's puppy?", 2)


def test_spaces_do_not_see_each_other(films, mixed):
    assert "The Salt Orchard" in ids(films, "The Salt Orchard")
    assert "The Salt Orchard" not in ids(mixed, "The Salt Orchard")
