"""The memory of one user in one space: their messages as said, and the facts that index them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from clew.agent.english import Analysis
from clew.agent.english.phrases import own_things
from clew.agent.english.terms import said_terms, terms
from clew.agent.memory import keeping
from clew.agent.memory.answering import answer
from clew.agent.memory.cues import ids_of
from clew.agent.memory.finding import Line, Search
from clew.agent.memory.listening import Heard
from clew.agent.memory.results import Kept, Reading, Recollection, Substitution
from clew.agent.memory.understanding import readings
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.said import Said, Turn
from clew.graph_store.ledger import ALL, Ledger, ended_cue
from clew.graph_store.space import Space
from clew.graph_store.told import Told

CONFIDENT = 0.7
"""A reading, or an answer that something is done with, must be likelier than this."""


class Memory:
    """Cheap to make. Times carry a zone."""

    def __init__(self, space: Space, user: str, embedder: Embedder) -> None:
        self._ledger, self._said, self._embedder = Ledger(space, user), Said(space, user), embedder

    @cached_property
    def embedders(self) -> set[str]:
        """Those that made the vectors of the user's statements; none if they have made none."""
        return self._said.embedders()

    def understand(self, text: str, heard: Sequence[Heard], now: datetime) -> list[Reading]:
        """Writes nothing."""
        return readings(
            text, heard, now, lambda link: len(self._ledger.cued([f"link:{link}"], 9).facts)
        )

    def keep(self, reading: Reading, turn: str, now: datetime) -> Kept:
        return self._ledger.changing(lambda it: keeping.keep(it, reading.facts, turn, now))

    def record(
        self, turn: str, conversation: str, text: str, at: datetime, states: bool
    ) -> dict[str, Any]:
        """A message's searchable copy. Only one that states something is read for answers."""
        words = terms(text) + said_terms(text, at)
        record = self._said.record(turn, words, at, conversation=conversation, text=text)
        if states:
            vector = self._embedder.embed([text])[0].tolist()
            record |= {"vector": vector, "embedder": self._embedder.name}
        return record

    def recall(self, question: str, now: datetime, premise: str = "") -> Recollection:
        """`premise` is what the question's own message states."""
        search = Search(question, self._said, self._ledger, now)
        search.run(self._embedder if self.embedders or self._ledger.newest(1) else None)
        turn = Turn("", premise, "", now.isoformat(), now.timestamp(), 0, states=True)
        return answer(question, search, self._ledger, Line(turn, 0, premise) if premise else None)

    def substitutions(self, analysis: Analysis, now: datetime) -> list[Substitution]:
        """The phrases of a question, such as "my home town", that stand for told names."""
        text, taken = analysis.text, list[Substitution]()
        for start, end in own_things(analysis):
            if all(end <= each.start for each in taken) and terms(f"{text[:start]} {text[end:]}"):
                found = self.recall(f"What is {text[start:end]}?", now)
                taken += [Substitution(start, end, found)] * (found.confidence > CONFIDENT)
        return taken[::-1]

    def described(self, words: str, now: datetime) -> tuple[list[Told], Recollection]:
        """What "forget" and these words would be aimed at: the facts, with their earlier values and
        with what is said of anyone whom they name, and the words of the messages."""
        tries = (self.recall(each, now) for each in (f"forget {words}", f"What is {words}?"))
        found = next((each for each in tries if each.confidence > CONFIDENT), Recollection())
        facts = new = [each.facts[-1] for each in found.answers if each.facts]
        named = {ids_of(fact)[1] for fact in facts if fact.nominal}
        facts = facts + [f for f in self._ledger.cued(named, ALL).facts if ids_of(f)[0] in named]
        while new := self._ledger.cued((ended_cue(fact.id) for fact in new), ALL).facts:
            facts += new
        values = {(ids_of(fact), fact.topic) for fact in facts}
        alike = self._ledger.cued((ids[1] for ids, _ in values), ALL).facts
        return facts + [fact for fact in alike if (ids_of(fact), fact.topic) in values], found

    def facts(self, limit: int = 50) -> list[Told]:
        """Newest first."""
        return self._ledger.newest(min(limit, ALL))

    def get(self, id: str) -> Told | None:
        return next(iter(self._ledger.by_id([id])), None)

    def forget(self, ids: Iterable[str]) -> list[Told]:
        """Delete these facts, and return them. What they superseded stays in the past."""
        ids = set(ids)
        return self._ledger.changing(lambda it: keeping.forget(it, ids)) if ids else []

    def forget_turns(self, turns: Iterable[str]) -> list[Told]:
        """Drop these sources. Returns the facts that had no other, which are deleted.

        What those superseded holds again.
        """
        turns = set(turns)
        return self._ledger.changing(lambda it: keeping.forget_turns(it, turns)) if turns else []

    def forget_all(self) -> list[Told]:
        return self.forget(fact.id for fact in self.facts(ALL))

    def forget_words(self, turns: Iterable[str] | None) -> None:
        """Delete the searchable copies of these messages, or of all."""
        self._said.forget(turns)
