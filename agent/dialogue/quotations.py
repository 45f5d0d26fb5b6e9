"""Words in a message that are somebody else's, or were said at another time."""

import re

from clew.agent.dialogue.spans import Span
from clew.agent.english import Analysis

NO_TRANSCRIPTS = "Clew takes no note of a quoted conversation."
_QUOTED = re.compile(r'```.*?(?:```|$)|"[^"]*"|“[^”]*”|«[^»]*»|(?<!\S)\'.{9,}?[.!?]\'(?!\w)', re.S)
_TRANSCRIPT = re.compile(
    r"""\A\W*\#\#\#\ task: | </?(?:chat_history|conversation|messages)>
    | (?<![\w-])(?:user|human)\**:.*(?<![\w-])(?:assistant|ai)\**:""",
    re.I | re.S | re.X,
)


def in_marks(text: str) -> list[Span]:
    return [match.span() for match in _QUOTED.finditer(text)]


def quotations(analysis: Analysis) -> list[Span]:
    """What stands in quotation marks, and what is pasted after a request and its colon."""
    found = in_marks(analysis.text)
    asked = min((each.start for each in analysis.segments if each.act == "ask"), default=None)
    after = analysis.tokens[asked:] if asked is not None else ()
    return found + [(token.end, len(analysis.text)) for token in after if token.text == ":"]


def is_transcript(text: str) -> bool:
    """Whether it wraps a conversation in a task, as chat clients do to get a title or tags."""
    return bool(_TRANSCRIPT.search(text))
