"""Another ID where a player's belongs. All are numbers, so no type would show it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from questengine.rules.scripts import NPC_HOOK
from questengine.tools.check.names import is_hook
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.tree import Expression, Local, LocalUse, Script
from questengine.tools.check.world import World

MAP_NAME: Final = re.compile(r"[ni_]?map_?(id)?", re.IGNORECASE)


@rule("map-as-player", bad='Lua_Mession_Say(map, "Hello")', good='Lua_Mession_Say(p, "Hello")')
def map_as_player(world: World) -> Iterator[Finding]:
    """The map's ID is passed where a function takes the player's.

    An NPC's hooks and the functions behind options are given the map first, then the player.
    """
    maps, reported = _maps(world), set()
    for script, argument, local in sorted(_maps_as_players(world, maps), key=lambda use: use[1].at):
        if local in reported:
            continue
        function, owner = local.function, maps[local]
        if MAP_NAME.fullmatch(local.name) and function and function.parameters[1:]:
            advice = f"pass {function.parameters[1].name}"
        else:
            advice = f"write {owner}(map, p), and pass p"
            reported.add(local)  # the mistake is in the parameters, however often they are used
        message = f"{local.name} is the map's ID, not the player's: {owner} is given the map first"
        yield Finding((script, argument.at), message, advice)


@rule("argument-order", bad="Lua_Mession_GiveItem(300, p)", good="Lua_Mession_GiveItem(p, 300)")
def argument_order(world: World) -> Iterator[Finding]:
    """The player is passed as a quest, an item or an event, and a fixed number as the player."""
    suspects = [
        (call, argument, local)
        for call in world.calls
        for argument in call.with_role("quest", "item", "event")
        if (local := _local(world, argument))
        and any(type(world.program.constant(player)) is int for player in call.with_role("player"))
    ]
    players = set(_players(world)) if suspects else set()
    for call, argument, local in suspects:
        if local in players:
            message = f"{local.name} is the player, and is in the wrong place"
            yield Finding((call.script, argument.at), message, f"write {call.function.signature}")


def _players(world: World) -> Iterator[Local | None]:
    yield from (_local(world, argument) for call in world.calls for argument in call.with_role("player"))
    for name, (_, function) in world.names.functions.items():
        if is_hook(name) and not name.endswith("_OnClose"):
            yield from function.parameters[name.startswith("NPC_") :][:1]


def _maps(world: World) -> dict[Local, str]:
    """The parameters that are given the map, each with its function's name."""
    called = {function for _, _, function in world.program.own_calls}
    maps = {}
    for name, (_, function) in world.names.functions.items():
        if function.parameters:
            first, hook = function.parameters[0], NPC_HOOK.fullmatch(name)
            # A script may call its own NPC_1_OnThanks(p) as it likes.
            by_engine = hook and (
                hook[2] == "OnDefault" or function not in called or MAP_NAME.fullmatch(first.name)
            )
            if (by_engine or name in world.names.option_functions) and not first.reassigned:
                maps[first] = name
    return maps


def _maps_as_players(world: World, maps: dict[Local, str]) -> Iterator[tuple[Script, Expression, Local]]:
    """Each of `maps` that ends up as a player, also by way of the scripts' own functions."""
    passed: dict[Local, list[tuple[Script, Expression]]] = defaultdict(list)
    for script, call, function in world.program.own_calls:
        for parameter, argument in zip(function.parameters[call.is_method :], call.arguments, strict=False):
            passed[parameter].append((script, argument))
    waiting = [
        (call.script, argument)
        for call in world.calls
        for argument in call.with_role("player", "player_or_0")
    ]
    for name, (_, function) in world.names.functions.items():
        if is_hook(name) and not name.startswith("NPC_") and not name.endswith("_OnClose"):
            waiting += passed.pop(function.parameters[0], ()) if function.parameters else ()
    while waiting:
        script, argument = waiting.pop()
        if (local := _local(world, argument)) and local in maps:
            yield script, argument, local
        elif local:
            waiting += passed.pop(local, ())


def _local(world: World, argument: Expression) -> Local | None:
    found = world.program.resolve(argument)
    return found.local if isinstance(found, LocalUse) and not found.local.reassigned else None
