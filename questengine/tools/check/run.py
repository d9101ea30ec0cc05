"""Every problem of a world, once for each cause."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Final

from questengine.problems import Problem
from questengine.tools.check.checks.hooks import meant_hooks
from questengine.tools.check.rule import RULES
from questengine.tools.check.suppression import Silenced
from questengine.tools.check.world import World

MISSED: Final = re.compile(
    r"'(\w+)' is not defined|there is no global function (\w+)|no script defines (\w+)"
)


def find_problems(world: World, ignore: Collection[str] = ()) -> list[Problem]:
    """By file and line. What stops the engine from opening the world cannot be ignored or suppressed."""
    silenced = cache(lambda file: Silenced(world.lines(file)))
    found = [
        problem
        for rule in RULES.values()
        if rule.code not in ignore
        for problem in rule.problems(world)
        if problem not in silenced(problem.file)
    ]
    found += _from_loading(world, {(each.file, each.line) for each in found if each.severity == "error"})
    return sorted(dict.fromkeys(found), key=lambda problem: (problem.file, problem.line, problem.column))


def _from_loading(world: World, explained: Collection[tuple[str, int]]) -> Iterator[Problem]:
    stopped_at = {problem.file: problem.line for problem in world.problems if problem.code == "load-error"}
    meant = cache(lambda: meant_hooks(world))
    for problem in world.problems:
        missed = "".join(found.groups("")) if (found := MISSED.search(problem.message)) else ""
        if problem.code == "unknown-event":
            if missed not in meant():
                yield problem
        elif problem.code != "load-error" or not (
            (problem.file, problem.line) in explained or _was_cut_off(world, missed, problem.file, stopped_at)
        ):
            yield problem


def _was_cut_off(world: World, name: str, user: str, stopped_at: dict[str, int]) -> bool:
    """Whether a global is missing only because the file that defines it is broken."""
    return name in world.unread_words or any(
        script.file != user
        and script.file in stopped_at
        and script.place(each.target.at)[0] >= stopped_at[script.file]
        for script, each in world.program.definitions.get(name, ())
    )
