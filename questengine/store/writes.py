"""From a batch's change records to the rows that must be written."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from questengine.state.changes import FIELD, HINT, PLAYER, Record
from questengine.state.player import Player
from questengine.state.workspace import Workspace
from questengine.store import rows, schema
from questengine.store.rows import HOLDINGS, SHARED, Row

# A player's ID, or the kind and key of something shared.
Subject: TypeAlias = int | tuple[int, int | str]


class Writes:
    """The present value of each cell that changed, however often it did."""

    def __init__(self, logs: Sequence[Sequence[Record]], state: Workspace) -> None:
        self.touched: set[Subject] = set()
        self.cleared: list[Row] = []  # players who were deleted or created: their old rows go first
        self._upserts: list[list[Row]] = [[] for _ in range(HINT)]  # by kind
        self._deletes: list[list[Row]] = [[] for _ in range(HINT)]
        seen = set()
        for log in logs:
            for record in log:
                kind = record[1]
                if kind < HINT:
                    cell = (record[0], FIELD, None) if kind <= FIELD else (record[0], kind, record[2])
                    if cell not in seen:
                        seen.add(cell)
                        self._add(state, cell[0], cell[1], cell[2])
                    if kind == PLAYER:
                        self.cleared.append((record[0],))

    def by_table(self) -> list[tuple[Any, list[Row], list[Row]]]:
        """Each table that changed, with the keys to delete and the rows to write."""
        tables = {FIELD: schema.players} | {kind: kept.table for kind, kept in (HOLDINGS | SHARED).items()}
        return [
            (table, self._deletes[kind], self._upserts[kind])
            for kind, table in tables.items()
            if self._deletes[kind] or self._upserts[kind]
        ]

    def _add(self, state: Workspace, owner: int, kind: int, key: Any) -> None:
        if not owner:
            self.touched.add((kind, key))
            value = state.shared[kind, key]
            if value is None:
                self._deletes[kind].append((key,))
            else:
                self._upserts[kind].append(SHARED[kind].row(key, value))
            return
        self.touched.add(owner)
        player: Player | None = state.players.get(owner)
        if player is None:
            return
        if kind == FIELD:
            self._upserts[FIELD].append(rows.player_row(player))
        elif (value := player.holding(kind).get(key)) is None:
            self._deletes[kind].append((owner, key))
        else:
            self._upserts[kind].append(HOLDINGS[kind].row(owner, key, value))
