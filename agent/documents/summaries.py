"""What a group of passages is about, in its own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from clew.agent.documents.findings import Hit
from clew.agent.documents.grouping import matrix
from clew.agent.documents.hits import fetch
from clew.agent.documents.quoting import quote
from clew.agent.english.terms import UNSPACED, terms, unhumped
from clew.agent.models.embedding import Vectors
from clew.graph_store.documents.finder import Finder
from clew.graph_store.documents.themes import Member
from clew.graph_store.space import Space

_READ = 100
_WEIGHED = 40
_TITLE_WORDS = 4
_QUOTES = 2
_VARIETY = 0.5
_WORD = re.compile(r"[^\W\d_]{3,}")


def summarise(
    space: Space, members: Sequence[Member], centre: Vectors
) -> tuple[str, str, list[str]]:
    """A title, a summary, and the keys of the passages that it quotes."""
    vectors = matrix(members)
    closeness = vectors @ centre
    typical = [members[number].key for number in _typical(vectors, closeness)]
    sample = [member.key for member in members[:: math.ceil(len(members) / _READ)]]
    hits = fetch(space, dict.fromkeys((*typical, *sample)))
    weights, spellings = _marked_words(space, list(hits.values()))
    words = sorted(weights, key=lambda term: (-weights[term], term))[:_TITLE_WORDS]
    title = ", ".join(spellings[term] for term in words) or hits[typical[0]].id
    quotes = dict.fromkeys(quote(hits[key], weights) for key in typical)
    return title, " ".join(quotes), typical


def _typical(vectors: Vectors, closeness: Vectors) -> list[int]:
    """Near the centre, and not near each other."""
    chosen = [int(closeness.argmax())]
    while len(chosen) < min(_QUOTES, len(vectors)):
        worth = closeness - _VARIETY * (vectors @ vectors[chosen].T).max(axis=1)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
    return chosen


def _marked_words(space: Space, hits: Sequence[Hit]) -> tuple[dict[str, float], Mapping[str, str]]:
    """Terms that are commoner here than in the whole space, and how each is usually written."""
    holders: Counter[str] = Counter()
    written: dict[str, Counter[str]] = defaultdict(Counter)
    for hit in hits:
        text = f"{hit.title} {unhumped(hit.text) if hit.kind == 'code' else hit.text}"
        pairs = [run[i : i + 2] for run in UNSPACED.findall(text) for i in range(len(run) - 1)]
        held = set()
        for word, count in Counter((*_WORD.findall(UNSPACED.sub(" ", text)), *pairs)).items():
            for term in terms(word)[:1]:
                written[term][word] += count
                held.add(term)
        holders.update(held)
    uses = {term: written[term].total() for term in holders}
    common = sorted(holders, key=lambda term: (-holders[term], -uses[term], term))[:_WEIGHED]
    weights = {}
    for term, rarity in Finder(space).rarities(common).items():
        share = holders[term] / len(hits)
        repeated = 1 + 0.3 * math.log(uses[term] / holders[term])
        weights[term] = share * repeated * max(rarity + math.log(share), 0.1)
    return weights, {term: written[term].most_common(1)[0][0] for term in weights}
