"""Statements built by SQLAlchemy once, and run on the driver with plain tuples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

from sqlalchemy import ClauseElement, Column, Dialect, Table, bindparam, case, func, literal_column, select

from questengine.store import schema
from questengine.store.rows import Row, TableWrites

Key: TypeAlias = tuple[object, ...]  # tells one statement from another
Build: TypeAlias = Callable[[], ClauseElement]

COMMITS_KEPT: Final = 1024
ZERO: Final[Any] = literal_column("0")


class Statements(ABC):
    """Parameters are given in the order in which they appear. A write may wait for the commit to be sent."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._sql: dict[Key, str] = {}

    @abstractmethod
    def query(self, key: Key, build: Build, *params: object) -> list[Row]: ...

    @abstractmethod
    def execute(self, key: Key, build: Build, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def select(self, table: Table, keys: Sequence[object]) -> list[Row]:
        """The rows whose first column is one of `keys`."""

    @abstractmethod
    def select_each(self, tables: Sequence[Table], keys: Sequence[object]) -> list[list[Row]]:
        """`select` on each table, all in one consistent view. The first table owns the others' rows."""

    @abstractmethod
    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        """No two of the rows may have one key."""

    @abstractmethod
    def delete(self, table: Table, keys: Sequence[Row]) -> None:
        """Delete the rows that have those keys."""

    def write(self, version: int, touched: bytes, writes: Sequence[TableWrites]) -> None:
        """Write one commit, inside its transaction."""
        for table, gone, changed in writes:
            self.apply(table, gone, changed)
        self.execute(("commit",), schema.commits.insert, [(version, touched)])
        if version % 64 == 0:
            self.prune(version)

    def committed(self, version: int) -> None:  # noqa: B027
        """Hear that what `write` was last given is on disk."""

    def fold(self) -> None:  # noqa: B027
        """Bring the tables up to date with this engine's commits, where `write` does not."""

    def apply(self, table: Table, gone: Sequence[Row], changed: Sequence[Row]) -> None:
        if gone:
            self.delete(table, gone)
        self.upsert(table, changed)

    def prune(self, latest: int) -> None:
        self.drop_up_to(schema.commits.c.version, latest - COMMITS_KEPT)

    def drop_up_to(self, column: Column[Any], last: float) -> None:
        self.execute(
            ("drop", column.name), lambda: column.table.delete().where(column <= bindparam("last")), [(last,)]
        )

    def page(self, table: Table, after: int, limit: int) -> list[Row]:
        """Up to `limit` rows whose first column is above `after`, in order."""

        def build() -> ClauseElement:
            later = table.select().where(table.c[0] > bindparam("after")).order_by(table.c[0])
            return later.limit(bindparam("most", type_=schema.Int64)).offset(ZERO)

        return self.query(("page", table), build, after, limit)

    def latest_version(self) -> int:
        """The version from which to follow `commits_after`."""
        return self.query(("latest",), lambda: select(func.max(schema.commits.c.version)))[0][0] or 0

    def commits_after(self, seen: int) -> list[Row] | None:
        """The rows of `commits` that follow version `seen`.

        None if they do not carry on from it: some were pruned, or the database was migrated or restored.
        """
        return following(seen, self.query(("news",), commits_from, seen, seen))

    def _compiled(self, key: Key, build: Build) -> str:
        if key not in self._sql:
            self._sql[key] = str(build().compile(dialect=self._dialect))
        return self._sql[key]


def commits_from() -> Any:
    """The commit last seen is asked for too, without its list, as proof that it still exists."""
    version, touched = schema.commits.c
    listed = case((version > bindparam("seen"), touched))
    return select(version, listed).where(version >= bindparam("first")).order_by(version)


def following(seen: int, found: list[Row]) -> list[Row] | None:
    if seen:
        if not found or found[0][0] != seen:
            return None
        del found[0]
    return None if found and found[-1][0] - seen != len(found) else found
