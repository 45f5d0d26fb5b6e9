"""Feedback, and what it taught."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from clew.agent.interfaces.http.callers import Caller
from clew.agent.interfaces.http.routes.turns import Body, Limit
from clew.agent.learning.verdicts import Feedback
from clew.graph_store.beliefs import EVERYONE, LABELS, Kind
from clew.graph_store.learning import Event

router = APIRouter(tags=["learning"])
_ALL = 10**6


class Verdict(Body):
    """Give the turn and exactly one of the others."""

    turn: str
    right: bool | None = None
    answers: list[str] | None = Field(None, max_length=10_000)
    reading: int | None = None
    fact: str | None = None


class Undo(Body):
    event: str


class Confidence(BaseModel):
    kind: Kind
    text: str
    confidence: float
    weight: float
    wins: int
    shared: bool


class Learned(BaseModel):
    events: list[Event]
    confidences: list[Confidence]


@router.post("/feedback")
def feedback(verdict: Verdict, caller: Caller) -> Feedback:
    return caller.agent.feedback(**verdict.model_dump(), user=caller.user)


@router.get("/learned")
def learned(caller: Caller, limit: Limit = 20) -> Learned:
    """The latest events, and the strongest confidences of each kind."""
    confidences = [
        Confidence(
            kind=kind,
            text=each.text,
            confidence=each.confidence,
            weight=each.weight,
            wins=each.wins,
            shared=each.user == EVERYONE,
        )
        for kind in LABELS
        for each in caller.agent.beliefs(kind, limit=limit, user=caller.user)
    ]
    return Learned(
        events=caller.agent.events(limit=limit, user=caller.user), confidences=confidences
    )


@router.post("/undo", status_code=204)
def undo(what: Undo, caller: Caller) -> None:
    """Take back one event. Only the operator can take back what was taught to the whole space."""
    events = () if caller.is_operator else caller.agent.events(limit=_ALL, user=caller.user)
    if any(each.id == what.event and each.user == EVERYONE for each in events):
        raise HTTPException(403, "That was taught to the whole space. Ask the operator.")
    caller.agent.undo(what.event, user=caller.user)
