"""Saved values of a player, the world or an instance run. One that was never set reads as 0."""

from questengine.rules import instances, variables
from questengine.rules.turn import Turn
from questengine.script.kinds import IdOr0, Name, VarName
from questengine.script.registry import Registry
from questengine.state.model import Value
from questengine.state.player import Player

registry = Registry()


@registry.function("Lua_Mession_GetVar")
def get_var(turn: Turn, player: Player, name: VarName) -> Value:
    """The player's variable. A table comes as a copy: set it again to change it."""
    return variables.get(turn, player, name)


@registry.function("Lua_Mession_SetVar")
def set_var(turn: Turn, player: Player, name: VarName, value: Value) -> None:
    """Set the player's variable to a number, text, a boolean or a plain table; nil unsets it."""
    variables.assign(turn, player, name, value)


@registry.function("Lua_Mession_AddVar")
def add_var(turn: Turn, player: Player, name: VarName, amount: float) -> float:
    """Add to the player's variable, which may go below 0. Returns the new value."""
    return variables.add(turn, player, name, amount)


@registry.function("Lua_Mession_SpendVar")
def spend_var(turn: Turn, player: Player, name: VarName, amount: float) -> float:
    """Subtract from the player's variable, or refuse the whole interaction. Returns what is left."""
    return variables.spend(turn, player, name, amount)


@registry.function("Lua_Mession_GetWorldVar")
def get_world_var(turn: Turn, name: Name) -> Value:
    """A variable that all players share."""
    return variables.get_world(turn, name)


@registry.function("Lua_Mession_SetWorldVar")
def set_world_var(turn: Turn, name: Name, value: Value) -> None:
    """Set a variable that all players share; nil unsets it."""
    variables.assign_world(turn, name, value)


@registry.function("Lua_Mession_AddWorldVar")
def add_world_var(turn: Turn, name: Name, amount: float) -> float:
    """Add to a variable that all players share. Returns the new value."""
    total = variables.sum_of(name, variables.get_world(turn, name), amount)
    variables.assign_world(turn, name, total)
    return total


@registry.function("Lua_Mession_GetInstanceVar")
def get_instance_var(turn: Turn, run: IdOr0, name: Name) -> Value:
    """A variable of an open instance run."""
    return instances.get(turn, run).vars.get(name, 0)


@registry.function("Lua_Mession_SetInstanceVar")
def set_instance_var(turn: Turn, run: IdOr0, name: Name, value: Value) -> None:
    """Set a variable of an open instance run; it ends with the run."""
    instances.assign(turn, run, name, value)


@registry.function("Lua_Mession_AddInstanceVar")
def add_instance_var(turn: Turn, run: IdOr0, name: Name, amount: float) -> float:
    """Add to a variable of an open instance run. Returns the new value."""
    total = variables.sum_of(name, get_instance_var(turn, run, name), amount)
    instances.assign(turn, run, name, total)
    return total
