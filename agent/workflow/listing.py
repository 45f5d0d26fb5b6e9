"""The readings as a result lists them, each with its probability and its fate."""

from collections.abc import Collection, Sequence

from clew.agent.interpreting import Candidate
from clew.agent.results import Ambiguity, Fate, Interpretation, TurnEvent
from clew.agent.workflow.state import Branch, Context, Standing

READINGS_LISTED = 5


def of_the_graph(
    candidates: Sequence[Candidate],
    standing: Standing,
    branches: Sequence[Branch],
    offered: Collection[int] = (),
) -> tuple[Interpretation, ...]:
    """The likeliest readings and all that ran. Their probabilities sum to 1."""
    probabilities, done = (
        standing.probabilities,
        {b.index: b.outcome for b in branches if b.finished},
    )
    order = sorted(range(len(probabilities)), key=lambda index: -probabilities[index])
    shown = [
        *dict.fromkeys(
            [standing.leaders[0], *order[:READINGS_LISTED], *(b.index for b in branches)]
        )
    ]
    total = sum(probabilities[index] for index in shown)

    def fate(index: int) -> Fate:
        if index in offered:
            return "offered"
        if index in standing.leaders:
            return "chosen" if index == standing.leaders[0] else "agrees"
        if index not in done:
            return "pruned"
        return "empty" if done[index].empty else "outscored"

    def ambiguity(index: int) -> Ambiguity | None:
        rivals = [candidates[other] for other in shown if other != index]
        return _difference(candidates[index], rivals[0]) if rivals else None

    return tuple(
        Interpretation(
            number=index + 1,
            text=candidates[index].said,
            probability=round(probabilities[index] / total, 4),
            fate=fate(index),
            answers=done[index].names[:5] if index in done else (),
            reason=candidates[index].paraphrase.reason or "the wording alone",
            ambiguity=ambiguity(index),
        )
        for index in shown
    )


def announce(
    candidates: Sequence[Candidate],
    standing: Standing,
    branches: Sequence[Branch],
    context: Context,
) -> None:
    """Tell whoever is listening how the readings stand now."""
    if context.listener:
        listed = of_the_graph(candidates, standing, branches)
        context.listener(TurnEvent(kind="interpretations", interpretations=listed))


def _difference(one: Candidate, other: Candidate) -> Ambiguity:
    if one.paraphrase != other.paraphrase:
        return one.paraphrase.ambiguity or other.paraphrase.ambiguity or "pragmatic"
    return "referential" if one.reading.shape == other.reading.shape else "semantic"
