"""How likely the best lead is to be right."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.descriptions import RELATIVES
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.wording import NAME, Wording, names
from clew.agent.models.embedding import Vectors, local_embedder

_MOST = 0.92
_ODDS = 0.9
"""The log odds that a lead which scores 0 is right."""
_SCALE = 2.6
_SHORT = 4
_ALIKE = 0.5
_COMPARED = 150
_OTHER_TOPIC = 0.25


def confidence(lead: Lead, parts: Wording) -> float:
    """The models learned from plain questions, so their doubt about a tangled one says less."""
    length = sum(part.tag == NAME or bool(roots(part.text)) for part in parts)
    tangled = bool(names(parts)) and (len(names(parts)) > 2 or _has_hops(lead, parts))
    beyond = min(max(length - _SHORT, 0), _SHORT) if tangled else 0
    scale = _SCALE * (1 + beyond * (lead.score < 0))
    likely = _MOST * (1 + math.tanh((_ODDS + lead.score / scale) / 2)) / 2
    return likely * (_OTHER_TOPIC if beyond < 2 and _misses_topic(lead, parts) else 1)


def _has_hops(lead: Lead, parts: Wording) -> bool:
    return len({hit.key for hit in lead.hits}) > 1 or any(
        part.word in RELATIVES for part in parts[2:]
    )


def _misses_topic(lead: Lead, parts: Wording) -> bool:
    """Whether a noun that narrows another, as in "jury leave", has no like in the passages."""
    text = " ".join(f"{hit.context} {hit.title} {hit.text}" for hit in lead.hits)
    narrowing = (one.word for one, other in pairwise(parts) if one.is_noun and other.is_noun)
    missing = [noun for noun in narrowing if not roots(noun) <= roots(text)]
    there = [w for w in dict.fromkeys(re.findall(r"[a-z]{3,}", text.lower())) if roots(w)]
    return len(there) <= _COMPARED and any(
        all(_vector(noun) @ _vector(word) < _ALIKE for word in there) for noun in missing
    )


@lru_cache(maxsize=4_000)
def _vector(word: str) -> Vectors:
    vector: Vectors = local_embedder().embed([word])[0]
    return vector
