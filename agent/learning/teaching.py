"""Teaching: questions with their answers, in bulk, for everyone in a space."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from clew.agent.knowledge import View
from clew.agent.learning.dictation import Dictation
from clew.agent.learning.lessons import Lesson
from clew.agent.learning.policy import Meaning, likeness_of
from clew.graph_store.beliefs import EVERYONE, Belief
from clew.graph_store.errors import UserError
from clew.graph_store.learning import Event
from clew.graph_store.progress import Progress
from clew.graph_store.trained import KeptExample, keep_examples

PASSES = 4
"""One lesson's change can unsettle another's, so they are gone over again."""
_ALIKE = 0.1


@dataclass(frozen=True)
class Example:
    question: str
    answers: tuple[str, ...] | None = None
    """All of them. An empty tuple says that the graph cannot answer the question."""
    cypher: str | None = None
    """A read query that answers it, beside the answers or in their place."""


@dataclass(frozen=True)
class Refused:
    example: int
    """Its place among those given, from 0."""
    reason: str


@dataclass(frozen=True)
class Taught:
    explained: int
    unexplained: tuple[str, ...]
    """The questions for which no plan gave the answers. Nothing was learned from them."""
    event: str | None
    """For undoing it. None if there was nothing new to learn."""
    refused: tuple[Refused, ...] = ()
    """The examples whose Cypher could not be taught."""


def teach(examples: Sequence[Example], view: View, progress: Progress) -> Taught:
    policy, refused = view.own_policy(), []
    studied: dict[Lesson | Dictation, Example] = {}
    changes: list[Belief] = []
    for done, example in enumerate(examples):
        progress("Finding the plans", done, len(examples))
        try:
            studied[lesson := _lesson(example, view)] = example
        except UserError as error:
            refused.append(Refused(done, str(error)))
        else:
            changes += lesson.study(policy, EVERYONE)
    progress("Finding the plans", len(examples), len(examples))
    lessons, guesses = list(studied), [each for each in studied if isinstance(each, Lesson)]
    for guess in guesses:
        guess.is_wary = _is_outvoted(guess, guesses)
    for number in range(1, PASSES):
        before = len(changes)
        for lesson in Random(number).sample(lessons, len(lessons)):
            changes += lesson.study(policy, EVERYONE)
        progress("Going over them", number, PASSES - 1)
        if len(changes) == before:
            break
    unexplained = tuple(lesson.text for lesson in lessons if lesson.best is None)
    event = Event("teach", EVERYONE, f"{len(examples):,} examples")
    view.learning.write([(event, changes)])
    stored = event.id if changes else None
    keep_examples(view.space, _kept(studied), stored)
    return Taught(len(lessons) - len(unexplained), unexplained, stored, tuple(refused))


def _lesson(example: Example, view: View) -> Lesson | Dictation:
    if example.cypher:
        return Dictation(example.question, example.cypher, example.answers, view)
    if example.answers is None:
        raise UserError("It has neither answers nor Cypher.")
    lesson = Lesson(example.question, example.answers, view, complete=True)
    lesson.is_wary = True
    return lesson


def _is_outvoted(lesson: Lesson, lessons: Sequence[Lesson]) -> bool:
    """Whether, of the examples worded like it, fewer need its narrowing than do without."""
    if lesson.doubted is None:
        return True
    plain, narrowed = lesson.doubted
    without = (each.best.meaning for each in lessons if each.best and each.is_exact)
    needing = (each.doubted[1] for each in lessons if each.doubted)
    return _votes(narrowed, needing) < _votes(plain, without)


def _votes(meaning: Meaning, others: Iterable[Meaning]) -> int:
    same = (each.phrase for each in others if each.shape == meaning.shape)
    return sum(likeness_of(meaning.phrase, phrase) > _ALIKE for phrase in same)


def _kept(studied: Mapping[Lesson | Dictation, Example]) -> list[KeptExample]:
    """For `clew train`."""
    kept = []
    for lesson, example in studied.items():
        if lesson.best:
            meaning = lesson.best.meaning
            keys = [key for _, key, _ in meaning.names]
            kept.append(
                KeptExample(lesson.text, meaning.phrase, meaning.shape, keys, example.answers or ())
            )
    return kept
