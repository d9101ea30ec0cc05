"""The player's bag."""

from questengine.rules import bag, inventory
from questengine.rules.turn import Turn
from questengine.script.kinds import Amount, ItemId
from questengine.script.registry import Registry
from questengine.state.player import Player

registry = Registry()


@registry.function("Lua_Mession_GiveItem")
def give_item(turn: Turn, player: Player, item: ItemId, count: Amount = 1) -> bool:
    """Put items in the bag, or refuse the whole interaction if they do not fit."""
    inventory.give(turn, player, item, count)
    return True


@registry.function("Lua_Mession_CanGiveItem")
def can_give_item(turn: Turn, player: Player, item: ItemId, count: Amount = 1) -> bool:
    """Whether the items would fit in the bag."""
    bag.check_known(turn, player, item)
    return bag.no_room(turn, player, {item: count}) is None


@registry.function("Lua_Mession_TakeItem")
def take_item(turn: Turn, player: Player, item: ItemId, count: Amount = 1) -> bool:
    """Remove items from the bag. With too few there, the whole interaction is refused."""
    inventory.take(turn, player, item, count)
    return True


@registry.function("Lua_Mession_CountItem")
def count_item(turn: Turn, player: Player, item: ItemId) -> int:
    """How many of the item the bag holds."""
    bag.check_known(turn, player, item)
    return player.items.get(item, 0)
