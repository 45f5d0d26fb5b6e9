"""A store on the shared server, and spaces in it that last for one test."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

import pytest

from clew.agent.readers import read_graph
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.loading import LoadReport, load
from clew.graph_store.space import Space
from clew.graph_store.store import Store


@pytest.fixture(scope="session")
def connection(neo4j_server: Credentials) -> Iterator[Connection]:
    connection = Connection(neo4j_server)
    yield connection
    connection.close()


@pytest.fixture(scope="session")
def store(connection: Connection) -> Store:
    store = Store(connection, connection)
    store.space("graph store tests")  # keeps the store's indexes from going with each test's space
    return store


@pytest.fixture
def space(store: Store) -> Space:
    return store.space(f"it's a `test` \\u0060 {uuid4().hex}")


@pytest.fixture
def load_text(space: Space, tmp_path: Path) -> Callable[..., LoadReport]:
    """Makes `space` hold these texts, each read as a file."""

    def load_text(*texts: str, **options: Any) -> LoadReport:
        paths = [tmp_path / f"{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return load(space, read_graph(paths), allow_shared=True, **options)

    return load_text
