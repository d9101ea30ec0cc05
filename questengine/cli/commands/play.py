"""`play`: a playtest in the terminal."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from questengine.cli.declare import WORLD, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation


@command(WORLD, example="play\nplay scenarios/cook.scenario\nplay --copy 42")
def play(
    cli: Invocation,
    file: Annotated[str | None, typer.Argument(help="A scenario to play first, and then go on from.")] = None,
    copy: Annotated[
        int | None,
        typer.Option(metavar="PLAYER", help="Start now, as a copy of this player of the real database."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Roll other dice.")] = None,
) -> int:
    """Try the world at a prompt, on a scratch database. Type `help` there."""
    import time

    from questengine.cli.commands.test import scenario_paths
    from questengine.cli.play_input import piped, prompted
    from questengine.cli.play_table import Table
    from questengine.tools.scenarios.steps import LoadPlayer, Seed, SetClock

    paths = scenario_paths(cli.world, [file]) if file else []
    if paths[1:]:
        raise Stop("usage", f"{file} is a folder; play takes one scenario")
    with closing(Table(cli)) as table:
        if seed is not None:
            table.take(Seed(seed), automatic=True)
        if copy is not None:
            table.playtest.files[name := f"player {copy}"] = _exported(cli, copy)
            table.take(SetClock(int(time.time())), automatic=True)
            table.take(LoadPlayer(name), automatic=True)
        for path in paths:
            table.play_file(path)
        if sys.stdin and sys.stdin.isatty():
            if sys.stdout.isatty() and not cli.json:
                prompted(table, Path(typer.get_app_dir("questengine")) / "history")
                return 0
            if not paths:
                piped(table)
        elif sys.stdin:
            piped(table)
        table.settle()
        cli.show({"ok": table.ok, "steps": table.records}, ())
        return 0 if table.ok else FAILED


def _exported(cli: Invocation, player: int) -> bytes:
    with cli.open_to_read() as engine:
        return engine.export_player(player)
