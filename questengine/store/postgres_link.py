"""One connection to PostgreSQL that saves round trips, and comes back after it is lost."""

import logging
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final, TypeAlias

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import Connection, StaticPool, create_engine

from questengine.store.postgres_address import Address
from questengine.store.rows import Row

logger = logging.getLogger("questengine")

Driver: TypeAlias = psycopg.Connection[Row]

SILENCE: Final = 10.0  # seconds after which PostgreSQL takes a silent engine for dead, and frees its lock
BYTES_HELD_BACK: Final = 4_000_000


class CommitInDoubt(psycopg.OperationalError):
    """The commit was sent, and the connection was lost before its answer."""


class Link:
    """Statements that need no answer wait, and travel with the next one that does.

    They go as one message rather than a pipeline: PostgreSQL cannot time out an engine that freezes
    half way through a pipeline, and such an engine would keep the writer's lock.
    """

    def __init__(self, address: Address, set_up: Callable[[Driver], None]) -> None:
        self._address, self._set_up = address, set_up
        self.connections = 0
        self.in_transaction = False
        self._has_begun = False  # whether losing the connection now would lose part of a transaction
        self._waiting: list[bytes] = []
        self._waiting_bytes = 0
        self._calls: dict[str, bytes] = {}
        self._connect()

    def prepared(self, sql: str) -> bytes:
        """The start of a statement that runs `sql` without planning it again."""
        if sql not in self._calls:
            self._calls[sql] = b"EXECUTE q%d" % len(self._calls)
        return self._calls[sql]

    def later(self, statement: bytes) -> None:
        self._has_begun = True
        self._waiting.append(statement)
        self._waiting_bytes += len(statement)
        if self._waiting_bytes > BYTES_HELD_BACK:
            self.send()

    def send(self, *statements: bytes) -> list[list[Row]]:
        """Send what is waiting and then these. Returns the rows of each that gives rows."""
        message = b";".join([*self._waiting, *statements])
        may_repeat, self._has_begun = not self._has_begun, self.in_transaction
        self._waiting, self._waiting_bytes = [], 0
        try:
            return self._exchange(message)
        except psycopg.Error:
            if not (may_repeat and self.driver.closed):
                raise
        self._connect()
        logger.info("connected again to the database %s", self._address.name)
        return self._exchange(message)

    @contextmanager
    def transaction(self, begin: bytes, *, is_kept: bool) -> Iterator[None]:
        try:
            self.in_transaction, self._waiting = True, [begin]
            yield
            if is_kept and self._has_begun:
                self._commit()
        finally:
            self.in_transaction = self._has_begun = False
            self._waiting, self._waiting_bytes = [], 0
            self._roll_back()

    def close(self) -> None:
        self._closing.set()
        with self.driver.lock:  # not in the middle of a heartbeat
            self.driver.close()
        self.connection.invalidate()

    def _commit(self) -> None:
        if self.driver.pgconn.transaction_status == TransactionStatus.INERROR:
            raise psycopg.OperationalError("a statement failed, so nothing was committed")
        was_open = not self.driver.closed
        try:
            self.send(b"COMMIT")
        except psycopg.errors.IdleInTransactionSessionTimeout:
            raise
        except psycopg.Error as error:
            if was_open and self.driver.closed:
                raise CommitInDoubt from error
            raise

    def _roll_back(self) -> None:
        if not self.driver.closed and self.driver.pgconn.transaction_status != TransactionStatus.IDLE:
            try:
                self.driver.rollback()
            except psycopg.Error:
                self.close()

    def _exchange(self, message: bytes) -> list[list[Row]]:
        cursor = self._cursor
        if self._prepared < len(self._calls):
            for sql in list(self._calls)[self._prepared :]:
                cursor.execute(f"PREPARE q{self._prepared} AS {sql}".encode())
                self._prepared += 1
        cursor.execute(message)
        results = []
        while True:
            if cursor.rownumber is not None:
                results.append(cursor.fetchall())
            if not cursor.nextset():
                return results

    def _connect(self) -> None:
        driver: Driver = psycopg.connect(autocommit=True, prepare_threshold=None, **self._address.options)
        try:
            self._set_up(driver)
            driver.execute(f"SET idle_in_transaction_session_timeout = {SILENCE * 1000:.0f}".encode())
            engine = create_engine(
                "postgresql+psycopg://",
                creator=lambda: driver,
                poolclass=StaticPool,
                pool_reset_on_return=None,
                use_native_hstore=False,
            )
            connection = engine.connect()
        except BaseException:
            driver.close()
            raise
        if self.connections:
            self.close()
        self.driver: Driver = driver
        self.connection: Connection = connection
        self._cursor = driver.cursor()
        self._prepared = 0
        self.connections += 1
        self._closing = threading.Event()
        heart = (weakref.ref(driver), self._closing)
        threading.Thread(target=_beat, args=heart, name="questengine heartbeat", daemon=True).start()


def _beat(find: Callable[[], Driver | None], closing: threading.Event) -> None:
    """Tell PostgreSQL that a long batch is still being worked on. A frozen process falls silent."""
    while not closing.wait(SILENCE / 5) and (driver := find()):
        with suppress(psycopg.Error):
            if driver.pgconn.transaction_status == TransactionStatus.INTRANS:
                driver.execute("SELECT")
        del driver  # so that an engine that is dropped unclosed lets go of its connection
