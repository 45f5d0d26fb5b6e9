"""What every request must pass: its Host, its Origin and its size."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from clew.agent.interfaces.http.errors import refusal
from clew.agent.interfaces.http.tokens import Tokens

MAX_BODY = 2**20
MAX_UPLOAD = 200 * 2**20
UPLOADS = "/api/load"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app, self._tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        # A body is read before its route checks the token, so only a known caller gets the room.
        is_known = self._tokens.identity(headers.get("authorization", "").partition(" ")[2])
        limit = MAX_UPLOAD if scope["path"] == UPLOADS and is_known else MAX_BODY
        too_large, received = f"A request here has at most {limit // 2**20} MiB.", 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        length = headers.get("content-length", "")
        if reason := self._objection(headers):
            return await refusal(403, reason)(scope, receive, marked)
        if length.isdecimal() and (len(length) > 15 or int(length) > limit):
            return await refusal(413, too_large)(scope, receive, marked)
        return await self._app(scope, counted, marked)

    def _objection(self, headers: Headers) -> str | None:
        """Without tokens, a foreign Host is some site's name that was pointed at this machine."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._tokens and not _is_loopback(host):
            return "This server answers only as localhost or a loopback address."
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (origin is not None and origin.lower().partition("://")[2] != host) or (
            is_foreign and headers.get("sec-fetch-dest") != "document"
        ):
            return "Other sites' pages may not call this server."
        return None


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return "@" not in host and (name == "localhost" or ip_address(name).is_loopback)
    except ValueError:
        return False
