"""Reading a question as it stands, in the passages that its own search found."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import NAMED, aboutness
from clew.agent.documents.answering.wording import Wording
from clew.agent.documents.findings import Hit

_LINKED = 4
_PAIRS = 3
_RANK = 1.0


def read_whole(desk: Desk, parts: Wording, hits: Sequence[Hit]) -> list[Lead]:
    """Each alone, and two together where one leads to the other."""
    leads = desk.read(parts, hits)
    linked = [
        (i + j - 1, one, other)
        for (i, one), (j, other) in permutations(enumerate(hits[:_LINKED]), 2)
        if _leads_to(one, other) and (i < j or not _leads_to(other, one))
    ]
    for rank, one, other in sorted(linked, key=lambda each: each[0])[:_PAIRS]:
        cost = _RANK * rank + 8 * (0.9 - max(desk.about(parts, hit) for hit in (one, other)))
        spans = desk.spans(parts, one, other)
        leads += [replace(lead, score=lead.score - cost) for lead in spans]
    return leads


def _leads_to(one: Hit, other: Hit) -> bool:
    if other.via and other.via.key == one.key:
        return True
    return bool(other.title) and aboutness(other.title, one) >= NAMED
