"""`explore`: find mistakes by playing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec.structs import asdict, replace
from rich.text import Text

from questengine.cli.commands.check import STYLES
from questengine.cli.console import one_line
from questengine.cli.declare import WORLD, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation

if TYPE_CHECKING:
    from questengine.tools.explore import Exploration

MOST_FILES = 10
ENDINGS = {
    "complete": "The search came to its end.",
    "quiet": "The search was cut short: it had stopped finding anything new. --keep-going uses all the time.",
    "time": "The search was cut short: the time ran out. --seconds gives it more.",
    "broken": "Nothing was played: the world does not load.",
}


@command(WORLD, example="explore\nexplore --seconds 300 --keep-going --seed 7")
def explore(
    cli: Invocation,
    seconds: Annotated[
        float, typer.Option("--seconds", "--budget", min=0, max=10**6, metavar="N", help="The time budget.")
    ] = 30,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other orders and dice.")] = 0,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Search on even when nothing new turns up.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, metavar="DIR", help="Where scenarios go; by default, findings/ in the world."
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 for warnings too.")] = False,
) -> int:
    """Play the world on scratch state, to find script errors, dead ends and free rewards.

    Each finding comes with a scenario that `test` and `play` replay.
    """
    from questengine.tools.explore import explore as run
    from questengine.tools.explore import saving
    from questengine.tools.explore.run import PATIENCE

    if math.isnan(seconds):
        raise Stop("usage", "--seconds takes a number")
    if cli.trace:
        raise Stop("usage", "explore takes no --trace; trace a finding with `questengine test FILE --trace`")
    with cli.log.silenced(), cli.progress("Seconds", math.ceil(seconds)) as show:
        result = run(
            cli.world,
            seconds,
            seed,
            math.inf if keep_going else PATIENCE,
            lambda used: show(int(min(used, seconds))),
        )
    folder = out or cli.world / saving.FOLDER
    files: list[Path | None] = [None] * len(result.findings)
    try:
        if result.ended != "broken":
            files = saving.save(result.findings, folder)
    except OSError as error:
        cli.warn(f"the scenarios cannot be written to {folder} ({error.strerror}); --out DIR says where")
    cli.show(_data(result, files, seed), _lines(result, files, cli.world))
    return FAILED if any(strict or each.problem.severity == "error" for each in result.findings) else 0


def _data(result: Exploration, files: list[Path | None], seed: int) -> dict[str, Any]:
    pairs = zip(result.findings, files, strict=True)
    problems = [{**asdict(each.problem), "scenario": file and file.absolute()} for each, file in pairs]
    rest = {name: value for name, value in asdict(result).items() if name != "findings"}
    return {"problems": problems, "cut_short": result.ended != "complete", "seed": seed, **rest}


def _lines(result: Exploration, files: list[Path | None], world: Path) -> Iterator[Text | str]:
    from questengine.tools.scenarios.coverage import ranges

    for finding, file in zip(result.findings, files, strict=True):
        problem = finding.problem
        heading = Text(one_line(str(replace(problem, help=""))))
        heading.highlight_words([f"{problem.severity}[{problem.code}]"], STYLES[problem.severity])
        yield heading
        yield from [f"  help: {one_line(problem.help)}"] * bool(problem.help)
        if file:
            yield f"  replay: questengine play {_word(file)}" + f" --world {_word(world)}" * (world != Path())
        yield ""
    if coverage := result.coverage:
        yield f"Quests finished: {result.quests_finished:,} of {result.quests:,}"
        if coverage.lines:
            reached = f"{coverage.lines_reached:,} of {coverage.lines:,}"
            yield f"Script lines run: {reached} ({coverage.percent:g}%)"
        missed = [script for script in coverage.scripts if script.missed]
        for script in missed[:MOST_FILES]:
            yield f"  not reached in {one_line(script.file)}: {ranges(script.missed)}"
        if missed[MOST_FILES:]:
            yield f"  and in {len(missed) - MOST_FILES:,} more files, which --json lists"
    if result.undecided:
        yield f"Too many ways on to rule out a dead end in quests: {', '.join(map(str, result.undecided))}"
    yield Text(ENDINGS[result.ended], "" if result.ended == "complete" else "yellow")
    count = len(result.findings)
    work = f" in {result.moves:,} moves and {result.seconds:.1f} s" * bool(result.coverage)
    yield Text(f"{count or 'No'} problem{'s' * (count != 1)} found{work}.", "bold")


def _word(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
