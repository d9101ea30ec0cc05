"""Statements for SQLite, where a call is cheap and binding values is the cost."""

import sqlite3
from collections.abc import Sequence
from functools import reduce
from operator import iadd
from typing import Any, Final

from sqlalchemy import ClauseElement, Dialect, Table, bindparam

from questengine.store.rows import Row
from questengine.store.statements import Build, Key, Statements

ROWS_AT_ONCE: Final = 40
KEYS_AT_ONCE: Final = 250


class SqliteStatements(Statements):
    def __init__(self, dialect: Dialect, cursor: sqlite3.Cursor) -> None:
        super().__init__(dialect)
        self._cursor = cursor

    def query(self, key: Key, build: Build, *params: object) -> list[Row]:
        return self._cursor.execute(self._compiled(key, build), params).fetchall()

    def execute(self, key: Key, build: Build, rows: Sequence[Row]) -> None:
        self._cursor.executemany(self._compiled(key, build), rows)

    def select(self, table: Table, keys: Sequence[object]) -> list[Row]:
        size = 1 if len(keys) < 8 else KEYS_AT_ONCE

        def build() -> ClauseElement:
            wanted = table.c[0].in_([bindparam(f"key{number}") for number in range(size)])
            return table.select().where(wanted).order_by(*table.primary_key)

        found: list[Row] = []
        for start in range(0, len(keys), size):
            some = keys[start : start + size]
            found += self.query(("select", table, size), build, *some, *[some[0]] * (size - len(some)))
        return found

    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        rows = sorted(rows)  # in the order of the keys, each page is visited once
        # Many rows to a statement take a third less time than one each.
        bulk = len(rows) - len(rows) % ROWS_AT_ONCE
        if bulk:
            groups = [_joined(rows[at : at + ROWS_AT_ONCE]) for at in range(0, bulk, ROWS_AT_ONCE)]
            self.execute(("upsert many", table), lambda: _upsert(table, ROWS_AT_ONCE), groups)
        if rows[bulk:]:
            self.execute(("upsert", table), lambda: _upsert(table, 1), rows[bulk:])

    def delete(self, table: Table, keys: Sequence[Row]) -> None:
        def build() -> ClauseElement:
            return table.delete().where(
                *(column == bindparam(f"key_{column.name}") for column in table.primary_key)
            )

        self.execute(("delete", table), build, keys)


def _joined(rows: Sequence[Row]) -> Any:
    return reduce(iadd, rows, [])


def _upsert(table: Table, count: int) -> ClauseElement:
    rows: list[dict[str, Any]] = [
        {column.name: bindparam(f"{column.name}_{row}") for column in table.c} for row in range(count)
    ]
    return table.insert().prefix_with("OR REPLACE").values(rows)
