"""Measuring the engine."""

from __future__ import annotations

import math
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from questengine.cli.declare import OPERATE, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation

if TYPE_CHECKING:
    from questengine.tools.stress import Result

MOST_BOTS = 1_000_000


@command(OPERATE, example="stress\nstress --players 10000\nstress --bots")
def stress(
    cli: Invocation,
    count: Annotated[int | None, typer.Argument(min=1, max=MOST_BOTS, hidden=True)] = None,
    cycles: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**12,
            metavar="N",
            help="How many in all, by default a million; with --bots, commands.",
        ),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**8,
            metavar="N",
            help="One, the default, commits every 1,000 cycles; more go 1,000 at a time, with a commit for"
            " each step. With --bots, the default is 1,000.",
        ),
    ] = None,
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
    bots: Annotated[
        bool, typer.Option("--bots", help="Have simulated players play the whole world instead.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="How long the bots play; by default, 10.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For the bots' choices.")] = None,
) -> int:
    """Time NPC 1001's quest, played over and over on a scratch database.

    A cycle is a click that accepts, OnEvents that finds the item, and a click that hands in. Every commit
    is synced to disk, and at the end the file is reopened and the hand-ins are counted.

    With --bots, it reports throughput, latency by command and the slowest handlers of your own content.
    """
    from questengine.tools.stress import MOST_WORKERS
    from questengine.tools.stress import stress as run

    if cli.db_is_typed:
        raise Stop("usage", "stress makes a database of its own, and takes no --db; --scratch DIR says where")
    if cli.trace:
        raise Stop("usage", "stress takes no --trace; trace one step with `questengine --trace click 1 1001`")
    if bots:
        if workers not in (None, 1):
            raise Stop("usage", "the bots share one engine, so --bots takes no --workers")
        if count and players:
            raise Stop("usage", "say how many bots once: --bots N, or --players N")
        return _bots(cli, count or players or 1000, cycles, seconds, seed or 0, scratch)
    if count is not None:
        raise Stop("usage", f"what is {count} for? Write --cycles {count} or --players {count}")
    if seconds is not None or seed is not None:
        raise Stop("usage", "--seconds and --seed go with --bots")
    players = players or 1
    if workers and workers > MOST_WORKERS:
        raise Stop("usage", f"--workers is at most {MOST_WORKERS}")
    if workers and workers > players:
        raise Stop(
            "usage", f"workers never share a player, so {workers} of them need --players {workers} or more"
        )
    with _measuring(cli):
        result = run(cli.world, cycles or 1_000_000, players, workers, scratch, cli.progress)
    cli.show(result, _lines(result))
    return 0 if result.verified else FAILED


def _bots(
    cli: Invocation,
    players: int,
    commands: int | None,
    seconds: float | None,
    seed: int,
    scratch: Path | None,
) -> int:
    from questengine.tools.bots import load_test, report

    if players > MOST_BOTS:
        raise Stop("usage", f"there can be at most {MOST_BOTS:,} bots")
    if seconds is not None and not 0 < seconds < math.inf:
        raise Stop("usage", "--seconds takes a number above 0")
    seconds = seconds or (math.inf if commands else 10)
    with _measuring(cli):
        load = load_test(cli.world, players, seconds, commands or math.inf, seed, scratch, cli.progress)
    cli.show(load, report.lines(load))
    return 0 if load.verified and not load.script_errors else FAILED


@contextmanager
def _measuring(cli: Invocation) -> Iterator[None]:
    from questengine.tools.stress_cycle import StressFailed, UnfitWorld

    # So that `kill` too removes the scratch database.
    on_kill = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with cli.log.silenced():
            yield
    except UnfitWorld as error:
        raise Stop("unfit_world", str(error)) from None
    except StressFailed as error:
        raise Stop("stress_failed", str(error), FAILED) from None
    finally:
        signal.signal(signal.SIGTERM, on_kill)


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
