"""PostgreSQL, set up so that a commit is synced and any number of machines can share it."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Final
from zlib import crc32

import psycopg
from psycopg import errors
from psycopg.sql import SQL, Composed, Identifier
from sqlalchemy import Connection, Table, inspect
from sqlalchemy.exc import DBAPIError

from questengine.errors import StoreError
from questengine.store import copying
from questengine.store.postgres_address import Address
from questengine.store.postgres_link import CommitInDoubt, Driver, Link
from questengine.store.postgres_statements import PostgresStatements
from questengine.store.rows import Row

logger = logging.getLogger("questengine")

PATIENCE: Final = 30.0  # seconds to wait for another engine
SCHEMA: Final = "questengine"
LOCK_CLASS: Final = int.from_bytes(b"qsts")  # keeps our advisory lock apart from the game's own

# At this level each statement sees all that was committed while we waited for the lock.
TAKE_LOCK: Final = b"BEGIN ISOLATION LEVEL READ COMMITTED;SELECT pg_advisory_xact_lock(%d, %d)"
# On a Unix socket, no timeout of PostgreSQL's ends an engine that froze half way through a long answer.
FREE_LOCK: Final = b"""
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND datname = current_database() AND classid = %d AND objid = %d
    AND wait_event = 'ClientWrite' AND query_start < now() - make_interval(secs => %f)
"""
# Our tables go in a schema of their own, unless the URL's `options` give a search path.
SURVEY: Final = """
    SELECT current_setting('server_encoding'), current_setting('fsync'),
           current_setting('synchronous_commit'),
           CASE source WHEN 'client' THEN coalesce(current_schema(), (parse_ident(setting, false))[1]) END
    FROM pg_settings WHERE name = 'search_path'
"""
SETTINGS: Final = {
    "extra_float_digits": 3,  # times come back exactly
    "tcp_user_timeout": 25_000,  # frees the lock of an engine that has stopped taking its answers
    # Every statement goes by key. Plans are kept, so one made while a table is small must suit it large.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_bitmapscan": "off",
    "jit": "off",
}
CAUSES: Final[dict[type[BaseException], str]] = {
    CommitInDoubt: "the connection was lost during a commit, which may or may not have been made; "
    "send the commands again with the same request_id",
    errors.LockNotAvailable: f"another program has kept it locked for {PATIENCE:.0f} seconds",
    errors.IdleInTransactionSessionTimeout: "this process stood still for too long, and its batch was undone",
    errors.DiskFull: "its disk is full",
    errors.ReadOnlySqlTransaction: "it is read-only",
    errors.UndefinedTable: "the game's tables are missing from it",
}


class Postgres:
    errors: tuple[type[Exception], ...] = (psycopg.Error, DBAPIError)

    def __init__(self, url: str) -> None:
        address = Address(url)
        self.name = address.name
        self._schema = ""
        try:
            self._link = Link(address, self._set_up)
        except self.errors as error:
            raise self.explain(error) from error
        self.statements = PostgresStatements(self._link)

    @property
    def connection(self) -> Connection:
        self._link.send()
        return self._link.connection

    def reading(self) -> AbstractContextManager[None]:
        if self._link.in_transaction:
            return nullcontext()
        return self._link.transaction(b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", is_kept=False)

    @contextmanager
    def writing(self) -> Iterator[None]:
        lock = (LOCK_CLASS, crc32(self._schema.encode()) >> 1)
        try:
            with self._link.transaction(TAKE_LOCK % lock, is_kept=True):
                yield
        except Exception as error:
            if isinstance(error.__cause__ or error, errors.LockNotAvailable):
                with suppress(psycopg.Error):  # another role's connection is not ours to end
                    self._link.send(FREE_LOCK % (*lock, PATIENCE / 2))
            raise

    def claim(self) -> None:
        """Every setting lasts only as long as the connection."""

    def reshaping(self) -> AbstractContextManager[None]:
        return nullcontext()

    def make_room(self) -> None:
        # Even with IF NOT EXISTS, creating needs a right that the owner of a ready-made schema may lack.
        if self._link.send(b"SELECT current_schema()")[-1] == [(None,)]:
            try:
                self._link.driver.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema)))
            except errors.InsufficientPrivilege as error:
                raise StoreError(
                    f"{self.explain(error)}; have its owner run: "
                    f"CREATE SCHEMA {self._schema} AUTHORIZATION {self._link.driver.info.user}"
                ) from error

    def dump(self, table: Table) -> Iterator[Row]:
        self._link.send()
        with self._link.driver.cursor(name=f"dump_{table.name}") as cursor:
            cursor.itersize = copying.ROWS_AT_ONCE
            yield from cursor.execute(
                SQL("SELECT {} FROM {}").format(_columns(table), Identifier(table.name))
            )

    def fill(self, table: Table, rows: Iterable[Row]) -> None:
        self._link.send()
        statement = SQL("COPY {} ({}) FROM STDIN").format(Identifier(table.name), _columns(table))
        with self._link.driver.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def backup(self, target: Path) -> None:
        copying.to_file(self, target)

    def keep_copy(self, label: str) -> str:
        """In the database itself: the disk of the machine that migrates may not outlast the process."""
        kept = f"{self._schema[:24]}_{label.replace('-', '_').replace('.', '_')}"
        tables = inspect(self.connection).get_table_names()
        self._link.driver.execute(SQL("CREATE SCHEMA {}").format(Identifier(kept)))
        for table in tables:
            statement = SQL("CREATE TABLE {0} (LIKE {1} INCLUDING ALL); INSERT INTO {0} TABLE {1}")
            self._link.driver.execute(statement.format(Identifier(kept, table), Identifier(table)))
        return f"the schema {kept}"

    def explain(self, error: Exception) -> StoreError:
        original = error.orig if isinstance(error, DBAPIError) and error.orig else error
        told = original.diag.message_primary if isinstance(original, psycopg.Error) else None
        cause = CAUSES.get(type(original)) or " ".join((told or str(original)).split())
        return StoreError(f"the database {self.name} cannot be used: {cause}")

    def close(self) -> None:
        self._link.close()

    def _set_up(self, driver: Driver) -> None:
        [(encoding, fsync, synchronous, chosen)] = driver.execute(SURVEY).fetchall()
        if encoding not in ("UTF8", "SQL_ASCII"):  # the second keeps whatever bytes it is given
            raise StoreError(
                f"the database {self.name} has the encoding {encoding}, which cannot hold every player's "
                "name; make one with: createdb --encoding UTF8 --locale C --template template0 NAME"
            )
        if fsync == "off":
            logger.warning(
                "the server of %s runs with fsync=off: a power cut can destroy the game", self.name
            )
        self._schema = self._schema or chosen or SCHEMA
        settings = {
            **SETTINGS,
            "search_path": Identifier(self._schema),
            "lock_timeout": round(PATIENCE * 1000),
            "synchronous_commit": "remote_apply" if synchronous == "remote_apply" else "on",
        }
        driver.execute(
            SQL(";").join(SQL("SET {} = {}").format(Identifier(n), v) for n, v in settings.items())
        )


def _columns(table: Table) -> Composed:
    return SQL(", ").join(map(Identifier, table.c.keys()))
