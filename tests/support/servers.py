"""Disposable Neo4j servers: a container where Docker answers, else Clew's managed server."""

import os
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from pathlib import Path

from clew.graph_store.credentials import Credentials

CONTAINER_RELEASE = "5.26.30"


def disposable_server(uri_variable: str, home: Path) -> AbstractContextManager[Credentials]:
    """The running server that `uri_variable` names, else a new one that ends with the block."""
    if uri := os.environ.get(uri_variable):
        return nullcontext(Credentials(uri, "neo4j", os.environ["CLEW_TEST_PASSWORD"]))
    release = os.environ.get("CLEW_TEST_RELEASE") or None
    if docker_answers():
        return _container(release or CONTAINER_RELEASE)
    return _managed(home, release)


@cache
def docker_answers() -> bool:
    import docker

    try:
        return docker.from_env(timeout=5).info()["OSType"] == "linux"
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container(release: str) -> Iterator[Credentials]:
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(f"neo4j:{release}-community", username="neo4j", password=password)
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    container.with_env("NEO4J_client_allow__telemetry", "false")
    if not release.startswith("5."):
        container.with_env("NEO4J_dbms_fleet__manager_enabled", "false")
        container.with_env("NEO4J_server_fleet__discovery_enabled", "false")
    with container:
        yield Credentials(container.get_connection_url(), "neo4j", password)


@contextmanager
def _managed(home: Path, release: str | None) -> Iterator[Credentials]:
    from clew.graph_store.server import ManagedServer

    server = ManagedServer(home, release=release)
    try:
        yield server.start()
    finally:
        server.stop()
