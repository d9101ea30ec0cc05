"""Running a batch against the database: the check for other engines' commits, and the commit."""

import time
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, Final, TypeVar

from questengine.engine.cache import Cache, keys_named, players_named
from questengine.engine.commands import Command
from questengine.engine.replies import Reply
from questengine.rules import settling
from questengine.rules.turn import Turn
from questengine.state.player import Player
from questengine.store.store import Store
from questengine.store.writes import Writes

Result = TypeVar("Result")

# After a conflict, so many batches take the lock first: engines that met once tend to meet again.
CAUTIOUS_BATCHES: Final = 8
LAST_SECOND: Final = 250_000_000_000  # in the year 9892


class Session:
    def __init__(self, store: Store, clock: Callable[[], float] | None, seed: int | str | None) -> None:
        self.store = store
        self.commits = 0
        self._clock = clock or time.time
        self._random = Random(seed)
        self._random_before: tuple[Any, ...] | None = None
        self._cache = Cache()
        self._upcoming: Sequence[Command] = ()
        self._batch: Sequence[Command] = ()
        self._fetched: set[int] = set()  # the kinds of shared state already fetched for the whole batch
        self._has_queried = False
        self._caution = 0

    def attach(self, turn: Turn) -> None:
        self._turn = turn
        turn.source = self
        self._cache.forget()  # what is worked out for each player depends on the content

    def run(
        self, commands: Sequence[Command], work: Callable[[Sequence[Command]], list[Reply]]
    ) -> list[Reply]:
        try:
            if self._caution:
                self._caution -= 1
            else:
                self._begin(commands)
                replies = work(commands)
                if self._commit_unless_stale(Writes(self._turn)):
                    return self._keep(replies)
                self._discard()
                self._caution = CAUTIOUS_BATCHES
            with self.store.writing():
                self._begin(commands)
                replies = work(commands)
                writes = Writes(self._turn)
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
            self.gather([player_id, *players_named(upcoming)])
        else:
            self.gather([player_id])
        return self._turn.players.get(player_id)

    def gather(self, ids: Iterable[Any]) -> None:
        if missing := self._cache.take(ids, self._turn):
            self._has_queried = True
            loaded = self.store.load_players(missing)
            for player in loaded.values():
                settling.adopt(self._turn.quests, player)
            self._turn.players.update(loaded)
            self._turn.absent.update(set(missing).difference(loaded))

    def shared(self, kind: int, key: int | str) -> Any:
        self._has_queried = True
        keys = [key, *keys_named(kind, self._batch)] if kind not in self._fetched else [key]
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
            self._cache.forget()
            return True
        if not news:
            return False
        self._cache.forget(news)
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

    def _without_trace(self, work: Callable[[], Result]) -> Result:
        turn = self._turn
        turn.begin_command()
        result = work()
        turn.rewind(0)
        self._restore_random()
        return result

    def _keep(self, result: Result) -> Result:
        self._cache.put_back(self._turn, self._turn.limits.cached_players)
        self._turn.clear()
        self._batch = self._upcoming = ()
        self._random_before = None
        return result

    def _discard(self) -> None:
        self._turn.clear()
        self._upcoming = ()
        self._restore_random()

    def _restore_random(self) -> None:
        if self._random_before is not None:
            self._random.setstate(self._random_before)
            self._random_before = None
