"""An answer of the size that was asked for: a few words in their sentence, or an excerpt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from clew.agent.documents.answering.answers import STAGE, Lead, Search, TextAnswer
from clew.agent.documents.answering.deciding import short_answer
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.disagreeing import rival_of, year_of
from clew.agent.documents.answering.excerpts import Perused, Piece, peruse, pieces_of, weighed
from clew.agent.documents.answering.expecting import wants_prose
from clew.agent.documents.answering.quoting import ROOM, chosen, items_of, set_out
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.tables import Rest, from_a_table
from clew.agent.documents.answering.trusting import confidence
from clew.agent.documents.answering.wording import worded
from clew.agent.documents.findings import Findings, Hit
from clew.agent.documents.hits import label
from clew.agent.english.terms import terms
from clew.agent.results import Step

LEAST = 0.25
_LIKELY = 0.5
_DISPUTED = 0.7
_LONGEST = 600
"""In characters. The reader takes no more of a question."""
_SECOND_QUESTION = re.compile(
    r"(?:,? and|(?<=\?)) (?=(?:how|what|which|where|when|why|who)\b)", re.I
)


def answer(question: str, search: Search, first: Findings, rest: Rest) -> TextAnswer | None:
    """None if the text does not say. `first` is what `search` gave for the question itself."""
    if not first.hits or not any(map(str.isalnum, question := question[-_LONGEST:])):
        return None
    near = replace(first, hits=first.hits[:10])
    if not (parts := worded(question, near.hits)):
        return None
    desk, halves = Desk(parts, search, near), questions_in(question)
    is_prose = len(halves) > 1 or wants_prose(parts)
    if not is_prose and (tabled := from_a_table(parts, near.hits, rest)):
        return tabled
    # Chats, and records with ids of their own, are short already: they give a fact or nothing.
    is_terse = near.hits[0].kind == "chat" or "#" not in near.hits[0].id
    lead = short_answer(desk, parts) if is_terse or not is_prose else None
    likely = confidence(lead, parts) if lead else 0.0
    lead = lead if likely >= LEAST else None
    short = _short(question, lead, likely) if lead else None
    if is_terse or (lead and len(lead.steps) > 1 and likely > _LIKELY):
        return short
    read = [peruse(each, search(each) if halves[1:] else first) for each in halves]
    if not all(each.pieces for each in read):
        return short
    if lead and likely > _LIKELY and (rival := rival_of(lead, read[0])):
        return _disputed(question, lead, rival, likely)
    is_list = bool(items_of(_best(read[0]), read[0].pieces))
    if read[0].seen > _LIKELY and not (is_prose or is_list or lead):
        return None  # In a few pages, a fact that the reader cannot find is not there.
    is_sure = likely > _LIKELY or read[0].seen > _LIKELY
    found = _excerpt(question, read, lead if is_sure else None)
    if found and lead and read[0].seen > _LIKELY:
        return replace(found, confidence=likely)
    return found or (short if is_sure else None)


def questions_in(question: str) -> list[str]:
    """Its two questions, if each stands alone."""
    halves = _SECOND_QUESTION.split(question, 1)
    return halves if all(len(terms(each)) > 2 for each in halves) else [question]


def features_of(read: Perused, taken: Sequence[Piece]) -> list[float]:
    chances = [each.chance for each in taken]
    return [*read.features, sum(chances) / sum(each.chance for each in read.pieces)]


def _best(read: Perused) -> Piece:
    return max(read.pieces, key=lambda each: each.chance)


def _excerpt(question: str, read: Sequence[Perused], lead: Lead | None) -> TextAnswer | None:
    heading = f"{lead.text}\n\n" if lead else ""
    own = [
        p for p in read[0].pieces if lead and p.hit.key == lead.hits[-1].key and lead.text in p.text
    ]
    taken = [chosen(each.pieces, (ROOM - len(heading)) // len(read), own[:1]) for each in read]
    chance = min(weighed("whole", features_of(*each)) for each in zip(read, taken, strict=True))
    if chance < LEAST:
        return None
    pieces = [*{(p.hit.key, p.place): p for each in taken for p in each}.values()]
    hits = tuple({each.hit.key: each.hit for each in pieces}.values())
    beside = [p for p in read[0].pieces if lead and p.hit.key == lead.hits[-1].key]
    best = max(beside or read[0].pieces, key=lambda each: each.chance)
    items = [each.text.partition(" ")[2] for each in items_of(best, read[0].pieces)]
    is_a_detail = lead.text in best.text and lead.text not in items if lead else best.kind == "item"
    if items and not is_a_detail:
        found, heading = tuple(items), ""
    else:
        spans = (
            span.text for span, _ in read[0].spans if span.score > 0 and span.text in best.text
        )
        found = (lead.text if lead else next(spans, best.text),)
    step = Step(
        stage=STAGE,
        thought=question,
        action=f"quote {', '.join(map(label, hits))}",
        observation=best.text,
    )
    return TextAnswer(
        found,
        heading + set_out(pieces),
        round(chance, 3),
        hits,
        (*(lead.steps if lead else ()), step),
    )


def _short(question: str, lead: Lead, likely: float) -> TextAnswer:
    hits = tuple({hit.key: hit for hit in lead.hits}.values())
    text = f"{lead.text}\n\n{set_out([*_sentences(question, lead)])}"
    return TextAnswer((lead.text,), "\n".join([text, *_namesakes(lead)]), likely, hits, lead.steps)


def _sentences(question: str, lead: Lead) -> Iterator[Piece]:
    """In each of its passages, the one with what was found there."""
    said = [step.observation for step in lead.steps if step.observation]
    for hit in {hit.key: hit for hit in lead.hits}.values():
        pieces = pieces_of(hit)
        yield max(
            pieces,
            key=lambda p: (
                any(each in p.text for each in said),
                len(roots(question) & roots(p.text)),
            ),
        )


def _namesakes(lead: Lead) -> Iterator[str]:
    """A hop from one document to another goes by a name, which two things may share."""
    for (one, other), step in zip(pairwise(lead.hits), lead.steps, strict=False):
        if one.document != other.document and step.observation in other.text + other.title:
            both = f"in {one.document} and in {other.document}"
            yield f"I took {step.observation} {both} to be the same."


def _disputed(question: str, lead: Lead, rival: Lead, likely: float) -> TextAnswer:
    first, second = sorted((lead, rival), key=lambda each: -year_of(each.hits[-1]))
    is_newer = year_of(first.hits[-1]) > year_of(second.hits[-1])
    opening = (
        f"{first.text}, by the newer source; an older one has"
        if is_newer
        else f"The sources differ: {first.text}, or"
    )
    quotes = set_out([piece for each in (first, second) for piece in _sentences(question, each)])
    hits: tuple[Hit, ...] = (*first.hits, *second.hits)
    text = f"{opening} {second.text}.\n\n{quotes}"
    return TextAnswer(
        (first.text,), text, likely * (_DISPUTED if is_newer else 0.5), hits, lead.steps
    )
