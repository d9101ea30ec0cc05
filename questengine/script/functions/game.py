"""Asking the game to do what only it can."""

from questengine.rules import effects
from questengine.rules.turn import Turn
from questengine.script.kinds import Name, PlayerId
from questengine.script.registry import Registry
from questengine.state.model import Value

registry = Registry()


@registry.function("Lua_Mession_Effect")
def effect(turn: Turn, player: PlayerId, name: Name, *args: Value) -> None:
    """Put an effect, such as a teleport, in the outbox for the game to carry out. `player` may be 0."""
    effects.emit(turn, player and turn.player(player).id, name, *args)
