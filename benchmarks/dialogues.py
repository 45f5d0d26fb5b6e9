"""Scripted conversations: reading them, holding them, and checking what they expect."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.bench import new_user
from clew.agent import Agent, Result
from clew.agent.comparing import normal
from clew.graph_store.learning import new_id

Script = Mapping[str, Any]


@dataclass(frozen=True)
class Held:
    script: Script
    user: str
    results: tuple[Result, ...]

    @property
    def checked(self) -> Iterator[tuple[Script, Result]]:
        """The turns that expect something."""
        turns = zip(self.script["turns"], self.results, strict=True)
        return ((turn["expect"], result) for turn, result in turns if "expect" in turn)

    @property
    def passed(self) -> bool:
        return all(meets(expected, result) for expected, result in self.checked)


def read_scripts(path: Path) -> list[Script]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def hold(script: Script, agent: Agent) -> Held:
    """As a new user, so that no conversation gains by another."""
    user, conversation, results = new_user(), new_id(), []
    for turn in script["turns"]:
        conversation = new_id() if turn.get("new_conversation") else conversation
        results.append(agent.ask(turn["say"], conversation=conversation, user=user))
    return Held(script, user, tuple(results))


def meets(expected: Script, result: Result) -> bool:
    names = [answer.name for answer in result.answers]
    text = " | ".join(names).casefold()
    statuses = expected.get("status", result.status)
    return (
        result.status in ([statuses] if isinstance(statuses, str) else statuses)
        and set(map(normal, expected.get("answers", names))) == set(map(normal, names))
        and all(each.casefold() in text for each in expected.get("mentions", ()))
        and not any(each.casefold() in text for each in expected.get("never", ()))
    )
