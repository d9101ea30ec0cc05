"""In SQLite, the tables that have a backlog are views, so that plain SQL sees what is current."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from sqlalchemy import Column, MetaData, Text

from questengine.store import schema

# Timers and shared rows are found by other columns than the player, so they go straight to their tables.
LOGGED: Final = (schema.players, schema.quests, schema.items, schema.variables)
PREFIX: Final = "folded_"
CHANGES: Final = "changes"

commits = schema.commits.to_metadata(MetaData())
commits.append_column(Column(CHANGES, Text))

# With max(), SQLite takes `fields` from the latest row. NOT IN would scan `recent` for each row.
VIEW: Final = """
CREATE VIEW {name} ({columns}) AS
WITH recent ({keys}, fields, version) AS (
    SELECT {key_fields}, value, max(version) FROM commits, json_each(changes, '$.{name}') GROUP BY {positions}
)
SELECT * FROM {folded} WHERE (({keys}) IN (SELECT {keys} FROM recent)) IS NOT TRUE
UNION ALL
SELECT {keys}, {other_fields} FROM recent WHERE json_array_length(fields) > {width}
"""


@contextmanager
def plain_tables(cursor: sqlite3.Cursor) -> Iterator[None]:
    """Inside a transaction, trade the views for whole tables, and make views of whatever those become."""
    cursor.execute("PRAGMA legacy_alter_table=ON")  # or a rename would rewrite the game's own views
    found = dict(cursor.execute("SELECT name, type FROM sqlite_master"))
    for name, kind in found.items():
        if kind == "view" and PREFIX + name in found:
            _remove_view(cursor, name)
    yield
    if CHANGES not in [column for _, column, *_ in cursor.execute("PRAGMA table_info(commits)")]:
        cursor.execute(f"ALTER TABLE commits ADD COLUMN {CHANGES} TEXT")
    cursor.execute(f"UPDATE commits SET {CHANGES} = NULL")
    for logged in LOGGED:
        _add_view(cursor, logged.name)


def _remove_view(cursor: sqlite3.Cursor, name: str) -> None:
    """The view does the folding, since it may be of an older format."""
    for statement in (
        f"CREATE TEMP TABLE whole AS SELECT * FROM {name}",
        f"DROP VIEW {name}",
        f"ALTER TABLE {PREFIX}{name} RENAME TO {name}",
        f"DELETE FROM {name}",
        f"INSERT INTO {name} SELECT * FROM whole",
        "DROP TABLE whole",
    ):
        cursor.execute(statement)


def _add_view(cursor: sqlite3.Cursor, name: str) -> None:
    columns = cursor.execute(f"SELECT name, type, pk FROM pragma_table_info('{name}')").fetchall()
    names, width = [column for column, _, _ in columns], sum(pk > 0 for _, _, pk in columns)

    def field(row: str, at: int) -> str:
        return f"CAST(json_extract({row}, '$[{at}]') AS {columns[at][1]})"

    cursor.execute(f"ALTER TABLE {name} RENAME TO {PREFIX}{name}")
    cursor.execute(
        VIEW.format(
            name=name,
            folded=PREFIX + name,
            width=width,
            columns=", ".join(names),
            keys=", ".join(names[:width]),
            positions=", ".join(str(at + 1) for at in range(width)),
            key_fields=", ".join(field("value", at) for at in range(width)),
            other_fields=", ".join(field("fields", at) for at in range(width, len(names))),
        )
    )
