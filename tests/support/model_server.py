"""An OpenAI-compatible server on loopback that says what a test scripts."""

import json
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from clew.agent.llm.client.prompting import Prompt

KEY = "sk-test-0123456789abcdef"
TOKENS = 30
"""What it reports for each reply."""
DIMENSIONS = 16


@dataclass(frozen=True)
class Request:
    path: str
    headers: Mapping[str, str]
    body: dict[str, Any]

    def is_for(self, prompt: Prompt[Any]) -> bool:
        messages = self.body.get("messages", ())
        return bool(messages) and messages[0]["content"].startswith(prompt.instruction)

    def input(self, name: str) -> str:
        """One input of the prompt."""
        text = self.body["messages"][1]["content"]
        return text.partition(f"<{name}>\n")[2].partition(f"\n</{name}>")[0]

    def number_of(self, name: str, words: str) -> int:
        """That of the first item of a listing that has these words."""
        return next(n for n, line in enumerate(self.input(name).split("\n"), 1) if words in line)


@dataclass(frozen=True)
class Status:
    code: int
    message: str = "scripted"
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cut:
    """A reply that ran into its limit."""

    text: str


@dataclass(frozen=True)
class Raw:
    """The whole body of a response."""

    text: str


@dataclass(frozen=True)
class Hang:
    """Streams this much, and then nothing until the server closes."""

    text: str = ""


@dataclass(frozen=True)
class Trickle:
    """Sends a space now and then, for ever."""


Reply = str | dict[str, Any] | Status | Cut | Raw | Hang | Trickle
Script = Reply | Callable[[Request], Reply]


class ModelServer:
    """Replies are used in order, and the last one from then on. An unscripted call gets a 400."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.closing = threading.Event()
        self._scripts: dict[Prompt[Any] | None, list[Script]] = {}
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.settings = {"model": "scripted", "openai_base_url": self.url, "openai_api_key": KEY}
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, prompt: Prompt[Any] | None, *replies: Script) -> None:
        """None stands for every request that has no script of its own."""
        self._scripts[prompt] = list(replies)

    def asked(self, prompt: Prompt[Any]) -> list[Request]:
        return [request for request in self.requests if request.is_for(prompt)]

    def close(self) -> None:
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def reply_to(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            prompt = next((p for p in self._scripts if p and request.is_for(p)), None)
            fallback = _embeddings if "input" in request.body else Status(400, "not scripted")
            replies = self._scripts.get(prompt, [fallback])
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        return reply(request) if callable(reply) else reply


def fenced(*queries: str) -> str:
    return "\n".join(f"```cypher\n{each}\n```" for each in queries)


def _embeddings(request: Request) -> Raw:
    """Bags of words, so that texts that share words lie near each other."""
    data = []
    for index, text in enumerate(request.body["input"]):
        vector = [0.0] * DIMENSIONS
        for word in text.lower().split():
            vector[zlib.crc32(word.strip(".,?").encode()) % DIMENSIONS] += 3
        data.append({"object": "embedding", "index": index, "embedding": vector})
    return Raw(json.dumps({"object": "list", "data": data}))


class _Http(ThreadingHTTPServer):
    owner: ModelServer


class _Handler(BaseHTTPRequestHandler):
    server: _Http

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with suppress(ConnectionError):
            self._send(self.server.owner.reply_to(Request(self.path, headers, body)), body)

    def log_message(self, *_: Any) -> None:
        pass

    def _send(self, reply: Reply, body: dict[str, Any]) -> None:
        closing = self.server.owner.closing
        match reply:
            case Status(code, message, headers):
                self._begin(code, headers=headers)
                self._write(json.dumps({"error": {"message": message}}))
            case Raw(text):
                self._begin(200)
                self._write(text)
            case Trickle():
                self._begin(200)
                while not closing.wait(0.02):
                    self._write(" ")
            case Hang(text):
                if text:
                    self._stream(text)
                closing.wait()
            case Cut(text):
                self._complete(text, "length", body)
            case _:
                self._complete(reply if isinstance(reply, str) else json.dumps(reply), "stop", body)

    def _complete(self, text: str, finish: str, body: dict[str, Any]) -> None:
        usage = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
        if not body.get("stream"):
            message = {"role": "assistant", "content": text}
            choice = {"index": 0, "message": message, "finish_reason": finish}
            self._begin(200)
            self._write(json.dumps({"model": body["model"], "choices": [choice], "usage": usage}))
            return
        self._stream(text)
        self._event({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
        if body.get("stream_options"):
            self._event({"choices": [], "usage": usage})
        self._write("data: [DONE]\n\n")

    def _stream(self, text: str) -> None:
        self._begin(200, "text/event-stream")
        for at in range(0, len(text), 5):
            delta = {"role": "assistant", "content": text[at : at + 5]}
            self._event({"choices": [{"index": 0, "delta": delta}]})

    def _event(self, event: dict[str, Any]) -> None:
        self._write(f"data: {json.dumps(event)}\n\n")

    def _begin(
        self, code: int, kind: str = "application/json", headers: Mapping[str, str] | None = None
    ) -> None:
        self.send_response(code)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def _write(self, text: str) -> None:
        self.wfile.write(text.encode())
