"""How one server wants to be asked, as learned from its complaints."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

_SMALLEST_WINDOW = 512
_TOO_LONG = re.compile(r"context.{0,12}(length|size|window)|prompt is too long")
_WINDOW = re.compile(r"(?:context \w+ (?:is |of |\()|n_ctx\W+|tokens > )(\d{3,8})")
_LIMIT = re.compile(r"max_(\w+_)?tokens|output tokens")
_TOO_FEW = re.compile(r"higher|minimum|at least|greater than|too (small|low|few)")
_TOO_MANY = re.compile(r"too (large|high|many)|at most|maximum|less than|range")
_FORMAT = re.compile(r"response.format|json.schema|json.object|structured output|grammar")


@dataclass(frozen=True)
class Quirks:
    window: int
    takes_temperature: bool = True
    limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    """The older name goes first: a server that wants the newer says so, but not the reverse."""
    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    streams: Literal["with usage", "without usage", "never"] = "with usage"
    thinks: bool = False
    """It reasons before it replies, so even a short reply needs all of `reply_tokens`."""
    longest: int = 10**6
    """The most tokens that a reply may be allowed."""

    def body(self, temperature: float, limit: int, schema: dict[str, Any] | None) -> dict[str, Any]:
        """These go into the request as they are, past LangChain's own renaming and parsing."""
        body: dict[str, Any] = {self.limit_name: limit}
        if self.takes_temperature:
            body["temperature"] = temperature
        if schema and self.format == "json_schema":
            named = {"name": "reply", "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif schema and self.format == "json_object":
            body["response_format"] = {"type": "json_object"}
        return body

    def after(self, complaint: str, prompt_tokens: int, limit: int) -> Self:
        """What to try next. It is unchanged where the complaint names nothing that could change."""
        if _TOO_LONG.search(complaint):
            stated = [int(each) for each in _WINDOW.findall(complaint) if int(each) < self.window]
            window = min(stated, default=min(self.window, prompt_tokens + limit) // 2)
            return replace(self, window=max(window, _SMALLEST_WINDOW))
        if _LIMIT.search(complaint) and _TOO_FEW.search(complaint):
            return replace(self, thinks=True)
        if _LIMIT.search(complaint) and _TOO_MANY.search(complaint):
            return replace(self, longest=max(limit // 2, _SMALLEST_WINDOW))
        if "temperature" in complaint and self.takes_temperature:
            return replace(self, takes_temperature=False)
        if "max_tokens" in complaint and self.limit_name == "max_tokens":
            return replace(self, limit_name="max_completion_tokens")
        if _FORMAT.search(complaint):
            return replace(self, format="json_object" if self.format == "json_schema" else "text")
        if "stream_options" in complaint and self.streams == "with usage":
            return replace(self, streams="without usage")
        return replace(self, streams="never") if re.search(r"\bstream", complaint) else self
