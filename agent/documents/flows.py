"""The way from one place in a folder of code to another, file by file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from clew.agent.documents.calls import Calls, Hop
from clew.agent.documents.findings import Flow, Hit, Via
from clew.agent.documents.hits import fetch
from clew.agent.documents.scopes import way
from clew.agent.documents.searching import STAGE, question
from clew.agent.english.terms import terms, unhumped
from clew.agent.models.embedding import Embedder
from clew.agent.results import Step
from clew.graph_store.documents.finder import Candidate, Finder
from clew.graph_store.folding import fold
from clew.graph_store.space import Space

_SEARCHED = 15
_ENDS = 3
_CLOSE = 0.3
"""The cosine from which code can be an end of the way without holding its words."""
_MISMATCH = 8.0
"""What a worse match for an end costs, in hops."""
_MOST = 7
"""Helpers are added to a way until it has so many passages."""
_RELATED = 0.12


def flow(space: Space, embedder: Embedder, text: str) -> Flow | None:
    asked = way(text)
    if asked is None or not (starts := _places(space, embedder, asked.start)):
        return None
    ends = _places(space, embedder, asked.end) if asked.end else {}
    calls = Calls(Finder(space))
    spine = calls.path(starts, ends) if asked.end else [Hop(min(starts, key=starts.__getitem__))]
    if not spine:
        return None
    is_enough = len(spine) > 2 and not asked.what
    beside = {} if is_enough else calls.helpers([hop.key for hop in spine])
    subject = question(space, embedder, f"{asked.what} {asked.start}")
    relevance = {
        each.key: each.cosine + subject.share(each.held) / 4
        for each in Finder(space).nearest(subject.probe, 0, keys=beside)
    }
    hops = [*spine, *_related(beside, relevance, _MOST - len(spine))]
    hits = fetch(space, (hop.key for hop in hops))
    if len(hits) < max(2, len(hops)):
        return None
    return _told(list(_in_order(spine, hops[len(spine) :], hits)), hits)


def _places(space: Space, embedder: Embedder, words: str) -> dict[str, float]:
    """The passages of code that these words may mean, each with its cost."""
    asked = question(space, embedder, words)

    def fit(each: Candidate) -> float:
        defined = max(each.about.values(), default=0.0)
        in_path = asked.share(terms(each.context.replace("_", " ")))
        is_test = "test" in terms(each.context) and "test" not in asked.words
        return each.cosine + (asked.share(each.held) + in_path + defined - 2 * is_test) / 3

    found = Finder(space).nearest(asked.probe, _SEARCHED, asked.phrases)
    fits = {each.key: fit(each) for each in found if each.held or each.cosine >= _CLOSE}
    code = {each.key for each in found if each.kind == "code"}
    ranked = sorted(fits, key=lambda key: -fits[key])
    if code.isdisjoint(ranked[:_ENDS]):
        return {}
    best = [key for key in ranked if key in code][:_ENDS]
    return {key: _MISMATCH * (fits[best[0]] - fits[key]) for key in best}


def _related(beside: Mapping[str, Hop], relevance: Mapping[str, float], room: int) -> list[Hop]:
    """The helpers that bear most on the question, each with those through which it is used."""
    chosen: dict[str, Hop] = {}
    for key in sorted(relevance, key=lambda key: -relevance[key]):
        chain, last = {}, key
        while last in beside and last not in chosen:
            chain[last] = beside[last]
            last = beside[last].source
        if relevance[key] >= _RELATED and len(chosen) + len(chain) <= room:
            chosen |= chain
    return list(chosen.values())


def _in_order(
    spine: Sequence[Hop], beside: Sequence[Hop], hits: Mapping[str, Hit]
) -> Iterator[Hop]:
    """Helpers follow their user as in its text, but the end's other files lead up to it."""

    def under(key: str) -> Iterator[Hop]:
        text = fold(unhumped(hits[key].text))
        used = [hop for hop in beside if hop.source == key]
        for hop in sorted(used, key=lambda hop: (text.find(fold(hop.name)), hop.key)):
            yield hop
            yield from under(hop.key)

    for hop in spine:
        helpers = list(under(hop.key))
        elsewhere = [each for each in helpers if hits[each.key].document != hits[hop.key].document]
        leading = elsewhere if hop is spine[-1] and hop.source else []
        yield from (*reversed(leading), hop, *(each for each in helpers if each not in leading))


def _told(hops: Sequence[Hop], stored: Mapping[str, Hit]) -> Flow:
    hits, steps, lines = list[Hit](), list[Step](), list[str]()
    for rank, hop in enumerate(hops):
        via = Via(hop.source, hop.name) if hop.source else None
        hits.append(replace(stored[hop.key], score=round(1 - rank / len(hops), 4), via=via))
    for file, group in groupby(hops, key=lambda hop: stored[hop.key].document):
        said = "; ".join(_describe(hop, stored) for hop in group)
        lines.append(f"{len(lines) + 1}. {file}: {said}")
        thought = "Where does it go next?" if steps else "Where does it start?"
        steps.append(Step(stage=STAGE, thought=thought, action=f"read {file}", observation=said))
    files = tuple(dict.fromkeys(hit.document for hit in hits))
    return Flow(tuple(hits), tuple(steps), files=files, text="\n".join(lines))


def _describe(hop: Hop, stored: Mapping[str, Hit]) -> str:
    hit = stored[hop.key]
    place = hit.title or "top level"
    place += f" (lines {hit.lines[0]}-{hit.lines[1]})" if hit.lines else ""
    if not hop.source or hop.how == "beside":
        return place
    other = stored[hop.source]
    return f"{place}, {'used by' if hop.how == 'used' else 'uses'} {other.title or other.document}"
