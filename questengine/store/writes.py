"""From a batch's change records to the rows that must be written."""

from typing import Any, Final, TypeAlias

from questengine.state.changes import FIELD, HINT, PLAYER, RECORD_SIZE
from questengine.state.player import Player
from questengine.state.workspace import Workspace
from questengine.store import rows, schema
from questengine.store.rows import HOLDINGS, SHARED, TableWrites

# A player's ID, or the kind and key of something shared.
Subject: TypeAlias = int | tuple[int, int | str]

TABLES: Final = {FIELD: schema.players} | {kind: kept.table for kind, kept in (HOLDINGS | SHARED).items()}


class Writes:
    """The present value of each cell that changed, however often it did."""

    def __init__(self, state: Workspace) -> None:
        self.touched: set[Subject] = set()
        self._seen: set[tuple[int, int, Any]] = set()
        self._by_kind: dict[int, TableWrites] = {}
        self._gather(state)

    def _gather(self, state: Workspace) -> None:
        log = state.log
        for at in range(0, len(log), RECORD_SIZE):
            kind = log[at + 1]
            if kind <= FIELD:
                self._add(state, log[at], FIELD, None)
                if kind == PLAYER and log[at + 3] is not None:
                    self._add_holdings(state, log[at + 3])
            elif kind < HINT:
                self._add(state, log[at], kind, log[at + 2])

    def _add_holdings(self, state: Workspace, deleted: Player) -> None:
        for kind in HOLDINGS:
            for key in deleted.holding(kind):
                self._add(state, deleted.id, kind, key)

    def by_table(self) -> list[TableWrites]:
        return list(self._by_kind.values())

    def _add(self, state: Workspace, owner: int, kind: int, key: Any) -> None:
        cell = (owner, kind, key)
        if cell in self._seen:
            return
        self._seen.add(cell)
        writes = self._by_kind.get(kind)
        if writes is None:
            writes = self._by_kind[kind] = (TABLES[kind], [], [])
        _, gone, changed = writes
        if not owner:
            self.touched.add((kind, key))
            value = state.shared[kind, key]
            if value is None:
                gone.append((key,))
            else:
                changed.append(SHARED[kind].row(key, value))
            return
        self.touched.add(owner)
        player: Player | None = state.players.get(owner)
        if player is None:
            gone.append((owner,) if kind == FIELD else (owner, key))
        elif kind == FIELD:
            changed.append(rows.player_row(player))
        elif (value := player.holding(kind).get(key)) is None:
            gone.append((owner, key))
        else:
            changed.append(HOLDINGS[kind].row(owner, key, value))
