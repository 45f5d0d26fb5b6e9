"""An answer across a missing fact: the reading's own walk, with a guess where the graph ends."""

from collections.abc import Mapping
from dataclasses import dataclass

from clew.agent.knowledge import View
from clew.agent.neural.arrays import Floats
from clew.agent.neural.retrieval import ends_of
from clew.agent.neural.rules import Guess, guesses, surroundings
from clew.agent.neural.walks import Atlas, Hop, Walk
from clew.cypher.plan import Node

LEAST = 0.02
"""An answer less probable than this is not offered."""
_KEPT, _GUESSED_FROM, _GUESSES = 12, 3, 5


@dataclass(frozen=True)
class Stride:
    start: Node
    hop: Hop
    end: Node
    guess: Guess | None
    """None where the graph holds the fact."""


@dataclass(frozen=True)
class Inference:
    answer: Node
    probability: float
    strides: tuple[Stride, ...]
    """The likeliest way there."""


def inferred(
    rules: Mapping[str, Floats], view: View, atlas: Atlas, anchor: Node, walk: Walk
) -> Inference | None:
    around = surroundings(view)
    around.nodes[anchor.key] = anchor
    beam = [Inference(anchor, 1.0, ())]
    for hop in walk:
        around.read((each.answer.key, hop.type, hop.forward) for each in beam)
        ways: dict[Node, list[Inference]] = {}
        for rank, each in enumerate(beam):
            start = each.answer
            strides = [
                Stride(start, hop, around.nodes[key], None)
                for key in ends_of(around, start.key, hop)
            ]
            if rank < _GUESSED_FROM and each.probability >= LEAST:
                found = guesses(rules, around, atlas, start, hop)[:_GUESSES]
                strides += [Stride(start, hop, guess.end, guess) for guess in found]
            for stride in strides:
                if stride.end != anchor and _fact(stride) not in view.refuted:
                    share = each.probability * (stride.guess.probability if stride.guess else 1)
                    way = Inference(stride.end, share, (*each.strides, stride))
                    ways.setdefault(stride.end, []).append(way)
        beam = sorted(map(_joined, ways.values()), key=lambda each: -each.probability)[:_KEPT]
    best = next(iter(beam), None)
    is_a_guess = best and any(stride.guess for stride in best.strides)
    return best if best and is_a_guess and best.probability >= LEAST else None


def _joined(ways: list[Inference]) -> Inference:
    """The likeliest way to a node, with the probability that any of them holds."""
    best, doubt = max(ways, key=lambda way: way.probability), 1.0
    for probability in {way.probability for way in ways}:  # equal ones rest on the same guess
        doubt *= 1 - probability
    return Inference(best.answer, 1 - doubt, best.strides)


def _fact(stride: Stride) -> tuple[str, str, str]:
    fact = stride.start.key, stride.hop.type, stride.end.key
    return fact if stride.hop.forward else (fact[2], fact[1], fact[0])
