"""The gate: how well held-out questions are read, with a model and without."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from clew.agent.interpreting import Candidate, candidates, checked, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.learning.policy import Policy
from clew.agent.neural.examples import Case
from clew.agent.neural.layer import Layer
from clew.agent.neural.rescoring import Opinion, Rescorer, Topic
from clew.agent.neural.text import digest
from clew.agent.neural.walks import Atlas
from clew.agent.workflow.beam import FOUND_NOTHING
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress
from clew.graph_store.surroundings import Surroundings

HELD_OUT = 0.12
_WORST = -8.0


@dataclass(frozen=True, order=True)
class Grade:
    """Orders by accuracy, and then by how much probability the right readings get."""

    accuracy: float
    log_likelihood: float


def is_held_out(case: Case) -> bool:
    """By wording alone, so that no model of any version or seed was trained on it."""
    return digest(case.phrase) % 1000 < 1000 * HELD_OUT


def grades(
    layers: Sequence[Layer | None],
    cases: Sequence[Case],
    view: View,
    around: Surroundings,
    atlas: Atlas,
    progress: Progress,
) -> list[Grade]:
    """What teaching stored for the cases' own wordings is set aside, or they would be no test."""
    phrases = {case.phrase for case in cases}
    lessons = view.snapshot.lessons_for(view.user)
    view = replace(view, policy=Policy(b for b in lessons if b.subject not in phrases))
    marks: list[list[tuple[bool, float]]] = [[] for _ in layers]
    for done, case in enumerate(cases):
        progress("Validating", done, len(cases))
        try:
            parser = parser_for(extracted(checked(case.question), view)[0], view)
        except UserError:  # a generated question that is too long for the parser
            continue
        opinions: dict[int, dict[Topic, Opinion]] = defaultdict(dict)
        for layer, own in zip(layers, marks, strict=True):
            rescorer = Rescorer(layer, around, opinions[id(layer.network)]) if layer else None
            own.append(_mark(candidates(parser, replace(view, rescorer=rescorer)), case, atlas))
    progress("Validating", len(cases), len(cases))
    return [Grade(*map(fmean, zip(*own, strict=True))) if own else Grade(0, 0) for own in marks]


def _mark(found: Sequence[Candidate], case: Case, atlas: Atlas) -> tuple[bool, float]:
    """No plan is run: the case's subgraph tells which walks find nothing."""
    scores, right = np.array([each.score for each in found]), np.zeros(len(found), np.bool_)
    for index, reading in enumerate(each.reading for each in found):
        route = atlas.route(reading.shape)
        if case.graph is None:
            right[index] = reading.shape == case.shape
        elif route and [node for _, node in reading.names] == [case.graph.anchor]:
            walks = [walk for walk in route.walks if walk in case.graph.walks or walk in case.right]
            right[index] = bool(walks) and reading.shape[0] == case.shape[0]
            right[index] &= set(walks) <= set(case.right)
            scores[index] -= 0 if walks else FOUND_NOTHING
    share = np.logaddexp.reduce(scores[right]) - np.logaddexp.reduce(scores)
    return bool(right[scores.argmax()]), max(float(share), _WORST)
