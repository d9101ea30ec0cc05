"""What the store needs from a kind of database."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, Table, make_url
from sqlalchemy.exc import ArgumentError

from questengine.errors import StoreError
from questengine.store.sqlite import Sqlite


class Database(Protocol):
    name: str
    connection: Connection
    cursor: Any  # the driver's own, which takes positional parameters
    errors: tuple[type[Exception], ...]

    def insert(self, table: Table) -> Any:
        """The dialect's INSERT, which can update on a conflict."""

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view, for several queries."""

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that excludes every other writer, and is synced when it ends."""

    def claim(self) -> None:
        """Apply lasting settings, now that the database is known to be ours."""

    def backup(self, target: Path) -> None: ...

    def explain(self, error: Exception) -> StoreError: ...

    def close(self) -> None: ...


def open_database(location: str | Path) -> Database:
    """`location` is a path, ":memory:" or a URL."""
    return Sqlite(sqlite_file(location))


def sqlite_file(location: str | Path) -> Path | None:
    """The file that `location` names, if it names one."""
    if isinstance(location, str) and "://" in location:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise StoreError(
                "the database URL cannot be read; write sqlite:///path, or just the path"
            ) from None
        if url.get_backend_name() != "sqlite":
            raise StoreError(f"{url.get_backend_name()} databases are not supported; use a SQLite file")
        location = url.database or ":memory:"
    if not str(location):
        raise StoreError('the database path is empty; give a file, or ":memory:" for one that is not kept')
    return None if str(location) == ":memory:" else Path(location).expanduser()
