"""A change to a space that takes effect whole or not at all, however large it is.

What fits is written in one transaction. What does not is first stored as steps, which that
transaction's commit turns from a draft into a duty: whoever holds the space's lock next takes those
that are left. From just before the commit until the last step, questions wait.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Literal

from clew.cypher.statements import statement
from clew.graph_store.backup.properties import untagged, with_tags
from clew.graph_store.connection import Connection, Transaction
from clew.graph_store.failures import interrupted

BATCH = 10_000
_STEP_BYTES = 2**22

Kind = Literal["once", "schema", "records", "domain"]
"""A statement on the records, or a schema command there, whose `index` is then waited for. The
last two run on that connection, with a `$batch`, until they return 0 as `done`."""


class Journal:
    """Good only while the space's lock is held."""

    def __init__(self, space: str, records: Connection, opened: ExitStack) -> None:
        self._scope, self._records, self._opened = {"space": space}, records, opened
        self._waiting: list[bytes] = []
        self._size = self._stored = 0
        self._last: list[Callable[[Transaction], object]] = []

    @cached_property
    def transaction(self) -> Transaction:
        """The one that decides. Until then nobody sees what it writes. It must leave the space's
        own node to `add`."""
        return self._opened.enter_context(self._records.transaction())

    @property
    def is_empty(self) -> bool:
        return not (self._waiting or self._stored or self._last)

    def add(
        self, query: str, params: Mapping[str, Any] = {}, kind: Kind = "once", deletes: int = 0
    ) -> None:
        """Have a statement run if the change commits, after those before it. It gets `$space`.
        `deletes` is about how many bytes it removes, which its transaction must hold too."""
        work = json.dumps([query, with_tags({**self._scope, **params})], ensure_ascii=False)
        if kind != "once":
            self._store("once")
        self._waiting.append(work.encode())
        self._size += len(work) + deletes
        if kind != "once" or self._size > _STEP_BYTES:
            self._store(kind)

    def at_commit(self, work: Callable[[Transaction], object]) -> None:
        """Have this done in the deciding transaction, once no turn can be stored."""
        self._last.append(work)

    def commit(self) -> bool:
        """Whether there are steps to take."""
        if self._stored:
            self._store("once")
        [held] = self._records.write(statement("journal.hold"), self._scope)
        transaction = self.transaction
        for work in self._last:
            work(transaction)
        for each in self._waiting:
            transaction.run(*json.loads(each, object_hook=untagged))
        if not transaction.run(statement("journal.decide"), self._scope | held)[0]["decided"]:
            raise interrupted(self._records.credentials.uri)
        self._opened.close()
        return bool(self._stored)

    def _store(self, kind: Kind) -> None:
        if self._waiting:
            work = zlib.compress(b"\n".join(self._waiting), 1)
            step = {"number": self._stored, "kind": kind, "work": work}
            self._records.write(statement("journal.add"), self._scope | step)
            self._waiting, self._size, self._stored = [], 0, self._stored + 1


def take_steps(space: str, domain: Connection, records: Connection) -> None:
    """Each is deleted with its writes, or is safe to take twice."""
    for step in records.read(statement("journal.steps"), {"space": space}):
        _take(step | {"space": space}, domain, records)


def _take(which: dict[str, Any], domain: Connection, records: Connection) -> None:
    [step] = records.read(statement("journal.step"), which)
    lines = zlib.decompress(step["work"]).split(b"\n")
    writes = [json.loads(line, object_hook=untagged) for line in lines]

    def finish(transaction: Transaction) -> None:
        if transaction.run(statement("journal.done"), which)[0]["deleted"]:
            for query, params in writes if step["kind"] == "once" else ():
                transaction.run(query, params)

    if step["kind"] == "schema":
        query, params = writes[0]
        records.change_schema(query)
        if "index" in params:
            records.read(statement("store.await_index"), params)
    elif step["kind"] != "once":
        exhaust(domain if step["kind"] == "domain" else records, *writes[0])
    records.transact(finish)


def exhaust(connection: Connection, query: str, params: Mapping[str, Any] = {}) -> None:
    while connection.write(query, {"batch": BATCH, **params})[0]["done"]:
        pass
