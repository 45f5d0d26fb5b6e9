"""Fits the confidence of a chat model's answer, on four of Spider's training databases that the
parser has not seen and five graphs in the style of production. It prints `record.py`'s weights."""

import math
from collections.abc import Sequence

import numpy as np

from benchmarks.bench import open_bench
from benchmarks.datasets import PRODUCTION
from benchmarks.models import Trial, Turn, sample
from benchmarks.options import parse
from clew.agent.comparing import same_rows
from clew.agent.llm.record import BEST

DATABASES, QUESTIONS = ("device", "e_learning", "film_rank", "student_1"), 100


def fitted(alone: Sequence[Turn], helped: Sequence[Turn]) -> list[float]:
    """Logistic regression about the model's own accuracy, with a little shrinking."""
    signs, right = [], []
    for own, turn in zip(alone, helped, strict=True):
        assert own.result is not None and turn.result is not None
        if turn.query and turn.result.status == "answered":
            one, other = (
                x.rows or [(y.name,) for y in x.answers] for x in (own.result, turn.result)
            )
            differs = not (same_rows(one, other) or same_rows(other, one))
            sureness = own.result.confidence * (own.result.status == "answered")
            signs.append([not differs, differs, differs * math.log(1 - sureness)])
            right.append(turn.right)
    table, weights = np.array(signs, float), np.zeros(3)
    for _ in range(25):
        chances = 1 / (1 + (1 / BEST - 1) * np.exp(-table @ weights))
        curvature = table.T * (chances * (1 - chances)) @ table + np.eye(3)
        weights += np.linalg.solve(curvature, table.T @ (right - chances) - weights)
    return [round(each, 2) for each in weights.tolist()]


if __name__ == "__main__":
    with open_bench(parse([])) as bench:
        trial, asked = Trial(bench), sample(bench, "train", DATABASES, QUESTIONS)
        asked = {**asked, **{graph: bench.data.questions(graph, 20) for graph in PRODUCTION}}
        print(fitted(trial.turns(asked, "off"), trial.turns(asked, "always")))
