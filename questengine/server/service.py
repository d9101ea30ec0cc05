"""The parts of a running server, and what it does without being asked."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Final

from msgspec import Struct

from questengine.engine.engine import Engine
from questengine.server.metrics import Metrics
from questengine.server.options import Options
from questengine.server.outbox import Outbox
from questengine.server.rejections import Error, Rejection, explain, logger
from questengine.server.reloader import Reloader
from questengine.server.ticker import Ticker
from questengine.server.worker import Worker

STALLED_SECONDS: Final = 10


class Health(Struct, frozen=True):
    ok: bool
    reloads: int
    reload_failure: str  # why the latest reload left the old content running


class Service:
    def __init__(
        self,
        engine: Engine,
        options: Options,
        changed_files: Callable[[], Sequence[str]] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`clock` must be the engine's. With `changed_files`, it reloads whenever that names any."""
        self.engine, self.options = engine, options
        self.metrics = Metrics()
        self.worker = Worker(engine, self.metrics, options.max_queue)
        self.outbox = Outbox(engine, self.worker)
        self.reloader = Reloader(engine, self.metrics)
        self.metrics.long_polls.set_function(lambda: len(self.outbox.waiting))
        self._ticker = Ticker(engine, clock)
        self._changed_files = changed_files
        self._chores: list[asyncio.Task[None]] = []
        self.pulsed_at = time.monotonic()
        self._faults: dict[object, Error] = {}  # by chore
        self._timers_wait = False

    def start(self) -> None:
        self._chores.append(asyncio.create_task(self._keep_pulsing()))
        if self._changed_files:
            watching = self.reloader.watch(self._changed_files, self.options.watch_seconds)
            self._chores.append(asyncio.create_task(watching))

    def drain(self) -> None:
        """Start nothing new, and answer the long polls now."""
        for chore in self._chores:
            chore.cancel()
        self.outbox.close()

    def close(self) -> None:
        self.reloader.close()
        self.worker.close()

    def health(self) -> Health:
        """As of the last pulse, so that it answers at once however long the queue is."""
        for fault in self._faults.values():
            raise Rejection(fault.reason, fault.detail)
        if (silence := time.monotonic() - self.pulsed_at) > STALLED_SECONDS:
            raise Rejection("stalled", f"the engine has not been free for {silence:.0f} seconds")
        return Health(True, self.reloader.reloads, self.reloader.failure)

    async def _keep_pulsing(self) -> None:
        while True:
            await self._persist(self._tick)
            await self._persist(self._look_at_outbox)
            self.pulsed_at = time.monotonic()
            await asyncio.sleep(self.options.pulse_seconds)

    async def _persist(self, chore: Callable[[], Awaitable[None]]) -> None:
        """A fault is logged when it starts and when it ends, and the chore is tried again meanwhile."""
        try:
            await chore()
        except Exception as error:
            if chore not in self._faults:
                self._faults[chore] = explain(error).body
                logger.error("%s; the server will keep trying", error)
        else:
            if self._faults.pop(chore, None) and not self._faults:
                logger.info("The server has recovered.")

    async def _tick(self) -> None:
        if reply := await self.worker.call(self._ticker.tick_if_due, weight=0):
            self.metrics.ticked(reply)
            if not reply.ok and not self._timers_wait:
                logger.error("%s", reply.detail)
            self._timers_wait = not reply.ok

    async def _look_at_outbox(self) -> None:
        size = await self.worker.call(self.engine.outbox_size, weight=0)
        self.metrics.outbox.set(size)
        if size:
            await self.outbox.look()
