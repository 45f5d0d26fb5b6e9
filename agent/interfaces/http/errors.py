"""Every failure as `{"error": {"message": ...}}`, which OpenAI's clients read too."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from clew.graph_store.errors import ClewError, UserError


def described(error: BaseException) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
    if isinstance(error, ClewError):
        return 400 if isinstance(error, UserError) else 503, str(error)
    logging.getLogger("clew").error("A request failed", exc_info=error)
    return 500, "Clew failed. The server's log has the cause."


def as_body(status: int, message: str) -> dict[str, object]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message.encode(errors="replace").decode(), "type": kind}}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse(as_body(status, message), status)


def handle_errors(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> JSONResponse:
        response = refusal(*described(error))
        response.headers.update(getattr(error, "headers", None) or {})
        return response

    for kind in (HTTPException, RequestValidationError, ClewError, Exception):
        app.add_exception_handler(kind, respond)
