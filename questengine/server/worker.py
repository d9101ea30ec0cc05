"""The queue in front of the engine. Whatever gathers while one batch runs shares the next commit."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import perf_counter
from typing import Any, Final, TypeAlias, TypeVar

from questengine.engine.commands import Command
from questengine.engine.engine import Engine
from questengine.engine.replies import Reply
from questengine.errors import DamagedRow, StoreError
from questengine.server.metrics import Metrics
from questengine.server.rejections import Rejection

Result = TypeVar("Result")
Work: TypeAlias = list[Command] | Callable[[], Any]
Job: TypeAlias = tuple[Work, int, asyncio.Future[Any]]  # with its weight in the queue

ROUND: Final = 1000  # a round takes no more jobs once they weigh this much
GATHER_TURNS: Final = 8
# Beside a busy event loop, each return from Lua would wait for the GIL. So the loop stands still while
# the engine's thread works, and goes on without it only when a script or the database is slow.
STAND_STILL: Final = 0.05


class Worker:
    def __init__(self, engine: Engine, metrics: Metrics, max_queue: int) -> None:
        self._engine, self._metrics, self._max_queue = engine, metrics, max_queue
        self._thread = ThreadPoolExecutor(1, "engine")
        self._jobs: deque[Job] = deque()
        self._weight = 0
        self._working = False
        metrics.queued.set_function(lambda: self._weight)

    def run(self, commands: list[Command]) -> asyncio.Future[list[Reply]]:
        return self._queue(commands, len(commands) or 1)

    def call(self, work: Callable[[], Result], weight: int = 1) -> asyncio.Future[Result]:
        """Run `work` on the engine's thread. With no weight, it is never turned away."""
        return self._queue(work, weight)

    def close(self) -> None:
        self._thread.shutdown()

    def _queue(self, work: Work, weight: int) -> asyncio.Future[Any]:
        if weight and self._weight and self._weight + weight > self._max_queue:
            raise Rejection("busy", f"the queue is at its limit of {self._max_queue:,} (--max-queue)")
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        self._jobs.append((work, weight, answer))
        self._weight += weight
        if not self._working:
            self._working = True
            loop.call_soon(self._gather, loop, 0, GATHER_TURNS)
        return answer

    def _gather(self, loop: asyncio.AbstractEventLoop, seen: int, turns: int) -> None:
        """Let the loop turn while requests keep coming: a commit costs as much as many of them."""
        if turns and seen < self._weight < ROUND:
            loop.call_soon(self._gather, loop, self._weight, turns - 1)
        else:
            self._start_round(loop)

    def _start_round(self, loop: asyncio.AbstractEventLoop) -> None:
        jobs: list[Job] = []
        weight = 0
        while self._jobs and weight < ROUND:
            jobs.append(self._jobs.popleft())
            weight += jobs[-1][1]
        self._weight -= weight
        running = self._thread.submit(self._work, [job[0] for job in jobs])
        try:
            running.exception(STAND_STILL)
        except TimeoutError:
            asyncio.wrap_future(running).add_done_callback(lambda _: self._end_round(loop, jobs, running))
        else:
            self._end_round(loop, jobs, running)

    def _end_round(self, loop: asyncio.AbstractEventLoop, jobs: list[Job], done: Future[list[Any]]) -> None:
        for (_, _, answer), result in zip(jobs, done.result(), strict=True):
            if not answer.cancelled():
                (answer.set_exception if isinstance(result, Exception) else answer.set_result)(result)
        self._working = bool(self._jobs)
        if self._working:
            loop.call_soon(self._start_round, loop)

    def _work(self, works: list[Work]) -> list[Any]:
        """The result of each, or the exception that it met."""
        replies = iter(self._commit([work for work in works if isinstance(work, list)]))
        return [next(replies) if isinstance(work, list) else self._attempt(work) for work in works]

    def _commit(self, batches: list[list[Command]]) -> list[list[Reply] | Exception]:
        if not batches:
            return []
        commands, started = [command for batch in batches for command in batch], perf_counter()
        replies = self._attempt(lambda: self._engine.run_all(commands))
        self._metrics.batch.observe(perf_counter() - started)
        if isinstance(replies, Exception):
            # A commit that failed may have landed all the same, and then a second run would pay twice.
            may_have_landed = isinstance(replies, StoreError) and not isinstance(replies, DamagedRow)
            if may_have_landed or len(batches) == 1:
                return [replies] * len(batches)
            half = len(batches) // 2
            return self._commit(batches[:half]) + self._commit(batches[half:])
        self._metrics.count(commands, replies)
        end = 0
        return [replies[end : (end := end + len(batch))] for batch in batches]

    def _attempt(self, work: Callable[[], Result]) -> Result | Exception:
        try:
            return work()
        except Exception as error:
            if isinstance(error, StoreError):
                self._metrics.store_errors.inc()
            return error
        except BaseException as error:  # a plugin that calls sys.exit must not stop the queue
            return RuntimeError(f"{error!r} was raised inside a command")
