"""One Neo4j database, reached with as few round trips as the protocol allows."""

from __future__ import annotations

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import (
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
    TransientError,
)

from clew.cypher import guard
from clew.cypher.statements import statement
from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import UserError
from clew.graph_store.failures import StatementError, bad_address, explained, interrupted
from clew.graph_store.first_runs import FirstRuns
from clew.graph_store.mending import mend_indexes
from clew.graph_store.progress import Progress, silent
from clew.graph_store.values import fields_of, json_safe, native

T = TypeVar("T")
Driver = neo4j.Driver
Row = dict[str, Any]
Params = Mapping[str, Any] | None

CONNECT_SECONDS = 5.0
GUARDED_SECONDS = 30.0
GUARDED_ROWS = 100_000
OUTAGE_SECONDS = 4.0
"""How long the driver goes on trying a server that does not answer."""
_ATTEMPTS, _OUTAGES = 8, 3
_STREAM_BATCH = 2_000

# With no handler, Python would print the driver's account of each broken connection.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Tally:
    """How many queries ran inside a `counting()` block."""

    def __init__(self) -> None:
        self.queries = 0


_tallies: ContextVar[tuple[Tally, ...]] = ContextVar("tallies", default=())
_tally_lock = threading.Lock()


@contextmanager
def counting() -> Iterator[Tally]:
    """Count the queries of this context, and of the threads that copy it. Blocks may nest."""
    tally = Tally()
    token = _tallies.set((*_tallies.get(), tally))
    try:
        yield tally
    finally:
        _tallies.reset(token)


def _count() -> None:
    with _tally_lock:
        for tally in _tallies.get():
            tally.queries += 1


