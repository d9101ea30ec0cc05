"""The state that a batch of commands has read, and the only ways to change it."""

import sys
from collections.abc import Iterable
from random import Random
from typing import Any, Final, Protocol

from questengine.state.changes import (
    FIELD,
    HINT,
    ITEM,
    MESSAGE,
    PLAYER,
    QUEST,
    RECORD_SIZE,
    TIMER,
    VAR,
    Record,
    records,
)
from questengine.state.entry import QuestEntry
from questengine.state.model import ACTIVE, NEVER_TAKEN, READY, Timer, Value
from questengine.state.player import Player

MISSION: Final = 2


class Source(Protocol):
    """Where state, time and chance come from when a command first needs them."""

    def now(self) -> float: ...

    def random(self) -> Random: ...

    def player(self, player_id: int) -> Player | None: ...

    def shared(self, kind: int, key: int | str) -> Any: ...

    def due(self, now: float) -> Iterable[int]:
        """Load the players with a timer due, and return the instance runs that are out of time."""


class Workspace:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.players: dict[int, Player] = {}
        self.absent: set[int] = set()
        self.shared: dict[tuple[int, int | str], Any] = {}
        self.log: list[Any] = []  # of the whole batch; see `records`
        self.log_limit = sys.maxsize
        # What a running script was told in advance. A change withdraws it, so that the script asks.
        self.published: Any = {}

    def log_is_full(self) -> Exception:
        return OverflowError("too many changes")

    def clear(self) -> None:
        self.players.clear()
        self.absent.clear()
        self.shared.clear()
        self.log = []

    def allow(self, changes: int) -> None:
        """Let the log take just so many more records."""
        self.log_limit = len(self.log) + changes * RECORD_SIZE

    def find(self, player_id: int) -> Player | None:
        player = self.players.get(player_id)
        if player is None and player_id not in self.absent:
            player = self.source.player(player_id)
            self._place(player_id, player)
        return player

    def get_shared(self, kind: int, key: int | str) -> Any:
        if (kind, key) not in self.shared:
            self.shared[kind, key] = self.source.shared(kind, key)
        return self.shared[kind, key]

    def record(self, owner: int, kind: int, key: object, old: object, new: object) -> None:
        log = self.log
        if len(log) >= self.log_limit:
            raise self.log_is_full()
        log.extend((owner, kind, key, old, new))

    def put_player(self, player_id: int, player: Player | None) -> None:
        self.record(player_id, PLAYER, None, self.find(player_id), player)
        self._place(player_id, player)

    def put_field(self, player: Player, field: str, value: object) -> None:
        self.record(player.id, FIELD, field, getattr(player, field), value)
        setattr(player, field, value)

    def put_hint(self, player: Player, field: str, value: object) -> None:
        self.log.extend((player.id, HINT, field, getattr(player, field), value))
        setattr(player, field, value)

    def put_quest(self, player: Player, quest: int, old: QuestEntry, new: QuestEntry) -> None:
        self.record(player.id, QUEST, quest, old, new)
        player.quests[quest] = new
        if new.state == ACTIVE or new.state == READY:
            player.running[quest] = new
        else:
            player.running.pop(quest, None)
        if new.current or player.mission == quest:
            player.mission = quest if new.current else 0
            self.published[MISSION] = False

    def put_item(self, player: Player, item: int, count: int | None) -> None:
        self._put(player.id, ITEM, player.items, item, count or None)

    def put_var(self, player: Player, name: str, value: Value) -> None:
        self._put(player.id, VAR, player.vars, name, value)

    def put_timer(self, player: Player, handle: int, timer: Timer | None) -> None:
        self._put(player.id, TIMER, player.timers, handle, timer)

    def put_shared(self, kind: int, key: int | str, value: object) -> None:
        self.record(0, kind, key, self.get_shared(kind, key), value)
        self.shared[kind, key] = value

    def put_new_shared(self, kind: int, key: int, value: object) -> None:
        """`key` has just come from a counter, so the store need not be asked what it holds."""
        self.shared[kind, key] = None
        self.put_shared(kind, key, value)

    def undo(self, latest: list[Record]) -> None:
        """Put back the old values of the latest changes."""
        log, limit = self.log, self.log_limit
        self.log, self.log_limit = [], sys.maxsize
        for owner, kind, key, old, new in reversed(latest):
            if kind >= MESSAGE:
                continue
            if not owner:
                self.shared[kind, key] = old
            elif kind == PLAYER:
                self._place(owner, old)
            else:
                self._restore(self.players[owner], kind, key, old, new)
        self.log, self.log_limit = log, limit

    def rewind(self, mark: int) -> None:
        """Undo and forget the log from position `mark` on."""
        self.undo(records(self.log[mark:]))
        del self.log[mark:]

    def _restore(self, player: Player, kind: int, key: Any, old: Any, new: Any) -> None:
        if kind == QUEST:
            self.put_quest(player, key, new, old)
            if old is NEVER_TAKEN:
                del player.quests[key]
        elif kind == ITEM:
            self.put_item(player, key, old)
        elif kind == VAR:
            self.put_var(player, key, old)
        elif kind == TIMER:
            self.put_timer(player, key, old)
        else:
            setattr(player, key, old)

    def _put(self, owner: int, kind: int, cells: dict[Any, Any], key: object, value: object) -> None:
        self.record(owner, kind, key, cells.get(key), value)
        if value is None:
            cells.pop(key, None)
        else:
            cells[key] = value

    def _place(self, player_id: int, player: Player | None) -> None:
        if player is None:
            self.players.pop(player_id, None)
            self.absent.add(player_id)
        else:
            self.players[player_id] = player
            self.absent.discard(player_id)
