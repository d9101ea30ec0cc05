"""The current mission: one quest at a time, with an item slot. An unknown player gets false or 0."""

import logging

from questengine.rules import endings, menus, missions
from questengine.rules.turn import Turn
from questengine.script.kinds import EventOr0, ItemOr0, QuestOr0, Raw, RichText
from questengine.script.registry import Registry
from questengine.state.player import Player

logger = logging.getLogger("questengine.script")
registry = Registry()


@registry.function("Lua_Mession_SetID", if_no_player=False)
def set_id(turn: Turn, player: Player, quest: QuestOr0) -> bool:
    """With no current mission, accept the quest (or adopt its run) as current. Returns whether it did."""
    return missions.make_current(turn, player, quest)


@registry.function("Lua_Mession_IsHave", if_no_player=False, shim="has_mission")
def is_have(player: Player) -> bool:
    """Whether the player has a current mission."""
    return player.mission != 0


@registry.function("Lua_Mession_GetID", if_no_player=0, ignored_first="map", shim="mission")
def get_id(player: Player) -> int:
    """The ID of the current mission, or 0."""
    return player.mission


@registry.function("Lua_Mession_SetItemID", if_no_player=False)
def set_item_id(turn: Turn, player: Player, quest: QuestOr0, item: ItemOr0) -> bool:
    """Put an item ID in the slot of the quest's active run; the bag is not touched. False with no run."""
    return missions.fill_slot(turn, player, quest, item)


@registry.function("Lua_Mession_GetItemID", if_no_player=0, shim="slot")
def get_item_id(player: Player, quest: QuestOr0) -> int:
    """The item ID in the slot of the quest's active run, or 0."""
    run = player.running.get(quest)
    return 0 if run is None else run.item


@registry.function("Lua_Mession_Done", if_no_player=False)
def done(turn: Turn, player: Player, quest: QuestOr0) -> bool:
    """Hand the quest in, which empties its slot. Returns whether it did."""
    return endings.attempt(turn, player, quest) is None


@registry.function("Lua_Mession_Events", if_no_player=False, shim="event")
def events(turn: Turn, player: Player, event: EventOr0) -> bool:
    """Call `Event_<event>_Request(player)` in the same interaction. False if there is none."""
    if event not in turn.hooks.events:
        logger.warning("%s: Lua_Mession_Events: there is no Event_%d_Request", turn.scripts.place(), event)
    return event in turn.hooks.events


@registry.function("Lua_Mession_Desc", if_no_player=False)
def desc(turn: Turn, player: Player, text: RichText) -> bool:
    """Store the text as the player's description, and send it as a message of kind `desc`."""
    menus.describe(turn, player, text, "desc")
    return True


@registry.function("Lua_Mession_Error", if_no_player=False)
def error(turn: Turn, player: Player, text: RichText) -> bool:
    """Store the text as the player's description, and send it as kind `error`. Nothing is undone."""
    menus.describe(turn, player, text, "error")
    return True


@registry.function("LuaFn_Mession_Print", shim="print")
def log(turn: Turn, *text: Raw) -> None:
    """Write to the log, like `print`."""
    if logger.isEnabledFor(logging.INFO) and turn.may_print():
        logger.info("%s", text[0][:10_000].decode(errors="replace"))
