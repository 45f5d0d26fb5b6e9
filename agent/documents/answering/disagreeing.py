"""Another document that answers the same question otherwise."""

import re

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.excerpts import Perused
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.findings import Hit
from clew.agent.results import Step

_PLAIN = 4.0
"""The reader's score for a span that a passage plainly gives as the answer."""
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")


def year_of(hit: Hit) -> int:
    """The latest that its file's name or its title has, failing that its text; else 0."""
    found = (
        re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", each)
        for each in (f"{hit.document} {hit.context}", hit.text)
    )
    return max(map(int, next(filter(None, found), ["0"])))


def rival_of(lead: Lead, read: Perused) -> Lead | None:
    """One that plainly gives another value, or that quotes this amount beside another like it."""
    if lead.text in ("yes", "no"):
        return None
    own, alike = (
        lead.hits[-1],
        _NUMBER.sub(lambda _: r"\d[\d,.]*", re.escape(lead.text).replace(r"\.", ".")),
    )
    for span, hit in read.spans:
        if hit.document == own.document:
            continue
        others = [each for each in re.findall(alike, hit.text) if each != lead.text]
        amends = (
            lead.text in hit.text
            and others
            and roots(_NUMBER.sub("", lead.text))
            and year_of(hit) > year_of(own)
        )
        differs = (
            span.score > _PLAIN
            and not roots(span.text) >= roots(lead.text)
            and not roots(span.text) <= roots(lead.text)
        )
        if amends or (
            differs and bool(_NUMBER.search(span.text)) == bool(_NUMBER.search(lead.text))
        ):
            text = others[0] if amends else span.text
            return Lead(text, span.score, (hit,), (Step(stage="", thought="", observation=text),))
    return None
