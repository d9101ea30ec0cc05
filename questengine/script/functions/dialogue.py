"""Speaking to a player and offering choices."""

from typing import Final

from questengine.problems import did_you_mean
from questengine.rules import dialogue, markup, menus
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.script.kinds import FunctionName, RichText
from questengine.script.registry import Registry
from questengine.state.model import MenuOption, Value
from questengine.state.player import Player

registry = Registry()

# Each option copies the menu, so an endless loop of them would otherwise take hundreds of megabytes.
MAX_OPTIONS: Final = 1000


@registry.function("Lua_Mession_Say")
def say(turn: Turn, player: Player, text: RichText, *values: Value) -> None:
    """Send a message of kind `say`. The values fill `{1}`, `{2}` and so on, and stay text."""
    markup.check_filling(text, values)
    menus.say(turn, player, text, values)


@registry.function("Lua_Mession_Option")
def option(turn: Turn, player: Player, label: RichText, function_name: FunctionName, *args: Value) -> None:
    """Add an option to the player's menu. Picking it calls `function_name(map, player, ...)`.

    The extra arguments also fill the label's placeholders.
    """
    _offer(turn, player, "call", label, function_name, args)


@registry.function("Lua_Mession_Ask")
def ask(turn: Turn, player: Player, prompt: RichText, function_name: FunctionName, *args: Value) -> None:
    """Add an option that the player answers with text. That calls `function_name(map, player, text, ...)`."""
    _offer(turn, player, "ask", prompt, function_name, args)


@registry.function("Lua_Mession_OfferQuests")
def offer_quests(turn: Turn, player: Player) -> int:
    """Add the table quests that this NPC gives and takes back to the menu. Returns how many."""
    npc = get_npc(turn, player)
    if not npc:
        raise Misuse("bad_argument", "the player is not talking to an NPC")
    return dialogue.offer_quests(turn, player, npc)


@registry.function("Lua_Mession_Close")
def close(turn: Turn, player: Player) -> None:
    """Close the player's menu."""
    menus.close(turn, player)


@registry.function("Lua_Mession_Refuse")
def refuse(player: Player, text: RichText) -> None:
    """Stop here and undo the whole interaction. The reply's reason is `refused` and its detail the text."""
    raise Refusal("refused", markup.render(text, player.name)[0])


@registry.function("Lua_Mession_GetNpc")
def get_npc(turn: Turn, player: Player) -> int:
    """The NPC of this interaction or, outside one, of the player's open menu; otherwise 0."""
    scene = menus.scene(turn, player)
    return int(scene.npc) if scene else 0


@registry.function("Lua_Mession_GetName")
def get_name(player: Player) -> str:
    """The player's name. Put it in text with `{name}`, so that it cannot be read as markup."""
    return player.name


def _offer(
    turn: Turn, player: Player, action: str, label: str, function: str, args: tuple[Value, ...]
) -> None:
    if function not in turn.hooks.functions:
        advice = did_you_mean(function, turn.hooks.functions)
        raise Misuse("bad_argument", f"there is no global function {function}" + (advice and f"; {advice}"))
    markup.check_filling(label, args)
    menus.offer(turn, player, MenuOption(*markup.render(label, player.name, args), action, function, args))
    if player.menu and len(player.menu.options) > MAX_OPTIONS:
        raise Misuse("limit", f"a menu holds at most {MAX_OPTIONS:,} options")
