"""Statements built by SQLAlchemy once, and run on the driver with plain tuples."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, Final

from sqlalchemy import ClauseElement, Table, bindparam

from questengine.store.database import Database
from questengine.store.rows import Row

ROWS_AT_ONCE: Final = 40
KEYS_AT_ONCE: Final = 250


class Statements:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sql: dict[tuple[object, ...], str] = {}

    def query(
        self, key: tuple[object, ...], build: Callable[[], ClauseElement], *params: object
    ) -> list[Row]:
        rows: list[Row] = self._database.cursor.execute(self._compiled(key, build), params).fetchall()
        return rows

    def execute(
        self, key: tuple[object, ...], build: Callable[[], ClauseElement], rows: Sequence[Row]
    ) -> None:
        self._database.cursor.executemany(self._compiled(key, build), rows)

    def select(self, table: Table, keys: Sequence[object]) -> Iterator[Row]:
        """The rows whose first column is one of `keys`."""
        size = 1 if len(keys) < 8 else KEYS_AT_ONCE

        def build() -> ClauseElement:
            wanted = table.c[0].in_([bindparam(f"key{number}") for number in range(size)])
            return table.select().where(wanted).order_by(*table.primary_key)

        for start in range(0, len(keys), size):
            some = keys[start : start + size]
            yield from self.query(("select", table, size), build, *some, *[some[0]] * (size - len(some)))

    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        # Many rows to a statement take a third less time than one each.
        bulk = len(rows) - len(rows) % ROWS_AT_ONCE
        if bulk:
            groups = [tuple(chain(*rows[at : at + ROWS_AT_ONCE])) for at in range(0, bulk, ROWS_AT_ONCE)]
            self.execute(("upsert many", table), lambda: self._upsert(table, ROWS_AT_ONCE), groups)
        if rows[bulk:]:
            self.execute(("upsert", table), lambda: self._upsert(table, 1), rows[bulk:])

    def delete(self, table: Table, keys: Sequence[Row]) -> None:
        """Delete the rows whose leading columns are one of `keys`."""
        width = len(keys[0])

        def build() -> ClauseElement:
            return table.delete().where(
                *(column == bindparam(f"key_{column.name}") for column in table.c[:width])
            )

        self.execute(("delete", table, width), build, keys)

    def _upsert(self, table: Table, count: int) -> Any:
        rows: list[dict[str, Any]] = [
            {column.name: bindparam(f"{column.name}_{row}") for column in table.c} for row in range(count)
        ]
        statement = self._database.insert(table).values(rows)
        fresh = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
        return statement.on_conflict_do_update(index_elements=table.primary_key, set_=fresh)

    def _compiled(self, key: tuple[object, ...], build: Callable[[], ClauseElement]) -> str:
        if key not in self._sql:
            self._sql[key] = str(build().compile(dialect=self._database.connection.dialect))
        return self._sql[key]
