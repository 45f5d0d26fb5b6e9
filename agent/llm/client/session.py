"""`Session`: one turn's calls to a model. A call that fails gives None and a warning."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from time import sleep
from typing import Any, TypeVar

from cachetools import LRUCache
from pydantic import BaseModel

from clew.agent.llm.client.budget import Budget
from clew.agent.llm.client.endpoint import Endpoint, Exchange, Listener
from clew.agent.llm.client.faults import Fault
from clew.agent.llm.client.prompting import Filled, Prompt, estimate, fill
from clew.agent.llm.client.quirks import Quirks
from clew.agent.llm.client.replies import parsed
from clew.agent.settings import Settings

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Input = str | Sequence[str]

USUAL_TOKENS = 4096
"""For a reply, until the model is seen to need more."""
RETRIES = 2
FIRST_WAIT = 0.25
LONGEST_WAIT = 20.0
REST_SECONDS = 60.0
"""How long a server that has failed is left alone, so that each call does not wait on it anew."""
_LONGEST_REST = 3600.0
_AGAIN = "Reply with one short JSON object in the form shown, with your own values, and no schema."


class _Failed(Exception):
    """Its message completes a warning."""


class Remembered:
    """The latest replies, in memory only, so that a repeated call costs nothing. Thread-safe."""

    def __init__(self) -> None:
        self._lock, self._replies = threading.Lock(), LRUCache[Hashable, str](1024)

    def get(self, call: Hashable) -> str | None:
        with self._lock:
            return self._replies.get(call)

    def put(self, call: Hashable, reply: str) -> None:
        with self._lock:
            self._replies[call] = reply

    def clear(self) -> None:
        with self._lock:
            self._replies.clear()


class Session:
    """Thread-safe. Only a wrong key raises, as a UserError."""

    def __init__(
        self,
        settings: Settings,
        strong: Endpoint,
        cheap: Endpoint,
        remembered: Remembered,
        on_text: Callable[[str], None] | None,
    ) -> None:
        self.settings, self.on_text = settings, on_text
        self._strong, self._cheap = strong, cheap
        self._remembered = remembered
        self.model, self.window = strong.name, strong.quirks.window
        self.fault: Fault | None = None
        """The last one that a call gave up on."""
        self._budget = Budget(settings)
        self._lock = threading.Lock()
        self._warnings: dict[object, str] = {}
        self._garbled: set[object] = set()
        """The calls that got no usable reply in two tries. A turn does not make them again."""

    @property
    def calls(self) -> int:
        """Requests sent, retries included. A cached reply takes none."""
        return self._budget.calls

    @property
    def tokens(self) -> int:
        """As the server counted them; estimated where it did not say."""
        return self._budget.tokens

    @property
    def warnings(self) -> tuple[str, ...]:
        with self._lock:
            return tuple(self._warnings.values())

    def warn(self, warning: str, cause: str | None = None) -> None:
        """Of the warnings with one cause, only the first is kept."""
        with self._lock:
            self._warnings.setdefault(cause or warning, warning)

    def ask(self, prompt: Prompt[M], **inputs: Input) -> M | None:
        return self._call(prompt, inputs, lambda text: parsed(text, prompt.reply), None)

    def write(
        self, prompt: Prompt[str], listener: Listener | None = None, /, **inputs: Input
    ) -> str | None:
        """Free text. With a listener it is streamed, unless it was cached."""
        return self._call(prompt, inputs, lambda text: text.strip() or None, listener)

    def _call(
        self,
        prompt: Prompt[Any],
        inputs: Mapping[str, Input],
        read: Callable[[str], T | None],
        listener: Listener | None,
    ) -> T | None:
        endpoint = self._strong if prompt.strong else self._cheap
        retries, again = 0, False
        try:
            while True:
                quirks = endpoint.quirks
                filled, limit = self._fitted(prompt, inputs, quirks, roomy=again)
                call = endpoint.name, filled.messages
                if (text := self._remembered.get(call)) is not None:
                    return read(text)
                if call in self._garbled:
                    return None
                if again and filled.schema:
                    system, (role, data) = filled.messages
                    filled = replace(filled, messages=(system, (role, f"{data}\n{_AGAIN}")))
                exchange = self._send(endpoint, quirks, filled, limit, listener)
                if fault := exchange.fault:
                    if exchange.text:
                        raise _Failed(fault.reason)
                    if (mended := quirks.after(fault.complaint, filled.tokens, limit)) != quirks:
                        endpoint.quirks = mended
                    else:
                        self._wait_or_give_up(endpoint, fault, retries)
                        retries += 1
                    continue
                if exchange.cut_off and (exchange.reasoned or not exchange.text):
                    endpoint.quirks = replace(endpoint.quirks, thinks=True)
                is_whole = filled.schema or listener or not exchange.cut_off
                if is_whole and (value := read(exchange.text)) is not None:
                    self._remembered.put(call, exchange.text)
                    return value
                if again:
                    self._garbled.add(call)
                    cut = "its reply was cut off (raise reply_tokens)"
                    raise _Failed(
                        cut if exchange.cut_off else "its reply was not in the form asked"
                    )
                again = True
        except _Failed as failure:
            self.warn(f"The model could not {prompt.purpose}: {failure}.", str(failure))
            return None

    def _fitted(
        self, prompt: Prompt[Any], inputs: Mapping[str, Input], quirks: Quirks, *, roomy: bool
    ) -> tuple[Filled, int]:
        """The prompt, and the most tokens that its reply may take."""
        most = min(self.settings.reply_tokens, quirks.longest)
        if roomy or quirks.thinks:
            limit = min(most, quirks.window // 2)
        else:
            limit = min(most, quirks.window // 4, USUAL_TOKENS)
        filled = fill(prompt, inputs, quirks.window - limit - estimate(_AGAIN))
        if filled is None:
            raise _Failed(f"the prompt does not fit a context window of {quirks.window:,} tokens")
        if prompt.listing and filled.shown < (given := len(inputs[prompt.listing])):
            self.warn(
                f"To fit its context window, the model saw {filled.shown} of {given} "
                f"{prompt.listing}.",
                f"cut {prompt.listing}",
            )
        return filled, limit

    def _send(
        self,
        endpoint: Endpoint,
        quirks: Quirks,
        filled: Filled,
        limit: int,
        listener: Listener | None,
    ) -> Exchange:
        if reason := endpoint.resting:
            raise _Failed(reason)
        reserved, spent = filled.tokens + limit, 0
        if reached := self._budget.reserve(reserved):
            raise _Failed(f"this turn's budget is spent ({reached})")
        seconds = min(self.settings.request_seconds, max(self._budget.seconds_left, 0.001))
        body = quirks.body(self.settings.temperature, limit, filled.schema)
        try:
            exchange = endpoint.send(filled.messages, quirks, body, seconds, listener)
            spent = (
                exchange.tokens or (exchange.raw and filled.tokens + estimate(exchange.raw)) or 0
            )
        finally:
            self._budget.settle(reserved, spent)
        return exchange

    def _wait_or_give_up(self, endpoint: Endpoint, fault: Fault, retries: int) -> None:
        wait = FIRST_WAIT * 2**retries if fault.retry_after is None else fault.retry_after
        left = self._budget.seconds_left
        if fault.kind == "busy" and retries < RETRIES and wait <= min(LONGEST_WAIT, left):
            sleep(wait)
            return
        self.fault = fault
        # Where the turn ran out on a later call, the server may well be sound.
        if fault.kind != "refused" and (left > 0 or self.calls == 1):
            endpoint.rest(min(fault.retry_after or REST_SECONDS, _LONGEST_REST), fault.reason)
        raise _Failed(fault.reason)
