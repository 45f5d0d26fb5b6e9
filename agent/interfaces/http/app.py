"""The service: its routes, its guard and the web page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import to_thread
from fastapi import FastAPI, Request
from fastapi.staticfiles import StaticFiles

from clew.agent.interfaces.http.callers import Agents
from clew.agent.interfaces.http.errors import handle_errors, refusal
from clew.agent.interfaces.http.guarding import Guard
from clew.agent.interfaces.http.routes import completions, graph, learning, loading, turns
from clew.agent.interfaces.http.tokens import Tokens
from clew.graph_store.errors import ClewError

PAGE = Path(__file__).parents[1] / "web"
_THREADS = 12
"""Requests that a worker serves at once. The rest wait their turn."""


def create_app(**settings: Any) -> FastAPI:
    agents = Agents(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        yield
        agents.close()

    # FastAPI's own pages of documentation would load scripts from other sites.
    app = FastAPI(
        title="Clew", version=version("clew"), docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.agents, app.state.tokens = agents, Tokens(agents.served.settings)
    app.add_middleware(Guard, tokens=app.state.tokens)
    handle_errors(app)
    app.get("/health", response_model=None)(health)
    for module in (turns, learning, graph, loading):
        app.include_router(module.router, prefix="/api")
    app.include_router(completions.router, prefix="/v1")
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


def health(request: Request) -> object:
    """Whether the database answers. It needs no token, and so gives no details."""
    try:
        request.app.state.agents.served.stats()
    except ClewError:
        return refusal(503, "The database does not answer. `clew doctor` says why.")
    return {"status": "ok"}
