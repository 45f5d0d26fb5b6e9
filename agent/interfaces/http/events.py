"""Server-sent events."""

from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from clew.agent.interfaces.http.errors import as_body, described


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


async def streamed(events: AsyncIterator[object], last: str | None = None) -> EventStream:
    """A failure before the first event is an HTTP error, and one after it is the last event."""
    first = await anext(events)

    async def lines() -> AsyncIterator[bytes]:
        yield _line(first)
        try:
            async for event in events:
                yield _line(event)
        except Exception as error:
            yield _line(as_body(*described(error)))
        if last:
            yield f"data: {last}\n\n".encode()

    return EventStream(lines())


def _line(event: object) -> bytes:
    return b"data: " + to_json(event, inf_nan_mode="strings") + b"\n\n"
