"""A plan in the making, and what the parser's decoder is told about it at each choice."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.language.actions import Actions
from clew.agent.language.grammar import Builder, Choice
from clew.agent.language.schema import FAR
from clew.cypher.plan import Plan

CUES = 2 * (FAR + 2) + 1
"""An action's cue is 0 if it is not allowed. Otherwise it says whether the action was taken
before, and how far it leads from a mention that the plan has yet to take up."""
DEPTHS = 5


class Draft:
    def __init__(self, actions: Actions, max_hops: int, phrases: Sequence[str]) -> None:
        self._setting = actions, max_hops, phrases
        self._actions = actions
        self.builder = Builder(actions, max_hops, phrases)
        self._rule = self.builder.plan()
        self.history: tuple[int, ...] = ()
        self.choice: Choice | None = next(self._rule)
        """None once the plan is finished."""
        self.plan: Plan | None = None

    def take(self, action: int) -> None:
        self.history += (action,)
        try:
            self.choice = self._rule.send(action)
        except StopIteration as finished:
            self.choice, self.plan = None, finished.value

    def copy(self) -> "Draft":
        twin = Draft(*self._setting)
        for action in self.history:
            twin.take(action)
        return twin

    def inputs(self) -> dict[str, NDArray[Any]]:
        """The decoder's inputs for the choice at hand."""
        choice, actions = self.choice, self._actions
        assert choice is not None
        label = actions.element(choice.label) if choice.label >= 0 else 0
        previous = self.history[-1] if self.history else 0
        state = (previous, choice.parent, label, choice.place, min(choice.depth, DEPTHS - 1))
        waiting = np.zeros(actions.size, np.float32)
        waiting[list(self.builder.free)] = 1
        return {"state": np.array(state, np.int64), "waiting": waiting, "cues": self._cues(choice)}

    def _cues(self, choice: Choice) -> NDArray[np.int8]:
        actions, schema = self._actions, self._actions.schema
        free = self.builder.free.values()
        names = [
            name
            for mention in [m for m in free if m.sure] or free
            for name in (mention.label, *(holder.owner for holder in mention.holders))
        ]
        goals = {schema.labels[name] for name in names if name in schema.labels}
        hops = actions.hops.get(choice.label, {})
        cues = np.zeros(actions.size, np.int8)
        for action in choice.options:
            label = hops[action].target if action in hops else actions.labels.get(action)
            distance = FAR + 1
            if goals and label is not None:
                distance = min(schema.distances[label][goal] for goal in goals)
            cues[action] = 1 + 2 * distance + (action in self.history)
        return cues
