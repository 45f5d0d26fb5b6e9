"""OpenAI's chat endpoint, so that existing chat clients can talk to a space."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from clew.agent.dialogue.quotations import NO_TRANSCRIPTS, is_transcript
from clew.agent.interfaces.http.callers import Caller, Who
from clew.agent.interfaces.http.events import streamed
from clew.agent.interfaces.wording import in_words
from clew.agent.results import Result
from clew.graph_store.learning import new_id

router = APIRouter(tags=["OpenAI"])
MODEL = "clew"
_TURNS_SEARCHED = 200


class ChatMessage(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return " ".join(str(part.get("text", "")) for part in self.content)
        return self.content or ""


class Completion(BaseModel):
    """Other fields, such as the temperature, are ignored."""

    model: str = MODEL
    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = None


@router.get("/models")
def models(caller: Caller) -> dict[str, Any]:
    return {"object": "list", "data": [model(MODEL, caller)]}


@router.get("/models/{name}")
def model(name: str, caller: Caller) -> dict[str, Any]:
    if name != MODEL:
        raise HTTPException(404, f"There is no model {name!r}. Ask for {MODEL!r}.")
    return {"id": MODEL, "object": "model", "created": 0, "owned_by": "clew"}


@router.post("/chat/completions", response_model=None)
async def complete(completion: Completion, caller: Caller) -> object:
    """The last message is one turn. The whole result is in the extra field `clew`."""
    model(completion.model, caller)
    if completion.messages[-1].role != "user":
        raise HTTPException(400, "The last message must be the user's.")
    result = await run_in_threadpool(_turn, completion.messages, caller)
    if completion.stream:
        return await streamed(_chunks(result), last="[DONE]")
    message = {"role": "assistant", "content": in_words(result)}
    return _envelope("chat.completion", result, message=message, finish_reason="stop") | _extras(
        result
    )


def _turn(messages: list[ChatMessage], caller: Who) -> Result:
    """A client's own request for a title or tags is no turn, and leaves no trace."""
    if is_transcript(messages[-1].text):
        id, now = new_id(), datetime.now(UTC)
        return Result(
            turn=id, question="", conversation=id, at=now, status="unknown", text=NO_TRANSCRIPTS
        )
    conversation = _conversation(messages[:-1], caller)
    return caller.agent.ask(messages[-1].text, conversation=conversation, user=caller.user)


def _conversation(earlier: list[ChatMessage], caller: Who) -> str | None:
    """These clients send no id, so it is that of the latest turn with the same words and reply."""
    said = {each.role: " ".join(each.text.split()) for each in earlier}
    if "user" not in said or "assistant" not in said:
        return None
    for limit in (10, _TURNS_SEARCHED):
        for turn in reversed(caller.agent.history(limit=limit, user=caller.user)):
            if (
                turn.question == said["user"]
                and " ".join(in_words(turn).split()) == said["assistant"]
            ):
                return turn.conversation
    return None


async def _chunks(result: Result) -> AsyncIterator[dict[str, Any]]:
    kind = "chat.completion.chunk"
    yield _envelope(kind, result, delta={"role": "assistant", "content": ""}, finish_reason=None)
    for line in in_words(result).splitlines(keepends=True):
        yield _envelope(kind, result, delta={"content": line}, finish_reason=None)
    yield _envelope(kind, result, delta={}, finish_reason="stop") | _extras(result)


def _envelope(kind: str, result: Result, **choice: object) -> dict[str, Any]:
    return {
        "id": f"chatcmpl-{result.turn}",
        "object": kind,
        "created": int(result.at.timestamp()),
        "model": MODEL,
        "choices": [{"index": 0, **choice}],
    }


def _extras(result: Result) -> dict[str, Any]:
    tokens = result.usage.tokens
    usage = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}
    return {"usage": usage, "clew": result.model_dump(mode="json")}
