"""SQLite, set up so that a commit survives a power cut and processes can share the file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Final

from sqlalchemy import StaticPool, Table, create_engine
from sqlalchemy.exc import DBAPIError

from questengine.errors import StoreError
from questengine.store.rows import Row
from questengine.store.sqlite_backlog import BacklogStatements
from questengine.store.sqlite_views import plain_tables
from questengine.store.writer_lock import WriterLock

PATIENCE: Final = 30.0  # seconds to wait for another process
PRAGMAS: Final = (
    "synchronous=FULL",
    "fullfsync=ON",
    "checkpoint_fullfsync=ON",
    "cache_size=-32000",
    "secure_delete=ON",  # or folded commits would keep what has been deleted, in free pages
)
CAUSES: Final = {
    "SQLITE_NOTADB": "it is not a SQLite database",
    "SQLITE_CORRUPT": "it is damaged; restore a backup",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "it or its folder is read-only",
    "SQLITE_CANTOPEN": "it cannot be opened; check that it is a file, in a folder that can be written",
    "SQLITE_IOERR": "the disk could not be read or written, and may be full",
    "SQLITE_BUSY": f"another program has kept it locked for {PATIENCE:.0f} seconds",
}


class Sqlite:
    errors: tuple[type[Exception], ...] = (sqlite3.Error, DBAPIError, OSError)

    def __init__(self, path: Path | None, *, is_shared: bool = True) -> None:
        """A file that is not shared gets no `-wal` or `.lock` file beside it."""
        self.name = str(path or ":memory:")
        self._path = path and path.resolve()
        self._is_shared = is_shared and path is not None
        self._lock = WriterLock(f"{self._path}.lock", PATIENCE)
        self._turns = self._lock if self._is_shared else nullcontext()
        self._resources = ExitStack()
        try:
            self._connect()
        except self.errors as error:
            self._resources.close()
            raise self.explain(error) from error

    def _connect(self) -> None:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        self._driver = sqlite3.connect(
            self._path or ":memory:", timeout=PATIENCE, isolation_level=None, check_same_thread=False
        )
        self._resources.callback(self._driver.close)
        # A cursor keeps its last statement, and with it the file, open.
        self.cursor = self._resources.enter_context(closing(self._driver.cursor()))
        for pragma in PRAGMAS:
            self.cursor.execute(f"PRAGMA {pragma}").fetchall()
        engine = create_engine("sqlite://", creator=lambda: self._driver, poolclass=StaticPool)
        self.connection = self._resources.enter_context(engine.connect())
        self.statements = BacklogStatements(engine.dialect, self.cursor, self.reading, self.writing)

    def claim(self) -> None:
        if self._is_shared and self.cursor.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with self._turns:
                self.cursor.execute("PRAGMA journal_mode=WAL").fetchall()

    @contextmanager
    def reading(self) -> Iterator[None]:
        if self._driver.in_transaction:
            yield
            return
        self.cursor.execute("BEGIN")
        try:
            yield
        finally:
            self._driver.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._turns:
            try:
                self.cursor.execute("BEGIN IMMEDIATE")
                yield
                self._driver.commit()
            finally:
                self._driver.rollback()

    def reshaping(self) -> AbstractContextManager[None]:
        return plain_tables(self.cursor)

    def make_room(self) -> None:
        """The whole file is ours."""

    def dump(self, table: Table) -> Iterator[Row]:
        with closing(self._driver.cursor()) as cursor:
            yield from cursor.execute(str(table.select().compile(self.connection)))

    def fill(self, table: Table, rows: Iterable[Row]) -> None:
        self.cursor.executemany(str(table.insert().compile(self.connection)), rows)

    def backup(self, target: Path) -> None:
        """Copy the last commit to a new file, which appears whole or not at all."""
        with new_file(target) as partial, ExitStack() as stack:
            # SQLite cannot copy from a connection that is writing, as this one is before a migration.
            source = stack.enter_context(closing(sqlite3.connect(self._path))) if self._path else self._driver
            copy = stack.enter_context(closing(sqlite3.connect(partial)))
            source.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")

    def keep_copy(self, label: str) -> str:
        copy = f"{self.name}.{label}.backup"
        self.backup(Path(copy))
        return copy

    def explain(self, error: Exception) -> StoreError:
        return StoreError(f"the database {self.name} cannot be used: {_cause(error)}")

    def close(self) -> None:
        # Closing may checkpoint, which must not meet another process's commit.
        with self._lock if self._lock.is_open else nullcontext():
            self._resources.close()
        self._lock.close()


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """A file to write a database in, which becomes `target` only once it is whole."""
    _check_free(target)
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        _check_free(target)
        partial.replace(target)
    except Sqlite.errors as error:
        raise StoreError(f"the copy {target} cannot be written: {_cause(error)}") from error
    finally:
        if partial.exists():
            partial.unlink()


def _check_free(target: Path) -> None:
    if target.exists():
        raise StoreError(f"{target} already exists, and a copy never overwrites a file")
    if Path(f"{target}-wal").exists():  # SQLite would replay it into the copy
        raise StoreError(f"{target}-wal is part of an earlier database; move it away first")


def _cause(error: Exception) -> str:
    original = error.orig if isinstance(error, DBAPIError) else error
    if isinstance(original, TimeoutError):
        return CAUSES["SQLITE_BUSY"]
    if isinstance(original, OSError):
        return f"{original.strerror}: {original.filename}"
    code = "_".join(getattr(original, "sqlite_errorname", "").split("_")[:2])
    return CAUSES.get(code, str(original))
