"""How well questions are understood with nothing taught, and how honest the confidence is."""

from collections.abc import Iterable

from benchmarks.bench import Bench, answerable
from benchmarks.datasets import BLIND, HOPS, NEO4J_EXAMPLES, TUNING
from benchmarks.report import Row, amount, at_least, at_most, paragraph, percent, table, targets
from clew.agent.evaluating import CONFIDENT, Mark, Scores, score, score_by_kind

HITS = {"metaqa": (0.90, 0.85, 0.80), "pathquestion": (0.85, 0.75)}
EXACT = {"movies": 0.80, "northwind": 0.70, "blind": 0.65}
UNKNOWN = 0.90
CONFIDENT_RIGHT = 0.90
CALIBRATION_ERROR = 0.08
MEDIAN_MS = 150

Sets = dict[str, list[Mark]]


def run(bench: Bench) -> None:
    samples, rows = {}, []
    for graph, leasts in HITS.items():
        for hops, least in zip(HOPS[graph], leasts, strict=True):
            name = f"{graph} {hops}-hop"
            questions = bench.data.scored(graph, hops, bench.options.sample)
            samples[name] = bench.untaught(graph, questions)
            rows.append(at_least(f"{name}: Hits@1", score(samples[name]).hits_at_1, least))
    small = {
        graph: bench.untaught(graph, bench.questions(graph))
        for graph in (*NEO4J_EXAMPLES, *TUNING, *BLIND)
    }
    groups = {graph: small[graph] for graph in NEO4J_EXAMPLES}
    groups |= {"tuning": _pooled(small, TUNING), "blind": _pooled(small, BLIND)}
    for name, least in EXACT.items():
        exact = score(answerable(groups[name])).exact
        rows.append(at_least(f"{name}: exact set, of the answerable", exact, least))
    rows += _honesty("movies, northwind, blind", _pooled(groups, EXACT))
    rows += _honesty("metaqa, pathquestion", _pooled(samples, samples))
    rows += _honesty("tuning", groups["tuning"])
    median = score(_pooled(small, small)).median_ms
    rows.append(at_most("small graphs: first-time question, median", median, MEDIAN_MS, "ms"))
    targets(rows)
    _totals(samples | small | groups)
    _kinds(groups)


def _pooled(sets: Sets, names: Iterable[str]) -> list[Mark]:
    return [mark for name in names for mark in sets[name]]


def _honesty(name: str, marks: list[Mark]) -> list[Row]:
    scores, rows = score(marks), []
    if scores.unanswerable:
        what = f"{name}: `unknown`, of {scores.unanswerable} unanswerable"
        rows.append(at_least(what, scores.unanswerable_unknown, UNKNOWN))
    confident = f"{name}: exact, of {scores.confident:,} answers at confidence ≥ {CONFIDENT}"
    error = f"{name}: expected calibration error of {scores.answered:,} answers"
    return [
        *rows,
        at_least(confident, scores.confident_exact, CONFIDENT_RIGHT),
        at_most(error, scores.calibration_error, CALIBRATION_ERROR, digits=3),
    ]


def _totals(sets: Sets) -> None:
    rows = []
    for name, marks in sets.items():
        some, every = score(answerable(marks)), score(marks)
        rates = map(percent, (some.hits_at_1, some.exact, some.unknown))
        refused = every.unanswerable, percent(every.unanswerable_unknown)
        rows.append((name, some.questions, *rates, *refused, amount(every.median_ms), every.errors))
    columns = "answerable", "Hits@1", "exact set", "`unknown`", "unanswerable", "`unknown`"
    table(("questions", *columns, "median ms", "errors"), rows)


def _kinds(groups: Sets) -> None:
    scores = {name: score_by_kind(marks) for name, marks in groups.items()}
    kinds = dict.fromkeys(kind for each in scores.values() for kind in each)
    paragraph("Exact set by kind. An unanswerable question is right if it gets `unknown`.")
    rows = ((kind, *(_right(each.get(kind)) for each in scores.values())) for kind in kinds)
    table(("kind", *groups), rows)


def _right(scores: Scores | None) -> str:
    if scores is None or scores.exact is None:
        return ""
    return f"{round(scores.exact * scores.questions)} of {scores.questions}"
