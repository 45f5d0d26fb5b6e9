"""Making an edited file, or a chat model's draft, the space's dictionary."""

from collections.abc import Mapping
from pathlib import Path

from clew.agent.dictionary.reading import read
from clew.agent.knowledge import Knowledge
from clew.cypher.statements import statement
from clew.graph_store.beliefs import EVERYONE
from clew.graph_store.dictionary import Dictionary
from clew.graph_store.journal import Journal
from clew.graph_store.learning import term_key
from clew.graph_store.progress import Progress
from clew.graph_store.resurveying import resurvey


def apply(knowledge: Knowledge, path: Path, progress: Progress) -> bool:
    """Whether anything changed. All of it takes effect, or none."""
    space = knowledge.keep_up()
    with space.changing() as journal:
        terms = dict(knowledge.view(EVERYONE).snapshot.terms)
        edited = read(path, space, terms)
        if (edited.dictionary, edited.terms) == (space.dictionary, terms):
            return False
        if edited.dictionary.indexed != space.dictionary.indexed:
            size = knowledge.settings.community_size
            resurvey(space.assuming(dictionary=edited.dictionary), size, progress)
        _define(journal, terms, edited.terms)
        store(journal, edited.dictionary)
    return True


def store(journal: Journal, dictionary: Dictionary) -> None:
    journal.add(statement("dictionary.store"), {"dictionary": dictionary.to_json()})


def _define(journal: Journal, before: Mapping[str, str], after: Mapping[str, str]) -> None:
    for phrase in before.keys() - after.keys():
        journal.add(statement("learning.remove_term"), {"folded": term_key(phrase)})
    for phrase, meaning in after.items() - before.items():
        term = {"folded": term_key(phrase), "phrase": phrase, "meaning": meaning}
        journal.add(statement("learning.set_term"), term)
