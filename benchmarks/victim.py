"""The process that `faults` kills. It writes a line of JSON when it begins, and for each reply."""

import json
import sys
from importlib import import_module

from clew.agent import Agent, ClewError

EXPLAINED = 3
"""The exit status after an error with a message for the user."""
STEPS_PER_USER = 3


def user_of(step: int) -> str:
    return f"user {step // STEPS_PER_USER}"


def _converse(agent: Agent, users: int, replies: list[str | None]) -> None:
    """Each user tells a fact, asks, and judges the answer. It goes on after the replies had."""
    agent.ask("I live in Rome.", learn=False)
    agent.ask("Who does Person 1 know?", learn=False)
    _say("begun")
    for step in range(len(replies), users * STEPS_PER_USER):
        user, question = user_of(step), f"Who does Person {step} know?"
        match step % STEPS_PER_USER:
            case 0:
                replies.append(agent.ask("I live in Lyon.", user=user).turn)
            case 1:
                replies.append(agent.ask(question, user=user).turn)
            case _:
                replies.append(agent.feedback(replies[-1], right=True, user=user).event)
        _say(replies[-1])


def _say(value: object) -> None:
    print(json.dumps(value), flush=True)


def main(job: dict) -> None:
    def progress(stage: str, done: int, total: int | None) -> None:
        if not stages:
            _say("begun")
        stages.add(stage)

    stages: set[str] = set()
    if job.get("beside"):  # As a change that is too large for one transaction is.
        import_module("clew.graph_store.loading.load").ONE_TRANSACTION = 0
    if "users" in job:
        with Agent(**job["settings"]) as agent:
            _converse(agent, job["users"], job["replies"])
    else:
        with Agent(progress=progress, **job["settings"]) as agent:
            agent.load(job["path"], allow_shared=True, replace=job["replace"])
    _say("done")


if __name__ == "__main__":
    try:
        main(json.loads(sys.argv[1]))
    except ClewError as error:
        print(error, file=sys.stderr)
        sys.exit(EXPLAINED)
