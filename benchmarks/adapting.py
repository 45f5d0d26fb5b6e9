"""An experiment: does it help to teach a space questions generated from its own schema?"""

import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.bench import Bench, answerable, view_of
from benchmarks.datasets import BLIND, TUNING
from benchmarks.report import amount, paragraph, percent, table
from clew.agent.evaluating import Mark, score
from clew.agent.interpreting import checked
from clew.agent.learning.teaching import Example
from clew.agent.suggesting import generated
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold


def run(bench: Bench) -> None:
    rows, costs = [], []
    for group, graphs in (("tuning", TUNING), ("blind", BLIND)):
        plain: list[Mark] = []
        adapted: list[Mark] = []
        for graph in graphs:
            questions = bench.questions(graph)
            plain += bench.untaught(graph, questions)
            began = time.perf_counter()
            examples = list(islice(_examples(bench, graph), bench.options.generated))
            taught = bench.teach(graph, examples)
            seconds = time.perf_counter() - began
            costs.append((graph, len(examples), taught.explained, amount(seconds, digits=1)))
            adapted += bench.marks(graph, questions)
            bench.forget(graph)
        rows += [(group, "no", *_scores(plain)), (group, "yes", *_scores(adapted))]
    paragraph("Each space is taught questions generated from its schema; that is then undone.")
    columns = "answerable", "Hits@1", "exact set", "unanswerable: `unknown`", "calibration error"
    table(("graphs", "adapted", *columns, "errors"), rows)
    table(("graph", "questions generated", "explained by a plan", "seconds to adapt"), costs)


def _examples(bench: Bench, graph: str) -> Iterator[Example]:
    """Those that have an answer, and are not worded as a scored question is."""
    view = view_of(bench.agent(graph))
    taken = {fold(question.text) for question in bench.data.questions(graph, None)}
    for text, plan in generated(view):
        try:
            checked(text)
        except UserError:
            continue
        if fold(text) not in taken and (outcome := view.run(plan)).matched and outcome.names:
            taken.add(fold(text))
            yield Example(text, outcome.names)


def _scores(marks: list[Mark]) -> tuple[object, ...]:
    some, every = score(answerable(marks)), score(marks)
    rates = map(percent, (some.hits_at_1, some.exact, every.unanswerable_unknown))
    return some.questions, *rates, amount(every.calibration_error, digits=3), every.errors
