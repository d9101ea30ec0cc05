"""Problems and codes, laid out for reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Final

from rich.cells import cell_len

from questengine.problems import Problem
from questengine.tools.check.rule import RULES, Rule
from questengine.tools.check.world import World

WIDTH: Final = 110  # of a source line; a longer one is cut around the column
LEAD: Final = 40
SPACES: Final = "\u00a0\u3000"


def source_lines(problem: Problem, world: World) -> Iterator[str]:
    """The problem's line, and under a script's a mark at its column."""
    line = world.line(problem)
    if not line.strip():
        return
    column = problem.column if problem.file in world.sources else 0  # a table's column is a cell
    start = column - LEAD if column > WIDTH - LEAD else 0
    shown = "..." * bool(start) + line[start : start + WIDTH] + "..." * (len(line) > start + WIDTH)
    number = f"{problem.line:>5}"
    yield f"{number} | {_printable(shown).rstrip()}"
    if column:
        before = cell_len(_printable("..." * bool(start) + line[start : column - 1]))
        yield f"{' ' * len(number)} | {' ' * before}^"


def summary(problems: Sequence[Problem], world: World) -> str:
    counts = Counter(problem.severity for problem in problems)
    found = " and ".join(_counted(counts[severity], severity) for severity in sorted(counts)) or "No problems"
    quests = f" and {_counted(len(world.catalogue.quests), 'quest')}" if world.catalogue else ""
    return f"{found} in {_counted(len(world.sources), 'script')}{quests}."


def explanation(rule: Rule) -> str:
    text = f"{rule.code} ({rule.severity})\n\n{rule.explanation}"
    for title, example in (("Wrong", rule.bad), ("Right", rule.good)) if rule.bad else ():
        text += f"\n\n{title}, in {rule.file}:\n\n{indent(example.rstrip(), '    ')}"
    if rule.find is None:
        return f"{text}\n\nThe engine does not open a world with this problem, so it cannot be ignored."
    comment = "#" if rule.file.startswith("data/") else "--"
    return f"{text}\n\nWhere it is meant, write `{comment} check: ignore {rule.code}` on the line above."


def rules() -> list[Rule]:
    """The checks, then the engine's own codes, each in alphabetical order."""
    return sorted(RULES.values(), key=lambda rule: (rule.find is None, rule.code))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _printable(text: str) -> str:
    """One mark for a control character, so that the column's mark stays under its place."""
    return "".join(
        each if each.isprintable() or each in SPACES else "?" for each in text.replace("\t", "    ")
    )
