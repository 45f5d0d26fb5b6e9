"""Answering hop by hop: the innermost description is looked up, and its answer takes its place."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.descriptions import innermost
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import stems
from clew.agent.documents.answering.wording import NAME, Part, Wording, phrase

_HOPS = 3
_DOUBTFUL = -8.0
_SHORTCUT = 0.6
_FIRM = 4.0


def follow(desk: Desk, parts: Wording, direct: Sequence[Lead] | None = None) -> list[Lead]:
    """Best first. `direct` is what reading the question whole gave, if that has been done."""
    return voted(_follow(desk, parts, direct, _HOPS))


def best(desk: Desk, parts: Wording) -> Lead | None:
    return next(iter(follow(desk, parts)), None)


def voted(leads: Iterable[Lead]) -> list[Lead]:
    """Best first, with leads that say the same as one."""
    groups: dict[frozenset[str], list[Lead]] = {}
    for lead in sorted(leads, key=lambda each: -each.score):
        groups.setdefault(stems(lead.text), []).append(lead)
    merged = [
        replace(top, score=top.score + 2 * math.log1p(sum(_share(each, top) for each in others)))
        for top, *others in groups.values()
    ]
    return sorted(merged, key=lambda each: -each.score)


def _share(lead: Lead, top: Lead) -> float:
    return math.exp((lead.score - top.score) / 4)


def _follow(desk: Desk, parts: Wording, direct: Sequence[Lead] | None, hops: int) -> list[Lead]:
    for start, end in innermost(parts)[: 2 if hops else 0]:
        bridges = voted(desk.ask(phrase("What/WP is/VBZ", parts[start:end])))
        if not bridges or (bridge := bridges[0]).score < _DOUBTFUL:
            continue
        rest = phrase(parts[:start], [Part(bridge.text, NAME)], parts[end:])
        onward = [_after(bridge, lead) for lead in _follow(desk, rest, None, hops - 1)]
        # The surer the hop, the less a reading that skips it is worth.
        cost = _SHORTCUT * (min(bridge.score, 10) - _DOUBTFUL)
        others = desk.read(parts, desk.at_hand(parts)) if direct is None else direct
        same = stems(bridge.text)
        return onward + [
            replace(lead, score=lead.score - cost * (2 if stems(lead.text) == same else 1))
            for lead in others
        ]
    return list(desk.ask(parts) if direct is None else direct)


def _after(bridge: Lead, lead: Lead) -> Lead:
    score = lead.score + min(bridge.score - _FIRM, 0) / 2
    return Lead(lead.text, score, bridge.hits + lead.hits, bridge.steps + lead.steps)
