"""Starting and ending timers. A quest's deadline is a timer with no event."""

from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.state.model import Timer, Value
from questengine.state.player import Player


def start(turn: Turn, player: Player, seconds: float, event: int, args: tuple[Value, ...]) -> int:
    if seconds < 0:
        raise Misuse("bad_argument", f"a timer cannot run for a negative time ({seconds})")
    if len(player.timers) >= (limit := turn.limits.timers) and _count_events(player) >= limit:
        raise Misuse("limit", f"the player already has {limit:,} timers ([limits] timers)")
    owner, quest = turn.run or (0, 0)
    if owner != player.id or quest not in player.running:
        quest = 0
    return _put(turn, player, Timer(turn.now() + seconds, event, args, quest))


def cancel(turn: Turn, player: Player, handle: int) -> bool:
    timer = player.timers.get(handle)
    if timer is None or not timer.event:
        return False
    turn.put_timer(player, handle, None)
    return True


def set_deadline(turn: Turn, player: Player, quest: int, seconds: int) -> None:
    due = turn.now() + seconds
    _put(turn, player, Timer(due, 0, (), quest))
    turn.put_hint(player, "due", min(player.due or due, due))


def deadline(player: Player, quest: int) -> float:
    """When the run fails, or 0."""
    return next(
        (timer.due for timer in player.timers.values() if timer.quest == quest and not timer.event), 0
    )


def end_with_run(turn: Turn, player: Player, quest: int) -> None:
    for handle in sorted(handle for handle, timer in player.timers.items() if timer.quest == quest):
        turn.put_timer(player, handle, None)


def is_dormant(turn: Turn, player: Player, timer: Timer) -> bool:
    """Whether an edit has taken away its quest or its event."""
    lost_quest = timer.quest != 0 and timer.quest not in player.running
    return lost_quest or (timer.event != 0 and timer.event not in turn.hooks.events)


def _count_events(player: Player) -> int:
    return sum(1 for timer in player.timers.values() if timer.event)


def _put(turn: Turn, player: Player, timer: Timer) -> int:
    handle = turn.next_serial(player)
    turn.put_timer(player, handle, timer)
    return handle
