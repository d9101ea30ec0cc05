"""The rows that recent commits hold, and that their tables do not have yet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Table

from questengine.store.rows import Row, TableWrites


class Backlog:
    """The latest version of each row, by its player. A row that is only its key has been deleted."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = {table.name: table for table in tables}
        self._rows: dict[str, dict[int, dict[Any, Row]]] = {name: {} for name in self._tables}

    def add(self, commit: Mapping[str, Sequence[Row]]) -> None:
        for name, rows in commit.items():
            by_player, last_key = self._rows[name], len(self._tables[name].primary_key) - 1
            for row in rows:
                held = by_player.get(row[0])
                if held is None:
                    held = by_player[row[0]] = {}
                held[row[last_key]] = row

    def players(self, table: Table, after: int, last: float) -> list[int]:
        return [player for player in self._rows[table.name] if after < player <= last]

    def laid_over(self, stored: list[Row], table: Table, players: Sequence[Any]) -> list[Row]:
        """The current rows of `players`, in order, given those that `table` has."""
        by_player, width = self._rows[table.name], len(table.primary_key)
        newer = [row for player in players if player in by_player for row in by_player[player].values()]
        if not newer:
            return stored
        latest = {row[:width]: row for row in stored + newer}
        return sorted([row for row in latest.values() if len(row) > width])

    def by_table(self) -> Iterator[TableWrites]:
        for name, table in self._tables.items():
            width = len(table.primary_key)
            rows = [row for held in self._rows[name].values() for row in held.values()]
            yield table, [row for row in rows if len(row) == width], [row for row in rows if len(row) > width]
