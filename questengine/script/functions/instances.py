"""Instances: each run is a private copy of a dungeon, with its own players and variables."""

from questengine.rules import instances
from questengine.rules.turn import Turn
from questengine.script.kinds import IdOr0, InstanceId
from questengine.script.registry import Registry
from questengine.state.player import Player

registry = Registry()


@registry.function("Lua_Mession_CreateInstance")
def create_instance(turn: Turn, instance: InstanceId) -> int:
    """Open a new run of a row in the `instances` table, and return its number."""
    return instances.create(turn, instance)


@registry.function("Lua_Mession_EnterInstance")
def enter_instance(turn: Turn, player: Player, run: IdOr0) -> bool:
    """Put the player in the run. Refused if it is full or closed, or if they are already in one."""
    instances.enter(turn, player, run)
    return True


@registry.function("Lua_Mession_LeaveInstance")
def leave_instance(turn: Turn, player: Player) -> bool:
    """Take the player out of their run, which closes if that empties it. Returns whether they were in one."""
    return instances.leave(turn, player)


@registry.function("Lua_Mession_CloseInstance")
def close_instance(turn: Turn, run: IdOr0) -> bool:
    """Run `OnClose` with the reason "closed", then have everyone leave. Returns whether it was open."""
    return instances.close(turn, run, "closed")


@registry.function("Lua_Mession_GetInstance")
def get_instance(player: Player) -> int:
    """The run that the player is in, or 0."""
    return player.instance


@registry.function("Lua_Mession_GetInstancePlayers")
def get_instance_players(turn: Turn, run: IdOr0) -> list[int]:
    """The IDs of the players in the run, in order of entry; none if it is closed."""
    found = instances.find(turn, run)
    return list(found.players) if found else []
