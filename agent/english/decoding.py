"""From the model's scores to runs of one act, and to trees within them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_SWITCH = 2.0
"""In log space, the price of a change of act: one doubtful token does not split a sentence."""
_NEVER = 1e4


def act_runs(scores: Floats, is_word: Sequence[bool]) -> Iterator[tuple[int, int, int]]:
    """The act, start and end of each run, by Viterbi. Punctuation never begins a later run."""
    best, steps, own = scores[0], [], np.arange(scores.shape[1])
    for at in range(1, len(scores)):
        may_switch = is_word[at] and any(is_word[:at])
        switched = best.max() - (_SWITCH if may_switch else _NEVER)
        steps.append(np.where(best >= switched, own, best.argmax()))
        best = np.maximum(best, switched) + scores[at]
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    start = 0
    for act, run in groupby(reversed(path)):
        end = start + len(list(run))
        yield act, start, end
        start = end


def forest(scores: Floats, is_word: Sequence[bool]) -> list[int]:
    """Each token's head. The surest choose first, and none may close a cycle.

    `scores[i, j]` is for `j` as the head of `i`, and `scores[i, i]` for `i` as a root.
    """
    scores = scores - _NEVER * ~np.array(is_word)
    ranked = np.argsort(-scores, axis=1)
    sureness = -np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
    heads = list(range(len(scores)))
    for token in np.argsort(-sureness).tolist():
        heads[token] = next(
            head for head in ranked[token].tolist() if head == token or _root(heads, head) != token
        )
    return heads


def _root(heads: Sequence[int], token: int) -> int:
    while heads[token] != token:
        token = heads[token]
    return token


def sentences(heads: list[int]) -> Iterator[tuple[int, int]]:
    """The stretches that no arc leaves. Trees that overlap are joined, in `heads`, into one."""
    roots = [_root(heads, token) for token in range(len(heads))]
    last = {root: token for token, root in enumerate(roots)}
    start = reach = 0
    for token, root in enumerate(roots):
        reach = max(reach, last[root])
        if token == reach:
            own = roots[start : token + 1]
            largest = max(own, key=own.count)
            for each in set(own):
                heads[each] = largest
            yield start, token + 1
            start = token + 1
