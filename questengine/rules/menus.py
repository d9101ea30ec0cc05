"""What a player is told, and the menu that they have open."""

from collections.abc import Sequence

from msgspec.structs import replace

from questengine.rules.refusal import Refusal
from questengine.rules.turn import Scene, Turn
from questengine.state.changes import MESSAGE
from questengine.state.model import Filling, Menu, MenuOption, Value
from questengine.state.player import Player


def say(turn: Turn, player: Player, text: str, args: Sequence[Value] = (), kind: str = "say") -> None:
    turn.record(player.id, MESSAGE, kind, text, Filling(player.name, args))


def describe(turn: Turn, player: Player, text: str, kind: str) -> None:
    if player.desc != text:
        turn.put_field(player, "desc", text)
    say(turn, player, text, (), kind)


def scene(turn: Turn, player: Player) -> Scene | None:
    return turn.scene or player.menu


def offer(turn: Turn, player: Player, *options: MenuOption) -> None:
    """Add options to the menu that this interaction is building, which replaces any older one."""
    menu = player.menu
    if menu is not None and turn.menus.get(player.id) == turn.interaction:
        menu = replace(menu, options=menu.options + options)
    else:
        npc, map_id = (place.npc, place.map) if (place := scene(turn, player)) else (0, 0)
        menu = Menu(f"m{player.birth}.{turn.next_serial(player)}", int(npc), int(map_id), options)
    turn.put_field(player, "menu", menu)
    turn.menus[player.id] = turn.interaction


def close(turn: Turn, player: Player) -> None:
    if player.menu is not None:
        turn.put_field(player, "menu", None)


def by_id(menu: Menu | None) -> dict[str, MenuOption]:
    return {f"{menu.id}.{number}": option for number, option in enumerate(menu.options, 1)} if menu else {}


def stale(detail: str) -> Refusal:
    return Refusal("stale_option", detail)
