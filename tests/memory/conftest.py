"""Memories on the shared server, each of a user of its own."""

import uuid

import pytest

from clew.graph_store.connection import Connection
from clew.graph_store.store import Store
from support.remembering import Talk


@pytest.fixture(scope="session")
def memory_store(neo4j_server):
    connection = Connection(neo4j_server)
    yield Store(connection, connection)
    connection.close()


@pytest.fixture(scope="session")
def shared_space(memory_store):
    return memory_store.space(f"memory {uuid.uuid4().hex}")


@pytest.fixture
def talk(shared_space):
    return Talk(shared_space)
