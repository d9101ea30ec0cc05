"""What a game's own script functions use. A change made through these is undone with its interaction."""

from copy import deepcopy

from questengine.rules import inventory, values, variables
from questengine.rules.effects import emit as effect
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.script.kinds import Amount, ItemId, PlayerId, QuestId
from questengine.script.registry import Registry
from questengine.state.model import Value
from questengine.state.player import Player

__all__ = [
    "Amount",
    "ItemId",
    "Player",
    "PlayerId",
    "QuestId",
    "Refusal",
    "Registry",
    "Turn",
    "effect",
    "get_var",
    "give_item",
    "set_var",
    "take_item",
]


def get_var(turn: Turn, player: Player, name: str) -> Value:
    return deepcopy(variables.get(turn, player, name))


def set_var(turn: Turn, player: Player, name: str, value: Value) -> None:
    variables.assign(turn, player, values.name(name, "a variable's name"), values.plain(value, "the value"))


def give_item(turn: Turn, player: Player, item: int, count: int = 1) -> None:
    inventory.give(turn, player, values.whole(item, "an item ID"), values.whole(count, "the count"))


def take_item(turn: Turn, player: Player, item: int, count: int = 1) -> None:
    inventory.take(turn, player, values.whole(item, "an item ID"), values.whole(count, "the count"))
