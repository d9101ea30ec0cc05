"""The server's own Tick, sent when something is due."""

import math
from collections.abc import Callable
from time import thread_time
from typing import Final

from questengine.engine.engine import Engine
from questengine.engine.relay import RelayedTick
from questengine.engine.replies import Reply

RETRY_SECONDS: Final = 1.0
RETRY_SHARE: Final = 0.02  # of the engine's time, at most, goes on timers that stay overdue


class Ticker:
    """What has newly fallen due is run at once. What an earlier tick has passed is tried less often.

    That is nearly always a dormant timer, which stays overdue for ever. It may also have woken in a reload,
    or have been committed late by another server.
    """

    def __init__(self, engine: Engine, clock: Callable[[], float]) -> None:
        self._engine, self._clock = engine, clock
        self._ticked_at = 0.0
        self._pause = 0.0

    def tick_if_due(self) -> Reply | None:
        now = self._clock()
        is_recent = self._ticked_at <= now < self._ticked_at + self._pause
        if (self._engine.next_due(self._ticked_at if is_recent else 0) or math.inf) > now:
            return None
        started = thread_time()
        reply = self._engine.run(RelayedTick())
        wasted = 0 if reply.changes else thread_time() - started
        self._ticked_at, self._pause = now, max(RETRY_SECONDS, wasted / RETRY_SHARE)
        return reply
