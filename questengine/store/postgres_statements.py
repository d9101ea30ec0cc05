"""Statements for PostgreSQL, where round trips are the cost: a table's rows travel as one JSON value."""

from collections.abc import Sequence
from typing import Any, Final

import msgspec
from psycopg.adapt import Transformer
from sqlalchemy import ClauseElement, Column, LargeBinary, Table, any_, cast, func, literal_column, select
from sqlalchemy.dialects.postgresql import ARRAY, insert
from sqlalchemy.dialects.postgresql.psycopg import dialect

from questengine.store import schema
from questengine.store.postgres_link import Link
from questengine.store.rows import Row
from questengine.store.statements import Build, Key, Statements, commits_from, following

ROWS_AT_ONCE: Final = 2000

_encode = msgspec.json.Encoder().encode
_sent = func.jsonb_array_elements(literal_column("$1::jsonb")).alias("sent")
# It changes when the table is made again or emptied, as it is by a restore.
_file_of_commits = func.pg_relation_filenode(literal_column(f"'{schema.commits.name}'::regclass"))


class PostgresStatements(Statements):
    def __init__(self, link: Link) -> None:
        super().__init__(dialect(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
        self._link = link
        self._literal = Transformer().as_literal
        self._history: tuple[int, int] | None = None

    def query(self, key: Key, build: Build, *params: object) -> list[Row]:
        return self._link.send(self._call(key, build, params))[-1]

    def execute(self, key: Key, build: Build, rows: Sequence[Row]) -> None:
        for row in rows:
            self._link.later(self._call(key, build, row))

    def select(self, table: Table, keys: Sequence[object]) -> list[Row]:
        return self._link.send(self._selecting(table, keys))[-1]

    def select_each(self, tables: Sequence[Table], keys: Sequence[object]) -> list[list[Row]]:
        statements = [self._selecting(table, keys) for table in tables]
        if not self._link.in_transaction:
            # One message is one transaction.
            statements.insert(0, b"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return self._link.send(*statements)[-len(tables) :]

    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        def build() -> ClauseElement:
            fields = select(*map(_field, table.c, range(len(table.c)))).select_from(_sent)
            adding = insert(table).from_select(table.c.keys(), fields)
            fresh = {c.name: adding.excluded[c.name] for c in table.c if not c.primary_key}
            return adding.on_conflict_do_update(index_elements=table.primary_key, set_=fresh)

        self._write(("upsert", table), build, rows)

    def delete(self, table: Table, keys: Sequence[Row]) -> None:
        def build() -> ClauseElement:
            matches = (column == _field(column, at) for at, column in enumerate(table.primary_key))
            return table.delete().where(*matches, _sent.column.is_not(None))

        self._write(("delete", table), build, keys)

    def latest_version(self) -> int:
        [(version, file)] = self.query(
            ("latest",), lambda: select(func.max(schema.commits.c.version), _file_of_commits)
        )
        self._history = (self._link.connections, file)
        return version or 0

    def commits_after(self, seen: int) -> list[Row] | None:
        """Equal versions prove nothing after a failover or a restore, since they may have been used twice."""
        found = self.query(("news",), lambda: commits_from().add_columns(_file_of_commits), seen, seen)
        if found and self._history != (self._link.connections, found[0][2]):
            return None
        return following(seen, [row[:2] for row in found])

    def _selecting(self, table: Table, keys: Sequence[object]) -> bytes:
        def build() -> ClauseElement:
            wanted = any_(cast(literal_column("$1"), ARRAY(table.c[0].type)))
            return table.select().where(table.c[0] == wanted).order_by(*table.primary_key)

        return self._call(("select", table), build, [list(keys)])

    def _write(self, key: Key, build: Build, rows: Sequence[Row]) -> None:
        call = self._link.prepared(self._compiled(key, build))
        for at in range(0, len(rows), ROWS_AT_ONCE):
            document = _encode(rows[at : at + ROWS_AT_ONCE]).decode()
            self._link.later(b"%s(%s)" % (call, self._literal(document)))

    def _call(self, key: Key, build: Build, params: Sequence[object]) -> bytes:
        call = self._link.prepared(self._compiled(key, build))
        return b"%s(%s)" % (call, b",".join(map(self._literal, params))) if params else call


def _field(column: Column[Any], position: int) -> Any:
    text: Any = literal_column(f"sent ->> {position}")
    if isinstance(column.type, LargeBinary):
        return func.decode(text, literal_column("'base64'"))
    return cast(text, column.type)
