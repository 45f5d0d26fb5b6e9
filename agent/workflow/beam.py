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
TRAILS = 0.3
"""The adaptive beam drops a branch whose probability is this far behind the best."""
PLATEAU = 0.5
_WIDER = 3
"""On a plateau the floor is divided by this."""


def standing_of(
    candidates: Sequence[Candidate], leanings: Sequence[float], branches: Sequence[Branch]
) -> Standing:
    scores = [each.score + leaning for each, leaning in zip(candidates, leanings, strict=True)]
    # Finding nothing agrees with a refusal only where both read the same words.
    results: dict[int, Hashable] = {
        i: c.paraphrase.signature for i, c in enumerate(candidates) if not c.reading.plan
    }
    for branch in branches:
        scores[branch.index] -= _misfit(branch)
        if branch.finished:
            outcome = branch.outcome
            nothing = candidates[branch.index].paraphrase.signature
            rows = (
                outcome.rows if outcome.values else ()
            )  # A rank's figure is no part of its answer.
            results[branch.index] = frozenset(outcome.names + rows) or nothing
    for index in _evasions(candidates, branches):
        scores[index] -= FOUND_NOTHING
    weights = [math.exp(score - max(scores)) for score in scores]
    total = sum(weights)
    probabilities = tuple(weight / total for weight in weights)
    groups: dict[Hashable, list[int]] = {}
    for index in sorted(results, key=lambda index: -probabilities[index]):
        groups.setdefault(results[index], []).append(index)
    ranked = sorted(groups.values(), key=lambda group: -sum(probabilities[i] for i in group))
    return Standing(probabilities, tuple(map(tuple, ranked)))


def _evasions(candidates: Sequence[Candidate], branches: Sequence[Branch]) -> list[int]:
    """Where the likeliest reading finds nothing by a relationship that the question names, the
    readings that do without it. They may not gain by that: "who painted" is not "who made"."""
    failed = {each.index for each in branches if _misfit(each) == FOUND_NOTHING}
    if 0 not in failed:
        return []
    return [
        index
        for index, each in enumerate(candidates)
        if each.reading.plan and index not in failed and not candidates[0].types_said <= each.types
    ]


def _misfit(branch: Branch) -> float:
    """What the branch has lost by steps that failed, or that found nothing to go on from."""
    dead_end = any(hop.status != "done" for hop in branch.solution.hops)
    if not branch.finished:
        return FOUND_NOTHING * dead_end
    if branch.outcome.empty:
        return FOUND_NOTHING
    if not branch.outcome.matched:
        return FOUND_NOTHING if dead_end else COUNTED_NOTHING
    return 0.0


def is_plateau(
    candidates: Sequence[Candidate], standing: Standing, branches: Sequence[Branch]
) -> bool:
    """Whether the readings that ran left no result, and no reading still to run, in the lead."""
    done = {branch.index for branch in branches if branch.finished}
    rest = (
        p
        for i, p in enumerate(standing.probabilities)
        if candidates[i].reading.plan and i not in done
    )
    return max(standing.share, *rest, 0) < PLATEAU


def next_to_explore(
    candidates: Sequence[Candidate],
    standing: Standing,
    branches: Sequence[Branch],
    last: Sequence[int],
    settings: Settings,
    widen: bool = False,
) -> tuple[int, ...]:
    """What the strategy keeps; failing that, the best reading left while it could still lead.

    `last` are the branches of the round before.
    """
    probabilities = standing.probabilities
    begun = {branch.index for branch in branches}
    done = {branch.index for branch in branches if branch.finished}
    waiting = [i for i, each in enumerate(candidates) if each.reading.plan and i not in done]
    waiting.sort(key=lambda index: -probabilities[index])
    unaffordable = [index for index in waiting if index not in begun][
        settings.max_branches - len(begun) :
    ]
    waiting = [index for index in waiting if index not in unaffordable]
    floor = settings.beam_floor / (_WIDER if widen else 1)
    worthy = [index for index in waiting if probabilities[index] >= floor]
    if settings.beam == "sequential" and last:
        survivors = sorted(last, key=lambda index: -probabilities[index])[: max(len(last) - 1, 1)]
        worthy = [index for index in waiting if index in survivors]
    elif settings.beam == "adaptive" and waiting:
        best = max(standing.share, probabilities[waiting[0]])
        worthy = [i for i in worthy if i not in begun or best - probabilities[i] <= TRAILS]
    worthy = worthy or [index for index in waiting[:1] if probabilities[index] > standing.share]
    return tuple(worthy[: settings.beam_width + widen])
