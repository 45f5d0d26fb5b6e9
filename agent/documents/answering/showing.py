"""A passage as the reader sees it, with what its form leaves unsaid put into words."""

import re
from collections.abc import Sequence

from clew.agent.documents.answering.naming import NAMED, holds, stems
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.findings import Hit
from clew.agent.english.dates import resolved, spelled
from clew.agent.english.sentences import sentences

_LONGEST = 12_000
_LIFE = re.compile(
    r"([(;] ?)((?:[^\W\d]+\.? )?(?:\d\d?,? )?(?:[^\W\d]+ )?\d{3,4}\b[^()\u2013\u2014]{0,50}?)"
    r" ?[\u2013\u2014-] ?(?=[^()]{0,25}\d{3}[^()]{0,60}\) ?,? ?(?:was|[^.]{0,80} was) )"
)
"""The dates in "Ann Lee (1736 - 1784) was"."""
_SELF = re.compile(r"\b(?:I(?:['\u2019](?:m|ve|d|ll)| am)?|[Mm]y|me)\b(?![-.]\w)")
_VERBS = {"m": " is", "am": " is", "ve": " has", "d": " would", "ll": " will"}
_OTHER_SUBJECT = re.compile(
    r"(?!(?:The|This|That|It|He|She|There|Our|Its|His|Her|In|On|At|A|An) )"
    r"[A-Z]\w+(?:(?: [A-Z]\w+)+ [a-z]| (?:is|was) an? )"
)


def shown(hit: Hit) -> str:
    text = hit.text[:_LONGEST]
    if hit.kind == "chat":
        return _said(text, hit)
    text = _LIFE.sub(_life, re.sub(r"(?<=\w)\( ", " (", text), count=1)
    introduced = not hit.title or stems(hit.title.partition("(")[0]) <= stems(text[:200])
    return text if introduced else f"{hit.title}: {text}"


def concerning(text: str, names: Sequence[str]) -> str:
    """Without the paragraphs that open on something else, where others have one of the names."""
    lines = text.split("\n")
    named = [any(holds(name, line) >= NAMED for name in names) for line in lines]
    if not any(named):
        return text
    kept = zip(lines, named, strict=True)
    return "\n".join(line for line, has in kept if has or not _OTHER_SUBJECT.match(line))


def excerpt(text: str, wanted: frozenset[str], room: int) -> str:
    """Its first sentence, and as many as fit of those with the most of the wanted roots."""
    if len(text) <= room:
        return text
    pieces, kept, left = sentences(text), list[int](), room
    held = [wanted & roots(each) for each in pieces]
    worth = [sum(1 / sum(root in each for each in held) for root in sorted(own)) for own in held]
    for at in sorted(range(len(pieces)), key=lambda at: (at > 0, -worth[at])):
        if len(pieces[at]) <= left or not kept:
            kept.append(at)
            left -= len(pieces[at])
    return "".join(pieces[at] for at in sorted(kept))[: 2 * room]


def _life(match: re.Match[str]) -> str:
    born = "" if match[2].lower().startswith(("born", "b.")) else "born "
    return f"{match[1]}{born}{match[2]}, died "


def _said(text: str, hit: Hit) -> str:
    """Speakers say "I" and "yesterday", where a question has a name and wants a date."""
    dated = resolved(text, hit.at) if hit.at else []
    for each in reversed(dated):
        preposition = "on " if each.days[0] == each.days[1] else "in "
        text = f"{text[: each.start]}{preposition}{each.text}{text[each.end :]}"
    if speaker := hit.speaker:
        text = _SELF.sub(lambda match: _named(match[0], speaker), text)
    when = f" on {spelled(hit.at.date())}" if hit.at and not dated else ""
    return f"{speaker or 'I'} said{when}: {text}"


def _named(pronoun: str, speaker: str) -> str:
    return speaker + ("'s" if pronoun.lower() == "my" else _VERBS.get(pronoun[2:], ""))
