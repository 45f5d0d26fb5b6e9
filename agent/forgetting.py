"""Forgetting: a fact goes with every turn that gave it away, and a turn with all that it taught."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from clew.agent.dialogue.gist import Gist, read_gist
from clew.agent.knowledge import View
from clew.agent.language.syntax.analysis import Analysis
from clew.agent.learning.verdicts import Memo
from clew.agent.results import Result
from clew.graph_store.errors import UserError
from clew.graph_store.told import Told
from clew.graph_store.turns import TurnRecord, find_turn, latest_turns, turns_holding

FORGOTTEN = "(forgotten)"
_ALL = 10**9


@dataclass(frozen=True)
class Forgotten:
    """How much was removed."""

    facts: int = 0
    turns: int = 0

    @property
    def text(self) -> str:
        counts = {"fact": self.facts, "turn": self.turns}
        gone = [f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n]
        return f"Forgotten: {' and '.join(gone)}." if gone else "I hold nothing like that."


class Forgetting:
    """For one user. Turns go before facts, so a request that was cut short can be made again."""

    def __init__(self, view: View) -> None:
        self._view, self._space, self._user = view, view.space, view.user

    def fact(self, id: str) -> Forgotten:
        told = self._view.memory.get(id)
        if told is None:
            raise UserError(
                f"User {self._user!r} has told no fact {id!r}. `clew memory` lists them."
            )
        return self._remove([told], [])

    def about(self, analysis: Analysis, start: int, end: int) -> Forgotten:
        return self._remove(self._view.memory.matching(analysis, start, end), [])

    def all_told(self) -> Forgotten:
        return self._remove(self._view.memory.facts(_ALL), [])

    def turn(self, id: str) -> Forgotten:
        """With the facts that it stated or answered from."""
        turn = find_turn(self._space, self._user, id)
        told = map(self._view.memory.get, read_gist(turn.gist, turn.question).told)
        return self._remove([each for each in told if each], [turn])

    def retract(self, id: str) -> Forgotten:
        """As though the turn had not been: a fact that was also told in another stays."""
        return self._remove_turns([find_turn(self._space, self._user, id)])

    def conversation(self, id: str) -> Forgotten:
        return self._remove_turns(latest_turns(self._space, self._user, id, _ALL))

    def user(self) -> Forgotten:
        self._view.library.forget_user()
        turns = self._view.learning.erase(self._user, None)
        self._clear_caches()
        return Forgotten(len(self._view.memory.forget_all()), turns)

    def _remove_turns(self, turns: Sequence[TurnRecord]) -> Forgotten:
        ids, memory = {turn.id for turn in turns}, self._view.memory
        orphans = [fact for fact in memory.facts(_ALL) if ids.issuperset(fact.turns)]
        return self._remove(orphans, turns, as_sources=ids)

    def _remove(
        self, facts: Sequence[Told], turns: Sequence[TurnRecord], as_sources: Collection[str] = ()
    ) -> Forgotten:
        """A turn that is still the source of some other fact leaves a stub in its place."""
        memory, gone = self._view.memory, {fact.id for fact in facts}
        kept = [fact for fact in memory.facts(_ALL) if fact.id not in gone]
        found = {turn.id: turn for turn in (*turns, *self._tainted(facts, kept))}
        found |= {turn.id: turn for turn in self._quoting(found)}
        needed = {id for fact in kept for id in fact.turns}.difference(as_sources)
        if found:
            self._view.library.forget_turns(found)
            stubs = [stub(turn) for turn in found.values() if turn.id in needed]
            self._view.learning.erase(self._user, list(found), stubs)
        memory.forget_turns(as_sources)
        memory.forget(gone)
        self._clear_caches()
        return Forgotten(len(gone), len(found))

    def _tainted(self, facts: Sequence[Told], kept: Sequence[Told]) -> Iterator[TurnRecord]:
        """The turns that stated or used the facts, or that speak of what only they knew."""
        marks = [mark for fact in facts for mark in (fact.id, *fact.turns)]
        shared = {part.thing.name.casefold() for fact in kept for part in fact.parts}
        values = {
            value for fact in facts for value in fact.values if value.casefold() not in shared
        }
        spoken = re.compile(
            "|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in values) or "$^", re.I
        )
        for turn in turns_holding(self._space, self._user, [*marks, *values]) if facts else ():
            result, gist = Result.model_validate_json(turn.result), turn.gist or ""
            is_marked = any(f.id in gist + turn.result or turn.id in f.turns for f in facts)
            from_elsewhere = result.status == "answered" and (
                result.cypher or any(each.cited for each in result.passages)
            )
            if is_marked or (not from_elsewhere and any(map(spoken.search, _words(result)))):
                yield turn

    def _quoting(self, turns: Collection[str]) -> list[TurnRecord]:
        """The turns that list one of these among their passages."""
        found = turns_holding(self._space, self._user, turns) if turns else []
        return [
            turn
            for turn in found
            if any(each.id in turns for each in Result.model_validate_json(turn.result).passages)
        ]

    def _clear_caches(self) -> None:
        if self._view.chat:
            self._view.chat.forget()


def stub(turn: TurnRecord) -> TurnRecord:
    """The turn with nothing left but its id and its time."""
    result = Result(
        turn=turn.id,
        question=FORGOTTEN,
        conversation=turn.conversation,
        at=turn.at,
        status="noted",
        text=FORGOTTEN,
    )
    blank = Memo({}, ()).to_json(), Gist().to_json()
    return replace(
        turn, question=FORGOTTEN, result=result.model_dump_json(), readings=blank[0], gist=blank[1]
    )


def _words(result: Result) -> Iterable[str]:
    steps = (text for step in result.steps for text in (step.thought, step.observation))
    return (result.question, result.text, *steps, *(each.text for each in result.interpretations))
