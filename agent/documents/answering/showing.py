"""A passage as the reader sees it, with what its form leaves unsaid put into words."""

import re

from clew.agent.documents.answering.naming import stems
from clew.agent.documents.dates import resolved, spelled
from clew.agent.documents.findings import Hit

_LONGEST = 3_000
_LIFE = re.compile(
    r"([(;] ?)((?:[^\W\d]+\.? )?(?:\d\d?,? )?(?:[^\W\d]+ )?\d{3,4}\b[^()\u2013\u2014]{0,50}?)"
    r" ?[\u2013\u2014-] ?(?=[^()]{0,25}\d{3}[^()]{0,60}\) ?,? ?(?:was|[^.]{0,80} was) )"
)
"""The dates in "Ann Lee (1736 - 1784) was"."""
_SELF = re.compile(r"\b(?:I(?:['\u2019](?:m|ve|d|ll))?|[Mm]y|me)\b(?![-.]\w)")
_VERBS = {"m": " is", "ve": " has", "d": " would", "ll": " will"}


def shown(hit: Hit) -> str:
    text = hit.text[:_LONGEST]
    if hit.kind in ("chat", "turn"):
        return _said(text, hit)
    text = _LIFE.sub(_life, re.sub(r"(?<=\w)\( ", " (", text), count=1)
    introduced = not hit.title or stems(hit.title.partition("(")[0]) <= stems(text[:200])
    return text if introduced else f"{hit.title}: {text}"


def _life(match: re.Match[str]) -> str:
    born = "" if match[2].lower().startswith(("born", "b.")) else "born "
    return f"{match[1]}{born}{match[2]}, died "


def _said(text: str, hit: Hit) -> str:
    """Speakers say "I" and "yesterday", where a question has a name and wants a date."""
    if speaker := hit.speaker:
        text = _SELF.sub(lambda match: _named(match[0], speaker), text)
    dated = resolved(text, hit.at) if hit.at else []
    for each in reversed(dated):
        preposition = "on " if each.days[0] == each.days[1] else "in "
        text = f"{text[: each.start]}{preposition}{each.text}{text[each.end :]}"
    when = f" on {spelled(hit.at.date())}" if hit.at and not dated else ""
    return f"{speaker or 'I'} said{when}: {text}"


def _named(pronoun: str, speaker: str) -> str:
    return speaker + ("'s" if pronoun.lower() == "my" else _VERBS.get(pronoun[2:], ""))
