"""Stopwatches around each command and each call of a script."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from time import perf_counter
from typing import Any, TypeVar

from msgspec import Struct

from questengine.engine.commands import Command
from questengine.engine.replies import Reply
from questengine.engine.runner import Runner
from questengine.rules.scripts import Scripts
from questengine.state.model import Value
from questengine.state.player import Player

Result = TypeVar("Result")


class Spread(Struct, frozen=True):
    """In milliseconds."""

    p50: float
    p95: float
    p99: float
    max: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Spread":
        ordered = sorted(seconds)
        return cls(
            *(round(1000 * ordered[ceil(len(ordered) * rank / 100) - 1], 3) for rank in (50, 95, 99, 100))
        )


def samples() -> "defaultdict[Any, array[float]]":
    return defaultdict(lambda: array("d"))


class TimedRunner:
    """Times each command of a batch, without the commit that they share."""

    def __init__(self, runner: Runner) -> None:
        self.seconds = samples()  # by the command's name
        self._runner = runner

    def run(self, commands: Sequence[Command]) -> list[Reply]:
        return self._runner.run(self._one_by_one(commands))  # type: ignore[arg-type]

    def _one_by_one(self, commands: Sequence[Command]) -> Iterator[Command]:
        for command in commands:
            started = perf_counter()
            yield command
            self.seconds[type(command).__name__].append(perf_counter() - started)


class TimedScripts:
    """Times each handler, less the hooks that it sets off."""

    def __init__(self, scripts: Scripts) -> None:
        self.seconds = samples()  # by handler
        self.execute, self.place = scripts.execute, scripts.place
        self._scripts = scripts
        self._inner = 0.0

    def call_npc(self, handler: int, player: Player, map_id: int) -> None:
        self._time(self._scripts.call_npc, handler, player, map_id)

    def call_with(self, handler: int, actor: int, args: Sequence[Value]) -> None:
        self._time(self._scripts.call_with, handler, actor, args)

    def ask(self, handler: int, actor: int, args: Sequence[Value]) -> list[Value]:
        return self._time(self._scripts.ask, handler, actor, args)

    def _time(self, call: Callable[..., Result], handler: int, *args: object) -> Result:
        outer, self._inner, started = self._inner, 0.0, perf_counter()
        try:
            return call(handler, *args)
        finally:
            spent = perf_counter() - started
            self.seconds[handler].append(spent - self._inner)
            self._inner = outer + spent
