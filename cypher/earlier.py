"""A match that stands for the answers to an earlier sub-question."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clew.cypher.plan import Match

Witnesses = Mapping[str, tuple[str, str, bool, Mapping[str, object] | None]]
"""For each node of a match that has one step, a relationship that takes it, all by element id:
the relationship, its other end, whether it starts at the node, and its properties if it has none
but Clew's key."""


@dataclass(frozen=True)
class Earlier(Match):
    """The answers to sub-question `number`. `nodes` is None until they are known."""

    number: int = 0
    support: tuple[int, ...] = ()
    """How many paths led to each of `nodes`, so that later hops rank as the whole plan would."""
    witnesses: Witnesses = field(default_factory=dict, compare=False, repr=False)
