"""Names and days in a text."""

from datetime import datetime

import pytest

from clew.agent.documents.entities import mentions
from clew.agent.documents.names import Usage
from clew.agent.english.dates import resolved
from support.shelves import document


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("yesterday", "2 January 2024"),
        ("last Friday", "29 December 2023"),
        ("last month", "December 2023"),
        ("two years ago", "2022"),
        ("in 3 days", "6 January 2024"),
        ("last week", "the week before 3 January 2024"),
        ("last summer", "summer 2023"),
    ],
)
def test_a_relative_date_counts_from_when_it_was_said(words, meaning):
    assert [each.text for each in resolved(f"It was {words}.", datetime(2024, 1, 3))] == [meaning]


def test_untitled_prose_is_about_its_opening_name():
    text = "Ilse T. Varnhagen joined the Bank of Tromsdal in May. However, she left. Rain fell."
    note = document("note.txt", text, "The rain stopped.")
    found = mentions(note, note.parts[0], Usage(part.text for part in note.parts))
    assert {each.folded for each in found if each.about} >= {"ilse t varnhagen", "ilse varnhagen"}
    named = {each.folded for each in found}
    assert {"bank of tromsdal", "tromsdal"} <= named
    assert named.isdisjoint({"however", "may", "rain"})
