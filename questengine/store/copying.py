"""Copying a whole game from one database to another, of either kind."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Final

from sqlalchemy import MetaData, Table, func, inspect, select

from questengine.errors import StoreError
from questengine.store import schema, versions
from questengine.store.rows import Row
from questengine.store.sqlite import Sqlite, new_file
from questengine.store.sqlite_views import CHANGES

if TYPE_CHECKING:
    from questengine.store.database import Database

ROWS_AT_ONCE: Final = 1000

Progress = Callable[[int, int], None]  # the rows copied so far, and how many there are


def copy_game(source: Database, target: Database, progress: Progress) -> dict[str, int]:
    """Copy one moment of `source`, in the format that it has, in one commit. Returns each table's rows."""
    with explained(source), source.reading():
        version = versions.game_version(source)
        with explained(target):
            with target.reading():
                _check_vacant(target, version)
            target.claim()
            with target.writing(), target.reshaping():
                if _check_vacant(target, version) is None:  # again, now that nobody else can write
                    versions.create(target, version)
                return _copy_tables(source, target, _tables(target, version), progress)


def to_file(source: Database, target: Path, progress: Progress = lambda *_: None) -> dict[str, int]:
    """Copy to a new SQLite file."""
    with new_file(target) as partial, closing(Sqlite(partial, is_shared=False)) as copy:
        return copy_game(source, copy, progress)


@contextmanager
def explained(database: Database) -> Iterator[None]:
    try:
        yield
    except database.errors as error:
        raise database.explain(error) from error


def _check_vacant(target: Database, version: str) -> str | None:
    """An engine that has only been started leaves empty tables, and those may be filled."""
    found = versions.stored_version(target)
    if found is not None and (
        found != version
        or any(target.connection.execute(table.select().limit(1)).first() for table in _tables(target, found))
    ):
        raise StoreError(f"the database {target.name} already holds a game, and a copy never overwrites one")
    return found


def _tables(database: Database, version: str) -> list[Table]:
    if version == schema.VERSION:
        return list(schema.metadata.tables.values())
    older = MetaData()
    for (_, name), columns in inspect(database.connection).get_multi_columns().items():
        if name != schema.VERSION_TABLE:
            kept = [column["name"] for column in columns if column["name"] != CHANGES]
            Table(name, older, autoload_with=database.connection, include_columns=kept)
    return list(older.tables.values())


def _copy_tables(
    source: Database, target: Database, tables: list[Table], progress: Progress
) -> dict[str, int]:
    with explained(source):
        counts = {table.name: _count(source, table) for table in tables}
    done, total = 0, sum(counts.values())

    def read(table: Table) -> Generator[Row, None, None]:
        nonlocal done
        with explained(source):
            for row in source.dump(table):
                yield row
                done += 1
                if done % ROWS_AT_ONCE == 0:
                    progress(done, total)

    for table in tables:
        with closing(read(table)) as rows:
            target.fill(table, rows)
        if (arrived := _count(target, table)) != counts[table.name]:
            raise StoreError(
                f"{table.name} has {counts[table.name]:,} rows, but {arrived:,} arrived in {target.name}; "
                "the copy was undone"
            )
    progress(total, total)
    return counts


def _count(database: Database, table: Table) -> int:
    return database.connection.scalar(select(func.count()).select_from(table)) or 0
