"""A reply in the making."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from clew.agent.dialogue.choices import Pending
from clew.agent.dialogue.gist import Gist
from clew.agent.memory.results import Reading
from clew.agent.results import Result
from clew.agent.workflow.state import Context, State, Update
from clew.graph_store.beliefs import Belief


@dataclass(frozen=True)
class Reply:
    result: Result
    gist: Gist = field(default_factory=Gist)
    facts: tuple[Belief, ...] = ()
    asking: Pending | None = None
    stated: Reading | None = None

    def but(self, **fields: object) -> Self:
        """With other values for some fields of its result."""
        return replace(self, result=self.result.model_copy(update=fields))

    def warning(self, warnings: Iterable[str]) -> Self:
        return self.but(warnings=(*self.result.warnings, *warnings))

    @property
    def update(self) -> Update:
        asking = self.asking and self.asking.to_json()
        return {name: value for name, value in vars(self).items() if value} | {"asking": asking}


def blank_result(state: State, context: Context) -> Result:
    """It says `unknown`, and nothing more."""
    return Result(
        turn=state.turn,
        question=state.text,
        conversation=state.conversation,
        at=context.now,
        status="unknown",
        text="",
        warnings=tuple(state.warnings),
    )
