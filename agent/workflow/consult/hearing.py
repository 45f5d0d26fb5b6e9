"""A turn's state while a model is consulted, and the few ways in which it may be changed."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

from langgraph.runtime import Runtime

from clew.agent.consulting.advice import Advice
from clew.agent.consulting.trust import examine
from clew.agent.interpreting import Candidate
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompting import Prompt
from clew.agent.results import Step
from clew.agent.workflow.beam import standing_of
from clew.agent.workflow.confidence import confidence
from clew.agent.workflow.decompose import decompose
from clew.agent.workflow.explore import explore
from clew.agent.workflow.state import Branch, Context, Standing, State, Task, Update

T = TypeVar("T")
FOUND = 0.75
"""The confidence of an answer that only the model found. It is set, not calibrated."""


class Hearing:
    def __init__(self, state: State, runtime: Runtime[Context], session: Session) -> None:
        self.state, self.session, self.view = state, session, runtime.context.view
        self.always = self.view.settings.model_mode == "always"
        self._runtime = runtime
        self._changed: set[str] = set()
        self._steps: list[Step] = []

    @property
    def update(self) -> Update:
        return {name: getattr(self.state, name) for name in self._changed} | {"steps": self._steps}

    @property
    def standing(self) -> Standing:
        assert self.state.standing is not None
        return self.state.standing

    @property
    def leader(self) -> Candidate:
        return self.state.candidates[self.standing.leaders[0]]

    @property
    def sureness(self) -> float:
        """Of the graph's answer; 0 where it has none."""
        return confidence(self.state.candidates, self.standing) if self.state.leading else 0.0

    def hear(self, advice: Advice[T]) -> T | None:
        self._steps += advice.steps
        return advice.value

    def trusts(self, use: Prompt[Any]) -> bool:
        """Whether the model that this prompt goes to may change the answer."""
        exam = examine(self.session, use)
        self._steps += [step for step in exam.steps if step not in self._steps]
        return bool(exam.value)

    def change(self, **fields: object) -> None:
        self.state = self.state.model_copy(update=fields)
        self._changed.update(fields)

    def index_of(self, found: Candidate) -> int:
        """Its place among the candidates, which it joins if it is new."""
        candidates = self.state.candidates
        for index, each in enumerate(candidates):
            if (each.reading.plan, each.paraphrase) == (found.reading.plan, found.paraphrase):
                return index
        self.change(candidates=(*candidates, found), leanings=(*self.state.leanings, 0.0))
        return len(candidates)

    def run(self, indexes: Iterable[int]) -> None:
        """Take these readings to their end."""
        branches = {branch.index: branch for branch in self.state.branches}
        chosen = tuple(i for i in indexes if i not in branches or not branches[i].finished)
        cut = decompose(self.state.model_copy(update={"chosen": chosen}), self._runtime)
        self._steps += cast(list[Step], cut["steps"])
        for task in cast(tuple[Task, ...], cut["tasks"]):
            ran = explore(Task(task.branch, to_the_end=True), self._runtime)
            self._steps += cast(list[Step], ran["steps"])
            branches |= {each.index: each for each in cast(list[Branch], ran["branches"])}
        self.change(branches=list(branches.values()))
        self.lean({})

    def lean(self, nudges: Mapping[int, float]) -> None:
        """Add to the log scores of these readings, for this turn alone."""
        state = self.state
        leanings = tuple(each + nudges.get(index, 0) for index, each in enumerate(state.leanings))
        standing = standing_of(state.candidates, leanings, state.branches)
        self.change(leanings=leanings, standing=standing)

    def give(self, index: int, share: float) -> None:
        """Make a reading hold this share of the probability."""
        self.lean({index: _log_odds(share) - _log_odds(self.standing.probabilities[index])})


def _log_odds(probability: float) -> float:
    return math.log(max(probability, 1e-300) / max(1 - probability, 1e-15))
