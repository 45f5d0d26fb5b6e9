"""A real `clew serve` process, and the service in the tests' own process."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient

from clew.agent.interfaces.http.app import create_app
from support.potteries import agent_on, export

CLEW = str(Path(sys.executable).with_name("clew"))


@pytest.fixture(scope="package")
def space(neo4j_server, tmp_path_factory):
    """The potteries' space. Each test is a user of its own."""
    with agent_on(neo4j_server) as agent:
        agent.load(export(tmp_path_factory.mktemp("served") / "graph.jsonl"), allow_shared=True)
        return agent.settings.space


@pytest.fixture(scope="package")
def command(neo4j_server, space):
    """`clew`, and the environment that points it at the space."""
    own = {"NEO4J_URI": neo4j_server.uri, "NEO4J_PASSWORD": neo4j_server.password}
    return CLEW, {**os.environ, **own, "CLEW_SPACE": space}


@contextmanager
def _serving(clew, environment):
    arguments = [clew, "serve", "--json", "--port", "0", "--workers", "2"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


@pytest.fixture(scope="package")
def url(command):
    with _serving(*command) as url:
        yield url


@pytest.fixture
def service(neo4j_server, space):
    """Makes a client of a service with these settings."""
    own = {"neo4j_uri": neo4j_server.uri, "neo4j_password": neo4j_server.password, "space": space}
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            TestClient(create_app(**own | {"user": uuid4().hex} | settings), "http://127.0.0.1")
        )