class Transaction:
    """The statements of one write transaction."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, query: str, params: Params = None) -> list[Row]:
        _count()
        return _rows(self._transaction.run(query, dict(params or {})))


class _Lock:
    """An open transaction. Its locks go with its connection, as when the server is restarted."""

    def __init__(self, transaction: neo4j.Transaction, uri: str) -> None:
        self._transaction, self._uri = transaction, uri
        self._in_use = threading.Lock()

    def check(self) -> None:
        with self._in_use:
            try:
                self._transaction.run(statement("store.still_locked")).consume()
            except (Neo4jError, DriverError) as error:
                raise interrupted(self._uri) from error


_locks: ContextVar[tuple[_Lock, ...]] = ContextVar("locks", default=())


def _check_locks() -> None:
    for lock in _locks.get():
        lock.check()


class Connection:
    """A thread-safe pool of connections to one database. Nothing connects before the first query.

    `revive` is called when the server does not answer, and returns where it runs now.
    `on_use` is called before every query. A `driver` of the caller's is used as it is, and left
    open. Time-outs are in seconds.
    """

    def __init__(
        self,
        credentials: Credentials,
        *,
        revive: Callable[[], Credentials] | None = None,
        on_use: Callable[[], None] | None = None,
        driver: Driver | None = None,
        progress: Progress = silent,
    ) -> None:
        self.credentials = credentials
        self._revive = revive
        self._on_use = on_use
        self._progress = progress
        self._lock = threading.Lock()
        self._first_runs = FirstRuns()
        self._driver, self._is_lent = driver or _open(credentials), driver is not None

    def read(self, query: str, params: Params = None, *, timeout: float | None = None) -> list[Row]:
        """Run a statement in a read transaction, in one round trip."""

        def work(driver: neo4j.Driver) -> list[Row]:
            with self._session(driver, neo4j.READ_ACCESS) as session:
                return _rows(session.run(_query(query, timeout), dict(params or {})))

        _count()
        with self._first_runs.in_turn(query):
            return self._attempt(work, timeout)

    def write(
        self, query: str, params: Params = None, *, timeout: float | None = None
    ) -> list[Row]:
        """Run a statement in a write transaction. It takes effect once or not at all."""

        def work(driver: neo4j.Driver) -> list[Row]:
            _check_locks()
            return driver.execute_query(
                _query(query, timeout),
                dict(params or {}),
                database_=self.credentials.database,
                result_transformer_=_rows,
            )

        _count()
        return self._attempt(work, timeout)

    def transact(self, function: Callable[[Transaction], T]) -> T:
        """Run several statements as one write. After a deadlock `function` runs again."""

        def work(driver: neo4j.Driver) -> T:
            _check_locks()
            with (
                self._session(driver, neo4j.WRITE_ACCESS) as session,
                session.begin_transaction() as transaction,
            ):
                return function(Transaction(transaction))

        return self._attempt(work, None)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """One that stays open for as long as its work takes, and is never tried again."""
        session, transaction = self._begin("RETURN 1")
        with self._explaining(None), self._in_the_middle(), session, transaction:
            yield Transaction(transaction)
            _check_locks()

    def stream(
        self,
        query: str,
        params: Params = None,
        *,
        batch: int = _STREAM_BATCH,
        convert: Callable[[Any], Any] = native,
    ) -> Iterator[list[Any]]:
        """The values of each row of a long read, fetched as they are consumed."""

        def start(driver: neo4j.Driver) -> tuple[neo4j.Session, neo4j.Result]:
            session = self._session(driver, neo4j.READ_ACCESS, batch)
            with _closed_on_error(session):
                return session, session.run(_query(query, None), dict(params or {}))

        _count()
        session, result = self._attempt(start, None)
        with self._explaining(None), self._in_the_middle(), session:
            for record in result:
                yield convert(fields_of(record))

    @contextmanager
    def locking(self, query: str, params: Params = None) -> Iterator[None]:
        """Hold the locks that a statement takes, then undo it. A dead process holds no lock.

        Once they are lost, every write of this context, and of threads that copy it, is refused.
        """

        session, transaction = self._begin(query, params)
        token = _locks.set((*_locks.get(), _Lock(transaction, self.credentials.uri)))
        try:
            yield
        finally:
            _locks.reset(token)
            with suppress(Neo4jError, DriverError):
                session.close()

    def check_locks(self) -> None:
        """Raise unless the locks of this context still hold."""
        _check_locks()

    def change_schema(self, query: str) -> None:
        """Run an `IF [NOT] EXISTS` schema command that another process may be running too."""
        try:
            self.write(query)
        except StatementError as error:
            if not error.code.startswith("Neo.ClientError.Schema.") and "Schema" not in error.code:
                raise
            time.sleep(0.5)
            self.write(query)

    def read_guarded(
        self, query: str, *, timeout: float = GUARDED_SECONDS, max_rows: int = GUARDED_ROWS
    ) -> list[Row]:
        """Run a query from outside if all it does is read the graph. The rows are JSON-safe."""

        def work(driver: neo4j.Driver) -> list[Row]:
            with self._session(driver, neo4j.READ_ACCESS, _STREAM_BATCH) as session:
                summary = session.run(_query(f"EXPLAIN {query}", timeout)).consume()
                if summary.query_type != "r":
                    raise _refusal("it would change the database")
                if reason := guard.plan_objection(summary.plan or {}):
                    raise _refusal(reason)
                with session.begin_transaction(timeout=timeout) as transaction:
                    records = transaction.run(query).fetch(max_rows + 1)
                    if len(records) > max_rows:
                        raise UserError(
                            f"The query returns more than {max_rows:,} rows. Add a LIMIT."
                        )
            return [json_safe(dict(zip(r.keys(), fields_of(r), strict=True))) for r in records]

        if reason := guard.objection(query):
            raise _refusal(reason)
        _count()
        try:
            return self._attempt(work, timeout, mend=False)
        except StatementError as error:
            raise UserError(f"Neo4j cannot run this query: {error.detail}") from error

    def close(self) -> None:
        if not self._is_lent:
            self._driver.close()

    def _begin(self, query: str, params: Params = None) -> tuple[neo4j.Session, neo4j.Transaction]:
        def start(driver: neo4j.Driver) -> tuple[neo4j.Session, neo4j.Transaction]:
            session = self._session(driver, neo4j.WRITE_ACCESS)
            with _closed_on_error(session):
                transaction = session.begin_transaction(timeout=0)
                transaction.run(query, dict(params or {})).consume()
            return session, transaction

        return self._attempt(start, None)

    def _session(self, driver: neo4j.Driver, mode: str, fetch_size: int = -1) -> neo4j.Session:
        return driver.session(
            database=self.credentials.database,
            default_access_mode=mode,
            fetch_size=fetch_size,
            bookmark_manager=driver.execute_query_bookmark_manager,
        )

    def _attempt(
        self, work: Callable[[neo4j.Driver], T], timeout: float | None, *, mend: bool = True
    ) -> T:
        """Do the work, again where that is safe: after a deadlock, on a fresh connection, or once
        failed indexes are rebuilt. A write whose commit got no reply is never done again."""
        if self._on_use:
            self._on_use()
        attempt = outages = 0
        with self._explaining(timeout):
            while True:
                driver = self._driver
                attempt += 1
                try:
                    return work(driver)
                except (ServiceUnavailable, SessionExpired) as error:
                    outages += 1
                    if outages > _OUTAGES or not error.is_retryable():
                        raise
                    self._reconnect(driver)
                    self._await_server()
                except TransientError as error:
                    if attempt >= _ATTEMPTS or not error.is_retryable():
                        raise
                    time.sleep(random.uniform(0.005, 0.01) * 2**attempt)
                except Neo4jError as error:
                    if not mend or not self._mend(driver, error):
                        raise
                    mend = False
                except ValueError as error:
                    if "resolve address" not in str(error):
                        raise
                    raise ServiceUnavailable(str(error)) from error

    def _await_server(self) -> None:
        with self._driver.session(
            database=self.credentials.database,
            max_transaction_retry_time=OUTAGE_SECONDS,
            initial_retry_delay=0.2,
            retry_delay_multiplier=1.2,
        ) as session:
            session.execute_read(lambda reader: reader.run("RETURN 1").consume())

    def _mend(self, driver: neo4j.Driver, error: Neo4jError) -> bool:
        def run(query: str, params: Row) -> list[Row]:
            with self._session(driver, neo4j.WRITE_ACCESS) as session:
                return _rows(session.run(query, params))

        with self._lock:
            return mend_indexes(run, error.message or "", self._progress)

    def _reconnect(self, failed: neo4j.Driver) -> None:
        if self._revive is None:
            return
        with self._lock:
            if self._driver is not failed:
                return
            credentials = self._revive()
            if credentials != self.credentials:
                self.credentials, self._driver = credentials, _open(credentials)
                failed.close()

    @contextmanager
    def _in_the_middle(self) -> Iterator[None]:
        try:
            yield
        except (ServiceUnavailable, SessionExpired) as error:
            raise interrupted(self.credentials.uri) from error

    @contextmanager
    def _explaining(self, timeout: float | None) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            raise explained(error, self.credentials, timeout) from error


def _open(credentials: Credentials) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            credentials.uri,
            auth=(credentials.username, credentials.password),
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=2 * CONNECT_SECONDS,
            max_transaction_retry_time=0,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (DriverError, ValueError) as error:
        raise bad_address(credentials.uri) from error


def _query(text: str, timeout: float | None) -> neo4j.Query:
    return neo4j.Query(text, timeout=timeout)


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, map(native, fields_of(record)), strict=True)) for record in result]


def _refusal(reason: str) -> UserError:
    return UserError(
        f"Only queries that read the graph are allowed, and this one is not: {reason}."
    )


@contextmanager
def _closed_on_error(session: neo4j.Session) -> Iterator[None]:
    try:
        yield
    except BaseException:
        session.close()
        raise
