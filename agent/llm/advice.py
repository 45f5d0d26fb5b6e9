"""What every use of a model returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from clew.agent.results import Step

T = TypeVar("T")
STAGE = "model"
_REMARK = 160
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Advice(Generic[T]):
    value: T | None
    """None where the call failed, or nothing in its reply passed the check."""
    steps: tuple[Step, ...]


def advice(value: T | None, thought: str, observation: str, action: str = "") -> Advice[T]:
    step = Step(stage=STAGE, thought=thought, action=action, observation=observation)
    return Advice(value, (step,))


def no_reply(thought: str) -> Advice[T]:
    """The session holds a warning that says why."""
    return advice(None, thought, "no usable reply")


def rejected(thought: str, reason: str) -> Advice[T]:
    return advice(None, thought, f"rejected: {reason}")


def remark(text: str, longest: int = _REMARK) -> str:
    """Words from outside, fit for one line."""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def a_few(names: Sequence[str]) -> str:
    shown = ", ".join(remark(name, 50) for name in names[:_NAMES_SHOWN]) or "nothing"
    more = len(names) - _NAMES_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown
