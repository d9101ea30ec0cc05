"""Running a batch against the database: the cache, the check for other engines' commits, and the commit."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any, Final, TypeVar

from questengine.engine.commands import Ack, Command
from questengine.engine.replies import Reply
from questengine.rules import settling
from questengine.rules.turn import Turn
from questengine.rules.values import LARGEST, MAX_NAME
from questengine.state.changes import EFFECT, REQUEST
from questengine.state.player import Player
from questengine.store.store import Store
from questengine.store.writes import Writes

Result = TypeVar("Result")

# After a conflict, so many batches take the lock first: engines that met once tend to meet again.
CAUTIOUS_BATCHES: Final = 8
LAST_SECOND: Final = 250_000_000_000  # in the year 9892


class Session:
    """A batch takes players out of the cache, and puts them back only once it has committed.

    So whatever stops it, memory still equals the database.
    """

    def __init__(self, store: Store, clock: Callable[[], float] | None, seed: int | str | None) -> None:
        self.store = store
        self.commits = 0
        self._clock = clock or time.time
        self._random = Random(seed)
        self._random_before: tuple[Any, ...] | None = None
        self._cache: dict[int, Player] = {}  # least recently used first
        self._upcoming: Sequence[Command] = ()
        self._batch: Sequence[Command] = ()
        self._fetched: set[int] = set()  # the kinds of shared state already fetched for the whole batch
        self._has_queried = False
        self._caution = 0

    def attach(self, turn: Turn) -> None:
        self._turn = turn
        turn.source = self
        self._cache.clear()  # what is worked out for each player depends on the content

    def run(
        self, commands: Sequence[Command], work: Callable[[Sequence[Command]], list[Reply]]
    ) -> list[Reply]:
        try:
            if self._caution:
                self._caution -= 1
            else:
                self._begin(commands)
                replies = work(commands)
                if self._commit_unless_stale(self._writes(replies)):
                    return self._keep(replies)
                self._discard()
                self._caution = CAUTIOUS_BATCHES
            with self.store.writing():
                self._begin(commands)
                replies = work(commands)
                writes = self._writes(replies)
                if writes.touched:
                    self.store.write(writes)
            self.commits += bool(writes.touched)
            return self._keep(replies)
        except BaseException:
            self._discard()
            raise

    def read(self, work: Callable[[], Result]) -> Result:
        """Run `work` on current state, and undo whatever it changed."""
        try:
            self._begin(())
            result = self._without_trace(work)
            if self._has_queried and self._is_stale():
                self._discard()
                with self.store.database.reading():
                    self._begin(())
                    result = self._without_trace(work)
            return self._keep(result)
        except BaseException:
            self._discard()
            raise

    def player(self, player_id: int) -> Player | None:
        if self._upcoming and (self._turn.players or self._turn.absent):
            # A batch for more than one player: fetch them all at once.
            upcoming, self._upcoming = self._upcoming, ()
            self.gather([player_id, *_named(upcoming)])
        else:
            self.gather([player_id])
        return self._turn.players.get(player_id)

    def gather(self, ids: Iterable[Any]) -> None:
        players, absent, cache, missing = self._turn.players, self._turn.absent, self._cache, set()
        for player_id in ids:
            if type(player_id) is int and player_id not in players:
                if player_id in cache:
                    players[player_id] = cache.pop(player_id)
                elif 0 < player_id <= LARGEST and player_id not in absent:
                    missing.add(player_id)
        if missing:
            self._has_queried = True
            for player in self.store.load_players(sorted(missing)).values():
                settling.adopt(self._turn.quests, player)
                players[player.id] = player
            absent.update(player_id for player_id in missing if player_id not in players)

    def shared(self, kind: int, key: int | str) -> Any:
        self._has_queried = True
        keys = [key, *_keys_named(kind, self._batch)] if kind not in self._fetched else [key]
        self._fetched.add(kind)
        found = self.store.load_shared(kind, keys)
        for other in keys:
            self._turn.shared.setdefault((kind, other), found.get(other))
        return found.get(key)

    def due(self, now: float) -> list[int]:
        self._has_queried = True
        players, runs = self.store.due(now)
        self.gather(players)
        return runs

    def now(self) -> float:
        now = self._clock()
        if not 0 <= now < LAST_SECOND:
            raise ValueError(f"the clock must return Unix seconds, not {now!r}")
        return float(now)

    def random(self) -> Random:
        if self._random_before is None:
            self._random_before = self._random.getstate()
        return self._random

    def reseed(self, seed: int | str | None) -> None:
        self._random.seed(seed)

    def _begin(self, commands: Sequence[Command]) -> None:
        self._is_stale()
        self._batch = self._upcoming = commands
        self._has_queried = False
        self._fetched.clear()

    def _is_stale(self) -> bool:
        """Drop from the cache what others have changed. Returns whether this batch has read any of it."""
        news, turn = self.store.news(), self._turn
        if news is None:
            self._cache.clear()
            return True
        if not news:
            return False
        for player_id in self._cache.keys() & news:
            del self._cache[player_id]
        return not (
            turn.players.keys().isdisjoint(news)
            and news.isdisjoint(turn.absent)
            and news.isdisjoint(turn.shared)
        )

    def _commit_unless_stale(self, writes: Writes) -> bool:
        if not writes.touched:
            return not (self._has_queried and self._is_stale())
        with self.store.writing():
            if self._is_stale():
                return False
            self.store.write(writes)
        self.commits += 1
        return True

    def _writes(self, replies: list[Reply]) -> Writes:
        return Writes([reply._log for reply in replies], self._turn)

    def _without_trace(self, work: Callable[[], Result]) -> Result:
        turn = self._turn
        turn.begin_command()
        result = work()
        turn.rewind(0)
        self._restore_random()
        return result

    def _keep(self, result: Result) -> Result:
        self._cache.update(self._turn.players)
        surplus = len(self._cache) - self._turn.limits.cached_players
        if surplus > 0:
            # A little extra, since finding the oldest in a dict means stepping over those removed.
            for player_id in list(islice(self._cache, surplus + len(self._cache) // 64)):
                del self._cache[player_id]
        self._turn.clear()
        self._upcoming, self._random_before = (), None
        return result

    def _discard(self) -> None:
        self._turn.clear()
        self._upcoming = ()
        self._restore_random()

    def _restore_random(self) -> None:
        if self._random_before is not None:
            self._random.setstate(self._random_before)
            self._random_before = None


def _named(commands: Sequence[Any]) -> list[Any]:
    named = [getattr(command, "player", 0) for command in commands]
    if 0 in named:
        parties = (getattr(command, "players", None) for command in commands)
        named += [member for party in parties if isinstance(party, list | tuple) for member in party]
    return named


def _keys_named(kind: int, commands: Sequence[Any]) -> list[Any]:
    """The requests or effects that a batch is going to ask for, so that one query fetches them all."""
    if kind == REQUEST:
        named = (getattr(command, "request_id", None) for command in commands)
        return [key for key in named if type(key) is str and key.isprintable() and len(key) <= MAX_NAME]
    if kind == EFFECT:
        lists = (
            command.ids for command in commands if type(command) is Ack and type(command.ids) in (list, tuple)
        )
        return [key for ids in lists for key in ids if type(key) is int and 0 < key <= LARGEST]
    return []
