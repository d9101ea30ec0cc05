"""From a batch's change records to the rows that must be written."""

from typing import Any, Final, TypeAlias

from questengine.state.changes import FIELD, HINT, PLAYER, RECORD_SIZE
from questengine.state.player import Player
from questengine.state.workspace import Workspace
from questengine.store import rows, schema
from questengine.store.rows import HOLDINGS, SHARED, Row

# A player's ID, or the kind and key of something shared.
Subject: TypeAlias = int | tuple[int, int | str]

TABLES: Final = {FIELD: schema.players} | {kind: kept.table for kind, kept in (HOLDINGS | SHARED).items()}


class Writes:
    """The present value of each cell that changed, however often it did."""

    def __init__(self, state: Workspace) -> None:
        self.touched: set[Subject] = set()
        self.cleared: list[Row] = []  # players who were deleted or created: their old rows go first
        self._upserts: list[list[Row]] = [[] for _ in range(HINT)]  # by kind
        self._deletes: list[list[Row]] = [[] for _ in range(HINT)]
        self._gather(state)

    def _gather(self, state: Workspace) -> None:
        log, seen = state.log, set()
        for at in range(0, len(log), RECORD_SIZE):
            kind = log[at + 1]
            if kind < HINT:
                owner, key = log[at], log[at + 2]
                if kind == PLAYER:
                    self.cleared.append((owner,))
                if kind <= FIELD:
                    kind, key = FIELD, None
                cell = (owner, kind, key)
                if cell not in seen:
                    seen.add(cell)
                    self._add(state, owner, kind, key)

    def by_table(self) -> list[tuple[Any, list[Row], list[Row]]]:
        """Each table that changed, with the keys to delete and the rows to write."""
        return [
            (table, self._deletes[kind], self._upserts[kind])
            for kind, table in TABLES.items()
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
