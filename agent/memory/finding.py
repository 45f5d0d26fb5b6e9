"""Finds the user's own sentences that bear on a question: by words, by meaning, and along facts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from clew.agent.english.sentences import sentences
from clew.agent.english.terms import asked_terms, terms
from clew.agent.memory.cues import ids_of, topic_cue, word_cues
from clew.agent.models.embedding import Embedder, Vectors, local_embedder
from clew.agent.results import Passage
from clew.graph_store.documents.said import Said, Turn
from clew.graph_store.ledger import Ledger, turn_cue
from clew.graph_store.told import USER, Told

_SEARCHED, _COMPARED, _FOLLOWED, _FACTS = 14, 70, 4, 30
"""So many messages, so many of their sentences, the best of those, and facts for each cue."""
_HOPS = 2
_WORDS = 0.3
"""The weight of having all the question's words, beside 1 for having its meaning."""
_STEP = 0.08
"""What a sentence loses against the one that led to it."""
_SHORT = 160
_ROOM = 850
"""In characters: a message that is read whole, and all that is read."""
_LISTED = 0.3
_ASKED = 0.3
"""What a user merely asked is listed behind what they stated, and is never read."""


@dataclass(frozen=True)
class Line:
    """A sentence, or a short message."""

    turn: Turn
    place: int
    text: str
    score: float = 0.0
    facts: tuple[Told, ...] = ()


class Search:
    def __init__(self, question: str, said: Said, ledger: Ledger, now: datetime) -> None:
        self._question, self._said, self._ledger = question, said, ledger
        self._terms = asked_terms(question, now)
        self._turns: dict[str, Turn] = {}
        self._lines: dict[tuple[str, int], Line] = {}
        self.facts: dict[str, Told] = {}

    def run(self, embedder: Embedder | None) -> None:
        """Without an embedder it only looks for the words, as where nothing was ever stated."""
        vector = embedder.embed([self._question])[0].tolist() if embedder else None
        name = embedder.name if embedder else ""
        self._take(self._said.search(self._terms, vector, name, _SEARCHED))
        if embedder is None:
            return
        cues = {*map(turn_cue, self._turns), *word_cues(self._question)}
        leads: dict[str, float] = {}
        for _ in range(_HOPS + 1):
            self._follow(cues, leads)
            leads = {}
            for line in self._best()[:_FOLLOWED][::-1]:
                leads |= dict.fromkeys(_onward(self._facts_in(line)), line.score - _STEP)
            cues = set(leads)

    def read(self) -> list[Line]:
        """As many of the best as there is room for, in the order in which they were said."""
        chosen, room = list[Line](), _ROOM
        for line in self._best():
            if len(line.text) <= room or not chosen:
                chosen.append(replace(line, facts=self._facts_in(line)))
                room -= len(line.text)
        return sorted(chosen, key=lambda line: (line.turn.seconds, line.place))

    def passages(self) -> Iterator[Passage]:
        scores = {line.turn.id: line.score for line in self._best()[::-1]}
        for turn in self._turns.values():
            score = scores.get(turn.id, _ASKED * turn.held / max(len(self._terms), 1))
            if turn.held or score >= _LISTED or turn.id in scores:
                yield Passage(
                    id=turn.id,
                    text=turn.text,
                    source=turn.conversation,
                    speaker=self._said.user,
                    at=datetime.fromisoformat(turn.at),
                    score=round(min(max(score, 0), 1), 4),
                )

    def _best(self) -> list[Line]:
        return sorted(self._lines.values(), key=lambda line: (-line.score, -line.turn.seconds))

    def _take(self, turns: Iterable[Turn]) -> None:
        new = {turn.id: turn for turn in turns if turn.id not in self._turns}
        self._turns |= new
        lines = [
            Line(turn, place, text.strip(), _WORDS * self._share(text))
            for turn in new.values()
            if turn.states
            for place, text in enumerate(
                sentences(turn.text) if turn.text[_SHORT:] else [turn.text]
            )
        ]
        for line in sorted(lines, key=lambda line: -line.score)[:_COMPARED]:
            meaning = float(_vector(line.text) @ _vector(self._question))
            self._lines[line.turn.id, line.place] = replace(line, score=line.score + meaning)

    def _share(self, text: str) -> float:
        return len({*terms(text)}.intersection(self._terms)) / max(len(self._terms), 1)

    def _follow(self, cues: set[str], leads: dict[str, float]) -> None:
        """Take in the messages behind these cues, and those on either side of the best."""
        found = self._ledger.cued(cues, _FACTS).facts
        self.facts |= {fact.id: fact for fact in found}
        missing = [fact for fact in found if fact.turn not in self._turns][: 2 * _SEARCHED]
        best = {line.turn.id: line.score for line in self._best()[:_FOLLOWED][::-1]}
        turns, beside = self._said.around([fact.turn for fact in missing], [*best])
        self._take(turns)
        # A message that was forgotten for one fact leaves the words of its others.
        orphans = [fact for fact in found if not self._turns.keys() & {fact.turn}]
        for id in {fact.turn for fact in orphans if fact in missing and fact.learned}:
            own = [fact for fact in orphans if fact.turn == id][::-1]
            at, text = own[0].learned or datetime.min, " ".join(f"{fact.quote}." for fact in own)
            self._take([Turn(id, text, "", at.isoformat(), at.timestamp(), 0, states=True)])
        for key, line in self._lines.items():
            led = (leads.get(cue, -1) for fact in self._facts_in(line) for cue in fact.cues)
            near = (
                best[id] - 2 * _STEP
                for id in beside.get(line.turn.id, ())
                if len(line.text) < _SHORT
            )
            self._lines[key] = replace(line, score=max([line.score, *led, *near]))

    def _facts_in(self, line: Line) -> tuple[Told, ...]:
        own = [fact for fact in self.facts.values() if line.turn.id in fact.turns]
        if line.text == line.turn.text:
            return tuple(own)
        return tuple(
            f
            for f in own
            if stands_in(f.object, line.text)
            and (f.subject == USER or f.link or stands_in(f.subject, line.text))
        )


def stands_in(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name.removeprefix('your '))}(?!\w)", text, re.I))


def _onward(facts: Iterable[Told]) -> Iterator[str]:
    """To what else is said of the same things, and to their earlier and later values."""
    for fact in facts:
        yield from {*ids_of(fact), topic_cue(fact)} - {USER}
        yield from word_cues(fact.relation if fact.nominal else "")


@lru_cache(maxsize=5_000)
def _vector(text: str) -> Vectors:
    vector: Vectors = local_embedder().embed([text])[0]
    return vector
