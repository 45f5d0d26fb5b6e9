"""The passages at hand for one question, and what the reader finds in them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clew.agent.documents.answering.answers import STAGE, Lead, Search
from clew.agent.documents.answering.expecting import expected, fits, trimmed
from clew.agent.documents.answering.naming import NAMED, TITLED, aboutness, stems
from clew.agent.documents.answering.showing import shown
from clew.agent.documents.answering.wording import Wording, names, spelled
from clew.agent.documents.findings import Findings, Hit
from clew.agent.models.reading import reader
from clew.agent.models.reranking import reranker
from clew.agent.results import Step
from clew.graph_store.folding import fold

SURE = 6.0
_SEARCHES = 4
_RANKED = 8
_READ = 4
_CEILING = 12.0
_MISFIT = 12.0
_RELEVANCE = 0.6
_ABOUT = 8.0


class Desk:
    def __init__(self, question: str, search: Search, first: Findings) -> None:
        self._search, self._first = search, first.hits
        self._found: dict[str, Sequence[Hit]] = {}
        self._hits = {hit.key: hit for hit in first.hits}
        self._named = stems(question)
        self._leads: dict[tuple[str, str], list[Lead]] = {}

    def ask(self, parts: Wording) -> list[Lead]:
        """Best first. It searches only if no passage at hand is on the subject and sure."""
        titled = [hit for hit in self._hits.values() if self.about(parts, hit) >= TITLED]
        leads = self.read(parts, titled)
        if leads and leads[0].score >= SURE:
            return leads
        return self.read(parts, self.passages(parts))

    def passages(self, parts: Wording) -> list[Hit]:
        """Those found for these words, and those at hand that have their names."""
        query = f"{spelled(parts)}?"
        if query not in self._found and len(self._found) < _SEARCHES:
            self._found[query] = self._search(query).hits
            self._hits |= {hit.key: hit for hit in self._found[query]}
        found = {hit.key: hit for hit in self._found.get(query, ())}
        found |= {hit.key: hit for hit in self.at_hand(parts)}
        return sorted(found.values(), key=lambda hit: -self.about(parts, hit))

    def at_hand(self, parts: Wording) -> list[Hit]:
        named = [hit for hit in self._hits.values() if self.about(parts, hit) >= NAMED]
        return sorted(named, key=lambda hit: -self.about(parts, hit))

    def about(self, parts: Wording, hit: Hit) -> float:
        return max((aboutness(name, hit) for name in names(parts)), default=NAMED)

    def read(self, parts: Wording, hits: Sequence[Hit]) -> list[Lead]:
        question, hits = f"{spelled(parts)}?", hits[:_RANKED]
        relevance = reranker().scores(question, [shown(hit) for hit in hits])
        priors = [
            _RELEVANCE * (min(score, 5) - 5) + _ABOUT * (self.about(parts, hit) - TITLED)
            for hit, score in zip(hits, relevance, strict=True)
        ]
        ranked = sorted(zip(priors, hits, strict=True), key=lambda each: -each[0])[:_READ]
        leads = [
            replace(lead, score=lead.score + prior)
            for prior, hit in ranked
            for lead in self.spans(parts, hit)
        ]
        return sorted(leads, key=lambda lead: -lead.score)

    def spans(self, parts: Wording, *hits: Hit) -> list[Lead]:
        """In these passages, read as one text."""
        key = f"{spelled(parts)}?", "\n".join(map(shown, hits))
        if key not in self._leads:
            self._leads[key] = list(self._spans(*key, parts, hits))
        return self._leads[key]

    def _spans(
        self, question: str, text: str, parts: Wording, hits: tuple[Hit, ...]
    ) -> Iterator[Lead]:
        kind, taken = expected(parts), list[tuple[int, int]]()
        named = self._named | stems(question)
        action = "read " + " and ".join(hit.title or hit.id for hit in hits)
        for span in reader().read(question, text):
            found = trimmed(span.text, kind)
            echo = stems(found) <= named or any(fold(found) == fold(n) for n in names(parts))
            if any(span.start < end and start < span.end for start, end in taken):
                continue
            if suits := fits(found, kind) or echo:
                taken.append((span.start, span.end))
            if not echo:
                score = min(span.score, _CEILING + span.score / 10) - _MISFIT * (not suits)
                step = Step(stage=STAGE, thought=question, action=action, observation=found)
                yield Lead(found, score, hits, (step,))
