"""What a message does: it asks, tells, judges the last reply, or asks to forget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from clew.agent.dialogue.acts import STATEMENTS, STOPS, segments_of
from clew.agent.dialogue.quotations import is_transcript
from clew.agent.dialogue.spans import Span
from clew.agent.english.analysis import Act, Analysis, Segment

Purpose = Literal[
    "ask", "fragment", "tell", "forget", "right", "wrong", "why", "filler", "transcript", "help"
]

FIRST_PERSON = frozenset(("i", "my", "mine", "we", "our"))
_IT_WAS = re.compile(
    r"(?:it|that|they|the (?:right |correct )?answer)(?:\W?s| is| was| are| were| should be) "
    r"(?:actually |really )?(.+)",
    re.IGNORECASE,
)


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

    @property
    def is_personal(self) -> bool:
        """A bare "me" is not enough: "show me the rivers"."""
        words = [token.folded for token in self.analysis.tokens]
        return not FIRST_PERSON.isdisjoint(words) or ("about", "me") in pairwise(words)


def read_message(analysis: Analysis, names: Sequence[Span]) -> Message:
    if is_transcript(analysis.text):
        return Message(analysis, "transcript")
    segments = segments_of(analysis, names)
    acts = {segment.act for segment in segments}
    states = not acts.isdisjoint(STATEMENTS)
    message = Message(analysis, "filler", states=states, repairs="repair" in acts)

    def around(purpose: Purpose, *wanted: Act) -> Message:
        found = [segment for segment in segments if segment.act in wanted]
        start, end = (found[0].start, found[-1].end) if found else (0, 0)
        return replace(
            message, purpose=purpose, core=analysis.span(start, end), tokens=(start, end)
        )

    if "forget" in acts:
        request = replace(_to_forget(message, segments), states=False)
        is_never_mind = request.core.lower().strip(" ,.!") in ("", "it", "that", "about it")
        asks = around("ask", "ask").core
        if not (
            is_never_mind
            and asks
            and (asks.endswith("?") or asks.lower().startswith(("wh", "how")))
        ):
            return request
        return around("ask", "ask")
    if "ask" in acts:
        asked = around("ask", "ask")
        start, end = asked.tokens
        seam = [each.text.isalnum() for each in analysis.tokens[end - 1 : end + 1]]
        if states and seam == [True, True] and not start and not message.is_personal:
            # With no mark between them, the clause is the question's own: "the town Ada lives in".
            return replace(around("ask", "ask", *STATEMENTS), states=False)
        return asked if states else _with_fragments(asked, segments)
    if "wrong" in acts and (given := _IT_WAS.match(around("wrong", "tell").core)):
        return replace(message, purpose="wrong", core=given[1], states=False)
    if states:
        return replace(message, purpose="tell")
    if "wrong" in acts and not message.repairs:
        return around("wrong", "fragment")
    if "fragment" in acts:
        return around("fragment", "fragment")
    return replace(message, purpose="right" if "right" in acts else "filler")


def _with_fragments(message: Message, segments: Sequence[Segment]) -> Message:
    """The question, with the fragments that stand in its own sentences."""
    analysis, (start, end) = message.analysis, message.tokens
    stops = [token.index for token in analysis.tokens if token.text in STOPS]
    first = max((stop + 1 for stop in stops if stop < start), default=0)
    last = min((stop + 1 for stop in stops if stop >= end - 1), default=len(analysis.tokens))
    for each in segments:
        if each.act == "fragment" and each.end > first and each.start < last:
            start, end = min(start, max(each.start, first)), max(end, min(each.end, last))
    return replace(message, core=analysis.span(start, end), tokens=(start, end))


def _to_forget(message: Message, segments: Sequence[Segment]) -> Message:
    """What is to be forgotten follows the request, within its sentence."""
    analysis = message.analysis
    request = next(segment for segment in segments if segment.act == "forget")
    start = end = request.end
    allowed = {i for s in segments if s.act != "filler" for i in range(s.start, s.end)}
    pauses = {token.index for token in analysis.tokens if token.text in (*STOPS, ",")}
    while end in allowed and pauses.isdisjoint((end - 1, end)):
        end += 1
    return replace(message, purpose="forget", core=analysis.span(start, end), tokens=(start, end))
