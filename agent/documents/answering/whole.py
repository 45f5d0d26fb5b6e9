"""Reading a question as it stands, in the passages that its own search found."""

from itertools import permutations

from clew.agent.documents.answering.answers import SURE, Lead
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import NAMED, aboutness
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.showing import shown
from clew.agent.documents.answering.wording import Wording, asked
from clew.agent.documents.findings import Hit

_LINKED = 4
_PAIRS = 2
_RANK = 1.0


def read_whole(desk: Desk, parts: Wording) -> list[Lead]:
    """Each alone, and two together where one leads to the other and neither has it all."""
    named = sorted(desk.first, key=lambda hit: desk.about(parts, hit) < NAMED / 2)
    leads, wanted = desk.read(parts, named), roots(asked(parts))
    if leads and leads[0].score >= SURE and wanted <= roots(shown(leads[0].hits[0])):
        return leads
    linked = [
        (i + j - 1, one, other)
        for (i, one), (j, other) in permutations(enumerate(desk.first[:_LINKED]), 2)
        if _leads_to(one, other) and (i < j or not _leads_to(other, one))
    ]
    for rank, one, other in sorted(linked, key=lambda each: each[0])[:_PAIRS]:
        leads += desk.read_together(parts, one, other, _RANK * rank)
    return leads


def _leads_to(one: Hit, other: Hit) -> bool:
    """By a name that they share, or as a question leads to its reply."""
    if other.via and other.via.key == one.key:
        return bool(other.via.entity) or (other.kind == "chat" and "?" in one.text)
    heading = other.lines and other.document == one.document and not other.title.istitle()
    return bool(other.title) and not heading and aboutness(other.title, one) >= NAMED
