"""What a model writes from passages. Each part must keep to the passage that it cites."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.agent.documents.findings import Theme
from clew.agent.llm.advice import Advice, advice, no_reply, rejected, remark
from clew.agent.llm.client import Session
from clew.agent.llm.grounding import departure, located, stems
from clew.agent.llm.prompts import READ, SUMMARISE
from clew.agent.results import Passage

_THOUGHT = "What do the passages say?"
_SPAN, _OWN_WORDS, _SUMMARY_WORDS = 12, 4, 8
"""In words: the longest answer that must be copied, and those of its own that a part or a summary
may have."""
_SAMPLE = 300


@dataclass(frozen=True)
class Written:
    parts: tuple[tuple[str, int], ...]
    """Each with the index of its passage."""
    is_span: bool = False


def read_passages(session: Session, question: str, passages: Sequence[Passage]) -> Advice[Written]:
    """Give the passages best first, since the last are dropped to fit the window. One bad part
    spoils all, as a how-to that lacks a step is wrong."""
    lines = [passage_line(passage) for passage in passages]
    reply = session.ask(READ, passages=lines, question=question)
    if reply is None:
        return no_reply(_THOUGHT)
    parts = [(x.text.strip(), x.passage - 1) for x in reply.parts if x.text.strip()]
    if not parts:
        return advice(None, _THOUGHT, "they do not answer it")
    if not all(0 <= at < len(lines) for _, at in parts):
        return rejected(_THOUGHT, "it cites a passage that does not exist")
    if stems(" ".join(text for text, _ in parts)) <= stems(question) and " or " not in question:
        return rejected(_THOUGHT, "it only repeats the question")
    if len(parts) == 1 and len(parts[0][0].split()) <= _SPAN:
        [(text, at)] = parts
        if not (found := located(text.rstrip("."), lines[at])):
            return rejected(_THOUGHT, f"“{remark(text)}” is not in the passage that it cites")
        seen = f"“{remark(found[0])}” in {passages[at].id}"
        return advice(Written(((found[0], at),), is_span=True), _THOUGHT, seen)
    for text, at in parts:
        if fault := departure(text[0].lower() + text[1:], f"{question} {lines[at]}", _OWN_WORDS):
            return rejected(_THOUGHT, fault)
    return advice(Written(tuple(parts)), _THOUGHT, f"{len(parts)} parts, written and checked")


def summarise(session: Session, theme: Theme) -> Advice[str]:
    thought = f"What is community {theme.id} about?"
    outline = f"{theme.title}: {theme.summary}"
    samples = [remark(hit.text, _SAMPLE) for hit in theme.hits]
    text = session.write(SUMMARISE, outline=outline, samples=samples)
    if text is None:
        return no_reply(thought)
    text = " ".join(text.split())
    fault = departure(text, " ".join([outline, *samples, "theme part about"]), _SUMMARY_WORDS)
    if fault := fault or (None if text.rstrip('"”').endswith(".") else "it is unfinished"):
        return rejected(thought, fault)
    return advice(text, thought, text)


def passage_line(passage: Passage) -> str:
    day = f"{passage.at.day} {passage.at:%B %Y}" if passage.at else None
    heading = ", ".join(filter(None, (passage.title, passage.speaker, day)))
    return f"{heading}: {passage.text}" if heading else passage.text
