"""Cuts a message into the tokens that the tagger reads: "don't" gives "do" and "n't"."""

import re

from clew.graph_store.folding import SIGNS

Span = tuple[int, int]
_LETTER = rf"(?:\w|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f{SIGNS}])"
_TOKEN = re.compile(
    rf"""
    (?:https?://|www\.)\S*[\w/]
    | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.[\w-]+)+
    | (?:[^\W\d_]\.){{2,}}(?!\w)
    | (?i:mrs?|ms|dr|prof|st|jr|sr|mt|vs)\.(?=\s)
    | (?<!\S)[A-HJ-Z]\.(?=\ (?:[A-Z]\.|(?!I\b|My\b|Wh|How\b)[A-Z]))
    | '(?i:s|m|d|re|ve|ll)\b
    | {_LETTER}+(?:
        (?:(?<=\d)[-/]|[-/](?=\d)|(?<=\d)[.,:](?=\d)|&|\.(?=(?:com|org|net|io|js)\b)
          |'(?!(?i:s|m|d|re|ve|ll)\b))
        {_LETTER}+
      )*(?:\+\+|(?<=\b[CF])\#)?
    | \.{{2,}} | -{{2,}} | [:;]-?[()](?!\w) | \S
    """,
    re.VERBOSE,
)
_TWO_WORDS = re.compile(
    r"""
    (\w+)n't\b
    | (do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|ai)nt\b
    | (what|who|where|when|how|that|there|he|she)s\b
    | (i)(?:m|ve)\b | (you|they)(?:re|ve|ll)\b | (we)ve\b
    | (i)d(?=\ (?:like|love|rather|prefer|be|have|say)\b)
    | (it)s(?=\ (?:an?|the|my|not|in|at|on|actually|called|been|now)\b)
    | (let)s(?=\ (?:say|suppose|assume|pretend|imagine|talk)\b)
    | (can)not\b | (gon|wan)na\b | (got)ta\b | (\d+(?::\d\d)?)[ap]m\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc\u00b4`", "'''''")


def straight(text: str) -> str:
    """With one kind of apostrophe, and every character in its place."""
    return text.translate(_APOSTROPHES)


def cut(text: str) -> list[Span]:
    text = straight(text)
    spans: list[Span] = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        joined = _TWO_WORDS.match(text, start)
        if joined and joined.lastindex and joined.end() == end:
            middle = joined.end(joined.lastindex)
            spans += [(start, middle), (middle, end)]
        else:
            spans.append((start, end))
    return spans
