"""A finding, the fewest moves that show it, and the scenario that replays them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from questengine.engine.commands import CreatePlayer
from questengine.engine.replies import options_of
from questengine.problems import Problem
from questengine.tools.explore.ground import Ground, OutOfTime
from questengine.tools.explore.moves import PLAYER, Move, Spot
from questengine.tools.scenarios.names import Names
from questengine.tools.scenarios.runner import SUFFIX, run_scenario
from questengine.tools.scenarios.stage import Content
from questengine.tools.scenarios.steps import Seed, Switch
from questengine.tools.scenarios.transcript import Transcript

MOST_TRIES = 20_000  # moves spent on shortening one path
LONGEST_CUT = 8


class Suspect(Struct, frozen=True):
    """What a search has found, until a real engine has shown the same."""

    problem: Problem
    spot: Spot
    notes: Sequence[tuple[int, str]] = ()  # scenario lines, each after the spot of that depth
    breaks: bool = False  # the last step is a script error, so the scenario fails until it is mended


class Finding(Struct, frozen=True):
    problem: Problem
    scenario: str = ""  # none for broken content


def shortest(ground: Ground, spot: Spot, shows: Callable[[Spot], bool], last: Move | None = None) -> Spot:
    """Leave out runs of moves for as long as `shows` holds of where the rest lead, and there is time.

    `last` is a move that ends the path and may be refused.
    """
    best = spot
    with suppress(OutOfTime):
        for shorter in _shorter(ground, spot, shows, last):
            best = shorter
    return best


def _shorter(ground: Ground, spot: Spot, shows: Callable[[Spot], bool], last: Move | None) -> Iterator[Spot]:
    limit, size = ground.moves + MOST_TRIES, max(spot.depth // 2, LONGEST_CUT)
    moves, shortened = spot.moves()[: -1 if last else None], False
    while size and ground.moves < limit:
        trail = [ground.root, *list(spot.backwards())[::-1]]
        at = len(moves) - size
        while at >= 0 and ground.moves < limit:
            end = ground.follow(trail[at], moves[at + size :])
            if end and last:
                ground.make(end, last, at_any_cost=True)
                end = ground.last_tried if ground.last_tried.parent is end else None
            if end and shows(end):
                spot, moves, shortened = end, moves[:at] + moves[at + size :], True
                yield spot
                at = min(at - 1, len(moves) - size)
            else:
                at -= 1 if size <= LONGEST_CUT else size
        size = max(size // 2, LONGEST_CUT) if size > LONGEST_CUT else size - 1
        if not size and shortened:
            size, shortened = LONGEST_CUT, False


def confirmed(suspect: Suspect, content: Content) -> Finding | None:
    """The finding, if its scenario does on a real engine and database what it did in rehearsal."""
    problem = suspect.problem
    with TemporaryDirectory(prefix="questengine-") as folder:
        path = Path(folder, f"finding{SUFFIX}")
        # Dice that only pick a greeting need not be named.
        for text in dict.fromkeys(_scenario(suspect, content.names, seeded) for seeded in (False, True)):
            path.write_text(text, encoding="utf-8")
            miss = run_scenario(content, path).failure
            if suspect.breaks and miss and f"{problem.file}:{problem.line}: " in miss.actual:
                return Finding(problem, text)
            if not suspect.breaks and miss is None:
                return Finding(problem, text)
    return None


def _scenario(suspect: Suspect, names: Names, seeded: bool) -> str:
    transcript, problem = Transcript(names), suspect.problem
    transcript.comment(f"{problem.file}:{problem.line}: {problem.message}")
    trail = list(suspect.spot.backwards())
    for spot in [(trail[-1].parent if trail else None) or suspect.spot, *reversed(trail)]:
        for taken in spot.taken:
            if isinstance(taken.step, CreatePlayer):
                transcript.add(Switch(PLAYER))
            else:
                if seeded and taken.rolled:
                    transcript.add(Seed(spot.move.dice))
                transcript.add(taken.step, options_of(taken.menu))
            if taken.reply and not (suspect.breaks and spot is suspect.spot):
                transcript.expect(taken.reply)
        transcript.lines += (line for depth, line in suspect.notes if depth == spot.depth)
    return transcript.text()


def standing(ground: Ground, spot: Spot, quest: int, names: Names) -> tuple[int, str]:
    """A note that pins down the quest's state."""
    entry = ground.go(spot).player.quests.get(quest)
    return spot.depth, f"expect quest {names.quests.word(quest)} {entry.state if entry else 'none'}"
