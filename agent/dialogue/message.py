"""What a message does: it asks, tells, judges the last reply, or asks to forget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from clew.agent.dialogue.gist import Before
from clew.agent.language.lexicon import lexicon
from clew.agent.language.mentions import Question
from clew.agent.language.syntax.analysis import Act, Analysis, Segment
from clew.agent.language.words import split

Purpose = Literal["ask", "fragment", "tell", "forget", "right", "wrong", "filler"]
Span = tuple[int, int]
"""In characters."""

_STATEMENTS = ("tell", "wish", "hypothetical", "hearsay", "plan")
_IT_WAS = re.compile(
    r"(?:it|that|they|the (?:right |correct )?answer)(?:\W?s| is| was| are| were| should be) "
    r"(?:actually |really )?(.+)",
    re.IGNORECASE,
)
_SURE = 0.8
"""Forgetting and verdicts change the store, so a doubtful one is read as a question."""


@dataclass(frozen=True)
class Message:
    analysis: Analysis
    purpose: Purpose
    core: str = ""
    """The question or fragment without the words around it."""
    tokens: tuple[int, int] = (0, 0)
    """Where the core stands."""
    states: bool = False
    """Whether it also, or only, makes a statement."""
    repairs: bool = False
    """Whether it takes back the message before."""
    amends: bool = False
    """Whether its core is to be said in place of some words of the statement before."""

    @property
    def statement(self) -> str:
        """Its words, without those of a question in it."""
        if self.purpose == "tell":
            return self.analysis.text
        (start, end), span = self.tokens, self.analysis.span
        return f"{span(0, start)} {span(end, len(self.analysis.tokens))}".strip()

    @property
    def is_personal(self) -> bool:
        start, end = self.tokens
        around = self.analysis.tokens[:start] + self.analysis.tokens[end:]
        return any(token.text.lower() in ("i", "my", "me", "we", "our") for token in around)


def names_in(question: Question | None) -> list[Span]:
    """The stretches that can only be names, whatever their words would otherwise do."""
    if question is None:
        return []
    words = question.words
    return [
        (words[m.start].start, words[m.end - 1].end)
        for m in question.mentions
        if m.sure or (m.quality > 0.94 and m.end - m.start > 2)
    ]


def inside(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(first <= start and end <= last for first, last in spans)


def read_message(analysis: Analysis, names: Sequence[Span]) -> Message:
    segments = _mended(analysis, names)
    acts = {segment.act for segment in segments}
    states = not acts.isdisjoint(_STATEMENTS)
    message = Message(analysis, "filler", states=states, repairs="repair" in acts)

    def around(purpose: Purpose, *wanted: Act) -> Message:
        found = [segment for segment in segments if segment.act in wanted]
        start, end = (found[0].start, found[-1].end) if found else (0, 0)
        return replace(
            message, purpose=purpose, core=analysis.span(start, end), tokens=(start, end)
        )

    if "forget" in acts:
        return replace(_to_forget(message, segments), states=False)
    if "ask" in acts:
        return around("ask", "ask") if states else around("ask", "ask", "fragment")
    if "wrong" in acts and (given := _IT_WAS.match(around("wrong", "tell").core)):
        return replace(message, purpose="wrong", core=given[1], states=False)
    if states:
        return replace(message, purpose="tell")
    if "wrong" in acts and not message.repairs:
        return around("wrong", "fragment")
    if "fragment" in acts:
        return around("fragment", "fragment")
    return replace(message, purpose="right" if "right" in acts else "filler")


def _to_forget(message: Message, segments: Sequence[Segment]) -> Message:
    """What is to be forgotten follows the request, within its sentence."""
    analysis = message.analysis
    request = next(segment for segment in segments if segment.act == "forget")
    start = end = request.end
    for segment in segments:
        is_over = analysis.tokens[end - 1].text in ".!?"
        if segment.start == end and segment.act != "filler" and not is_over:
            start, end = (
                (segment.end, segment.end) if segment.act == "forget" else (start, segment.end)
            )
    return replace(message, purpose="forget", core=analysis.span(start, end), tokens=(start, end))


def in_context(message: Message, window: Sequence[Before], question: Question | None) -> Message:
    """What the message does after those turns. With none, there is nothing to judge or complete."""
    text, purpose = message.analysis.text, message.purpose
    whole = replace(message, purpose="ask", core=text)
    names_something = question is not None and any(m.sure for m in question.mentions)
    if purpose in ("tell", "filler") and not window and not _is_english(text):
        return replace(whole, states=False)
    if question is None and purpose in ("ask", "fragment") and _reads_as_a_statement(message):
        return replace(message, purpose="tell", states=True)
    if not window:
        if purpose in ("fragment", "ask") and not message.states:
            return whole
        if purpose in ("filler", "right", "wrong"):
            return whole if names_something or "?" in text else replace(message, purpose="filler")
        return message
    last = window[0].gist
    if last.kind == "statement" and message.core and "?" not in text:
        repairs = message.repairs or purpose == "wrong"
        first = message.analysis.tokens[message.tokens[0]]
        if purpose == "fragment" and first.tag in ("VBD", "VBN"):  # "Found it!"
            return replace(message, purpose="tell", states=True)
        if purpose in ("fragment", "wrong") and (repairs or last.told):
            return replace(message, purpose="tell", states=True, repairs=repairs, amends=True)
    return message


def _is_english(text: str) -> bool:
    """What has no English word in it can only be something to look for."""
    return any(
        word.folded.isascii() and lexicon().is_word(word.folded)
        for word in split(text)
        if word.folded
    )


def _reads_as_a_statement(message: Message) -> bool:
    """With no graph to take it as keywords, a subject and its verb with no sign of asking tell."""
    analysis = message.analysis
    tokens = analysis.tokens[slice(*message.tokens)]
    if "?" in analysis.text or any(token.tag.startswith("W") for token in analysis.tokens):
        return False
    verbs = [t for t in tokens if t.head == t.index and t.tag in ("VBZ", "VBP", "VBD")]
    subjects = analysis.children(verbs[0], "nsubj") if verbs else []
    is_led = bool(subjects) and analysis.subtree(subjects[0])[0] is tokens[0]
    return is_led and subjects[0].index < verbs[0].index < tokens[-1].index


def _mended(analysis: Analysis, names: Sequence[Span]) -> list[Segment]:
    """The tagger's segments, corrected by what the graph and the punctuation say."""
    tokens = analysis.tokens
    acts: list[Act] = []
    for segment in analysis.segments:
        act, own = segment.act, tokens[segment.start : segment.end]
        plain = [token for token in own if not inside(token.start, token.end, names)]
        asks = any(token.text == "?" for token in plain[-1:])
        if (act in _STATEMENTS and asks) or (act == "forget" and segment.probability < _SURE):
            act = "ask"
        elif act in ("right", "wrong") and segment.probability < _SURE:
            act = "filler"
        acts += [act] * len(own)
    for token in tokens:
        if acts[token.index] not in ("ask", *_STATEMENTS) and inside(token.start, token.end, names):
            acts[token.index] = "fragment"
    segments, start = [], 0
    for act, run in groupby(acts):
        end = start + len(list(run))
        if any(c.isalnum() for c in analysis.span(start, end)):
            segments.append(Segment(act, start, end, 1.0))
        start = end
    return segments
