"""Which kind of short answer a question wants: a choice, a yes or a no, or words of a passage."""

from clew.agent.documents.answering.answers import Lead, concluded
from clew.agent.documents.answering.chains import follow
from clew.agent.documents.answering.claims import checked, likeliest, shared
from clew.agent.documents.answering.comparisons import compared, scale_of
from clew.agent.documents.answering.descriptions import phrase_end
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.kinship import spelled_out
from clew.agent.documents.answering.pairs import Sides, joined, opposed, subject_end
from clew.agent.documents.answering.whole import read_whole
from clew.agent.documents.answering.wording import AUXILIARIES, Wording, spelled, words


def short_answer(desk: Desk, parts: Wording) -> Lead | None:
    """A few words, found hop by hop if need be."""
    if sides := _choice(parts):
        return _chosen(desk, sides)
    if parts[0].word in AUXILIARIES and not {"what", "how"} & {*words(parts)}:
        return _yes_or_no(desk, parts)
    hops = spelled_out(parts, " ".join(hit.text for hit in desk.first[:2]))
    return next(iter(follow(desk, hops, lambda: read_whole(desk, parts))), None)


def _choice(parts: Wording) -> Sides | None:
    said = words(parts)
    if said[0] in ("between", "of", "out", "among") and {"which", "who"} & {*said[3:]}:
        return joined(parts, "or") or joined(parts, "and")
    if "between" in said and said[0] in ("which", "who"):
        return joined(parts, "and")
    sides = joined(parts, "or")
    if sides is None or not sides.rest or "either" in said:
        return None
    ends = sides.options[-1][-1] is parts[-1]
    set_off = sides.rest[-1].text in ",:" if ends else sides.rest[0].word == "which"
    named = all(option[-1].word == "" for option in sides.options)
    return sides if said[0] in AUXILIARIES or set_off or named else None


def _chosen(desk: Desk, sides: Sides) -> Lead | None:
    thought = " or ".join(map(spelled, sides.options)) + "?"
    if not scale_of(desk, sides):
        return likeliest(desk, sides, thought)
    if not (found := compared(desk, sides)):
        return None
    winner, grounds = found
    score = min(each.score for each in grounds)
    return concluded(spelled(sides.options[winner]), score, grounds, thought)


def _yes_or_no(desk: Desk, parts: Wording) -> Lead | None:
    said, question = words(parts), f"{spelled(parts)}?"
    if said[0] == "would":  # asks for a guess
        return None
    sides = opposed(parts, ["as"]) or joined(parts, "and")
    if sides and "same" in words(sides.rest):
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
    found = [checked(desk, parts[0], subject, claim) for subject in subjects]
    if len(found) == 1:
        return found[0]
    grounds = [lead for lead in found if lead]
    if denials := [lead.score for lead in grounds if lead.text == "no"]:
        return concluded("no", max(denials), grounds, question)
    if grounds and len(grounds) == len(found):
        return concluded("yes", min(lead.score for lead in grounds), grounds, question)
    return None
