"""Creating and deleting players."""

from questengine.rules import instances
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.player import Player


def create(turn: Turn, player_id: int, name: str) -> None:
    if existing := turn.find(player_id):
        raise Refusal("player_exists", f"player {player_id} already exists, as {existing.name!r}")
    player = Player(player_id, name, turn.count("player"))
    turn.put_player(player_id, player)
    for variable, value in turn.settings.vars.items():
        turn.put_var(player, variable, value)


def delete(turn: Turn, player: Player) -> None:
    """The player's effects stay in the outbox: the game may still owe them something."""
    if player.instance:
        instances.evict(turn, player, player.instance)
        turn.run_later_steps()
    if player.instance:
        raise Refusal("in_instance", f"a hook put player {player.id} back in an instance")
    turn.put_player(player.id, None)
