import pytest

from clew.agent.english.words import split
from clew.graph_store.folding import fold


@pytest.mark.parametrize(("one", "other"), [("कमल", "कमला"), ("がき", "かき")])
def test_marks_that_spell_keep_names_apart(one, other):
    assert fold(one) != fold(other)


@pytest.mark.parametrize("name", ["कमला नेहरू", "Zürich_West", "Łódź", "مُحَمَّد", "がき", "서울 역"])
def test_a_question_folds_word_by_word_as_a_name_does_whole(name):
    assert " ".join(word.folded for word in split(name)) == fold(name)
