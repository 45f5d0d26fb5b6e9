"""The socket, and the workers that share it."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from clew.agent.interfaces.http.app import create_app
from clew.agent.interfaces.http.tokens import Tokens
from clew.agent.settings import Settings, variable
from clew.graph_store.collector import spare_the_collector
from clew.graph_store.errors import UserError


@contextmanager
def listen(settings: Settings, host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """The open socket, with its URL."""
    has_tokens = bool(Tokens(settings))
    try:
        family, *_, address = socket.getaddrinfo(
            host, port, socket.AF_UNSPEC if ":" in host else socket.AF_INET, socket.SOCK_STREAM
        )[0]
        if not has_tokens and not ip_address(address[0]).is_loopback:
            raise UserError(
                f"Anyone who can reach {host} could read and change this space. Set CLEW_TOKENS "
                "or CLEW_OPERATOR_TOKEN, or serve on 127.0.0.1."
            )
        listening = socket.create_server(address, family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port."
        ) from error
    with listening:
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listening.set_inheritable(True)
        yield (
            listening,
            f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}",
        )


def worker() -> FastAPI:
    """The service, in a process that it has to itself."""
    spare_the_collector()
    return create_app()


def run(settings: Settings, listening: socket.socket, workers: int) -> None:
    """Until it is stopped. Each worker reads its settings anew, so flags go in the environment."""
    os.environ.update({variable("space"): settings.space, variable("user"): settings.user})
    config = uvicorn.Config(
        f"{__name__}:{worker.__name__}",
        factory=True,
        workers=workers,
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=60,
    )
    if workers == 1:
        uvicorn.Server(config).run([listening])
    else:
        Multiprocess(config, sockets=[listening]).run()
