"""Long polls of the outbox."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

from questengine.engine.engine import Engine
from questengine.server.options import MAX_POLLS
from questengine.server.rejections import Rejection
from questengine.server.worker import Worker
from questengine.state.model import Effect


class Outbox:
    def __init__(self, engine: Engine, worker: Worker) -> None:
        self._engine, self._worker = engine, worker
        self.waiting: dict[asyncio.Future[None], int] = {}  # with the ID after which each wants effects
        self._closed = False

    async def poll(
        self, after: int, limit: int, wait: float, hang_up: Callable[[], Awaitable[object]]
    ) -> list[Effect]:
        """The first effects after `after`, as soon as there are any; or none after `wait` seconds."""
        give_up = monotonic() + wait
        while True:
            effects = await self._worker.call(lambda: self._engine.outbox(after, limit))
            left = give_up - monotonic()
            if effects or left <= 0 or self._closed or not await self._sleep(after, left, hang_up):
                return effects

    async def look(self) -> None:
        """One query, however many wait. It finds what ticks and other servers have committed."""
        if self.waiting:
            after = min(self.waiting.values())
            if await self._worker.call(lambda: self._engine.outbox(after, 1), weight=0):
                self.wake()

    def wake(self) -> None:
        for alarm in self.waiting:
            if not alarm.done():
                alarm.set_result(None)

    def close(self) -> None:
        self._closed = True
        self.wake()

    async def _sleep(self, after: int, seconds: float, hang_up: Callable[[], Awaitable[object]]) -> bool:
        """Returns whether it was woken."""
        if len(self.waiting) >= MAX_POLLS:
            raise Rejection("busy", f"{MAX_POLLS:,} long polls are waiting already")
        alarm: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        gone: asyncio.Future[Any] = asyncio.ensure_future(hang_up())
        self.waiting[alarm] = after
        try:
            await asyncio.wait([alarm, gone], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            return alarm.done()
        finally:
            del self.waiting[alarm]
            gone.cancel()
