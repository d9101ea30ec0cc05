"""The current mission, and a run's item slot."""

from questengine.rules import accept
from questengine.rules.turn import Turn
from questengine.state.player import Player


def make_current(turn: Turn, player: Player, quest: int) -> bool:
    if player.mission or not quest:
        return False
    run = player.running.get(quest)
    if run is None:
        return accept.attempt(turn, player, quest, True) is None
    turn.put_quest(player, quest, run, run.but(current=True))
    return True


def fill_slot(turn: Turn, player: Player, quest: int, item: int) -> bool:
    run = player.running.get(quest)
    if run is None:
        return False
    if run.item != item:
        changed = run.copy()
        changed.item = item
        turn.put_quest(player, quest, run, changed)
    return True
