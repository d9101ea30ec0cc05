"""`check`: find mistakes without playing."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace
from rich.text import Text

from questengine.cli.console import one_line
from questengine.cli.declare import WORLD, command
from questengine.cli.failures import FAILED, Stop
from questengine.cli.invocation import Invocation
from questengine.problems import Problem, did_you_mean

if TYPE_CHECKING:
    from questengine.tools.check import World
    from questengine.tools.check.rule import Rule
    from questengine.tools.dormancy import Dormancy

STYLES = {"error": "bold red", "warning": "bold yellow"}


@command(
    WORLD,
    example="check\ncheck --explain unknown-quest\ncheck --strict --ignore no-giver\ncheck --against-db",
)
def check(
    cli: Invocation,
    explain: Annotated[
        str | None, typer.Option(metavar="CODE", help="Explain a code, with examples.")
    ] = None,
    codes: Annotated[bool, typer.Option("--codes", help="List every code.")] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Leave a check out; may be repeated.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 for warnings too.")] = False,
    against_db: Annotated[
        bool,
        typer.Option(
            "--against-db",
            help="Also count the players in the database whom this content would leave with a dormant "
            "quest, objective, timer or menu. It only reads.",
        ),
    ] = False,
) -> int:
    """Find mistakes in the world's scripts and tables, without playing it."""
    from questengine.tools.check import World, find_problems, report
    from questengine.tools.dormancy import CODES as DORMANT

    if explain in DORMANT:
        described = {"code": explain, "severity": "warning", "explanation": DORMANT[explain]}
        cli.show(described, [f"{explain} (warning, from --against-db)\n\n{DORMANT[explain]}"])
        return 0
    if explain is not None:
        rule = _rule(explain)
        cli.show(_described(rule), [report.explanation(rule)])
        return 0
    if codes:
        listing = [f"{rule.code:<24} {rule.severity:<8} {rule.summary}" for rule in report.rules()]
        cli.show({"codes": [_described(rule) for rule in report.rules()]}, listing)
        return 0
    unwanted = [code.strip() for listed in ignore or () for code in listed.split(",")]
    ignored = [_rule(code) for code in unwanted if code not in DORMANT]
    for rule in ignored:
        if rule.find is None:
            raise Stop(
                "usage", f"{rule.code} cannot be ignored: the engine does not open a world that has it"
            )
    cli.log.muted = True  # what scripts print as they load
    gc.disable()  # all that is built here is kept, so looking for garbage would only cost time
    try:
        world = World(cli.world)
        problems = find_problems(world, [rule.code for rule in ignored])
    finally:
        gc.freeze()
        gc.enable()
    dormancy, dormant = _against_db(cli, world) if against_db else (None, [])
    problems += (problem for problem in dormant if problem.code not in unwanted)
    if cli.json:
        cli.out.json({"problems": problems, **({"dormant": dormancy} if against_db else {})})
    else:
        _print(cli, problems, world, dormancy)
    return FAILED if any(strict or problem.severity == "error" for problem in problems) else 0


def _against_db(cli: Invocation, world: World) -> tuple[Dormancy | None, list[Problem]]:
    from questengine.cli.stored import existing_location
    from questengine.store.database import open_database
    from questengine.tools.dormancy import find_dormancy

    if world.catalogue is None or world.loaded is None:
        cli.warn("the database was not looked at, since the content does not load")
        return None, []
    with closing(open_database(existing_location(cli))) as database:
        return find_dormancy(world.catalogue, world.loaded, database)


def _rule(code: str) -> Rule:
    from questengine.tools.check import RULES

    if (rule := RULES.get(code.strip())) is None:
        advice = did_you_mean(code, RULES) or "`questengine check --codes` lists them"
        raise Stop("usage", f"there is no code {code!r}\n  help: {advice}")
    return rule


def _described(rule: Rule) -> dict[str, str]:
    return {name: getattr(rule, name) for name in ("code", "severity", "explanation", "file", "bad", "good")}


def _print(cli: Invocation, problems: Sequence[Problem], world: World, dormancy: Dormancy | None) -> None:
    from questengine.tools.check import report

    for problem in problems:
        _print_problem(cli, problem, report.source_lines(problem, world))
    cli.out.lines([report.summary(problems, world)])
    if dormancy:
        cli.out.lines([str(dormancy)])
    if problems:
        cli.out.lines([f"For more on a code: questengine check --explain {problems[0].code}"])


def _print_problem(cli: Invocation, problem: Problem, source: Iterable[str]) -> None:
    heading = one_line(str(replace(problem, help="")))
    if cli.out.is_terminal:
        styled = Text(heading)
        styled.highlight_words([f"{problem.severity}[{problem.code}]"], STYLES[problem.severity])
        cli.out.print(styled)
    else:
        cli.out.lines([heading])
    cli.out.lines([*source, *[f"  help: {one_line(problem.help)}"] * bool(problem.help), ""])
