"""Reloading beside the running game, on request or when a file is saved."""

import asyncio
import gc
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from msgspec import Struct

from questengine.engine.engine import Engine
from questengine.server.metrics import Metrics
from questengine.server.rejections import Error, Rejection, explain, logger


class Reloaded(Struct, frozen=True):
    ok: bool
    reloads: int  # how many this server has completed
    seconds: float


class Reloader:
    def __init__(self, engine: Engine, metrics: Metrics) -> None:
        self._engine, self._metrics = engine, metrics
        self._thread = ThreadPoolExecutor(1, "reload")
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[Reloaded | Error] | None = None
        self.reloads = 0
        self.failure = ""  # of the latest reload

    async def reload(self) -> Reloaded:
        result = await self._join_next()
        if isinstance(result, Error):
            raise Rejection(result.reason, result.detail, problems=result.problems)
        return result

    async def watch(self, changed: Callable[[], Sequence[str]], seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            if files := await asyncio.get_running_loop().run_in_executor(self._thread, changed):
                logger.info("Changed: %s%s", ", ".join(files[:5]), ", ..." * (len(files) > 5))
                await self._join_next()

    def close(self) -> None:
        self._thread.shutdown()

    def _join_next(self) -> asyncio.Future[Reloaded | Error]:
        """Those who ask during a reload share the next one, since this one may have missed their edit."""
        self._next = self._next or asyncio.create_task(self._take_turn())
        return asyncio.shield(self._next)

    async def _take_turn(self) -> Reloaded | Error:
        async with self._turn:
            self._next = None
            result = await asyncio.get_running_loop().run_in_executor(self._thread, self._load)
        self._metrics.reloads.labels("ok" if result.ok else "failed").inc()
        return result

    def _load(self) -> Reloaded | Error:
        started = monotonic()
        result: Reloaded | Error
        try:
            self._engine.reload()
        except Exception as error:
            result = explain(error).body
            self.failure = result.detail
            logger.error("the reload failed, and %s", result.detail)
        else:
            self.reloads += 1
            self.failure = ""
            result = Reloaded(True, self.reloads, round(monotonic() - started, 3))
            logger.info("Reloaded in %.2f s.", result.seconds)
        # The content that lost is one large cycle, and the collector cannot see what its Lua state weighs.
        gc.collect()
        return result
