"""A user's verdict on a turn, turned into changes of confidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from clew.agent.comparing import normal
from clew.agent.dialogue.gist import read_gist
from clew.agent.knowledge import View
from clew.agent.learning.lessons import MARGIN, Lesson
from clew.agent.learning.policy import Meaning
from clew.agent.parser.shapes import NONE
from clew.agent.results import Result
from clew.graph_store.beliefs import Belief
from clew.graph_store.errors import UserError
from clew.graph_store.learning import Cause, Event
from clew.graph_store.turns import TurnRecord

VOUCHED = 1.5
"""The weight of a fact, wording or name that a user called right."""
REFUTED = -6.0
"""The weight of a fact that a user called wrong."""


@dataclass(frozen=True)
class Memo:
    """What is kept with a turn so that feedback can act on it."""

    meanings: dict[int, Meaning]
    """By the reading's number."""
    facts: tuple[Belief, ...]

    def to_json(self) -> str:
        return _MEMO.dump_json(self).decode()

    @staticmethod
    def from_json(stored: str) -> "Memo":
        return _MEMO.validate_json(stored)


_MEMO = TypeAdapter(Memo)


@dataclass(frozen=True)
class Feedback:
    text: str
    event: str | None
    """For undoing it. None if nothing had to change."""


class Verdict:
    """Each verdict makes a state of affairs hold, so giving it twice changes nothing more."""

    def __init__(self, turn: TurnRecord, view: View) -> None:
        self._turn, self._view, self._policy = turn, view, view.own_policy()
        self._result = Result.model_validate_json(turn.result)
        self._memo = Memo.from_json(turn.readings)
        self._gist = read_gist(turn.gist, turn.question)
        self._leading = [
            each.number
            for each in self._result.interpretations
            if each.fate in ("chosen", "agrees", "offered")
        ]

    def right(self) -> Feedback:
        # One that a chat model put forward must also pass those that merely agreed this time.
        scores = {n: self._policy.score(self._memo.meanings[n]) for n in self._leading}
        lead = scores[self._leading[0]] + MARGIN / 4
        changes = self._prefer(self._leading[0], [n for n in scores if scores[n] <= lead])
        changes += self._set_facts(self._memo.facts, VOUCHED)
        return self._store("right", changes, f"It does mean {self._said(self._leading[0])}.")

    def wrong(self) -> Feedback:
        policy, meanings = self._policy, self._memo.meanings
        rivals = [meaning for number, meaning in meanings.items() if number not in self._leading]
        rejected = [meaning for meaning in rivals if self._was_rejected(meaning)]
        changes: list[Belief] = []
        # A reading that the user turned down before must not come back in this one's place.
        heirs = [m for m in rivals if m not in rejected] or [m for m in rivals if m.shape == NONE]
        if heirs:
            heir = max(heirs, key=policy.score)
            for number in self._leading:
                changes += policy.demote(meanings[number], heir, MARGIN, self._view.user)
            for meaning in (each for each in rejected if each != heir):
                changes += policy.demote(meaning, heir, MARGIN, self._view.user)
        # One that a chat model put forward may trail already. It must not be put forward again.
        leader = meanings[self._leading[0]]
        own = {each.key for each in leader.beliefs(self._view.user)}
        is_untouched = own.isdisjoint(each.key for each in changes)
        if is_untouched and leader.shape != NONE and not self._was_rejected(leader):
            changes += leader.beliefs(self._view.user, -VOUCHED)[:1]
        return self._store("wrong", changes, f"It does not mean {self._said(self._leading[0])}.")

    def reading(self, number: int) -> Feedback:
        if number not in self._memo.meanings:
            listed = ", ".join(map(str, sorted(self._memo.meanings)))
            raise UserError(f"Turn {self._turn.id} has no reading {number}. It lists {listed}.")
        agreed = number in self._leading and self._result.status != "clarify"
        changes = self._prefer(number, self._leading if agreed else [number])
        return self._store("reading", changes, f"It means {self._said(number)}.")

    def answers(self, answers: Sequence[str]) -> Feedback:
        """Someone who names only a part of what they were shown says that the rest is wrong."""
        shown = {normal(answer.name) for answer in self._result.answers}
        narrowed = set(map(normal, answers)) < shown
        lesson = Lesson(
            self._gist.text, answers, self._view, complete=narrowed, earlier=self._gist.earlier
        )
        changes = lesson.study(self._policy, self._view.user)
        if lesson.best is None:
            raise UserError(
                f"No reading of that question leads to {', '.join(answers)}, so nothing was "
                "learned. Check that the graph holds it under that name, or just mark the turn "
                "wrong."
            )
        changes += self._vouch(lesson.best.described, changes)
        return self._store("answer", changes, f"It means {lesson.best.said}.")

    def fact(self, id: str) -> Feedback:
        facts = [fact for fact in self._memo.facts if fact.short_id == id]
        if not facts:
            raise UserError(f"The evidence of turn {self._turn.id} has no fact {id!r}.")
        text = f"Your answers will no longer rest on: {facts[0].text}."
        return self._store("fact", self._set_facts(facts, REFUTED), text)

    def _said(self, number: int) -> str:
        return next(each.text for each in self._result.interpretations if each.number == number)

    def _was_rejected(self, meaning: Meaning) -> bool:
        held = self._view.snapshot.beliefs
        return any(held.get(b.key, b).weight < 0 for b in meaning.beliefs(self._view.user))

    def _prefer(self, number: int, allies: Sequence[int]) -> list[Belief]:
        meanings, changes = self._memo.meanings, []
        rivals = [meaning for other, meaning in meanings.items() if other not in allies]
        for rival in sorted(rivals, key=self._policy.score, reverse=True):
            changes += self._policy.separate(meanings[number], rival, MARGIN, self._view.user)
        return changes + self._vouch(meanings[number], changes)

    def _vouch(self, meaning: Meaning, made: Sequence[Belief]) -> list[Belief]:
        """Even a reading that needed no help is recorded as one that the user confirmed."""
        changes = []
        for belief in meaning.beliefs(self._view.user):
            own = self._view.snapshot.beliefs.get(belief.key, belief).weight
            own += sum(change.weight for change in made if change.key == belief.key)
            if own < VOUCHED - 1e-3:
                changes.append(replace(belief, weight=VOUCHED - own))
        return changes

    def _set_facts(self, facts: Sequence[Belief], weight: float) -> list[Belief]:
        stored = self._view.learning.facts(facts)
        gaps = ((f, weight - (stored[f.key].weight if f.key in stored else 0)) for f in facts)
        return [replace(fact, weight=gap, wins=0) for fact, gap in gaps if abs(gap) > 1e-3]

    def _store(self, cause: Cause, changes: list[Belief], text: str) -> Feedback:
        event = Event(cause, self._view.user, f"{self._turn.question} {text}", self._turn.id)
        self._view.learning.write([(event, changes)])
        return Feedback(text, event.id if changes else None)
