"""Runs of an instance: who is inside, their shared variables, and closing."""

from msgspec.structs import replace

from questengine.rules import variables
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.state.changes import INSTANCE
from questengine.state.model import InstanceRun, Value
from questengine.state.player import Player

# A run with no time limit is never emptied if nobody enters, and would stay open for ever.
WAITS_FOR_PLAYERS = 86_400


def find(turn: Turn, run: int) -> InstanceRun | None:
    found: InstanceRun | None = turn.get_shared(INSTANCE, run)
    return found


def get(turn: Turn, run: int) -> InstanceRun:
    found = find(turn, run)
    if found is None:
        raise Misuse("unknown_instance", f"there is no open instance run {run}")
    return found


def create(turn: Turn, instance: int) -> int:
    row = turn.catalogue.instances.get(instance)
    if row is None:
        raise Misuse("unknown_instance", f"instance {instance} is not in the instances table")
    if turn.count("open instances") > turn.limits.instances:
        raise Refusal("limit", f"{turn.limits.instances:,} instance runs are open ([limits] instances)")
    run = turn.count("instance")
    turn.put_new_shared(
        INSTANCE, run, InstanceRun(instance, turn.now() + (row.time_limit or WAITS_FOR_PLAYERS))
    )
    return run


def enter(turn: Turn, player: Player, run: int) -> None:
    found = find(turn, run)
    row = turn.catalogue.instances.get(found.instance) if found else None
    if found is None or row is None or found.closing or 0 < found.closes_at <= turn.now():
        raise Refusal("instance_closed", f"instance run {run} is closed")
    if player.instance:
        raise Refusal("in_instance", f"the player is already in instance run {player.instance}")
    if 0 < row.max_players <= len(found.players):
        raise Refusal("instance_full", f"{row.name} takes at most {row.max_players} players")
    closes_at = found.closes_at if row.time_limit or found.players else 0
    turn.put_shared(INSTANCE, run, replace(found, players=(*found.players, player.id), closes_at=closes_at))
    turn.put_field(player, "instance", run)
    _hook(turn, found.instance, "OnEnter", player.id, run)


def leave(turn: Turn, player: Player) -> bool:
    run = player.instance
    if run:
        _hook(turn, _take_out(turn, player), "OnLeave", player.id, run)
        if (left := find(turn, run)) and not left.players:
            close(turn, run, "empty")
    return run != 0


def close(turn: Turn, run: int, reason: str) -> bool:
    found = find(turn, run)
    if found is None or found.closing:
        return False
    _start_closing(turn, run)
    _hook(turn, found.instance, "OnClose", run, reason)
    while inside := get(turn, run).players:
        leave(turn, turn.player(inside[0]))
    _forget(turn, run)
    return True


def time_out(turn: Turn, run: int, reason: str = "timeout") -> None:
    """Close a run with each hook as a step of its own, so that none can keep it open."""
    found = find(turn, run)
    if found is None:
        return
    name = f"the closing of instance run {run}"
    turn.step(name, 0, _start_closing, run)
    turn.step(name, 0, _hook, found.instance, "OnClose", run, reason)
    for player_id in found.players:
        evict(turn, turn.player(player_id), run)
    turn.step(name, 0, _forget, run)


def evict(turn: Turn, player: Player, run: int) -> None:
    """Take a player out of a run even if its hooks break."""
    if player.instance != run:
        return
    name, instance = f"leaving instance run {run}", get(turn, run).instance
    turn.step(name, player.id, _take_out, player)
    turn.step(name, player.id, _hook, instance, "OnLeave", player.id, run)
    if (left := find(turn, run)) and not left.players and not left.closing:
        time_out(turn, run, "empty")


def assign(turn: Turn, run: int, name: str, value: Value) -> None:
    found = get(turn, run)
    others = {key: held for key, held in found.vars.items() if key != name}
    if value is not None:
        variables.check_room(turn, others)
        others[name] = value
    turn.put_shared(INSTANCE, run, replace(found, vars=others))


def _take_out(turn: Turn, player: Player) -> int:
    found = get(turn, player.instance)
    staying = tuple(other for other in found.players if other != player.id)
    turn.put_shared(INSTANCE, player.instance, replace(found, players=staying))
    turn.put_field(player, "instance", 0)
    return found.instance


def _start_closing(turn: Turn, run: int) -> None:
    turn.put_shared(INSTANCE, run, replace(get(turn, run), closing=True))


def _forget(turn: Turn, run: int) -> None:
    turn.put_shared(INSTANCE, run, None)
    turn.count("open instances", -1)


def _hook(turn: Turn, instance: int, hook: str, *args: Value) -> None:
    if handler := turn.hooks.instances.get((instance, hook)):
        turn.scripts.call_with(handler, 0, args)
