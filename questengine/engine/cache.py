"""The players kept in memory between batches, and what a batch is about to ask for."""

from collections.abc import Iterable, Sequence, Set
from itertools import islice
from typing import Any

from questengine.engine.commands import Ack, Report
from questengine.rules.values import LARGEST, MAX_NAME
from questengine.state.changes import EFFECT, REQUEST
from questengine.state.player import Player
from questengine.state.workspace import Workspace


class Cache:
    """A batch takes players out, and puts them back only once it has committed.

    So whatever stops it, memory still equals the database.
    """

    def __init__(self) -> None:
        self._players: dict[int, Player] = {}  # least recently used first

    def __len__(self) -> int:
        return len(self._players)

    def take(self, ids: Iterable[Any], state: Workspace) -> list[int]:
        """Move players into `state`. Returns the valid IDs that neither knows."""
        missing = set()
        for player_id in ids:
            if type(player_id) is int and player_id not in state.players:
                player = self._players.pop(player_id, None)
                if player is not None:
                    state.players[player_id] = player
                elif 0 < player_id <= LARGEST and player_id not in state.absent:
                    missing.add(player_id)
        return sorted(missing)

    def put_back(self, state: Workspace, limit: int) -> None:
        self._players.update(state.players)
        if len(self._players) > limit:
            # A little extra, since finding the oldest in a dict means stepping over those removed.
            for player_id in list(islice(self._players, len(self._players) - limit + limit // 64)):
                del self._players[player_id]

    def forget(self, subjects: Set[Any] | None = None) -> None:
        """Drop the players among `subjects`, or everyone."""
        if subjects is None:
            self._players.clear()
        else:
            for player_id in self._players.keys() & subjects:
                del self._players[player_id]


def players_named(commands: Sequence[Any]) -> list[Any]:
    named: list[Any] = []
    for command in commands:
        who = command.players if type(command) is Report else getattr(command, "player", 0)
        if type(who) is int:
            named.append(who)
        elif isinstance(who, list | tuple):
            named += who
    return named


def keys_named(kind: int, commands: Sequence[Any]) -> list[Any]:
    """The requests or effects that `commands` name."""
    named: list[Any] = []
    for command in commands if kind in (REQUEST, EFFECT) else ():
        key = getattr(command, "request_id", None)
        if kind == REQUEST and type(key) is str and key.isprintable() and len(key) <= MAX_NAME:
            named.append(key)
        elif kind == EFFECT and type(command) is Ack and isinstance(command.ids, list | tuple):
            named += [effect for effect in command.ids if type(effect) is int and 0 < effect <= LARGEST]
    return named
