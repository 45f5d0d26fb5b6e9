"""A chat model that replays a file of recorded replies, and notes the prompts that it lacks."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage

_TELLING = re.compile(r"<(question|tried)>\n.*?\n</\1>", re.DOTALL)


class Recording:
    """Each line of the file has an `id` and a `reply`. The prompts that have none go beside it."""

    def __init__(self, path: Path) -> None:
        self._wanted = path.with_suffix(".wanted.jsonl")
        self._wanted.unlink(missing_ok=True)
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self._replies = {each["id"]: each["reply"] for each in map(json.loads, lines)}
        self.lacking: set[str] = set()

    def reply(self, graph: str, system: str, user: str) -> str:
        """A prompt is known by its instruction, graph, question and earlier tries."""
        told = [system, graph, *(each[0] for each in _TELLING.finditer(user))]
        id = hashlib.sha256(json.dumps(told).encode()).hexdigest()[:8]
        if id not in self._replies and id not in self.lacking:
            self.lacking.add(id)
            with self._wanted.open("a", encoding="utf-8") as file:
                print(json.dumps({"id": id, "system": system, "user": user}), file=file)
        return self._replies.get(id, "")


class Replayed(SimpleChatModel):
    """Only its queries are recorded. It leaves the wording of a reply to Clew."""

    recording: Any
    graph: str

    @property
    def _llm_type(self) -> str:
        return "recorded"

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        system, user = (each.text for each in messages)
        return self.recording.reply(self.graph, system, user) if "<schema>" in user else "-"
