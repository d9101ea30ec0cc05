"""The bag itself. Whoever changes it then calls `objectives.recount`; `inventory` does both."""

from collections.abc import Mapping

from questengine.rules import effects
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.rules.values import LARGEST
from questengine.state.player import Player


def item_name(turn: Turn, item: int) -> str:
    row = turn.catalogue.items.get(item) if turn.catalogue.items else None
    return row.name if row else f"item {item}"


def is_quest_item(turn: Turn, item: int) -> bool:
    row = turn.catalogue.items.get(item) if turn.catalogue.items else None
    return row is not None and row.quest_item


def check_known(turn: Turn, player: Player, item: int) -> None:
    # What a player already holds can still be counted and taken after its row is deleted.
    if turn.catalogue.items is not None and item not in turn.catalogue.items and item not in player.items:
        raise Misuse("unknown_item", f"item {item} is not in the items table")


def no_room(turn: Turn, player: Player, amounts: Mapping[int, int], by_game: bool = False) -> Refusal | None:
    """Why `amounts` do not fit together, or None."""
    slots = None if by_game and turn.settings.bag == "host" else turn.settings.bag_slots
    kinds = len(player.items)
    for item, count in amounts.items():
        held = player.items.get(item, 0)
        if held + count > LARGEST:
            return Refusal("overflow", f"the count of {item_name(turn, item)} would not fit in 64 bits")
        if not held:
            kinds += 1
            if slots is not None and kinds > slots:
                return Refusal("bag_full", f"the bag has no room for {item_name(turn, item)}")
    return None


def add(turn: Turn, player: Player, item: int, count: int, by_game: bool = False) -> None:
    if refusal := no_room(turn, player, {item: count}, by_game):
        raise refusal
    turn.put_item(player, item, player.items.get(item, 0) + count)
    if turn.settings.bag == "host" and not by_game:
        effects.emit(turn, player.id, "GiveItem", item, count)


def remove(turn: Turn, player: Player, item: int, count: int, by_game: bool = False) -> None:
    held = player.items.get(item, 0)
    if held < count:
        raise Refusal("not_enough", f"this needs {count} of {item_name(turn, item)}, and the bag has {held}")
    turn.put_item(player, item, held - count)
    if turn.settings.bag == "host" and not by_game:
        effects.emit(turn, player.id, "TakeItem", item, count)
