"""People's questions, and those on graphs in the style of production, with nothing taught."""

from collections.abc import Sequence

from benchmarks.bench import Bench, answerable
from benchmarks.datasets import PRODUCTION, PRODUCTION_BLIND
from benchmarks.report import Row, amount, at_least, at_most, percent, rate, table, targets
from benchmarks.spider import FORMS, databases, questions_of
from clew.agent.evaluating import CONFIDENT, Mark, score

RIGHT = {"spider": 0.72, "spider, reworded": 0.62, "spider, follow-ups": 0.50, "blind": 0.65}
RIGHT |= {"stackoverflow": 16 / 22}
MEDIAN_MS = 200


def run(bench: Bench) -> None:
    sets: dict[str, list[Mark]] = {name: [] for name in FORMS}
    for folder in databases(bench.options.data, "tuning")[: 2 if bench.options.quick else None]:
        for name in FORMS:
            questions = questions_of(folder, name)[: bench.options.questions]
            sets[name] += bench.marks(f"spider/tuning/{folder.name}", questions)
    groups = {"production": PRODUCTION, "blind": PRODUCTION_BLIND}
    for name, graphs in (groups | {"stackoverflow": ("stackoverflow",)}).items():
        sets[name] = [x for graph in graphs for x in bench.untaught(graph, bench.questions(graph))]
    rows = [
        at_least(f"{name}: right, of the answerable", score(answerable(sets[name])).exact, least)
        for name, least in RIGHT.items()
    ]
    rows += [row for name in ("spider", "blind") for row in _honesty(name, sets[name])]
    median = score(sets["spider"] + sets["blind"]).median_ms
    targets([*rows, at_most("a first-time question, median", median, MEDIAN_MS, "ms")])
    columns = "answerable", "right", "sure", "right when sure", "`unknown`", "`clarify`"
    table(
        ("questions", *columns, "unanswerable", "`unknown`", "median ms", "errors"),
        ((name, *figures(marks)) for name, marks in sets.items()),
    )


def figures(marks: Sequence[Mark]) -> Row:
    some, every = score(answerable(marks)), score(marks)
    shares = some.exact, _sure(marks), every.confident_exact, some.unknown, _asked_back(marks)
    refused = every.unanswerable, percent(every.unanswerable_unknown)
    return some.questions, *map(percent, shares), *refused, amount(every.median_ms), every.errors


def _honesty(name: str, marks: Sequence[Mark]) -> list[Row]:
    some, every = score(answerable(marks)), score(marks)
    rows = [
        at_least(
            f"{name}: right, of the answers at {CONFIDENT} or more", every.confident_exact, 0.9
        ),
        at_least(f"{name}: those answers, of all questions", _sure(marks), 0.5),
        at_most(f"{name}: `unknown`, of the answerable", 100 * (some.unknown or 0), 8, "%", 1),
        at_most(f"{name}: `clarify`", 100 * (_asked_back(marks) or 0), 5, "%", 1),
    ]
    if every.unanswerable:
        what = f"{name}: `unknown`, of the unanswerable"
        rows.append(at_least(what, every.unanswerable_unknown, 0.85))
    return rows


def _sure(marks: Sequence[Mark]) -> float | None:
    return rate(each.status == "answered" and each.confidence >= CONFIDENT for each in marks)


def _asked_back(marks: Sequence[Mark]) -> float | None:
    return rate(each.status == "clarify" for each in marks)
