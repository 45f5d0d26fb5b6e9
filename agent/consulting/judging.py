"""A model's verdict on one step of a branch, or on all of it."""

from collections.abc import Sequence
from typing import Literal

from clew.agent.consulting.advice import Advice, a_few, advice, no_reply, remark
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import JUDGE_BRANCH, JUDGE_STEP, Judged

Verdict = Literal["right", "unsure", "wrong"]


def judge_step(session: Session, question: str, step: str, found: Sequence[str]) -> Advice[Verdict]:
    reply = session.ask(JUDGE_STEP, question=question, step=step, found=a_few(found))
    return _judged(reply, f"Does this step help? {remark(step)}")


def judge_branch(
    session: Session, question: str, search: str, found: Sequence[str]
) -> Advice[Verdict]:
    """`search` is the branch's plan in English, or a query, and `found` its answers."""
    reply = session.ask(JUDGE_BRANCH, question=question, search=search, found=a_few(found))
    return _judged(reply, f"Is this what was asked? {remark(search)}")


def _judged(reply: Judged | None, thought: str) -> Advice[Verdict]:
    if reply is None:
        return no_reply(thought)
    return advice(reply.verdict, thought, f"{reply.verdict}: {remark(reply.reason)}")
