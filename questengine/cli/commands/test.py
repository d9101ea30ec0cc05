"""`test`: run the world's scenarios."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from questengine.cli.declare import WORLD, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation

if TYPE_CHECKING:
    from questengine.tools.scenarios.coverage import Summary
    from questengine.tools.scenarios.runner import Result


@command(WORLD, example="test\ntest cook --trace\ntest --coverage --junit report.xml")
def test(
    cli: Invocation,
    scenarios: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or names in scenarios/; by default, all.")
    ] = None,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the script lines and quests that none reached.")
    ] = False,
    fail_under: Annotated[
        float | None,
        typer.Option(min=0, max=100, metavar="PERCENT", help="Fail if fewer script lines are reached."),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option("--junit", "--junit-xml", metavar="FILE", help="Write a JUnit XML report.")
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Restart the engine after each step.")] = False,
) -> int:
    """Run scenarios, each on a scratch database and a fake clock."""
    from questengine.script.observer import Observer
    from questengine.tools.scenarios.coverage import Coverage
    from questengine.tools.scenarios.junit import junit_xml
    from questengine.tools.scenarios.runner import run_scenario
    from questengine.tools.scenarios.stage import Content

    reached = Coverage() if coverage or fail_under is not None else None
    tracing = cli.observer() or Observer()
    content = Content(cli.world, Observer(tracing.on_call, reached.on_line if reached else None))
    paths, results = scenario_paths(cli.world, scenarios or []), []
    cli.log.muted = not cli.trace
    for path in paths:
        results.append(run_scenario(content, path, restart, reached.on_reply if reached else None))
        if not cli.json:
            cli.show(None, _result_lines(results[-1]))
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.write_bytes(junit_xml(results))

    summary = reached.summary(content.game) if reached else None
    too_little = summary is not None and summary.percent < (fail_under or 0)
    failed = sum(not result.ok for result in results)
    lines = [*_coverage_lines(summary)] if summary else []
    lines += (
        [Text(f"Fewer than {fail_under:g}% of script lines are reached.", "bold red")] if too_little else []
    )
    lines.append(
        Text(f"{len(results) - failed} passed, {failed} failed", "bold red" if failed else "bold green")
    )
    ok = not failed and not too_little
    data = {"ok": ok, "passed": len(results) - failed, "failed": failed, "scenarios": results}
    cli.show({**data, "coverage": summary} if summary else data, lines)
    return 0 if ok else FAILED


def scenario_paths(world: Path, asked: list[str]) -> list[Path]:
    """The files that were asked for, or all of the world's. Finding none is an error, never a pass."""
    from questengine.problems import did_you_mean
    from questengine.tools.scenarios.runner import SUFFIX, find, folder_of

    folder, paths = folder_of(world), []
    for name in asked:
        places = [Path(name), folder / f"{name}{SUFFIX}", folder / name, world / name]
        found = next(
            (files for place in places if (files := [place] if place.is_file() else find([place]))), []
        )
        if not found:
            known = (path.relative_to(folder).as_posix().removesuffix(SUFFIX) for path in find([folder]))
            advice = did_you_mean(Path(name).name.removesuffix(SUFFIX), known)
            raise Stop("no_scenarios", f"there is no scenario {name}" + (advice and f"; {advice}"))
        paths += found
    paths = paths or find([folder])
    if not paths:
        advice = "record one with `questengine play`, then `save NAME`"
        raise Stop("no_scenarios", f"{folder} holds no *{SUFFIX} file\n  help: {advice}")
    return list({path.resolve(): path for path in paths}.values())


def _result_lines(result: Result) -> Iterator[Text]:
    yield Text.assemble(("ok    ", "green") if result.ok else ("FAIL  ", "bold red"), result.file)
    if result.failure:
        yield Text(result.failure.explain(result.file) + "\n")


def _coverage_lines(summary: Summary) -> Iterator[Text]:
    from questengine.tools.scenarios.coverage import ranges

    yield Text(
        f"\nScript lines reached: {summary.lines_reached} of {summary.lines} ({summary.percent:g}%)", "bold"
    )
    for script in summary.scripts:
        if script.missed:
            yield Text(f"  {script.file}:{script.missed[0]}: not reached: {ranges(script.missed)}", "yellow")
    yield Text(f"Quests handed in: {summary.quests_done} of {summary.quests}", "bold")
    for quest in summary.missed_quests:
        how = "accepted, but never handed in" if quest.accepted else "never accepted"
        yield Text(f"  {quest.file}:{quest.line}: {quest.name} ({quest.quest}): {how}", "yellow")
    yield Text()
