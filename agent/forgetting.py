"""Forgetting: a fact goes with every turn that gave it away, and a turn with all that it taught."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.dialogue.gist import Gist, read_gist
from clew.agent.dialogue.targets import IDLE
from clew.agent.english import analyse
from clew.agent.english.analysis import Analysis
from clew.agent.english.terms import terms
from clew.agent.knowledge import View
from clew.agent.learning.verdicts import Memo
from clew.agent.memory.results import Recollection
from clew.agent.results import Result
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.told import Told
from clew.graph_store.turns import TurnRecord, find_turn, latest_turns, rewrite_turns, turns_holding

FORGOTTEN = "(forgotten)"
_ALL = 10**9
_MINE = frozenset(("i", "my", "me", "we", "our", "im"))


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
    """For one user."""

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
        """The facts that the words describe, and the messages that hold them. A description, such
        as "where I live", takes messages only if it fits no fact, and only those in its person."""
        tokens, facts, said = analysis.tokens[start:end], list[Told](), Recollection()
        is_mine = any(token.lemma in _MINE for token in tokens)
        if is_mine or any(
            t.tag[0] in "VW" or t.tag == "POS" for t in tokens if t.lemma not in IDLE
        ):
            asked = analysis.span(start + (tokens[0].lemma in IDLE), end)
            facts, said = self._view.memory.described(asked, datetime.now().astimezone())
        words = {*terms(" ".join(t.text for t in tokens if t.lemma not in IDLE and t.tag != "MD"))}
        if not words or said.answers:
            values = [each.name for each in said.answers]
            return self._remove(facts, self._turns(said.sources), values=values)

        def holds(text: str) -> bool:
            parts = re.split(r"(?<=[.!?]) ", text)
            own = (p for p in parts if not is_mine or _MINE & {*fold(p).split()})
            return any(words <= {*terms(part)} for part in own)

        turns = latest_turns(self._space, self._user, None, _ALL)
        turns = [turn for turn in turns if holds(turn.question) and not _is_public(turn)]
        quoting = [fact for fact in self._view.memory.facts(_ALL) if holds(fact.quote)]
        return self._remove([*facts, *quoting], turns)

    def all_told(self) -> Forgotten:
        return self._remove(self._view.memory.facts(_ALL), [])

    def turn(self, id: str) -> Forgotten:
        """With the facts that it stated, and the facts and messages that it answered from."""
        turn = find_turn(self._space, self._user, id)
        sources = read_gist(turn.gist, turn.question).told
        facts = filter(None, map(self._view.memory.get, sources))
        return self._remove([*facts], [turn, *self._turns(sources)])

    def retract(self, id: str) -> Forgotten:
        """As though the turn had not been: a fact that was also told in another stays."""
        return self._remove_turns([find_turn(self._space, self._user, id)])

    def conversation(self, id: str) -> Forgotten:
        return self._remove_turns(latest_turns(self._space, self._user, id, _ALL))

    def user(self) -> Forgotten:
        self._view.memory.forget_words(None)
        turns = self._view.learning.erase(self._user, None)
        self._clear_caches()
        return Forgotten(len(self._view.memory.forget_all()), turns)

    def _turns(self, ids: Collection[str]) -> list[TurnRecord]:
        return [each for each in turns_holding(self._space, self._user, ids) if each.id in ids]

    def _remove_turns(self, turns: Sequence[TurnRecord]) -> Forgotten:
        ids, memory = {turn.id for turn in turns}, self._view.memory
        orphans = [fact for fact in memory.facts(_ALL) if ids.issuperset(fact.turns)]
        return self._remove(orphans, turns, as_sources=ids)

    def _remove(
        self,
        facts: Sequence[Told],
        turns: Sequence[TurnRecord],
        as_sources: Collection[str] = (),
        values: Collection[str] = (),
    ) -> Forgotten:
        """A turn that is still the source of some other fact leaves a stub in its place."""
        memory, gone = self._view.memory, {fact.id for fact in facts}
        kept = [fact for fact in memory.facts(_ALL) if fact.id not in gone]
        found = {turn.id: turn for turn in (*turns, *self._tainted(facts, kept, values))}
        for turn in turns_holding(self._space, self._user, found):  # Replies that quote them.
            if not found.keys().isdisjoint(read_gist(turn.gist, turn.question).told):
                found[turn.id] = turn
        needed = {id for fact in kept for id in fact.turns}.difference(as_sources)
        if found:
            memory.forget_words(found)
            stubs = [stub(turn) for turn in found.values() if turn.id in needed]
            asked = {turn.id for turn in turns}
            spared = [id for id, turn in found.items() if id not in asked and _is_public(turn)]
            self._view.learning.erase(self._user, list(found), stubs, spared)
            rewrite_turns(self._space, self._unquoted(found))
        memory.forget_turns(as_sources)
        memory.forget(gone)
        self._clear_caches()
        return Forgotten(len(gone), len(found))

    def _tainted(
        self, facts: Sequence[Told], kept: Sequence[Told], named: Collection[str]
    ) -> Iterator[TurnRecord]:
        """The turns that stated or used the facts, or that speak of what only they knew."""
        marks = [mark for fact in facts for mark in (fact.id, *fact.turns)]
        shared = {part.thing.name.casefold() for fact in kept for part in fact.parts}
        given = (*named, *(value for fact in facts for value in fact.values))
        values = {value for value in given if value.casefold() not in shared}
        spoken = re.compile(
            "|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in values) or "$^", re.I
        )
        for turn in turns_holding(self._space, self._user, [*marks, *values]):
            result, gist = Result.model_validate_json(turn.result), turn.gist or ""
            is_marked = any(f.id in gist + turn.result or turn.id in f.turns for f in facts)
            if is_marked or (not _is_public(turn) and any(map(spoken.search, _words(result)))):
                yield turn

    def _unquoted(self, gone: dict[str, TurnRecord]) -> Iterator[TurnRecord]:
        """The turns that list one of these among their passages, or that followed one and may
        speak of it in their trace, without those."""
        talks = {turn.conversation for turn in gone.values()}
        for turn in turns_holding(self._space, self._user, [*gone, *talks]):
            result = Result.model_validate_json(turn.result)
            left = {
                "passages": tuple(each for each in result.passages if each.id not in gone),
                "steps": () if turn.conversation in talks else result.steps,
            }
            yield replace(turn, result=result.model_copy(update=left).model_dump_json())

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


def _is_public(turn: TurnRecord) -> bool:
    """Whether it only asked about the graph or a document, in words that nothing told supplied."""
    result, gist = Result.model_validate_json(turn.result), read_gist(turn.gist, turn.question)
    if gist.kind != "question" or any(
        token.lemma in _MINE for token in analyse(turn.question).tokens
    ):
        return False
    is_found = result.cypher or (any(each.cited for each in result.passages) and not gist.told)
    return bool(is_found or any(each.key for each in gist.named))


def _words(result: Result) -> Iterable[str]:
    own = (step for step in result.steps if step.stage != "recall")
    steps = (text for step in own for text in (step.thought, step.observation))
    return (result.question, result.text, *steps, *(each.text for each in result.interpretations))
