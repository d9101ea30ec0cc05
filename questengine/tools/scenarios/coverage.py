"""The script lines and quests that scenarios reach."""

from collections import defaultdict
from itertools import groupby

from msgspec import Struct

from questengine.engine.game import Game
from questengine.engine.replies import Reply
from questengine.rules import markup
from questengine.state.model import DONE


class ScriptCoverage(Struct, frozen=True):
    file: str
    lines: int
    missed: list[int]


class MissedQuest(Struct, frozen=True):
    quest: int
    name: str
    file: str
    line: int
    accepted: bool  # but never handed in


class Summary(Struct, frozen=True):
    lines: int
    lines_reached: int
    quests: int
    quests_done: int
    scripts: list[ScriptCoverage]
    missed_quests: list[MissedQuest]

    @property
    def percent(self) -> float:
        """Of script lines. It is rounded down, so that 100 means all."""
        return 1000 * self.lines_reached // self.lines / 10 if self.lines else 100


class Coverage:
    def __init__(self) -> None:
        self._lines: defaultdict[str, set[int]] = defaultdict(set)
        self._taken: set[int | None] = set()
        self._done: set[int | None] = set()

    def on_line(self, file: str, line: int) -> None:
        self._lines[file].add(line)

    def on_reply(self, reply: Reply) -> None:
        for change in reply.changes:
            if change.kind == "quest":
                (self._done if change.new == DONE else self._taken).add(change.id)

    def summary(self, game: Game) -> Summary:
        scripts = [
            ScriptCoverage(file, len(lines), sorted(lines - self._lines[file]))
            for file in game.scripts
            for lines in [game.host.executable_lines(file)]
        ]
        missed = [
            MissedQuest(key, markup.render(row.name)[0], row.source.file, row.source.line, key in self._taken)
            for key, row in sorted(game.catalogue.quests.items())
            if key not in self._done
        ]
        lines, quests = sum(script.lines for script in scripts), len(game.catalogue.quests)
        reached = lines - sum(len(script.missed) for script in scripts)
        return Summary(lines, reached, quests, quests - len(missed), scripts, missed)


def ranges(lines: list[int]) -> str:
    """Sorted line numbers as "3-5, 9"."""
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
