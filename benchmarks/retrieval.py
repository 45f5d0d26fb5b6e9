"""How many of the passages that support a question are found, against BM25 and vectors alone."""

import time
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from benchmarks.bench import Bench
from benchmarks.corpora import CORPORA, chat_logs, corpus, loaded, sampled
from benchmarks.report import amount, at_least, at_most, holds, log, percent, table, targets
from clew.agent.documents.findings import Mode
from clew.agent.documents.library import Library
from clew.agent.readers.questions import Question

RECALL = {"2wiki": 0.97, "hotpotqa": 0.95, "musique": 0.75, "locomo": 0.76}
PASSAGES_A_SECOND = 80
MILLISECONDS = 250
_MODES: tuple[Mode, ...] = ("text", "vector", "graph")
_WARM_UP = 5


class Searched(NamedTuple):
    recalls: dict[Mode, float]
    milliseconds: float


def run(bench: Bench) -> None:
    found: dict[str, list[Searched]] = {}
    speeds: dict[str, float | None] = {}
    for titled in (True, False):
        for name in CORPORA:
            row = name if titled else f"{name}, titles removed"
            with loaded(bench, row, corpus(bench, name, titled)) as (library, speeds[row]):
                found[row] = _searched(library, sampled(bench, f"{name}/questions.jsonl"), 5)
    found["locomo"] = []
    for document, questions in chat_logs(bench):
        with loaded(bench, document.name, document) as (library, _):
            found["locomo"] += _searched(library, questions, 10)
    table(
        ("corpus", "questions", "k", "BM25", "vectors", "Clew", "median search", "load"),
        (
            (
                row,
                len(searches),
                10 if row == "locomo" else 5,
                *(percent(_recall(searches, mode)) for mode in _MODES),
                amount(median(each.milliseconds for each in searches), "ms"),
                amount(speeds.get(row), "passages/s"),
            )
            for row, searches in found.items()
        ),
    )
    times = [each.milliseconds for name in CORPORA for each in found[name]]
    timed = [speed for name in CORPORA if (speed := speeds[name])]
    fast = min(timed) >= PASSAGES_A_SECOND if timed else None
    targets(
        (
            *(at_least(f"recall, {n}", _recall(found[n], "graph"), RECALL[n]) for n in RECALL),
            at_most("median search", median(times), MILLISECONDS, "ms"),
            holds(f"each corpus loads at {PASSAGES_A_SECOND} passages a second", fast),
        )
    )


def _searched(library: Library, questions: Sequence[Question], k: int) -> list[Searched]:
    log(f"Searching {library.space.name} for {len(questions):,} questions")
    for question in questions[:_WARM_UP]:
        library.search(question.text)
    found = []
    for question in questions:
        wanted, recalls = set(question.supporting), {}
        for mode in _MODES:
            began = time.perf_counter()
            hits = library.search(question.text, mode=mode).hits
            recalls[mode] = len(wanted & {hit.id for hit in hits[:k]}) / len(wanted)
        found.append(Searched(recalls, 1000 * (time.perf_counter() - began)))
    return found


def _recall(searches: Sequence[Searched], mode: Mode) -> float:
    return fmean(each.recalls[mode] for each in searches)
