"""One search, over the passages and the user's own turns."""

from dataclasses import replace
from datetime import datetime

from clew.agent.documents.asking import Asked
from clew.agent.documents.findings import Findings, Hit, Mode
from clew.agent.documents.hits import fetch, label
from clew.agent.documents.hopping import Ranked, rank
from clew.agent.documents.remembering import is_question, recall
from clew.agent.documents.terms import asked_terms
from clew.agent.documents.vectors import vector_of
from clew.agent.models.embedding import Embedder
from clew.agent.results import Step
from clew.graph_store.documents.finder import Finder
from clew.graph_store.documents.said import Said
from clew.graph_store.space import Space

STAGE = "retrieve"
_TURNS_AMONG_PASSAGES = 3
_AHEAD_OF_QUESTIONS = 5
"""So many passages come before anything that the user merely asked."""
_NAMED_IN_TRACE = 3


def search(
    space: Space, user: str, embedder: Embedder, text: str, limit: int, mode: Mode
) -> Findings:
    if limit < 1 or not text.strip():
        return Findings()
    said = Said(space, user)
    embedders = said.embedders()
    by_meaning = mode != "text" and bool(space.passages or embedder.name in embedders)
    asked = question(space, embedder, text, by_words=mode != "vector", by_meaning=by_meaning)
    passages = _passages(space, embedder, asked, limit, mode) if space.passages else Findings()
    most = max(limit - len(passages.hits), _TURNS_AMONG_PASSAGES)
    turns = recall(said, asked, embedder.name, most)
    if passages.hits:
        ceiling = passages.hits[:_AHEAD_OF_QUESTIONS][-1].score
        turns = [
            replace(t, score=min(t.score, ceiling)) if is_question(t.text) else t for t in turns
        ]
    steps = [*passages.steps]
    if turns:
        steps.append(_step("What did the user say before?", "search the past turns", turns))
    if others := embedders - {embedder.name}:
        note = (
            f"Those that {min(others)} embedded are found only by their words, until `clew embed`."
        )
        steps.append(Step(stage=STAGE, thought="Can all past turns be compared?", observation=note))
    hits = sorted((*passages.hits, *turns), key=lambda hit: -hit.score)
    return Findings(tuple(hits[:limit]), tuple(steps))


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
    return Findings(tuple(hits.values()), tuple(steps[: 1 + _NAMED_IN_TRACE]))


def _step(thought: str, action: str, hits: list[Hit]) -> Step:
    found = "; ".join(map(label, hits[:_NAMED_IN_TRACE])) or "nothing"
    return Step(stage=STAGE, thought=thought, action=action, observation=found, results=len(hits))
