"""The tagger's segments, corrected by what the graph and the punctuation say."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from clew.agent.dialogue.quotations import quotations
from clew.agent.dialogue.spans import Span, inside
from clew.agent.english.analysis import Act, Analysis, Segment, Token

STATEMENTS: tuple[Act, ...] = ("tell", "wish", "hypothetical", "hearsay", "plan")
STOPS = (".", "!", "?", "...")
_SURE = 0.8
"""Forgetting and verdicts change the store, so a doubtful one is not acted on."""
_UNFINISHED = ("is", "was", "are", "were", "by")
_LEAD_INS = frozenset(
    ("actually", "oh", "ok", "okay", "please", "and", "now", "just", "no", "wait")
)


def segments_of(analysis: Analysis, names: Sequence[Span]) -> list[Segment]:
    tokens = analysis.tokens
    is_name = [inside(token.start, token.end, names) for token in tokens]
    order = _order_to_forget(analysis, is_name)
    acts: list[Act] = []
    quoted = quotations(analysis)
    if order and inside(order[0].start, order[0].end, quoted):
        order = []
    for segment in analysis.segments:
        act, own = segment.act, range(segment.start, segment.end)
        plain = [tokens[index].text for index in own if not is_name[index]]
        trails_off = len(plain) < len(own) and tokens[own[-1]].text in _UNFINISHED
        if (act in STATEMENTS and (plain[-1:] == ["?"] or trails_off)) or (
            act in ("forget", "right", "wrong", "repair")
            and any(inside(tokens[index].start, tokens[index].end, quoted) for index in own[:2])
        ):
            act = "ask"
        elif act in ("forget", "right", "wrong") and segment.probability < _SURE:
            act = "ask" if act == "forget" and not order else "filler"
        acts += [act] * len(own)
    if order:
        for index in range(order[-1].index + 1):
            acts[index] = "filler" if index < order[0].index else "fragment"
        acts[order[0].index] = "forget"
    for index, act in enumerate(acts):
        if is_name[index] and act not in ("ask", *STATEMENTS):
            acts[index] = "fragment"
    segments, start = [], 0
    for act, run in groupby(acts):
        end = start + len(list(run))
        if any(c.isalnum() for c in analysis.span(start, end)):
            segments.append(Segment(act, start, end, 1.0))
        start = end
    return segments


def _order_to_forget(analysis: Analysis, is_name: Sequence[bool]) -> list[Token]:
    """The opening clause, if it starts with "forget". That needs no tagger."""
    words = (t for t in analysis.tokens if t.text.isalnum() and t.text.lower() not in _LEAD_INS)
    first = next(words, None)
    if first is None or first.text.lower() != "forget" or is_name[first.index]:
        return []
    return list(takewhile(lambda t: t.text not in (*STOPS, ","), analysis.tokens[first.index :]))
