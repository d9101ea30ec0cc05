"""An exploration from start to finish: search, shorten, confirm and sum up."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct

from questengine.problems import Problem
from questengine.tools.check import World
from questengine.tools.check.suppression import Silenced
from questengine.tools.explore.expedition import Expedition
from questengine.tools.explore.findings import Finding, Suspect, confirmed, shortest, standing
from questengine.tools.explore.ground import Ground, OutOfTime
from questengine.tools.explore.moves import Spot
from questengine.tools.explore.traps import traps
from questengine.tools.explore.unfinished import unfinished
from questengine.tools.scenarios.coverage import Summary
from questengine.tools.scenarios.names import Names
from questengine.tools.scenarios.stage import Content

SECONDS: Final = 30
PATIENCE: Final = 20_000  # moves with nothing new
WRAP_UP: Final = 2  # seconds that shortening may take past the budget

# Every search came to its end; a wider round found nothing new; the time ran out; the world does not load.
Ending = Literal["complete", "quiet", "time", "broken"]


class Exploration(Struct, frozen=True):
    findings: list[Finding]
    ended: Ending
    moves: int = 0
    seconds: float = 0
    quests: int = 0  # that tables or scripts name
    quests_finished: int = 0
    undecided: list[int] = []  # quests that may have a dead end
    coverage: Summary | None = None


class _Timer:
    def __init__(self, seconds: float, progress: Callable[[float], None]) -> None:
        self.started, self.seconds, self._progress = time.monotonic(), seconds, progress

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def check(self) -> None:
        self._progress(self.elapsed())
        if self.elapsed() > self.seconds:
            raise OutOfTime


def explore(
    path: Path | str,
    seconds: float = SECONDS,
    seed: int = 0,
    patience: float = PATIENCE,
    progress: Callable[[float], None] = lambda _: None,
) -> Exploration:
    """`progress` hears the seconds used. Raises ContentError only if `path` is not a world."""
    began, world = time.monotonic(), World(Path(path))
    if world.problems:
        return Exploration([Finding(problem) for problem in world.problems], "broken")
    timer = _Timer(math.inf, progress)
    ground = Ground(world, seed, timer.check)
    names = Names(ground.game)
    expedition = Expedition(ground, names)
    timer.started, timer.seconds = time.monotonic(), seconds
    ended: Ending = "time"
    with suppress(OutOfTime):
        ended = "complete" if expedition.run(patience) else "quiet"
    timer.seconds = max(timer.elapsed(), seconds) + WRAP_UP
    suspects = [*expedition.dead_ends.found.values(), *expedition.loops.found.values()]
    with suppress(OutOfTime):
        suspects.extend(traps(ground))
    suspects += _errors(ground)
    for problem, spot in unfinished(ground, expedition.searched, ended == "time"):
        suspects.append(Suspect(problem, spot, [standing(ground, spot, problem.quest or 0, names)]))

    content, silenced = cache(lambda: Content(world.path)), cache(partial(_silenced, world))
    heard = (each for each in suspects if each.problem not in silenced(each.problem.file))
    findings = [finding for each in heard if (finding := confirmed(each, content()))]
    findings.sort(key=lambda each: (each.problem.severity, each.problem.file, each.problem.line))
    return Exploration(
        findings,
        ended,
        ground.moves,
        time.monotonic() - began,
        len({*ground.survey.quests, *ground.started}),
        len(ground.finished),
        sorted(expedition.dead_ends.undecided - expedition.dead_ends.found.keys()),
        ground.coverage.summary(ground.game),
    )


def _silenced(world: World, file: str) -> Silenced:
    """`explore: ignore CODE` works as the checker's comment does."""
    return Silenced([line.replace("explore:", "check:") for line in world.lines(file)])


def _errors(ground: Ground) -> Iterator[Suspect]:
    for place, (spot, message) in list(ground.errors.items()):
        spot = _shortest_to_error(ground, spot, place)
        if any(move.guessed for move in spot.moves()):
            advice = "it took a guessed value to get here; see whether the game can send it"
            problem = Problem("script-error", *place, message, advice, severity="warning")
        else:
            problem = Problem("script-error", *place, message)
        yield Suspect(problem, spot, breaks=True)


def _shortest_to_error(ground: Ground, spot: Spot, place: tuple[str, int]) -> Spot:
    return shortest(ground, spot, lambda _: place in ground.last_errors, spot.move) if spot.parent else spot
