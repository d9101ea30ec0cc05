"""Finding mistakes in a world without playing it."""

from collections.abc import Collection
from pathlib import Path

from questengine.problems import Problem
from questengine.script.registry import Registry
from questengine.tools.check.rule import RULES
from questengine.tools.check.run import find_problems
from questengine.tools.check.world import World

__all__ = ["RULES", "World", "check_world", "find_problems"]


def check_world(
    path: Path | str, registry: Registry | None = None, ignore: Collection[str] = ()
) -> list[Problem]:
    """Every problem, by file and line. Raises ContentError only if `path` is not a world."""
    return find_problems(World(Path(path), registry), ignore)
