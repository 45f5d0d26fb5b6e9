"""The probability that an answer is right."""

import math
from collections.abc import Sequence

from clew.agent.interpreting import Candidate
from clew.agent.workflow.state import Standing

SLOPE, OFFSET = 1.4, 1.0
"""From the log odds of the agreeing readings to those of being right. See docs/understanding.md."""
AGREED, CLEAR = 0.8, 0.7
"""Above the first, an answer is simply given. Above the second, it comes with how the message was
read. Otherwise Clew asks, if there is a real choice."""
_MOST = 0.99


def confidence(candidates: Sequence[Candidate], standing: Standing) -> float:
    """The wording's share is calibrated. That between namesakes, or between the two directions of
    a relationship, is a true toss-up, and is not."""
    winner = candidates[standing.leaders[0]].reading
    twins = sum(
        standing.probabilities[index]
        for index, each in enumerate(candidates)
        if each.reading.outline == winner.outline and index not in standing.leaders
    )
    share = min(max(standing.share + twins, 1e-3), 0.999)
    odds = SLOPE * math.log(share / (1 - share)) + OFFSET
    return min(1 / (1 + math.exp(-odds)), _MOST) * standing.share / (standing.share + twins)
