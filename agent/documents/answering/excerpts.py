"""As much of the best passages as a question needs: sentences, with their code and their lists.

Two small linear models, in `weights.json`, say how likely each piece of a passage is to hold what
was asked for, and how likely the whole is to be right. `training/manuals` fits them.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from clew.agent.documents.findings import Findings, Hit
from clew.agent.english.sentences import sentences
from clew.agent.english.terms import terms
from clew.agent.english.words import split, stem
from clew.agent.models.embedding import local_embedder
from clew.agent.models.reading import Span, reader
from clew.agent.models.reranking import reranker

WEIGHTS = Path(__file__).parent / "weights.json"
_RANKED, _CUT, _READ = 16, 5, 3
"""So many passages are reranked, cut into pieces, and read for a span."""
_PIECES = 60
_RANK = 4.0
"""What the search's first place is worth, on the reranker's scale."""
_CODE_PIECE = 140
_BLOCK = re.compile(r"```\n(.*?)\n```|[^\n]+", re.S)
_ITEM = re.compile(r"[-*+\u2022] |\d+[.)] ")
_LITERAL = re.compile(r"\w[_=(\[]|--\w|[a-z][A-Z]|\w\.[a-z]{2}|[A-Z]{3}")


@dataclass(frozen=True)
class Piece:
    hit: Hit
    place: int
    block: int
    """Its paragraph, item or stretch of code, within the passage."""
    kind: str
    """`sentence`, `item` or `code`."""
    text: str
    features: tuple[float, ...] = ()

    @property
    def chance(self) -> float:
        return weighed("piece", self.features)


@dataclass(frozen=True)
class Perused:
    """What the passages have on one question."""

    pieces: tuple[Piece, ...]
    spans: tuple[tuple[Span, Hit], ...]
    """The reader's best in each passage that it read."""
    features: tuple[float, ...]
    seen: float
    """About how much of the collection was looked at."""


@cache
def _weights() -> dict[str, list[float]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def weighed(model: str, features: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-float(np.dot(_weights()[model], [*features, 1]))))


def pieces_of(hit: Hit) -> list[Piece]:
    def cut() -> Iterator[tuple[int, str, str]]:
        for block, match in enumerate(_BLOCK.finditer(hit.text)):
            if match[1] is not None:
                runs = re.findall(rf"(?s).{{1,{_CODE_PIECE}}}(?:\n|$)|[^\n]+\n?", match[1])
                yield from ((block, "code", each.rstrip()) for each in runs if each.strip())
            else:
                kind = "item" if _ITEM.match(match[0]) else "sentence"
                yield from ((block, kind, each.strip()) for each in sentences(match[0]))

    return [Piece(hit, place, *each) for place, each in enumerate(cut())]


def peruse(question: str, found: Findings) -> Perused:
    hits = found.hits[:_RANKED]
    fits = reranker().scores(question, [f"{hit.context}: {hit.text}" for hit in hits])
    ranks = [fit + _RANK * 10 / (10 + at) for at, fit in enumerate(fits)]
    best = sorted(range(len(hits)), key=lambda at: -ranks[at])[:_CUT]
    spans = {at: reader().read(question, hits[at].text[:1_300])[:1] for at in best[:_READ]}
    asked = {term: found.rarities.get(term, 0.0) for term in terms(question)}
    pieces: list[Piece] = []
    for at in best:
        own, gap = pieces_of(hits[at])[: max(_PIECES - len(pieces), 0)], ranks[at] - ranks[best[0]]
        shared = (gap / 4, float(at == best[0]), 3 / (3 + at), _share(asked, hits[at].title))
        rows = _features(question, asked, own, spans.get(at, []))
        pieces += [replace(p, features=shared + row) for p, row in zip(own, rows, strict=True)]
    read = [(span, hits[at]) for at, own in spans.items() for span in own]
    absent = [w for w in split(question) if w.is_content and stem(w.folded) not in found.rarities]
    lacks_a_name = any(word.start and not word.text.islower() for word in absent)
    sureness = max(min(max((span.score for span, _ in read), default=-10), 10), -10) / 4
    # The fewer the passages, the more it says that the reader found nothing.
    seen = min(2 * _RANKED / max(found.passages, 1), 1)
    features = (ranks[best[0]] / 4, sureness, float(lacks_a_name), seen, seen * sureness)
    return Perused(tuple(pieces), tuple(read), features, seen)


def _features(
    question: str, asked: dict[str, float], pieces: Sequence[Piece], spans: Sequence[Span]
) -> Iterator[tuple[float, ...]]:
    vector, *vectors = local_embedder().embed([question, *(each.text for each in pieces)])
    for at, each in enumerate(pieces):
        read = [max(min(s.score, 8), -8) / 4 for s in spans if s.text[1:] and s.text in each.text]
        yield (
            *(4 * float(vector @ vectors[at]), _share(asked, each.text), len(read), sum(read)),
            *(each.kind == "code", each.kind == "item", at == 0),
            *(bool(_LITERAL.search(each.text)), math.log(len(each.text) + 10) - 4),
        )


def _share(asked: dict[str, float], text: str) -> float:
    return sum(asked.get(term, 0) for term in {*terms(text)}) / (sum(asked.values()) or 1)
