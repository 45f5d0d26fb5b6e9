"""What the embedder reads of a long text."""

from clew.agent.models.embedding import local_embedder
from clew.agent.models.thinning import LONGEST, SHORT, thinned


def kept(pieces):
    return [pieces[place] for place in thinned(pieces)]


def test_a_short_text_is_read_whole():
    pieces = ["the", "kiln", ",", "not", "the", "kiln"]
    assert kept(pieces) == pieces


def test_fillers_and_repeats_go_from_the_end_and_words_stay_whole():
    opening = ["the", "kiln", "is", "hot", "."] * 10
    pieces = [*opening, *["of", "the", "kiln", ","] * 20, "in", "##cense", "kiln", "##s"]
    assert kept(pieces)[: len(opening)] == opening
    assert kept(pieces)[-4:] == ["in", "##cense", "kiln", "##s"]
    assert len(kept(pieces)) == SHORT


def test_what_cannot_be_thinned_is_cut():
    pieces = [f"w{number}" for number in range(300)]
    assert kept(pieces) == pieces[:LONGEST]


def test_the_end_of_a_wordy_text_still_counts():
    wordy = "It was as if there had been nothing at all to be said about it. " * 20
    texts = [f"{wordy}Volcanoes erupt lava.", f"{wordy}Bakers knead dough.", "magma", "bread"]
    lava, dough, magma, bread = local_embedder().embed(texts)
    assert magma @ lava > magma @ dough and bread @ dough > bread @ lava
