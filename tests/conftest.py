"""Fixtures for every test: disposable servers, and an environment that holds nothing of the user's.

| variable | effect |
|---|---|
| `CLEW_TEST_RELEASE` | the Neo4j release to start |
| `CLEW_TEST_URI` | a running, disposable server to use as `neo4j_server` |
| `CLEW_TEST_SECOND_URI` | another, to use as `second_server` |
| `CLEW_TEST_PASSWORD` | the password of user `neo4j` on those two |
| `CLEW_TEST_MODEL`, `CLEW_TEST_MODEL_URL`, `CLEW_TEST_MODEL_KEY` | a real chat model to test |
"""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from support.servers import disposable_server

USER_SETTINGS = ("NEO4J_", "CLEW_", "OPENAI_")
# Downloads hold no user data, and fetching them again for every run would be slow.
KEPT = ("CLEW_TEST_", "CLEW_CACHE", "CLEW_MAVEN_REPOSITORY")

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _without_user_settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith(USER_SETTINGS) and not name.startswith(KEPT):
                patch.delenv(name)
        patch.setenv("CLEW_HOME", str(tmp_path_factory.mktemp("session-home")))
        yield


@pytest.fixture(autouse=True)
def clew_home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """This test's own empty `CLEW_HOME`. A managed server left running in it is stopped."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLEW_HOME", str(home))
        yield home
    if (home / "server").exists():
        from clew.graph_store.server import ManagedServer

        ManagedServer(home).stop()


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Credentials]:
    """The server that all tests share. Keep to a space of your own on it."""
    with disposable_server("CLEW_TEST_URI", tmp_path_factory.mktemp("neo4j")) as credentials:
        yield credentials


@pytest.fixture(scope="session")
def second_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Credentials]:
    """Plays a user's own database. A test may wipe it."""
    home = tmp_path_factory.mktemp("second-neo4j")
    with disposable_server("CLEW_TEST_SECOND_URI", home) as credentials:
        yield credentials


@pytest.fixture
def users_database(second_server: Credentials) -> Iterator[Connection]:
    """An empty database that plays a user's own."""
    database = Connection(second_server)
    database.write("MATCH (n) DETACH DELETE n")
    for row in database.read("SHOW CONSTRAINTS YIELD name"):
        database.write(f"DROP CONSTRAINT `{row['name']}`")
    for row in database.read("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name"):
        database.write(f"DROP INDEX `{row['name']}`")
    yield database
    database.close()
