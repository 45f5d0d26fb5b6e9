"""Answering hop by hop: the innermost description is looked up, and its answer takes its place."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.descriptions import innermost, question_for
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import stems
from clew.agent.documents.answering.wording import NAME, Part, Wording, phrase

Direct = Callable[[], Sequence[Lead]]
_HOPS = 3
_DOUBTFUL = -14.0
_SHORTCUT = 0.5
_FIRM = 4.0
_HAS_PASSAGE = 4.0


def follow(desk: Desk, parts: Wording, direct: Direct | None = None) -> list[Lead]:
    """Best first. `direct` reads the question whole, and is called only if the hops leave doubt."""
    return voted(_follow(desk, parts, direct, _HOPS))


def best(desk: Desk, parts: Wording) -> Lead | None:
    return next(iter(follow(desk, parts)), None)


def voted(leads: Iterable[Lead]) -> list[Lead]:
    """Best first, with leads that say the same as one."""
    groups: dict[frozenset[str], list[Lead]] = {}
    for lead in sorted(leads, key=lambda each: -each.score):
        groups.setdefault(stems(lead.text) or frozenset([lead.text]), []).append(lead)
    merged = [
        replace(top, score=top.score + 2 * math.log1p(sum(_share(each, top) for each in others)))
        for top, *others in groups.values()
    ]
    return sorted(merged, key=lambda each: -each.score)


def _share(lead: Lead, top: Lead) -> float:
    return math.exp((lead.score - top.score) / 4)


def _follow(desk: Desk, parts: Wording, direct: Direct | None, hops: int) -> list[Lead]:
    for start, end in innermost(parts)[: 2 if hops else 0]:
        if not (bridge := _bridge(desk, parts[start:end])):
            continue
        rest = phrase(parts[:start], [Part(bridge.text, NAME)], parts[end:])
        onward = [_after(bridge, lead) for lead in _follow(desk, rest, None, hops - 1)]
        if any(lead.score >= _FIRM for lead in onward):
            return onward
        # The surer the hop, the less a reading that skips it is worth.
        cost = _SHORTCUT * (min(bridge.score, 10) - _DOUBTFUL)
        others = direct() if direct else desk.read(parts, desk.at_hand(parts))
        same = stems(bridge.text)
        return onward + [
            replace(lead, score=lead.score - cost * (2 if stems(lead.text) == same else 1))
            for lead in others
        ]
    return list(direct() if direct else desk.ask(parts))


def _bridge(desk: Desk, description: Wording) -> Lead | None:
    """What it describes. A thing with a passage of its own is likelier than a stray phrase."""
    leads = [
        replace(lead, score=lead.score + _HAS_PASSAGE * bool(desk.under(lead.text)))
        for lead in voted(desk.ask(question_for(description)))
    ]
    top = max(leads, key=lambda lead: lead.score, default=None)
    return top if top and top.score >= _DOUBTFUL else None


def _after(bridge: Lead, lead: Lead) -> Lead:
    score = lead.score + min(bridge.score - _FIRM, 0) / 2
    return Lead(lead.text, score, bridge.hits + lead.hits, bridge.steps + lead.steps)
