"""A second opinion on the readings of a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from clew.agent.consulting.advice import Advice, a_few, advice, no_reply, rejected, remark
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import WEIGH, Weights

_THOUGHT = "Which reading does the asker mean?"


@dataclass(frozen=True)
class Weighing:
    probabilities: tuple[float, ...]
    """The model's, for each reading. They sum to 1."""
    intent: str
    reaction: str

    def nudges(self, sway: float) -> tuple[float, ...]:
        """What to add to each reading's log score. No odds change by more than `sway` times."""
        return tuple(math.log(1 + (sway - 1) * each) for each in self.probabilities)


def weigh_readings(
    session: Session, question: str, readings: Sequence[tuple[str, Sequence[str] | None]]
) -> Advice[Weighing]:
    """Each reading is its English and the names that it found (None if it was not run), with the
    local leader first.

    A weak model picks by position. So where it prefers another reading to the leader, it is asked
    again with each reading in a new place, and is heard only if it picks the same one.
    """
    lines = [
        said if found is None else f"{said} (finds {a_few(found)})" for said, found in readings
    ]
    if len(lines) < 2:
        return Advice(None, ())
    first = session.ask(WEIGH, question=question, readings=lines)
    if first is None:
        return no_reply(_THOUGHT)
    shares = _shares(first, len(lines))
    if shares is None:
        return rejected(_THOUGHT, "its probabilities do not fit its choice")
    best = first.choice - 1
    if best:
        order = list(range(len(lines)))
        # Where there is room, its favourite does not get the first place, which is picked most.
        order = order[-1:] + order[:-1] if best < len(lines) - 1 else order[1:] + order[:1]
        second = session.ask(WEIGH, question=question, readings=[lines[at] for at in order])
        if second is None:
            return no_reply(_THOUGHT)
        again = _shares(second, len(lines))
        if again is None or order[second.choice - 1] != best:
            return rejected(_THOUGHT, "it chose differently when the order changed")
        shares = [(share + again[order.index(at)]) / 2 for at, share in enumerate(shares)]
    weighing = Weighing(tuple(shares), remark(first.intent), remark(first.reaction))
    return advice(
        weighing,
        f"{_THOUGHT} Intent: {weighing.intent} Likely reaction: {weighing.reaction}",
        f"{readings[best][0]} ({shares[best]:.0%})",
    )


def _shares(weights: Weights, count: int) -> list[float] | None:
    percents = weights.percents
    if len(percents) != count or not 0 < max(percents) == percents[weights.choice - 1]:
        return None
    return [percent / sum(percents) for percent in percents]
