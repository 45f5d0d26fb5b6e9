"""The probability that an answer is right."""

import math

from clew.agent.interpreting import Candidate

SLOPE, OFFSET = 0.8, 0.0
"""From the log odds of the agreeing readings to those of being right. See docs/understanding.md."""
_MOST = 0.999


def calibrated(share: float, winner: Candidate) -> float:
    """`share` is the probability held by the readings that give this answer."""
    share = min(max(share, 1 - _MOST), _MOST)
    odds = SLOPE * math.log(share / (1 - share)) + OFFSET
    return 1 / (1 + math.exp(-odds))
