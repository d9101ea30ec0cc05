"""Watching scripts run, for tracing and coverage. It costs nothing while nobody watches."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.script.bridge import Bridge
from questengine.state.model import Value


class Call(Struct, frozen=True):
    """A call of a registered function, once it has ended."""

    place: str  # file:line
    function: str
    args: list[Value]
    results: list[Value]
    error: str = ""  # why it refused or failed


class Observer(Struct, frozen=True):
    on_call: Callable[[Call], None] | None = None
    on_line: Callable[[str, int], None] | None = None  # a file and line, the first time that it runs


def traced(
    name: str, bound: Callable[..., Any], on_call: Callable[[Call], None], turn: Turn, bridge: Bridge
) -> Callable[..., Any]:
    def shown(item: object) -> Value:
        try:
            return bridge.pull(item, "it")
        except Refusal:
            return item.decode(errors="replace") if isinstance(item, bytes) else "(not a plain value)"

    def call(*raw: object) -> Any:
        place, args = turn.scripts.place(), [shown(item) for item in raw]
        try:
            result = bound(*raw)
        except Exception:
            on_call(Call(place, name, args, [], str(bridge.cause and bridge.cause[1])))
            raise
        results = result if isinstance(result, tuple) else (result,)
        on_call(Call(place, name, args, [] if results == (None,) else [shown(item) for item in results]))
        return result

    return call
