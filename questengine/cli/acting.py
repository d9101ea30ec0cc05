"""What the verbs share: their arguments, and running one command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

import questengine as qe
from questengine.cli.failures import FAILED
from questengine.cli.invocation import Invocation
from questengine.cli.render import Names, reply_lines

if TYPE_CHECKING:
    from questengine import Command, Engine

VALUE_HELP = "`12`, `1.5`, `true`, `nil`, a JSON table, or else text."

Player = Annotated[int, typer.Argument(help="The player's ID.")]
Npc = Annotated[int, typer.Argument(help="The NPC's ID.")]
Quest = Annotated[int, typer.Argument(help="The quest's ID.")]
Item = Annotated[int, typer.Argument(help="The item's ID.")]
Count = Annotated[int, typer.Argument(help="How many.")]
Arguments = Annotated[list[str] | None, typer.Argument(help=f"Each is {VALUE_HELP}")]
Map = Annotated[int, typer.Option("--map", help="The map that the script is told of.")]
RequestId = Annotated[
    str | None,
    typer.Option(metavar="ID", help="Makes a retry safe: a repeat gets the first reply and changes nothing."),
]


def act(cli: Invocation, command: Command) -> int:
    with cli.open() as engine:
        return answer(cli, engine, command)


def answer(cli: Invocation, engine: Engine, command: Command) -> int:
    """Run the command and show its reply. Returns the exit code."""
    reply = cli.run(engine, command)
    if cli.json:
        cli.out.json(reply.to_dict())
    else:
        speaker = engine.npc_name(npc) if reply.ok and (npc := getattr(command, "npc", 0)) else ""
        abandoned = command.quest if isinstance(command, qe.Abandon) else 0
        lines = list(reply_lines(reply, Names(engine), getattr(command, "player", 0), speaker, abandoned))
        refusal = None if reply.ok else lines.pop()
        cli.out.texts(lines)
        if refusal is not None:
            cli.err.print(refusal)
        elif not lines:
            cli.out.print("ok")
    return 0 if reply.ok else FAILED
