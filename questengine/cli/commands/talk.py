"""Talking to NPCs and running scripts."""

import sys
from typing import Annotated

import typer

import questengine as qe
from questengine.cli.acting import Arguments, Map, Npc, Player, RequestId, act, answer
from questengine.cli.declare import PLAY, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation
from questengine.tools.words import value_of


@command(PLAY, example="click 1 1001")
def click(cli: Invocation, player: Player, npc: Npc, map_id: Map = 0, request_id: RequestId = None) -> int:
    """Click an NPC: its OnDefault script, or else its talk and quest menu."""
    return act(cli, qe.Click(player, npc, map=map_id, request_id=request_id))


@command(PLAY, example='choose 1 2\nchoose 1 1 "open sesame"')
def choose(
    cli: Invocation,
    player: Player,
    option: Annotated[str, typer.Argument(help="The option's number in the menu, or its ID.")],
    text: Annotated[str | None, typer.Argument(help="The answer, if the option asks a question.")] = None,
    request_id: RequestId = None,
) -> int:
    """Pick an option of the player's open menu."""
    by_number = option.removeprefix("-").isdecimal()
    if by_number and request_id is not None:
        raise Stop(
            "usage",
            "a retry would find another menu under that number; "
            f"with --request-id, give the option's ID, which `questengine menu {player}` shows",
        )
    with cli.open() as engine:
        if by_number:
            ids = {str(number): each.id for number, each in enumerate(engine.menu(player), 1)}
            if option not in ids:
                menu = f"a menu numbered from 1 to {len(ids)}" if ids else "no open menu; click an NPC first"
                raise Stop("stale_option", f"player {player} has {menu}", FAILED)
            option = ids[option]
        return answer(cli, engine, qe.Choose(player, option, text, request_id=request_id))


@command(PLAY, example="close 1")
def close(cli: Invocation, player: Player, request_id: RequestId = None) -> int:
    """Leave the player's open menu."""
    return act(cli, qe.Close(player, request_id=request_id))


@command(PLAY, example="call-npc 1 1001 OnEvents")
def call_npc(
    cli: Invocation,
    player: Player,
    npc: Npc,
    hook: Annotated[str, typer.Argument(help="`OnEvents` runs `NPC_<npc>_OnEvents(map, player, ...)`.")],
    args: Arguments = None,
    map_id: Map = 0,
    request_id: RequestId = None,
) -> int:
    """Run any hook of an NPC."""
    return act(cli, qe.CallNpc(player, npc, hook, _values(args), map=map_id, request_id=request_id))


@command(PLAY, example="fire 1 200001")
def fire(
    cli: Invocation,
    player: Player,
    event: Annotated[int, typer.Argument(help="Runs `Event_<event>_Request(player, ...)`.")],
    args: Arguments = None,
    request_id: RequestId = None,
) -> int:
    """Run an event for a player."""
    return act(cli, qe.Fire(player, event, _values(args), request_id=request_id))


@command(PLAY, example="invoke Event_200001_Request 1")
def invoke(
    cli: Invocation,
    function: Annotated[str, typer.Argument(help="A global function that a script defines.")],
    args: Arguments = None,
    request_id: RequestId = None,
) -> int:
    """Call a Lua function, and print what it returns."""
    return act(cli, qe.Invoke(function, _values(args), request_id=request_id))


@command(PLAY, example='execute "return Lua_Mession_GetID(1)"')
def execute(
    cli: Invocation,
    code: Annotated[str, typer.Argument(help="Lua code, or `-` to read it from standard input.")],
    request_id: RequestId = None,
) -> int:
    """Run Lua code in the sandbox, and print what it returns."""
    with cli.open() as engine:
        if code == "-":
            from questengine.content.text import decode

            encoding = engine.catalogue.settings.encoding.scripts
            code = decode(sys.stdin.buffer.read(), encoding, "standard input", "scripts")
        return answer(cli, engine, qe.Execute(code, request_id=request_id))


def _values(words: list[str] | None) -> tuple[object, ...]:
    return tuple(map(value_of, words or ()))
