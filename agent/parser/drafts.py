"""A plan in the making, and what the parser's decoder is told about it at each choice."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.parser.actions import KEYWORDS, Actions
from clew.agent.parser.grammar import Builder
from clew.agent.parser.mentions import Mention
from clew.agent.parser.routes import Choice
from clew.cypher.plan import Plan, PlanError

CUES = 1 + 5 * 2 * 3
"""An action's cue is 0 if it is not allowed. Otherwise it says how far out of the way the action
leads, whether it was taken before, and whether the earlier plan has it, or has it next."""
DEPTHS = 5


class Draft:
    """`earlier` are the actions of the plan that a follow-up may change."""

    def __init__(
        self,
        actions: Actions,
        max_hops: int,
        quote: Callable[[int], Mention],
        earlier: Sequence[int],
    ) -> None:
        self._setting = actions, max_hops, quote, earlier
        self._actions, self._earlier, self._ahead = actions, earlier, tuple(earlier)
        self.builder = Builder(actions, max_hops, quote=quote)
        self._rule = self.builder.plan()
        self.history: tuple[int, ...] = ()
        self.choice: Choice | None = next(self._rule)
        """None once the plan is finished."""
        self.plan: Plan | None = None
        """As the grammar gathered it: see `building`."""

    def take(self, action: int) -> None:
        self.history += (action,)
        self.__dict__.pop("options", None)
        if action in (
            self._ahead
            if action >= len(KEYWORDS) or KEYWORDS[action] == "where"
            else self._ahead[:1]
        ):
            self._ahead = self._ahead[self._ahead.index(action) + 1 :]
        elif self._ahead and {action, self._ahead[0]} <= self._actions.mentions.keys():
            self._ahead = self._ahead[1:]
        try:
            self.choice = self._rule.send(action)
        except StopIteration as finished:
            self.choice, self.plan = None, finished.value
        except PlanError:
            self.choice = self.choice and self.choice._replace(options=dict)

    @cached_property
    def options(self) -> dict[int, int]:
        """None are left at a dead end."""
        return self.choice.options() if self.choice else {}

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
        following = next((action for action in self._ahead if action in self.options), 0)
        state = (previous, choice.parent, label, choice.goal, following)
        waiting, cues = np.zeros(actions.size, np.int8), np.zeros(actions.size, np.int8)
        used, taken, earlier = self.builder.used, set(self.history), set(self._earlier)
        for action, mention in actions.mentions.items():
            waiting[action] = mention.is_said and not any(map(mention.overlaps, used))
        waiting[list(self._ahead)] = 2
        for action, far in self.options.items():
            before = (action in earlier) + (action == following and bool(self._ahead))
            cues[action] = 1 + (far + 1) * 6 + (action in taken) * 3 + before
        place = (choice.place, min(choice.depth, DEPTHS - 1))
        return {"state": np.array((*state, *place), np.int64), "waiting": waiting, "cues": cues}
