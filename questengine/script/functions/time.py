"""The clock and timers."""

import math

from questengine.rules import timers
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.script.kinds import EventId, IdOr0
from questengine.script.registry import Registry
from questengine.state.model import Value
from questengine.state.player import Player

registry = Registry()


@registry.function("Lua_Mession_Now")
def now(turn: Turn) -> int:
    """The time in whole Unix seconds. It stands still during a command."""
    return math.floor(turn.now())


@registry.function("Lua_Mession_Today")
def today(turn: Turn) -> int:
    """The number of the reset day: it goes up by one at `reset_at`."""
    return turn.calendar.today(turn.now())


@registry.function("Lua_Mession_StartTimer")
def start_timer(turn: Turn, player: Player, seconds: float, event: EventId, *args: Value) -> int:
    """Call `Event_<event>_Request(player, ...)` on the first Tick after `seconds`. Returns a handle.

    A timer started in a quest's hook, or by such a timer, ends with that run.
    """
    if event not in turn.hooks.events:
        raise Misuse("unknown_event", f"there is no Event_{event}_Request")
    return timers.start(turn, player, seconds, event, args)


@registry.function("Lua_Mession_CancelTimer")
def cancel_timer(turn: Turn, player: Player, handle: IdOr0) -> bool:
    """Stop a timer. Returns whether it was still waiting."""
    return timers.cancel(turn, player, handle)
