"""The probability that an answer is right: a logistic curve over some signs. `training` fits it."""

import json
import math
from collections.abc import Sequence
from functools import cache

from clew.agent.interpreting import Candidate
from clew.agent.parser.lexicon import MODEL_FOLDER
from clew.agent.workflow.state import Standing

AGREED, CLEAR = 0.8, 0.7
"""Above the first, an answer is simply given. Above the second, it comes with how the message was
read. Otherwise Clew asks, if there is a real choice."""
WEIGHTS = MODEL_FOLDER / "confidence.json"
_MOST = 0.99


def confidence(candidates: Sequence[Candidate], standing: Standing) -> float:
    """A choice between namesakes is a true toss-up, and scales it down. Words that someone vouched
    for, or a reading that the user picked, need no other sign than their share."""
    if standing.certainty is not None:
        return standing.certainty
    winner = candidates[standing.leaders[0]]
    share = standing.share + _namesakes(candidates, standing)
    if winner.reading.plan and not winner.is_vouched:
        signs = signs_of(candidates, standing)
        sureness = 1 / (1 + math.exp(-sum(x * _weights()[name] for name, x in signs.items())))
    else:
        sureness = share
    return min(sureness, _MOST) * standing.share / share


def signs_of(candidates: Sequence[Candidate], standing: Standing) -> dict[str, float]:
    reading = candidates[standing.leaders[0]].reading
    assert reading.parse is not None
    share = min(max(standing.share + _namesakes(candidates, standing), 1e-3), 0.999)
    return {
        "always": 1.0,
        "share": math.log(share / (1 - share)),
        "checker": reading.parse.verdict,
        "actions": math.log(len(reading.parse.history) or 1),
        "left out": reading.doubt,
        "found nothing": float(standing.is_hollow),
    }


def _namesakes(candidates: Sequence[Candidate], standing: Standing) -> float:
    outline = candidates[standing.leaders[0]].reading.outline
    return sum(
        standing.probabilities[index]
        for index, each in enumerate(candidates)
        if each.reading.outline == outline and index not in standing.leaders
    )


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
