"""One model on one server, and a single request to it."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clew.agent.llm.client.faults import Fault, check_key, fault_of
from clew.agent.llm.client.prompting import Messages
from clew.agent.llm.client.quirks import Quirks
from clew.agent.llm.client.replies import spoken
from clew.agent.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

Listener = Callable[[str], bool]
"""Hears all of a reply so far, and says whether to go on."""


@dataclass
class Exchange:
    """What came back, which may be part of a reply and then a fault."""

    raw: str = ""
    tokens: int | None = None
    cut_off: bool = False
    reasoned: bool = False
    fault: Fault | None = None

    @property
    def text(self) -> str:
        return spoken(self.raw)

    def add(self, piece: AIMessage) -> None:
        self.raw += piece.text
        self.cut_off |= piece.response_metadata.get("finish_reason") == "length"
        if usage := piece.usage_metadata:
            self.tokens = (self.tokens or 0) + usage["total_tokens"]
            self.reasoned |= bool(usage.get("output_token_details", {}).get("reasoning"))


class Endpoint:
    """Thread-safe. `quirks` is replaced whole."""

    def __init__(self, settings: Settings, model: BaseChatModel | str) -> None:
        self._settings = settings
        self._is_own = not isinstance(model, str)
        self._model = model
        self._lock = threading.Lock()
        self._rest = 0.0, ""
        named = (getattr(model, name, None) for name in ("model_name", "model"))
        self.name = str(next(filter(None, named), type(model).__name__) if self._is_own else model)
        self.quirks = Quirks(settings.context_window)

    @property
    def resting(self) -> str | None:
        """Why the server is being left alone, if it is."""
        until, reason = self._rest
        return reason if time.monotonic() < until else None

    def rest(self, seconds: float, reason: str) -> None:
        self._rest = time.monotonic() + seconds, reason

    def send(
        self,
        messages: Messages,
        quirks: Quirks,
        body: dict[str, Any],
        seconds: float,
        listener: Listener | None,
    ) -> Exchange:
        model = self._opened()
        options: dict[str, Any] = {} if self._is_own else {"extra_body": body, "timeout": seconds}

        def pieces() -> Iterator[AIMessage]:
            if listener is None or quirks.streams == "never":
                yield model.invoke(list(messages), **options)
            else:
                if not self._is_own:
                    options["stream_usage"] = quirks.streams == "with usage"
                yield from model.stream(list(messages), **options)

        exchange = Exchange()
        for piece in _within(seconds, pieces):
            if isinstance(piece, Exception):
                exchange.fault = fault_of(piece, self._settings)
                break
            exchange.add(piece)
            if listener and not listener(exchange.text):
                break
        return exchange

    def _opened(self) -> BaseChatModel:
        with self._lock:
            if isinstance(self._model, str):
                from langchain_openai import ChatOpenAI

                self._model = ChatOpenAI(
                    model=self._model, use_responses_api=False, **connection(self._settings)
                )
            return self._model


def connection(settings: Settings) -> dict[str, Any]:
    """The client insists on a key, though a local server needs none. Retries are Clew's own."""
    check_key(settings)
    key = settings.openai_api_key.get_secret_value() or "none"
    return {"base_url": settings.openai_base_url, "api_key": key, "max_retries": 0}


def _within(
    seconds: float, pieces: Callable[[], Iterator[AIMessage]]
) -> Iterator[AIMessage | Exception]:
    """The pieces, from a thread of their own: a client's time-out is for each read, so it never
    ends a reply that trickles, and a caller's own model may have none."""
    from langsmith import tracing_context

    arrived: queue.SimpleQueue[AIMessage | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def fetch() -> None:
        try:
            with tracing_context(enabled=False):
                for piece in pieces():
                    if abandoned.is_set():
                        break
                    arrived.put(piece)
        except Exception as error:  # any client's, on any server's reply
            arrived.put(error)
        arrived.put(None)

    ends = time.monotonic() + seconds
    threading.Thread(target=fetch, name="clew-chat", daemon=True).start()
    try:
        while (piece := arrived.get(timeout=max(ends - time.monotonic(), 0))) is not None:
            yield piece
            if time.monotonic() > ends:
                raise queue.Empty
    except queue.Empty:
        yield TimeoutError()
    finally:
        abandoned.set()
