"""Libraries, each in a space of its own on the shared server."""

from collections.abc import Callable, Iterator
from uuid import uuid4

import pytest

from clew.agent.documents.library import Library
from clew.agent.documents.loading import finish
from clew.agent.models.embedding import Embedder
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.store import Store
from support.shelves import WordEmbedder


@pytest.fixture(scope="session")
def new_library(neo4j_server: Credentials) -> Iterator[Callable[..., Library]]:
    connection = Connection(neo4j_server)
    store = Store(connection, connection, finish)
    store.space("document tests")  # keeps the store's indexes from going with the last space

    def new_library(embedder: Embedder | None = None) -> Library:
        space = store.space(f"it's a `shelf` {uuid4().hex}")
        return Library(space, embedder or WordEmbedder())

    yield new_library
    connection.close()


@pytest.fixture
def library(new_library: Callable[..., Library]) -> Library:
    return new_library()
