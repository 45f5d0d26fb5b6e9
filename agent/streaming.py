"""A turn's events as an iterator. The turn runs on a thread of its own, and always to its end."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread

from clew.agent.results import Result, TurnEvent

Ask = Callable[..., Result]
_Item = TurnEvent | BaseException


def stream(ask: Ask) -> Iterator[TurnEvent]:
    queue: SimpleQueue[_Item] = SimpleQueue()
    _start(ask, queue.put)
    while (event := _checked(queue.get())).result is None:
        yield event
    yield event


async def astream(ask: Ask) -> AsyncIterator[TurnEvent]:
    queue: asyncio.Queue[_Item] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def put(item: _Item) -> None:
        with suppress(RuntimeError):  # The listener has gone, and its loop with it.
            loop.call_soon_threadsafe(queue.put_nowait, item)

    _start(ask, put)
    while (event := _checked(await queue.get())).result is None:
        yield event
    yield event


def _start(ask: Ask, put: Callable[[_Item], None]) -> None:
    def work() -> None:
        try:
            put(TurnEvent(kind="result", result=ask(on_event=put)))
        except BaseException as error:
            put(error)

    Thread(target=copy_context().run, args=(work,)).start()


def _checked(item: _Item) -> TurnEvent:
    if isinstance(item, BaseException):
        raise item
    return item
