"""The beam: how probable each reading is, which ones agree, and which are worth running."""

import math
from collections.abc import Hashable, Sequence

from clew.agent.interpreting import Candidate
from clew.agent.settings import Settings
from clew.agent.workflow.state import Branch, Standing

FOUND_NOTHING = 3.0
"""What a reading's log score loses by finding nothing: people mostly ask about what is there."""
COUNTED_NOTHING = 0.7
"""The same for a count of 0 and for "no"."""
_REFUSAL = "refusal"


def standing_of(
    candidates: Sequence[Candidate], leanings: Sequence[float], branches: Sequence[Branch]
) -> Standing:
    scores = [each.score + leaning for each, leaning in zip(candidates, leanings, strict=True)]
    results: dict[int, Hashable] = {
        i: _REFUSAL for i, c in enumerate(candidates) if not c.reading.plan
    }
    for branch in branches:
        outcome = branch.outcome
        results[branch.index] = frozenset(outcome.names + outcome.rows) or _REFUSAL
        if outcome.empty:
            scores[branch.index] -= FOUND_NOTHING
        elif not outcome.matched:
            dead_end = any(hop.status == "empty" for hop in branch.solution.hops)
            scores[branch.index] -= FOUND_NOTHING if dead_end else COUNTED_NOTHING
    weights = [math.exp(score - max(scores)) for score in scores]
    total = sum(weights)
    probabilities = tuple(weight / total for weight in weights)
    groups: dict[Hashable, list[int]] = {}
    for index in sorted(results, key=lambda index: -probabilities[index]):
        groups.setdefault(results[index], []).append(index)
    leaders = max(groups.values(), key=lambda group: sum(probabilities[index] for index in group))
    return Standing(probabilities, tuple(leaders))


def next_to_explore(
    candidates: Sequence[Candidate],
    standing: Standing,
    branches: Sequence[Branch],
    settings: Settings,
) -> tuple[int, ...]:
    """The readings above the floor; if there are none, the best one while it could still lead."""
    done = {branch.index for branch in branches}
    probabilities = standing.probabilities
    waiting = [i for i, each in enumerate(candidates) if each.reading.plan and i not in done]
    waiting.sort(key=lambda index: -probabilities[index])
    worthy = [index for index in waiting if probabilities[index] >= settings.beam_floor]
    worthy = worthy or [index for index in waiting[:1] if probabilities[index] > standing.share]
    return tuple(worthy[: min(settings.beam_width, settings.max_branches - len(done))])
