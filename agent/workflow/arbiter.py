"""The arbiter: the graph, the documents and the memory each make an offer, and one is taken."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from clew.agent.workflow.replies.reply import Reply


@dataclass(frozen=True)
class Offer:
    probability: float
    """That its answer is right, calibrated. 0 where the source can only say why it has none."""
    reply: Callable[[], Reply]
    """Called only if the offer is taken. It may ask back."""


def arbitrate(offers: Iterable[Offer | None]) -> Offer | None:
    """The likeliest; of equals, the first."""
    return max(filter(None, offers), key=lambda offer: offer.probability, default=None)
