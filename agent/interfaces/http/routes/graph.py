"""Looking at the space."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from clew.agent.interfaces.http.callers import Caller
from clew.agent.interfaces.http.routes.turns import Body, Limit
from clew.agent.results import Fact
from clew.cypher.recipes import Recipe, recipes
from clew.graph_store.communities import Community
from clew.graph_store.space import Stats

router = APIRouter(tags=["graph"])


class Space(BaseModel):
    name: str
    user: str
    is_operator: bool
    stats: Stats


class Cypher(Body):
    query: str = Field(max_length=100_000)
    records: bool = Field(False, description="Run it on the server that holds Clew's records.")


@router.get("/space")
def space(caller: Caller) -> Space:
    name, stats = caller.agent.settings.space, caller.agent.stats()
    return Space(name=name, user=caller.user, is_operator=caller.is_operator, stats=stats)


@router.get("/suggestions")
def suggestions(caller: Caller, limit: Annotated[int, Query(ge=1, le=20)] = 4) -> list[str]:
    """Questions that work on this graph."""
    return caller.agent.suggest(limit)


@router.get("/neighbours")
def neighbours(key: str, caller: Caller, limit: Limit = 25) -> list[Fact]:
    """Some of the facts at a node."""
    return caller.agent.neighbours(key, limit=limit, user=caller.user)


@router.get("/communities")
def communities(
    caller: Caller, level: Annotated[int | None, Query(ge=0, le=100)] = None, limit: Limit = 50
) -> list[Community]:
    """Coarsest first, and within a level largest first."""
    return caller.agent.communities(level=level, limit=limit)


@router.get("/communities/{id}")
def community(id: int, caller: Caller) -> Community:
    """One, with its links."""
    return caller.agent.community(id)


@router.get("/recipes")
def list_recipes(caller: Caller) -> list[Recipe]:
    """Queries that show what was learned on this space."""
    return recipes(caller.agent.settings.space)


@router.post("/cypher")
def cypher(body: Cypher, caller: Caller) -> list[dict[str, Any]]:
    """Run a read-only query. It sees the whole database, so it is for the operator alone."""
    if not caller.is_operator:
        raise HTTPException(403, "Raw Cypher needs the operator's token.")
    return caller.agent.cypher(body.query, records=body.records)
