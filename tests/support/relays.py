"""A line to the test server that can be cut for a while."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit


class Relay:
    def __init__(self, server, listener):
        self._server, self._listener = urlsplit(server.uri), listener
        self.credentials = replace(server, uri=f"bolt://127.0.0.1:{listener.getsockname()[1]}")
        self._open, self._sign, self._seconds, self._down_until = [], None, 0, 0
        self.was_cut = False

    def cut(self, after, seconds):
        """Once the client has sent these bytes."""
        self._sign, self._seconds = after, seconds

    def serve(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if time.monotonic() < self._down_until:
                    client.close()
                    continue
                server = socket.create_connection((self._server.hostname, self._server.port))
                self._open += [client, server]
                for ends in ((client, server, True), (server, client, False)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def hang_up(self):
        while self._open:
            with suppress(OSError), self._open.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def _pass_on(self, source, sink, is_from_client):
        with suppress(OSError):
            while data := source.recv(2**16):
                if is_cut := is_from_client and self._sign and self._sign in data:
                    self._sign, self.was_cut = None, True
                    self._down_until = time.monotonic() + self._seconds
                    source.shutdown(socket.SHUT_RDWR)
                sink.sendall(data)
                if is_cut:
                    time.sleep(0.2)
                    self.hang_up()


@contextmanager
def relay(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = Relay(server, listener)
        threading.Thread(target=line.serve, daemon=True).start()
        yield line
        line.hang_up()
