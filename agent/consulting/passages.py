"""An answer read from passages. It must be a stretch of the passage that it cites."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.agent.consulting.advice import Advice, advice, no_reply, rejected, remark
from clew.agent.consulting.grounding import located, stems
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import READ
from clew.agent.results import Passage

_THOUGHT = "What do the passages say?"
_LONGEST = 30
"""In words."""


@dataclass(frozen=True)
class Span:
    text: str
    """As the passage has it."""
    passage: Passage


def read_passages(session: Session, question: str, passages: Sequence[Passage]) -> Advice[Span]:
    """Give the passages best first, since the last are dropped to fit the window."""
    if not passages:
        return Advice(None, ())
    lines = [passage_line(passage) for passage in passages]
    reply = session.ask(READ, passages=lines, question=question)
    if reply is None:
        return no_reply(_THOUGHT)
    answer, passage = reply.answer.strip().rstrip("."), passages[reply.choice - 1]
    if not answer:
        return advice(None, _THOUGHT, "they do not answer it")
    if not (found := located(answer, lines[reply.choice - 1])):
        return rejected(_THOUGHT, f"“{remark(answer)}” is not in the passage that it cites")
    if len(answer.split()) > _LONGEST:
        return rejected(_THOUGHT, "it copied the passage")
    if stems(answer) <= stems(question) and " or " not in question:
        return rejected(_THOUGHT, "it only repeats the question")
    return advice(Span(found[0], passage), _THOUGHT, f"“{remark(found[0])}” in {passage.id}")


def passage_line(passage: Passage) -> str:
    day = f"{passage.at.day} {passage.at:%B %Y}" if passage.at else None
    heading = ", ".join(filter(None, (passage.title, passage.speaker, day)))
    return f"{heading}: {passage.text}" if heading else passage.text
