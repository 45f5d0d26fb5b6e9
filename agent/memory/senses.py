"""The senses of "get", weighed by what happened to its object before, and by what that is."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from clew.agent.english import taxonomy
from clew.agent.memory import meanings
from clew.agent.memory.frames import PLACES, Clause, Phrase


class _Sense(NamedTuple):
    verb: str
    past: str
    follows: tuple[str, ...]
    """What typically comes before it. Other verbs count by their likeness to these."""


_SENSES = (
    _Sense(
        "retrieve",
        "retrieved",
        ("lose", "drop", "fall", "leave", "stuck", "steal", "lend", "forget", "throw"),
    ),
    _Sense(
        "understand",
        "understood",
        ("puzzle", "confuse", "struggle", "explain", "understand", "solve"),
    ),
    _Sense(
        "get",
        "received",
        ("order", "apply", "wait", "expect", "ask", "bid", "send", "want", "interview"),
    ),
)
_IDEAS = ("problem", "question", "joke", "concept", "explanation", "proof", "puzzle", "theory")


def senses(
    clause: Clause, thing: Phrase, earlier: Clause | None
) -> Iterator[tuple[Clause, str, float]]:
    """Each sense's clause, why it might be meant, and its share of the probability."""
    verb = earlier.verb.split()[0] if earlier else ""
    is_idea = taxonomy.is_a(thing.noun, *_IDEAS, senses=2) and not meanings.is_concrete(thing.noun)
    is_own = bool(thing.owner) and not is_idea and not taxonomy.is_a(thing.noun, "act", "document")
    is_somewhere = bool(earlier and earlier.role(*PLACES, "down", "over", "off"))
    fits = {
        "retrieve": is_own * (1.0 + is_somewhere)
        - 1.5 * is_idea
        + 9.0 * (clause.verb == "get back"),
        "understand": 2.5 * is_idea
        - 1.5 * meanings.is_concrete(thing.noun)
        - 1.0 * bool(thing.name),
        "get": 1.0 - 1.5 * is_own,
    }
    follows = [meanings.likeness(verb, each.follows) if verb else 0.0 for each in _SENSES]
    weights = [math.exp(fits[s.verb] + 6.5 * f) for s, f in zip(_SENSES, follows, strict=True)]
    around = (
        [(r, p) for r, p in earlier.parts if p.text != thing.text and r in (*PLACES, "down")]
        if earlier
        else []
    )
    for sense, weight, likeness in zip(_SENSES, weights, follows, strict=True):
        inherited = {"retrieve": [("from", p) for _, p in around[:1]], "get": around}
        parts = clause.parts + (inherited.get(sense.verb, []) if not clause.parts[1:] else [])
        why = (
            f'it follows "{verb}"'
            if likeness == max(follows) > 0.5
            else f'"get" can mean {sense.past}'
        )
        yield (
            replace(clause, verb=sense.verb, said=sense.past, parts=parts),
            why,
            weight / sum(weights),
        )
