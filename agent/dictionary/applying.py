"""Making an edited file, or a chat model's draft, the space's dictionary."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from clew.agent.dictionary.reading import Edited, read
from clew.agent.interpreting import checked
from clew.agent.knowledge import Knowledge
from clew.agent.learning.dictation import Dictation
from clew.agent.learning.teaching import Example, teach
from clew.agent.readers.decoding import malformed
from clew.cypher.statements import statement
from clew.graph_store.beliefs import EVERYONE
from clew.graph_store.dictionary import Dictionary
from clew.graph_store.errors import UserError
from clew.graph_store.journal import Journal
from clew.graph_store.learning import term_key
from clew.graph_store.progress import Progress
from clew.graph_store.resurveying import resurvey


def apply(knowledge: Knowledge, path: Path, progress: Progress) -> bool:
    """Whether anything changed."""
    space = knowledge.keep_up()
    with space.locked():
        terms = dict(knowledge.view(EVERYONE).snapshot.terms)
        edited = read(path, space, terms)
        if (edited.dictionary, edited.terms) == (space.dictionary, terms):
            return False
        _try_questions(knowledge, edited, path)
        with space.changing() as journal:
            if edited.dictionary.indexed != space.dictionary.indexed:
                size = knowledge.settings.community_size
                resurvey(space.assuming(dictionary=edited.dictionary), size, progress)
            _define(journal, terms, edited.terms)
            store(journal, replace(edited.dictionary, questions={}))
        _teach(knowledge, edited.dictionary, progress)
    return True


def store(journal: Journal, dictionary: Dictionary) -> None:
    journal.add(statement("dictionary.store"), {"dictionary": dictionary.to_json()})


def _try_questions(knowledge: Knowledge, edited: Edited, path: Path) -> None:
    if not edited.lines:
        return
    space = knowledge.space.assuming(dictionary=edited.dictionary)
    trial = Knowledge(knowledge.settings, space).view(EVERYONE)
    trial.snapshot = replace(trial.snapshot, terms=tuple(edited.terms.items()))
    for question, line in edited.lines.items():
        try:
            if trial.focus is None:
                raise UserError("This space holds no graph.")
            Dictation(checked(question), edited.dictionary.questions[question], None, trial)
        except UserError as error:
            raise malformed(path, line, str(error).removesuffix(".")) from None


def _teach(knowledge: Knowledge, dictionary: Dictionary, progress: Progress) -> None:
    """Anew, since other entries change how they are read. They are stored once they are taught, so
    applying the file again finishes work that was cut short."""
    if dictionary.taught:
        with suppress(UserError):  # It was undone, or an exclusion has deleted it.
            knowledge.learning.undo(dictionary.taught, EVERYONE)
    if dictionary.taught or dictionary.questions:
        view, asked = knowledge.view(EVERYONE), dictionary.questions.items()
        examples = [Example(checked(text), cypher=cypher) for text, cypher in asked if view.focus]
        event = teach(examples, view, progress).event if examples else None
        with knowledge.space.changing() as journal:
            store(journal, replace(dictionary, taught=event))


def _define(journal: Journal, before: Mapping[str, str], after: Mapping[str, str]) -> None:
    for phrase in before.keys() - after.keys():
        journal.add(statement("learning.remove_term"), {"folded": term_key(phrase)})
    for phrase, meaning in after.items() - before.items():
        term = {"folded": term_key(phrase), "phrase": phrase, "meaning": meaning}
        journal.add(statement("learning.set_term"), term)
