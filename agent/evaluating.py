"""Scoring Clew's answers against a question file."""

from __future__ import annotations

import math
import string
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import TYPE_CHECKING

from clew.agent.comparing import normal, same_rows
from clew.agent.readers.questions import Question
from clew.agent.results import Result
from clew.graph_store.errors import ClewError
from clew.graph_store.progress import Progress, silent

if TYPE_CHECKING:
    from clew.agent.agent import Agent

CONFIDENT = 0.8
BINS = 10
NO_KIND = "(no kind)"
DEPTHS = (2, 5, 10)
_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Mark:
    """How one question went. Where it has no answer, only `unknown` is a hit and exact."""

    question: Question
    status: str
    """The turn's status, or `error` if the question could not be asked."""
    text: str
    hit: bool = False
    exact: bool = False
    found: tuple[str, ...] = ()
    confidence: float = 0.0
    ms: float = 0.0
    turn: str | None = None
    reading: str | None = None
    f1: float | None = None
    """This and `recall` are only for a question that names its supporting passages."""
    recall: Mapping[int, float] = field(default_factory=dict)
    """The share of those passages among the first so many that the turn gave."""


@dataclass(frozen=True)
class Scores:
    """Rates run from 0 to 1, and are None where there is nothing to count."""

    questions: int
    hits_at_1: float | None
    exact: float | None
    unknown: float | None
    errors: int
    unanswerable: int
    unanswerable_unknown: float | None
    answered: int
    confident: int
    """Answers given at a confidence of `CONFIDENT` or more."""
    confident_exact: float | None
    calibration_error: float | None
    median_ms: float | None
    p95_ms: float | None
    supported: int = 0
    """Questions that name their supporting passages. `f1` and `recall` are means over these."""
    f1: float | None = None
    recall: Mapping[int, float] = field(default_factory=dict)


def evaluate(
    agent: Agent, questions: Sequence[Question], progress: Progress = silent
) -> list[Mark]:
    """Ask each question without learning from it. One that fails is marked as an error, and one
    that comes with neither answers nor rows gets no mark."""
    questions = [each for each in questions if each.is_answered or each.conversation]
    agent.stats()  # A server that is not there is one error, not one for each question.
    if questions and questions[0].conversation is None:
        _attempt(agent, questions[0])  # Loads the models, which no question should be timed for.
    marks = []
    for done, question in enumerate(questions):
        progress("Asking", done, len(questions))
        marks.append(_attempt(agent, question))
    progress("Asking", len(questions), len(questions))
    return [each for each in marks if each.question.is_answered]


def mark(question: Question, result: Result, ms: float, agent: Agent | None = None) -> Mark:
    """With the `agent`, a node stands for any of its properties in `rows` of one column."""
    found = tuple(answer.name for answer in result.answers)
    if question.rows:
        keys = [answer.key for answer in result.answers if answer.key and agent]
        rows = result.rows or [(name,) for name in found]
        exact = same_rows(rows, question.rows, lambda: agent.properties(*keys) if agent else ())
        hit = exact or compare(found, question)[0]
    elif question.answers:
        hit, exact = compare(found, question)
    else:
        hit = exact = result.status == "unknown"
    reading = next((each.text for each in result.interpretations if each.fate == "chosen"), None)
    return Mark(
        question,
        result.status,
        result.text,
        hit=hit,
        exact=exact,
        found=found,
        confidence=result.confidence,
        ms=ms,
        turn=result.turn,
        reading=reading,
        f1=(token_f1(found, question) or float(exact)) if question.supporting else None,
        recall=_recall([passage.id for passage in result.passages], question),
    )


def token_f1(found: Sequence[str], question: Question) -> float:
    """The words that the first name shares with the nearest right answer, as SQuAD counts them."""
    given = _tokens(found[0] if found else "")
    others = (other for each in question.aliases.values() for other in each)
    wanted = map(_tokens, (*question.answers, *others))
    shares = (2 * (given & each).total() / (given + each).total() for each in wanted if each)
    return max(shares, default=0.0)


def compare(found: Sequence[str], question: Question) -> tuple[bool, bool]:
    """Whether the first name is a right answer, and whether the names are just the right ones."""
    spellings = {normal(answer): {normal(answer)} for answer in question.answers}
    for answer, others in question.aliases.items():
        spellings.get(normal(answer), set()).update(map(normal, others))
    accepted = {spelling for each in spellings.values() for spelling in each}
    names = set(map(normal, found))
    hit = bool(found) and normal(found[0]) in accepted
    return hit, hit and names <= accepted and all(names & each for each in spellings.values())


def score(marks: Sequence[Mark]) -> Scores:
    answered = [each for each in marks if each.status == "answered"]
    confident = [each for each in answered if each.confidence >= CONFIDENT]
    unanswerable = [each for each in marks if not each.question.answers]
    supported = [each for each in marks if each.question.supporting]
    times = sorted(each.ms for each in marks if each.status != "error")
    return Scores(
        questions=len(marks),
        hits_at_1=_rate(each.hit for each in marks),
        exact=_rate(each.exact for each in marks),
        unknown=_rate(each.status == "unknown" for each in marks),
        errors=len(marks) - len(times),
        unanswerable=len(unanswerable),
        unanswerable_unknown=_rate(each.exact for each in unanswerable),
        answered=len(answered),
        confident=len(confident),
        confident_exact=_rate(each.exact for each in confident),
        calibration_error=calibration_error([(each.confidence, each.exact) for each in answered]),
        median_ms=round(median(times), 1) if times else None,
        p95_ms=round(times[math.ceil(0.95 * len(times)) - 1], 1) if times else None,
        supported=len(supported),
        f1=_rate(each.f1 or 0.0 for each in supported),
        recall={k: fmean(each.recall.get(k, 0) for each in supported) for k in DEPTHS if supported},
    )


def score_by_kind(marks: Sequence[Mark]) -> dict[str, Scores]:
    """In the order in which the kinds first occur. Empty if no question has a kind."""
    kinds: dict[str, list[Mark]] = defaultdict(list)
    for each in marks:
        kinds[each.question.kind or NO_KIND].append(each)
    return {} if set(kinds) == {NO_KIND} else {kind: score(each) for kind, each in kinds.items()}


def calibration_error(answers: Sequence[tuple[float, bool]]) -> float | None:
    """The expected calibration error of (confidence, right) pairs, over `BINS` equal bins."""
    gaps = [0.0] * BINS
    for confidence, right in answers:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / len(answers) if answers else None


def _attempt(agent: Agent, question: Question) -> Mark:
    began = time.perf_counter()
    try:
        result = agent.ask(
            question.text, conversation=question.conversation, user=question.user, learn=False
        )
    except ClewError as error:
        return Mark(question, "error", str(error))
    return mark(question, result, 1000 * (time.perf_counter() - began), agent)


def _tokens(answer: str) -> Counter[str]:
    words = answer.casefold().translate(_PUNCTUATION).split()
    return Counter(word for word in words if word not in ("a", "an", "the"))


def _recall(ids: Sequence[str], question: Question) -> dict[int, float]:
    wanted = set(question.supporting)
    return {k: len(wanted.intersection(ids[:k])) / len(wanted) for k in DEPTHS if wanted}


def _rate(outcomes: Iterable[float]) -> float | None:
    counted = list(outcomes)
    return fmean(counted) if counted else None
