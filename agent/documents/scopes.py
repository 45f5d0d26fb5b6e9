"""Telling a question about the space as a whole, or about a way through code, from the rest."""

import re
from typing import NamedTuple

_COLLECTION = (
    r"(?:documents?|docs|files?|notes|texts?|papers|articles|pages|corpus|collection|library|"
    r"folder|data|data ?set|data ?base|(?:knowledge )?graph|knowledge base|space|code(?: ?base)?|"
    r"repo(?:sitory)?|(?:chat )?logs?|chats?|conversations?|content|material|archive)"
)
_WHOLE = (
    rf"(?:(?:all )?(?:of )?(?:(?:the|this|these|those|my|our|your) )?(?:whole |entire |loaded )?"
    rf"{_COLLECTION}(?: here| as a whole)?|(?:all (?:of )?)?this|it all|here|everything|"
    r"what(?:'s| is) (?:in )?here|what (?:i|we|you)(?:'ve| have)? (?:loaded|have|know))"
)
_MAIN = (
    r"(?:(?:\d+|three|five|main|major|key|big|biggest|largest|central|common|recurring|overall|"
    r"top|general|broad|primary|dominant|principal|most|important|frequent|high[- ]level) )"
)
_THEMES = r"(?P<noun>themes?|topics?|subjects?|clusters|communities|ideas|threads|areas)"
_SPREAD = r"(?:covered|discussed|there|present|appear|come up|recur|emerge|run|stand out)"
_WITHIN = rf"(?: (?:that )?(?:are )?{_SPREAD})?(?: (?:(?:in|of|across|from|through|by) )?{_WHOLE})?"
_ABOUT = r"(?:about|on|regarding|concerning|related to|around) (?P<topic>.+)"
_ASKING = r"(?:please )?(?:(?:can|could|would) you )?(?:please )?"
_GIVE = r"(?:(?:give|show|tell) me |(?:list|show|describe|summari[sz]e|name|find|write) )"
_HOLDS = r"(?:say|have|hold|contain|know|tell (?:me|us)|mention|cover)"
_OVERVIEWS = tuple(
    re.compile(_ASKING + pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:(?:what|which)(?: are| is| were|'s)? |{_GIVE})?(?:some of )?(?:the |some )?{_MAIN}*"
        rf"{_THEMES}(?: (?:and|or) \w+)?{_WITHIN}(?: overall)?(?: {_ABOUT})?",
        rf"(?:what|which) (?:kinds? of )?{_MAIN}*{_THEMES} (?:do|does) {_WHOLE} "
        rf"(?:{_HOLDS}|discuss|deal with)",
        rf"what(?: is| are|'s) {_WHOLE} (?:mostly |mainly |all )?about",
        rf"what(?: is|'s| do (?:you|we|i) have) in {_WHOLE}(?: {_ABOUT})?",
        rf"(?:what(?: is there|'s there| is)|is there anything) (?:in )?{_WHOLE} {_ABOUT}",
        rf"what (?:do|does) {_WHOLE} {_HOLDS}(?: {_ABOUT})?",
        rf"what (?:do (?:you|we|i) have|have (?:you|we) got|is there) {_ABOUT}",
        rf"(?:summari[sz]e|describe|outline|sum up|tell me about) {_WHOLE}(?: {_ABOUT})?",
        rf"summari[sz]e what {_WHOLE} {_HOLDS}s? {_ABOUT}",
        rf"(?:{_GIVE}|what(?: is|'s) )?(?:an? |the )?(?:\w+ |high-level )?"
        rf"(?:overview|summary|big picture|gist)(?: of {_WHOLE}(?: {_ABOUT})?)?",
    )
)
_MOVES = r"(?:flows?|gets?|go(?:es)?|travels?|moves?|pass(?:es)?|propagates?|leads?|passed|routed)"
_FLOWS = tuple(
    re.compile(_ASKING + pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:.*\b)?how (?:do |does |is |are )?(?P<what>.+?) (?:{_MOVES}|works?) "
        r"from (?P<start>.+?)(?: through .+?)? (?:to|into|until) (?P<end>.+)",
        r"(?P<what>.*\b(?:trace|follow|flow|path|route|chain|walk me|happens|steps)\b.*?) "
        r"(?:from|between) (?P<start>.+?) (?:to|into|until|and) (?P<end>.+)",
        rf"how (?:do|does) (?P<start>.+?) (?:reach|call|end up (?:in|at)|connect to|{_MOVES} "
        r"(?:in)?to) (?P<end>.+)",
        r"how (?:do|does) (?P<start>.+?) flow(?: through .+)?",
        r"(?:trace|walk me through|what happens (?:when|after|on|during)) (?P<start>.+)",
    )
)
_LONGEST = 300


class Whole(NamedTuple):
    topic: str
    noun: str
    """What the question calls a theme, if it calls it anything."""


class Way(NamedTuple):
    what: str
    start: str
    end: str
    """Empty where the question follows the start wherever it leads."""


def whole(text: str) -> Whole | None:
    parts = _parts(_OVERVIEWS, text)
    return None if parts is None else Whole(parts.get("topic", ""), parts.get("noun", ""))


def way(text: str) -> Way | None:
    parts = _parts(_FLOWS, text)
    return None if parts is None else Way(*(parts.get(name, "") for name in Way._fields))


def _parts(patterns: tuple[re.Pattern[str], ...], text: str) -> dict[str, str] | None:
    text = " ".join(text.replace("\u2019", "'").split()).strip(" ?.!")
    if len(text) > _LONGEST:
        return None
    match = next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
    return match.groupdict("") if match else None
