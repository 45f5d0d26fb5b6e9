"""Which kind of question it is, and whether the best answer is good enough to give."""

import math

from clew.agent.documents.answering.answers import Lead, Search, TextAnswer, concluded
from clew.agent.documents.answering.chains import follow, voted
from clew.agent.documents.answering.claims import checked, shared, support
from clew.agent.documents.answering.comparisons import compared, scale_of
from clew.agent.documents.answering.descriptions import phrase_end
from clew.agent.documents.answering.desk import SURE, Desk
from clew.agent.documents.answering.kinship import spelled_out
from clew.agent.documents.answering.pairs import Sides, joined, opposed, subject_end
from clew.agent.documents.answering.whole import read_whole
from clew.agent.documents.answering.wording import AUXILIARIES, Wording, spelled, worded, words
from clew.agent.documents.findings import Findings

_LEAST = -99.0
_LONGEST = 600
"""In characters. The reader takes no more of a question."""


def answer(question: str, search: Search, first: Findings) -> TextAnswer | None:
    """None if the text does not say. `first` is what `search` gave for the question itself."""
    if not first.hits or not any(map(str.isalnum, question := question[-_LONGEST:])):
        return None
    parts = worded(question, (hit.title for hit in first.hits))
    lead = _lead(Desk(question, search, first), parts, first) if parts else None
    if lead is None or lead.score < _LEAST:
        return None
    hits = {hit.key: hit for hit in lead.hits}
    confidence = 0.95 / (1 + math.exp(-lead.score / 5))
    return TextAnswer(lead.text, confidence, tuple(hits), tuple(hits.values()), lead.steps)


def _lead(desk: Desk, parts: Wording, first: Findings) -> Lead | None:
    if sides := _choice(parts):
        return _chosen(desk, sides)
    if parts[0].word in AUXILIARIES and not {"what", "how"} & {*words(parts)}:
        return _yes_or_no(desk, parts)
    leads = follow(desk, parts, read_whole(desk, parts, first.hits))
    if longer := spelled_out(parts):
        leads = voted([*leads, *follow(desk, longer, ())])
    return next(iter(leads), None)


def _choice(parts: Wording) -> Sides | None:
    said = words(parts)
    if said[0] in ("between", "of", "out", "among") and {"which", "who"} & {*said[3:]}:
        return joined(parts, "or") or joined(parts, "and")
    if "between" in said and said[0] in ("which", "who"):
        return joined(parts, "and")
    sides = joined(parts, "or")
    if sides is None or "either" in said:
        return None
    ends = sides.options[-1][-1] is parts[-1]
    set_off = sides.rest[-1].text in ",:" if ends else sides.rest[0].word == "which"
    named = all(option[-1].word == "" for option in sides.options)
    return sides if said[0] in AUXILIARIES or set_off or named else None


def _chosen(desk: Desk, sides: Sides) -> Lead | None:
    thought = " or ".join(map(spelled, sides.options)) + "?"
    if scale_of(desk, sides):
        if not (found := compared(desk, sides)):
            return None
        winner, grounds = found
        score = min(each.score for each in grounds)
        return concluded(spelled(sides.options[winner]), score, grounds, thought)
    shares = [support(desk, option, sides.rest) for option in sides.options]
    values = [share for share, _ in shares]
    if values.count(max(values)) > 1:
        return None
    grounds = [Lead("", 0, (hit,)) for _, hit in shares if hit]
    option = sides.options[values.index(max(values))]
    return concluded(spelled(option), SURE * (2 * max(values) - 1), grounds, thought)


def _yes_or_no(desk: Desk, parts: Wording) -> Lead | None:
    said, question = words(parts), f"{spelled(parts)}?"
    if "same" in said and (sides := opposed(parts, ["as"]) or joined(parts, "and")):
        start = said.index("same") + 1
        return shared(desk, sides, parts[start : phrase_end(parts, start)])
    if (sides := opposed(parts, ("than", "before", "after"))) and (won := compared(desk, sides)):
        return concluded("no" if won[0] else "yes", min(e.score for e in won[1]), won[1], question)
    sides, end = joined(parts, "and"), subject_end(parts)
    subjects = [parts[1:end]]
    if sides and ("both" in said or said[end : end + 1] == ["and"]):
        subjects = list(sides.options)
        end = next(at for at, part in enumerate(parts) if part is subjects[-1][-1]) + 1
    claim = tuple(part for part in parts[end:] if part.word not in ("both", ","))
    found = [checked(desk, parts[0], subject, claim) for subject in subjects if subject]
    grounds = [lead for lead in found if lead]
    if denials := [lead.score for lead in grounds if lead.text == "no"]:
        return concluded("no", max(denials), grounds, question)
    if grounds and len(grounds) == len(found):
        return concluded("yes", min(lead.score for lead in grounds), grounds, question)
    return None
