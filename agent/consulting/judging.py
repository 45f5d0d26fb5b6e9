"""A model's verdict on one step of a branch, or on all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from clew.agent.consulting.advice import Advice, a_few, advice, no_reply, remark
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import JUDGE_BRANCH, JUDGE_STEP, Judged
from clew.agent.results import Step

_NUDGES = {"right": 0.2, "unsure": 0.0, "wrong": -0.7}
"""Weak models say "right" to nearly anything, so that counts for less."""


@dataclass(frozen=True)
class Judgement:
    verdict: Literal["right", "unsure", "wrong"]
    reason: str

    @property
    def nudge(self) -> float:
        """What to add to the branch's log score, once a branch."""
        return _NUDGES[self.verdict]


def judge_step(session: Session, question: str, step: Step) -> Advice[Judgement]:
    reply = session.ask(
        JUDGE_STEP, question=question, step=step.thought, found=remark(step.observation)
    )
    return _judged(reply, f"Does this step help? {remark(step.thought)}")


def judge_branch(
    session: Session, question: str, reading: str, found: Sequence[str]
) -> Advice[Judgement]:
    """`reading` is the branch's plan in English, and `found` its answers."""
    reply = session.ask(JUDGE_BRANCH, question=question, search=reading, found=a_few(found))
    return _judged(reply, f"Is this what was asked? {remark(reading)}")


def _judged(reply: Judged | None, thought: str) -> Advice[Judgement]:
    if reply is None:
        return no_reply(thought)
    judgement = Judgement(reply.verdict, remark(reply.reason))
    return advice(judgement, thought, f"{judgement.verdict}: {judgement.reason}")
