"""A match that stands for the answers to an earlier sub-question."""

from dataclasses import dataclass

from clew.cypher.plan import Match


@dataclass(frozen=True)
class Earlier(Match):
    """The answers to sub-question `number`. `nodes` is None until they are known."""

    number: int = 0
    support: tuple[int, ...] = ()
    """How many paths led to each of `nodes`, so that later hops rank as the whole plan would."""
