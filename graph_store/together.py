"""Several changes to a space's records as one transaction."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar

from clew.graph_store.connection import Connection, Params, Row, Transaction
from clew.graph_store.space import Space

T = TypeVar("T")


def together(space: Space, work: Callable[[Space], T]) -> T:
    """All that `work` writes through the space that it is given takes effect, or none of it.
    After a deadlock it runs again."""
    return space.records.transact(lambda transaction: work(within(space, transaction)))


def within(space: Space, transaction: Transaction) -> Space:
    """The space, with its records read and written in this transaction."""
    joined = copy(space)
    joined.records = _Joined(space.records, transaction)
    return joined


class _Joined(Connection):
    def __init__(self, connection: Connection, transaction: Transaction) -> None:
        vars(self).update(vars(connection))
        self._transaction = transaction

    def read(self, query: str, params: Params = None, *, timeout: float | None = None) -> list[Row]:
        return self._transaction.run(query, params)

    write = read

    def transact(self, function: Callable[[Transaction], T]) -> T:
        return function(self._transaction)
