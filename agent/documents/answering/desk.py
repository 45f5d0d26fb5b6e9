"""The passages at hand for one question, and what the reader finds in them."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.documents.answering.answers import SURE, Lead, Search
from clew.agent.documents.answering.naming import NAMED, TITLED, aboutness, is_title
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.showing import concerning, excerpt, shown
from clew.agent.documents.answering.weighing import Asking
from clew.agent.documents.answering.wording import Wording, asked, names, spelled
from clew.agent.documents.findings import Findings, Hit
from clew.agent.models.reading import reader
from clew.agent.models.reranking import reranker

_SEARCHES = 4
_READINGS = 24
"""For one question, however it is worded."""
_RANKED = 6
_READ = 3
_ROOM = 1_300
"""In characters: about what the reader takes at once."""
_GLANCE = 600
_ENOUGH = 2.0
_RELEVANCE = 0.6
_ABOUT = 6.0
_HOPELESS = -10.0


class Desk:
    def __init__(self, question: Wording, search: Search, first: Findings) -> None:
        self.first = first.hits
        self._question, self._search = question, search
        self._found: dict[str, Sequence[Hit]] = {spelled(question): first.hits}
        self._hits = {hit.key: hit for hit in first.hits}
        self._leads: dict[tuple[str, ...], list[Lead]] = {}
        self._relevance: dict[tuple[str, str], float] = {}

    def ask(self, parts: Wording) -> list[Lead]:
        """Best first. It searches only if no passage at hand is on the subject and says so."""
        titled = [hit for hit in self.at_hand(parts) if self.about(parts, hit) >= TITLED]
        leads = self.read(parts, titled)
        if leads and leads[0].score >= _ENOUGH:
            return leads
        return self.read(parts, self.passages(parts))

    def passages(self, parts: Wording) -> list[Hit]:
        """Those found for these words, and those at hand that have their names."""
        query = spelled(parts)
        if query not in self._found and len(self._found) <= _SEARCHES:
            self._found[query] = self._search(f"{query}?").hits
            self._hits |= {hit.key: hit for hit in self._found[query]}
        found = {hit.key: hit for hit in (*self._found.get(query, ()), *self.at_hand(parts))}
        return sorted(found.values(), key=lambda hit: -self.about(parts, hit))

    def at_hand(self, parts: Wording) -> list[Hit]:
        named = [hit for hit in self._hits.values() if self.about(parts, hit) >= NAMED]
        return sorted(named, key=lambda hit: -self.about(parts, hit))

    def about(self, parts: Wording, hit: Hit) -> float:
        return max((aboutness(name, hit) for name in names(parts)), default=NAMED)

    def under(self, name: str) -> list[Hit]:
        """The passages at hand that have it as their title."""
        return [hit for hit in self._hits.values() if is_title(name, hit)]

    def read(self, parts: Wording, hits: Sequence[Hit]) -> list[Lead]:
        """Best first: the likeliest passages one by one, until the rest could do no better."""
        wanted = roots(asked(parts))
        ranked = [(self.promise(parts, hit), hit) for hit in hits[:_RANKED]]
        leads: list[Lead] = []
        for prior, hit in sorted(ranked, key=lambda each: -each[0])[:_READ]:
            if prior < _HOPELESS or any(lead.score > prior + SURE + 1 for lead in leads):
                break
            text = shown(hit)
            if self.about(parts, hit) < TITLED:
                text = concerning(text, names(parts))
            leads += self._spans(parts, excerpt(text, wanted, _ROOM), (hit,), prior)
        return sorted(leads, key=lambda lead: -lead.score)

    def read_together(self, parts: Wording, one: Hit, other: Hit, cost: float) -> list[Lead]:
        """As one text, in which the first passage leads to the second."""
        wanted = roots(asked(parts))
        texts = (
            excerpt(shown(one), wanted | roots(other.title), _ROOM // 2),
            excerpt(shown(other), wanted, _ROOM // 2),
        )
        prior = max(self.promise(parts, hit) for hit in (one, other)) - cost
        return (
            self._spans(parts, "\n".join(texts), (one, other), prior) if prior > _HOPELESS else []
        )

    def promise(self, parts: Wording, hit: Hit) -> float:
        """What a passage adds to the score of any answer in it: about 0 at best."""
        key = question, _ = asked(parts), hit.key
        if key not in self._relevance:
            text = excerpt(shown(hit), roots(question), _GLANCE)
            self._relevance[key] = reranker().scores(question, [text])[0]
        about = min(self.about(parts, hit), TITLED) if names(parts) else TITLED
        exact = self.about(parts, hit) > TITLED
        return _RELEVANCE * (min(self._relevance[key], 5) - 5) + _ABOUT * (about - TITLED) + exact

    def _spans(self, parts: Wording, text: str, hits: tuple[Hit, ...], prior: float) -> list[Lead]:
        key = asked(parts), *(hit.key for hit in hits)
        if key not in self._leads and len(self._leads) < _READINGS:
            asking = Asking(parts, self._question, self.under)
            self._leads[key] = list(asking.leads(reader().read(key[0], text), text, hits))
        return [replace(lead, score=lead.score + prior) for lead in self._leads.get(key, ())]
