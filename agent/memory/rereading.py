"""What the model finds when it reads a user's messages, oldest first, beside a question."""

from dataclasses import dataclass

import numpy as np

from clew.agent.memory.network import Floats, Network, network, softmax

KINDS = ("list", "count", "yes", "no", "about")
_LONGEST = 20
_RIVAL = 5.0
"""A further answer trails the best by less than this, in log odds."""


@dataclass(frozen=True)
class Rereading:
    kind: str
    spans: tuple[tuple[int, int], ...]
    """The characters of each answer, or of what shows a yes or a no; for `about`, of the topic in
    the question."""
    probability: float
    """That it is right. It is low where the messages do not say."""
    features: Floats


def reread(question: str, text: str, model: Network | None = None) -> Rereading:
    model = model or network()
    pair, states = model.read(question, text)
    kinds = softmax(model.head("kind", states[0]))
    kind = KINDS[int(kinds.argmax())]
    scores = model.head("span", states)
    starts, ends = (scores - scores[0]).T
    is_asked = np.array([start < pair.second for start, _ in pair.places])
    starts = np.where(pair.edges(end=False) & (is_asked == (kind == "about")), starts, -np.inf)
    ends = np.where(pair.edges(end=True), ends, -np.inf)
    found: dict[tuple[int, int], float] = {}
    sure = np.flatnonzero(starts > 0) if kind in ("list", "count") else np.array([], int)
    for first in np.argsort(-starts)[: max(len(sure), 1)].tolist():
        # An answer ends before the next begins, unless both are ways to begin the same one.
        onward = ends[first : first + _LONGEST]
        stop = next(
            (at - first for at in sure if at > first and (onward[: at - first] > 0).any()), _LONGEST
        )
        last = first + int(onward[:stop].argmax())
        if starts[first] > starts.max() - _RIVAL and all(last < a or b < first for a, b in found):
            found[first, last] = float(starts[first])
    # How surely something answers, and how surely these and no others do.
    others = np.delete(starts, [at for a, b in found for at in range(a, b + 1)])
    margins = np.logaddexp.reduce(starts), min(found.values(), default=0), max(others.max(), -4)
    features = np.array([*margins, np.log(kinds.max()), len(found) > 1], np.float32).clip(-10, 10)
    chance = float(1 / (1 + np.exp(-model.head("trust", features)[0])))
    shift = 1 if kind == "about" else pair.second
    spans = sorted((a - shift, b - shift) for a, b in (pair.span(*each) for each in found))
    return Rereading(kind, tuple(spans), chance, features)
