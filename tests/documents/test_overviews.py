"""Themes, and questions about a whole space."""

import pytest

from clew.agent.documents.scopes import whole
from clew.agent.readers import read_graph
from clew.graph_store.loading import load
from support.shelves import document, on_topic

MAIN = "What are the main themes?"


def themes(library):
    """By the topic of the notes that they quote."""
    return {theme.hits[0].text.split()[0]: theme for theme in library.overview(MAIN).themes}


def load_graph(library, tmp_path, lines):
    (path := tmp_path / "graph.txt").write_text("\n".join(lines))
    load(library.space, read_graph([path]), allow_shared=True)
    library.space.refresh()


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        (MAIN, ""),
        ("what topics are covered in these documents", ""),
        ("Can you give me an overview?", ""),
        ("Summarise the graph.", ""),
        ("What's this all about?", ""),
        ("What topics do my notes cover?", ""),
        ("What is in here about sea trade?", "sea trade"),
        ("What do the documents say about Oslo?", "Oslo"),
        ("What are the main themes of Hamlet?", None),
        ("What is Heat about?", None),
        ("Give me a summary of Hamlet", None),
        ("Which subjects does Ada teach?", None),
        ("What do you know about me?", None),
    ],
)
def test_which_questions_are_about_the_whole(text, topic):
    asked = whole(text)
    assert (asked and asked.topic) == topic


def test_themes_follow_additions_and_keep_their_ids(library):
    notes = [*on_topic("bread", range(10)), *on_topic("stars", range(9))]
    assert library.load(notes).communities == 2
    before = themes(library)
    assert [(name, each.size) for name, each in before.items()] == [("bread", 10), ("stars", 9)]
    assert "bread" in before["bread"].title
    assert before["stars"].hits[0].text in before["stars"].summary
    for theme in before.values():
        library.set_summary(theme, "Written.")

    library.load([*on_topic("stars", range(9, 10)), *on_topic("boats", range(3))])
    after = themes(library)
    assert [after[name].size for name in ("bread", "stars", "boats")] == [10, 10, 3]
    assert (after["bread"].written, after["stars"].written) == (True, False)

    library.load(on_topic("boats", range(3, 10)))  # enough to cluster all again
    again = themes(library)
    assert {name: each.id for name, each in again.items()} == {n: t.id for n, t in after.items()}
    assert [again[name].id for name in before] == [theme.id for theme in before.values()]
    assert again["bread"].summary == "Written."
    assert library.space.stats().communities == 3


def test_a_topic_is_answered_from_the_themes_that_hold_it(library):
    sighting = document("log.txt", "Nothing at first. A comet passed the moon at dusk. Then rain.")
    library.load([*on_topic("bread", range(6)), sighting])
    found = library.overview("What is in here about the comet?")
    assert [theme.summary for theme in found.themes] == ["A comet passed the moon at dusk."]
    assert [hit.id for hit in found.hits] == ["log.txt#1"]
    assert library.overview("What is in here about zebras?").themes == ()


def test_a_graph_is_described_by_its_communities(library, tmp_path):
    assert library.overview(MAIN) is None
    crews = {"Kestrel": "Ann Bo Cy Di", "Osprey": "Ed Flo Gus"}
    load_graph(library, tmp_path, (f"{n}|sails_on|{b}" for b in crews for n in crews[b].split()))
    first, second = library.overview(MAIN).themes
    assert (first.source, first.size, second.size) == ("graph", 5, 4)
    assert first.title.startswith("Kestrel")
    library.set_summary(second, "The crew of the Osprey.")
    assert "The crew of the Osprey." in library.overview(MAIN).text
    assert [each.id for each in library.overview("What is in here about Flo?").themes] == [
        second.id
    ]


def test_a_graph_of_topics_is_asked_for_its_own(library, tmp_path):
    node = '{"type": "node", "id": "1", "labels": ["Topic"], "properties": {"name": "Tides"}}'
    load_graph(library, tmp_path, [node])
    assert library.overview("What are the main topics?") is None
    assert library.overview("Give me an overview").themes
