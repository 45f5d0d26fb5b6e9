"""The one sentence that stands for a passage."""

import math
import re
from collections.abc import Mapping

from clew.agent.documents.findings import Hit
from clew.agent.english.terms import terms

_BETWEEN_SENTENCES = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs)\.)(?<=[.!?])\s+(?![a-z])"
    r"|(?<=[\u3002\uff01\uff1f])|\n+"
)
_LONGEST = 240
_USUAL_TERMS = 12
_OPENING = 1.3
"""A passage's first sentence depends least on those around it."""


def quote(hit: Hit, weights: Mapping[str, float]) -> str:
    """That which holds the most of these terms. Code is named and not quoted."""
    if hit.kind == "code":
        return f"{hit.title} in {hit.document}." if hit.title else f"{hit.document}."

    def worth(numbered: tuple[int, str]) -> tuple[float, int]:
        number, held = numbered[0], sorted(set(terms(numbered[1])))
        weight = sum(weights.get(term, 0.0) for term in held) * (1 if number else _OPENING)
        return weight / math.sqrt(max(len(held), _USUAL_TERMS)), -number

    sentences = filter(str.strip, _BETWEEN_SENTENCES.split(hit.text))
    text = " ".join(max(enumerate(sentences), key=worth, default=(0, ""))[1].split())
    if len(text) > _LONGEST:
        text = text[:_LONGEST].rsplit(" ", 1)[0] + "..."
    return f"{hit.speaker}: {text}" if hit.speaker else text
