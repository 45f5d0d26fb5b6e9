"""From a request to the agent and the user that it may act as."""

import threading
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from clew.agent.agent import Agent
from clew.agent.interfaces.http.tokens import Tokens

MOST_SPACES = 100
_BEARER = HTTPBearer(auto_error=False, description="Needed where the server has tokens.")


class Agents:
    """One for each space that has been asked for. They hold only caches."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self.served = Agent(**settings)
        self._agents = {self.served.settings.space: self.served}

    def of(self, space: str) -> Agent:
        with self._lock:
            if space not in self._agents:
                if len(self._agents) >= MOST_SPACES:
                    raise HTTPException(400, f"A worker serves at most {MOST_SPACES} spaces.")
                settings: dict[str, Any] = {**self._settings, "space": space}
                self._agents[space] = Agent(**settings)
            return self._agents[space]

    def close(self) -> None:
        for agent in self._agents.values():
            agent.close()


@dataclass(frozen=True)
class Who:
    agent: Agent
    user: str
    is_operator: bool


async def _who(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    x_clew_space: Annotated[str | None, Header(description="For the operator alone.")] = None,
    x_clew_user: Annotated[str | None, Header(description="For the operator alone.")] = None,
) -> Who:
    tokens: Tokens = request.app.state.tokens
    identity = tokens.identity(bearer.credentials if bearer else "")
    if identity is None:
        raise HTTPException(401, "This server needs a token.", {"WWW-Authenticate": "Bearer"})
    space, user = x_clew_space or identity.space, x_clew_user or identity.user
    if not identity.is_operator and (space, user) != (identity.space, identity.user):
        raise HTTPException(403, "This token is for one space and one user.")
    return Who(request.app.state.agents.of(space), user, identity.is_operator)


Caller = Annotated[Who, Depends(_who)]
