"""The report of `clew eval`."""

from collections.abc import Mapping, Sequence

from clew.agent.evaluating import CONFIDENT, Mark, Scores
from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.layout import (
    count,
    counted,
    fields,
    percent,
    section,
    some,
    table,
)

_DEPTH = 5


def show_scores(total: Scores, kinds: Mapping[str, Scores]) -> None:
    of_text = bool(total.supported)
    rows = [(kind, *_figures(each, of_text)) for kind, each in kinds.items()]
    more = ["F1", f"Recall@{_DEPTH}"] if of_text else []
    made = table(["Kind", "Asked", "Hits@1", "Exact", "Unknown", *more], rows)
    made.add_row(*map(plain, ("total", *_figures(total, of_text))), style="bold")
    for column in made.columns[1:]:
        column.justify = "right"
    notes = []
    if of_text:
        shares = (f"{percent(share, 1)} in the first {k}" for k, share in total.recall.items())
        notes.append(("Passages", ", ".join(shares)))
    if total.unanswerable:
        share = f"{percent(total.unanswerable_unknown, 1)} of {total.unanswerable:,}"
        notes.append(("Unanswerable", f"{share} got unknown"))
    if total.confident:
        share = f"{percent(total.confident_exact, 1)} of {counted(total.confident, 'answer')}"
        notes.append(("Confident", f"{share} at {CONFIDENT:.0%} or more were exact"))
    if total.calibration_error is not None:
        over = counted(total.answered, "answer")
        notes.append(("Calibration", f"expected error {total.calibration_error:.3f} over {over}"))
    if total.median_ms is not None:
        notes.append(("Time", f"median {total.median_ms:,.0f} ms, p95 {total.p95_ms:,.0f} ms"))
    if total.errors:
        notes.append(("Errors", f"{counted(total.errors, 'question')} failed, counted as missed"))
    show(made, "", fields(notes))


def show_misses(misses: Sequence[Mark]) -> None:
    for miss in misses:
        got = f"{miss.status}: {miss.text}"
        if miss.found:
            got = f"{some(miss.found)} ({percent(miss.confidence)})"
        rows = [
            ("Wanted", some(miss.question.answers) or "unknown"),
            ("Got", got),
            ("Read as", miss.reading),
            ("Turn", miss.turn),
        ]
        title = f"Line {miss.question.line}: {miss.question.text}"
        show(section(title, fields(row for row in rows if row[1])))
    if misses:
        show("")


def _figures(scores: Scores, of_text: bool) -> list[str]:
    more = (scores.f1, scores.recall.get(_DEPTH)) if of_text else ()
    rates = (scores.hits_at_1, scores.exact, scores.unknown, *more)
    return [count(scores.questions), *(percent(rate, 1) for rate in rates)]
