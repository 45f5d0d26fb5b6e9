"""Fits the confidence on graphs that neither model has seen: ten of Spider's training databases,
and the benchmarks' five tuning graphs in the style of production."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.datasets import PRODUCTION, Datasets
from benchmarks.spider import FORMS, databases, questions_of
from clew.agent import Agent
from clew.agent.comparing import same_rows
from clew.agent.interpreting import candidates, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.readers.questions import Question
from clew.agent.workflow.beam import standing_of
from clew.agent.workflow.confidence import WEIGHTS, signs_of
from clew.agent.workflow.decomposition import decompose
from clew.agent.workflow.scheduling import solve
from clew.agent.workflow.state import Branch
from clew.graph_store.evidence import properties_of
from training.mixing import is_held_out
from training.options import options_of

_RUN, _TRAILING = 4, 3.0
Trial = tuple[dict[str, float], bool]


def sets(data: Path) -> Iterator[tuple[str, Path, list[Question]]]:
    for folder in databases(data, "train"):
        if is_held_out("spider", folder.name):
            asked = [each for form in FORMS[:2] for each in questions_of(folder, form)]
            yield f"spider {folder.name}", folder / "graph.jsonl.gz", asked
    own = Datasets(data, 0)
    yield from ((name, own.graph(name), own.questions(name, None)) for name in PRODUCTION)


def trial(question: Question, view: View) -> Trial | None:
    """The signs of the leading answer, and whether it is right. None where there is no answer."""
    found = candidates(parser_for(extracted(question.text, view)[0], view), view)
    branches = {
        index: Branch(index, solve(decompose(each.reading.plan), view.run))
        for index, each in enumerate(found[:_RUN])
        if each.reading.plan and each.score > found[0].score - _TRAILING
    }
    standing = standing_of(found, [0.0] * len(found), [*branches.values()])
    if standing.leaders[0] not in branches or branches[standing.leaders[0]].outcome.empty:
        return None
    outcome = branches[standing.leaders[0]].outcome
    rows = outcome.rows or [(name,) for name in outcome.names]
    is_right = same_rows(rows, question.rows, lambda: properties_of(view.space, outcome.nodes))
    return signs_of(found, standing), is_right


def fitted(trials: list[Trial]) -> dict[str, float]:
    """Logistic regression, by Newton's method with a little shrinking."""
    signs = np.array([[*each.values()] for each, _ in trials])
    right, weights = np.array([each for _, each in trials]), np.zeros(signs.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T * (chances * (1 - chances)) @ signs + np.eye(len(weights))
        weights += np.linalg.solve(curvature, signs.T @ (right - chances) - weights)
    return dict(zip(trials[0][0], weights.round(3).tolist(), strict=True))


def main(data: Path) -> None:
    trials = []
    for space, graph, questions in sets(data):
        with Agent(space=space) as agent:
            if not agent.stats().nodes:
                agent.load(graph)
            view = agent._knowledge.view(agent.settings.user)
            trials += filter(None, (trial(each, view) for each in questions))
    WEIGHTS.write_text(json.dumps(fitted(trials), indent=1) + "\n", encoding="utf-8")
    print(f"From {len(trials):,} answers: {WEIGHTS.read_text(encoding='utf-8')}")


if __name__ == "__main__":
    main(options_of().data)
