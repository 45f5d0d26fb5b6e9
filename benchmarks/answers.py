"""Short answers from documents, with no chat model: their F1, their honesty and their time."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

from benchmarks.bench import Bench, answerable
from benchmarks.report import amount, at_least, at_most, log, paragraph, percent, table, targets
from clew.agent import Agent
from clew.agent.evaluating import Mark, calibration_error, evaluate, score, token_f1
from clew.agent.readers.questions import read_questions

F1 = {"2wiki": 0.55, "hotpotqa": 0.50, "musique": 0.30}
MEDIAN_MS = 1_500
RIGHT = 0.5
"""The F1 from which an answer counts as right, for calibration."""
OFFICE = Path(__file__).parent / "office"
"""A handbook, notes, a report and a chat log. They and their questions are model-written."""
HALVES = ("tuning", "held-out")
"""A file's first, third, fifth... questions, on which the weights were set, and its others."""


def run(bench: Bench) -> None:
    sets = {"office": _marks(bench, "office", OFFICE, "documents")}
    for name in F1:
        sets[name] = _marks(bench, name, bench.options.data / name, "corpus.jsonl")
    rows = [at_least(f"{name}: F1, held-out", _f1(sets[name][1]), F1[name]) for name in F1]
    for name in F1:
        middle = median(mark.ms for half in sets[name] for mark in half)
        rows.append(at_most(f"{name}: a whole answer, median", middle, MEDIAN_MS, "ms"))
    targets(rows)
    columns = "answerable", "F1", "`unknown`", "unanswerable", "`unknown`", "calibration error"
    table(
        ("questions", *columns, "median ms", "errors"),
        (
            (f"{name}, {half}", *_figures(marks))
            for name, halves in sets.items()
            for half, marks in zip(HALVES, halves, strict=True)
        ),
    )
    paragraph("F1 by kind, over both halves.")
    table(("set", "kind", "questions", "F1"), (r for each in sets.items() for r in _kinds(*each)))


def _marks(bench: Bench, name: str, folder: Path, documents: str) -> list[list[Mark]]:
    questions = read_questions(folder / "questions.jsonl")
    with Agent(home=bench.home, space=f"answers-{name}") as agent:
        log(f"Loading {name}")
        agent.load(folder / documents)
        log(f"Asking {name}")
        return [evaluate(agent, questions[at::2][: bench.options.answered]) for at in (0, 1)]


def _f1(marks: Sequence[Mark]) -> float | None:
    each = [token_f1(mark.found, mark.question) for mark in answerable(marks)]
    return fmean(each) if each else None


def _figures(marks: Sequence[Mark]) -> tuple[object, ...]:
    some, every = score(answerable(marks)), score(marks)
    given = [mark for mark in marks if mark.status == "answered"]
    error = calibration_error(
        [(m.confidence, token_f1(m.found, m.question) >= RIGHT) for m in given]
    )
    return (
        *(some.questions, percent(_f1(marks)), percent(some.unknown)),
        *(every.unanswerable, percent(every.unanswerable_unknown)),
        *(amount(error, digits=2), amount(every.median_ms), every.errors),
    )


def _kinds(name: str, halves: list[list[Mark]]) -> list[tuple[object, ...]]:
    kinds: dict[str | None, list[Mark]] = {}
    for mark in answerable(mark for half in halves for mark in half):
        kinds.setdefault(mark.question.kind, []).append(mark)
    return [(name, kind, len(marks), percent(_f1(marks))) for kind, marks in kinds.items()]
