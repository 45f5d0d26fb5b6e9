"""Replies from documents, and the passages that any reply may list."""

from clew.agent.documents.findings import Hit
from clew.agent.knowledge import View
from clew.agent.results import Answer, Passage, Result
from clew.agent.workflow.gists import gist_of_text
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import Perusal, State

PASSAGES_LISTED = 10


def from_text(perusal: Perusal, state: State, blank: Result, view: View) -> Reply:
    return Reply(blank, gist_of_text(state.paraphrases[0], perusal, view)).but(
        status="answered" if perusal.answers else "unknown",
        text=perusal.text,
        answers=tuple(Answer(name=name) for name in perusal.answers),
        confidence=round(perusal.confidence, 3),
        communities=perusal.communities,
        passages=passages_of(perusal, cited=True),
    )


def passages_of(perusal: Perusal, *, cited: bool) -> tuple[Passage, ...]:
    hits = perusal.hits[:PASSAGES_LISTED]
    return tuple(_passage(hit, cited and hit.key in perusal.cited) for hit in hits)


def _passage(hit: Hit, cited: bool) -> Passage:
    return Passage(
        id=hit.id,
        text=hit.text,
        title=hit.title,
        source=hit.document,
        page=hit.page,
        lines=hit.lines,
        speaker=hit.speaker,
        at=hit.at,
        score=round(hit.score, 4),
        cited=cited,
    )
