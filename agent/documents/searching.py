"""One search of the passages."""

from dataclasses import replace
from datetime import datetime

from clew.agent.documents.asking import Asked
from clew.agent.documents.findings import Findings, Hit, Mode
from clew.agent.documents.hits import fetch, label
from clew.agent.documents.hopping import Ranked, rank
from clew.agent.documents.vectors import vector_of
from clew.agent.english.terms import asked_terms
from clew.agent.models.embedding import Embedder
from clew.agent.results import Step
from clew.graph_store.documents.finder import Finder
from clew.graph_store.space import Space

STAGE = "retrieve"
_NAMED_IN_TRACE = 3


def search(space: Space, embedder: Embedder, text: str, limit: int, mode: Mode) -> Findings:
    if limit < 1 or not text.strip() or not space.passages:
        return Findings()
    asked = question(space, embedder, text, by_words=mode != "vector", by_meaning=mode != "text")
    return _passages(space, embedder, asked, limit, mode)


def question(
    space: Space, embedder: Embedder, text: str, *, by_words: bool = True, by_meaning: bool = True
) -> Asked:
    words = asked_terms(text, datetime.now().astimezone()) if by_words else []
    rarities = Finder(space).rarities(words) if words and space.passages else {}
    return Asked(text, words, rarities, vector_of(space, embedder, text)[0] if by_meaning else None)


def _passages(space: Space, embedder: Embedder, asked: Asked, limit: int, mode: Mode) -> Findings:
    finder = Finder(space)
    if mode == "graph":
        ranked = rank(finder, embedder, asked, limit)
    else:
        found = finder.nearest(asked.probe, limit)
        scores = (c.words / (c.words + 5) if mode == "text" else max(c.cosine, 0) for c in found)
        ranked = [Ranked(each.key, score) for each, score in zip(found, scores, strict=True)]
    ranked = sorted(ranked, key=lambda each: -each.score)[:limit]
    stored = fetch(space, {r.key for r in ranked} | {r.via.key for r in ranked if r.via})
    hits = {
        each.key: replace(stored[each.key], score=round(each.score, 4), via=each.via)
        for each in ranked
        if each.key in stored
    }
    direct = [hit for hit in hits.values() if not hit.via]
    steps = [_step(asked.text, "search the passages", direct)]
    for each in ranked:
        if each.via and each.via.entity and each.key in hits and each.via.key in stored:
            action = f"follow {each.via.entity} from {label(stored[each.via.key])}"
            steps.append(_step(each.asked, action, [hits[each.key]]))
    return Findings(
        tuple(hits.values()), tuple(steps[: 1 + _NAMED_IN_TRACE]), asked.rarities, space.passages
    )


def _step(thought: str, action: str, hits: list[Hit]) -> Step:
    found = "; ".join(map(label, hits[:_NAMED_IN_TRACE])) or "nothing"
    return Step(stage=STAGE, thought=thought, action=action, observation=found, results=len(hits))
