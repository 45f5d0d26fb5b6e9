"""The beam: how probable each reading is, which ones agree, and which are worth running."""

import math
from collections.abc import Hashable, Sequence
from itertools import permutations

from clew.agent.comparing import same_rows
from clew.agent.interpreting import Candidate
from clew.agent.settings import Settings
from clew.agent.workflow.state import Branch, Standing

FOUND_NOTHING = 3.0
"""What a reading's log score loses by finding nothing: people mostly ask about what is there."""
COUNTED_NOTHING = 0.7
"""The same for a count of 0. A "no" loses nothing, or any reading that gives "yes" would gain."""
TRAILS = 0.3
"""The adaptive beam drops a branch whose probability is this far behind the best."""
PLATEAU = 0.5
_FULLER = 0.3
Table = frozenset[tuple[object, ...]]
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
            nothing = candidates[branch.index].paraphrase.signature
            results[branch.index] = _table(branch) or nothing
    for index in _evasions(candidates, branches):
        scores[index] -= FOUND_NOTHING
    weights = [math.exp(score - max(scores)) for score in scores]
    total = sum(weights)
    probabilities = tuple(weight / total for weight in weights)
    groups: dict[Hashable, list[int]] = {}
    for index in sorted(results, key=lambda index: -probabilities[index]):
        groups.setdefault(results[index], []).append(index)
    _join_the_fuller(groups, probabilities)
    ranked = sorted(groups.values(), key=lambda group: -sum(probabilities[i] for i in group))
    is_hollow = any(x.index == ranked[0][0] and not x.outcome.matched for x in branches)
    return Standing(probabilities, tuple(map(tuple, ranked)), is_hollow)


def _table(branch: Branch) -> Table:
    """A rank's figure is no part of its answer."""
    outcome, is_a_list = branch.outcome, branch.solution.questions[-1].plan.kind == "list"
    return frozenset(zip(outcome.names) if is_a_list or not outcome.rows else outcome.rows)


def _join_the_fuller(groups: dict[Hashable, list[int]], probabilities: Sequence[float]) -> None:
    """A table that holds all of another answers that reading too, unless it is far less likely."""
    weights = {key: sum(probabilities[index] for index in own) for key, own in groups.items()}
    tables = sorted((x for x in groups if isinstance(x, frozenset)), key=lambda x: -weights[x])
    for one, other in permutations(tables, 2):
        is_open = one in groups and other in groups and weights[one] > _FULLER * weights[other]
        if is_open and len(one) >= len(other) and same_rows([*one], [*other]):
            groups[one] += groups.pop(other)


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
        is_a_count = branch.solution.questions[-1].plan.kind != "exists"
        return FOUND_NOTHING if dead_end else COUNTED_NOTHING * is_a_count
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
