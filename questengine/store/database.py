"""What the store needs from a kind of database."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Final, Protocol

from sqlalchemy import Connection, Table, make_url
from sqlalchemy.exc import ArgumentError

from questengine.errors import StoreError
from questengine.store.rows import Row
from questengine.store.sqlite import Sqlite
from questengine.store.statements import Statements

POSTGRES_URL: Final = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
MEANT_FOR_POSTGRES: Final = re.compile(r"^postgres(ql)?:|(^|\s)(host|dbname|password)=", re.IGNORECASE)
FORMS: Final = "give the path of a SQLite file, or postgresql://user:password@host/database"


class Database(Protocol):
    name: str  # without any password
    errors: tuple[type[Exception], ...]

    @property
    def statements(self) -> Statements: ...

    @property
    def connection(self) -> Connection:
        """For statements that are too rare to be worth keeping. Use it inside `reading` or `writing`."""

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view, for several queries."""

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that excludes every other writer, and is synced when it ends."""

    def claim(self) -> None:
        """Apply lasting settings, now that the database is known to be ours."""

    def reshaping(self) -> AbstractContextManager[None]:
        """Inside `writing`: the tables are plain ones meanwhile, to be made, filled or migrated."""

    def make_room(self) -> None:
        """Make whatever the tables are to be created in."""

    def dump(self, table: Table) -> Iterator[Row]:
        """Every row, a few at a time."""

    def fill(self, table: Table, rows: Iterable[Row]) -> None:
        """Add rows to an empty table."""

    def backup(self, target: Path) -> None:
        """Copy the last commit to a new SQLite file."""

    def keep_copy(self, label: str) -> str:
        """Set a copy aside before a migration, and say where it is."""

    def explain(self, error: Exception) -> StoreError: ...

    def close(self) -> None: ...


def open_database(location: str | Path) -> Database:
    """`location` is a path, ":memory:" or a URL."""
    if not is_postgres(location):
        return Sqlite(sqlite_file(location))
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise StoreError(
            'PostgreSQL needs its driver; in a checkout of questengine, run: pip install ".[postgres]"'
        ) from error
    from questengine.store.postgres import Postgres

    return Postgres(str(location))


def is_postgres(location: str | Path) -> bool:
    return isinstance(location, str) and POSTGRES_URL.match(location) is not None


def sqlite_file(location: str | Path) -> Path | None:
    """The file that `location` names, if it names one."""
    if is_postgres(location):
        return None
    if isinstance(location, str) and "://" in location:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise StoreError(f"the database URL cannot be read; {FORMS}") from None
        if url.get_backend_name() != "sqlite":
            raise StoreError(f"{url.get_backend_name()} databases are not supported; {FORMS}")
        location = url.database or ":memory:"
    elif MEANT_FOR_POSTGRES.search(str(location)):
        # As a path it would start an empty game, in a file named after the password.
        raise StoreError(f"the database is neither a path nor a URL; {FORMS}")
    if not str(location):
        raise StoreError('the database path is empty; give a file, or ":memory:" for one that is not kept')
    return None if str(location) == ":memory:" else Path(location).expanduser()
