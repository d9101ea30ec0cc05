"""Giving and taking items, with the quests that collect them kept in step."""

from questengine.rules import bag, objectives
from questengine.rules.turn import Turn
from questengine.state.player import Player


def give(turn: Turn, player: Player, item: int, count: int = 1, by_game: bool = False) -> None:
    """Put items in the bag, or refuse the interaction."""
    bag.check_known(turn, player, item)
    bag.add(turn, player, item, count, by_game)
    objectives.recount(turn, player, (item,))


def take(turn: Turn, player: Player, item: int, count: int = 1, by_game: bool = False) -> None:
    """Take items from the bag, or refuse the interaction."""
    bag.check_known(turn, player, item)
    bag.remove(turn, player, item, count, by_game)
    objectives.recount(turn, player, (item,))
