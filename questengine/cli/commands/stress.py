"""Measuring the engine."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from questengine.cli.declare import OPERATE, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation

if TYPE_CHECKING:
    from questengine.tools.stress import Result


@command(OPERATE, example="stress\nstress --players 10000")
def stress(
    cli: Invocation,
    cycles: Annotated[
        int, typer.Option(min=1, max=10**12, metavar="N", help="How many, in all.")
    ] = 1_000_000,
    players: Annotated[
        int,
        typer.Option(
            min=1,
            max=10**8,
            metavar="N",
            help="One commits every 1,000 cycles; more go 1,000 at a time, with a commit for each step.",
        ),
    ] = 1,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Processes on the one database; by default, one for each core that gets 1,000 players.",
        ),
    ] = None,
    scratch: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            file_okay=False,
            metavar="DIR",
            help="Put the scratch database here, to test that disk.",
        ),
    ] = None,
) -> int:
    """Time NPC 1001's quest, played over and over on a scratch database.

    A cycle is a click that accepts, OnEvents that finds the item, and a click that hands in. Every commit
    is synced to disk, and at the end the file is reopened and the hand-ins are counted.
    """
    from questengine.tools.stress import MOST_WORKERS
    from questengine.tools.stress import stress as run
    from questengine.tools.stress_cycle import StressFailed, UnfitWorld

    if cli.db_is_typed:
        raise Stop("usage", "stress makes a database of its own, and takes no --db; --scratch DIR says where")
    if cli.trace:
        raise Stop("usage", "stress takes no --trace; trace one step with `questengine --trace click 1 1001`")
    if workers and workers > MOST_WORKERS:
        raise Stop("usage", f"--workers is at most {MOST_WORKERS}")
    if workers and workers > players:
        raise Stop(
            "usage", f"workers never share a player, so {workers} of them need --players {workers} or more"
        )
    # So that `kill` too removes the scratch database.
    on_kill = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with cli.log.silenced():
            result = run(cli.world, cycles, players, workers, scratch, cli.progress)
    except UnfitWorld as error:
        raise Stop("unfit_world", str(error)) from None
    except StressFailed as error:
        raise Stop("stress_failed", str(error), FAILED) from None
    finally:
        signal.signal(signal.SIGTERM, on_kill)
    cli.show(result, _lines(result))
    return 0 if result.verified else FAILED


def _lines(result: Result) -> Iterator[Text]:
    yield Text(
        f"{result.cycles:,} cycles in {result.seconds:,.2f} s: {result.cycles_per_second:,} cycles/s", "bold"
    )
    where = (
        f"synced to disk in {result.folder}"
        if result.on_disk
        else f"in {result.folder}, which is only memory"
    )
    yield Text(f"  players      {result.players:,}")
    yield Text(f"  workers      {result.workers}")
    yield Text(f"  commits      {result.commits:,}, {where}")
    yield Text(f"  peak memory  {result.peak_memory_mb:,.0f} MB{' in all' * (result.workers > 1)}")
    found = f"the reopened database holds {result.completions:,} hand-ins"
    if result.verified:
        yield Text(f"Verified: {found}.", "green")
    else:
        yield Text(f"NOT verified: {found}, and not one for each cycle of each player.", "bold red")
