"""A Maven repository on loopback that can misbehave."""

import hashlib
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from clew.graph_store.server.releases import Jar


class Repository(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/maven2"
        self.files: dict[str, bytes] = {}
        self.requests: list[tuple[str, int]] = []
        """Each file asked for, with the offset that it was asked from."""
        self.hang_up_after: int | None = None
        self.honours_ranges = True

    def publish(self, artifact: str, size: int) -> Jar:
        content = random.Random(artifact).randbytes(size)
        path = f"org/example/{artifact}/1.0/{artifact}-1.0.jar"
        self.files[path] = content
        return Jar(path, size, hashlib.sha256(content).hexdigest())


class _Handler(BaseHTTPRequestHandler):
    server: Repository

    def do_GET(self) -> None:
        path = self.path.removeprefix("/maven2/")
        offset = int(self.headers.get("Range", "0").removeprefix("bytes=").removesuffix("-"))
        self.server.requests.append((path, offset))
        if path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[path]
        if offset and self.server.honours_ranges:
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {offset}-{len(body) - 1}/{len(body)}")
            body = body[offset:]
        else:
            self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.hang_up_after])

    def log_message(self, *arguments: object) -> None:
        """Keep the tests' output clean."""


@contextmanager
def running_repository() -> Iterator[Repository]:
    with Repository() as repository:
        threading.Thread(target=repository.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield repository
        finally:
            repository.shutdown()
