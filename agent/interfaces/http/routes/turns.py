"""Taking turns, looking back at them, and forgetting."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from clew.agent.forgetting import Forgotten
from clew.agent.interfaces.http.callers import Caller
from clew.agent.interfaces.http.events import EventStream, streamed
from clew.agent.results import Result
from clew.graph_store.told import Told

router = APIRouter(tags=["conversation"])
Limit = Annotated[int, Query(ge=1, le=1_000)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Message(Body):
    text: str
    conversation: str | None = Field(None, description="Turns with the same id follow each other.")
    learn: bool = True
    multi_hop: bool | None = None


class Choice(Body):
    conversation: str
    reply: str | int = Field(description="An option's number, from 1, or a few of its words.")
    learn: bool = True


class Forget(Body):
    """Give exactly one."""

    about: str | None = None
    fact: str | None = None
    turn: str | None = None
    conversation: str | None = None
    everything: bool = False


@router.post("/ask")
def ask(message: Message, caller: Caller) -> Result:
    """One turn: a question, a statement, a verdict, or the reply to a clarifying question."""
    return caller.agent.ask(**message.model_dump(), user=caller.user)


@router.post("/ask/stream", response_class=EventStream, status_code=200)
async def ask_streaming(message: Message, caller: Caller) -> EventStream:
    """The same as events, each with a `kind`: step, interpretations, text, and last the result."""
    return await streamed(caller.agent.astream(**message.model_dump(), user=caller.user))


@router.post("/clarify")
def clarify(choice: Choice, caller: Caller) -> Result:
    """Answer the conversation's clarifying question."""
    return caller.agent.ask(
        str(choice.reply), conversation=choice.conversation, learn=choice.learn, user=caller.user
    )


@router.get("/history")
def history(caller: Caller, conversation: str | None = None, limit: Limit = 20) -> list[Result]:
    """The latest turns, oldest first."""
    return caller.agent.history(conversation=conversation, limit=limit, user=caller.user)


@router.get("/memories")
def memories(caller: Caller, limit: Limit = 50) -> list[Told]:
    """The facts that the user has told, newest first."""
    return caller.agent.memories(limit=limit, user=caller.user)


@router.post("/forget")
def forget(what: Forget, caller: Caller) -> Forgotten:
    """Remove told facts, a turn, a conversation or all of the user's records, for good."""
    return caller.agent.forget(**what.model_dump(), user=caller.user)
