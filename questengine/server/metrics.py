"""What Prometheus can read."""

from collections import Counter as Tally
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from questengine.engine.commands import Command
from questengine.engine.replies import Reply

SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_reason_of: Final = attrgetter("reason")


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"questengine_{name}", text, labels, registry=registry)

        def gauge(name: str, text: str) -> Gauge:
            return Gauge(f"questengine_{name}", text, registry=registry)

        def seconds(name: str, text: str, *labels: str) -> Histogram:
            return Histogram(f"questengine_{name}_seconds", text, labels, registry=registry, buckets=SECONDS)

        self.request = cache(seconds("request", "Time to answer a request.", "endpoint", "status").labels)
        self._commands = cache(counter("commands", "Commands answered.", "type", "result").labels)
        self.batch = seconds("batch", "Time to run and commit the commands that shared a batch.")
        self._ticks = counter("ticks", "Ticks that the server sent by itself.", "result")
        self.store_errors = counter("store_errors", "Batches, reads and ticks that the database failed.")
        self.failed_steps = counter("failed_steps", "Timers, drops and other steps that were undone.")
        self.reloads = counter("reloads", "Reloads, by result: ok or failed.", "result")
        self.queued = gauge("queued", "Commands and reads that wait for the engine.")
        self.long_polls = gauge("long_polls", "Requests that wait for the outbox.")
        self.outbox = gauge("outbox", "Effects that the game has not acknowledged.")

    def count(self, commands: Sequence[Command], replies: Sequence[Reply]) -> None:
        tally = Tally(zip(map(type, commands), map(_reason_of, replies), strict=True))
        for (kind, reason), number in tally.items():
            self._commands(kind.__name__, reason or "ok").inc(number)

    def ticked(self, reply: Reply) -> None:
        self._ticks.labels(reply.reason or "ok").inc()
        self.failed_steps.inc(len(reply.failures))
