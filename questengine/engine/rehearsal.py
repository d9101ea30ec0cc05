"""Running real commands on state that is never stored, and going back and forth between their results."""

from __future__ import annotations

from random import Random
from typing import Any

from questengine.engine.commands import Command
from questengine.engine.game import Game
from questengine.engine.replies import Reply
from questengine.state.changes import INSTANCE, Record
from questengine.state.player import Player


class Mark:
    """A state that a rehearsal has been in. Marks form a tree, and one that nobody holds costs nothing."""

    __slots__ = ("depth", "log", "now", "parent")

    def __init__(self, parent: Mark | None, log: list[Record], now: float) -> None:
        self.parent, self.log, self.now = parent, log, now
        self.depth: int = parent.depth + 1 if parent else 0


class Rehearsal:
    """Takes over a game that no open engine is using, and starts with no players.

    Each command names its dice, so what it does depends on the state alone and not on the way there.
    """

    def __init__(self, game: Game, now: float) -> None:
        self.turn, self._runner = game.turn, game.runner
        self.turn.clear()
        self.turn.source = self
        self.mark = Mark(None, [], now)
        self.rolled = False  # whether the last command used its dice
        self._dice, self._random = 0, Random()

    def run(self, command: Command, dice: int = 0) -> Reply:
        """The command rolls as it would just after `engine.reseed(dice)`."""
        self._dice, self.rolled = dice, False
        self.turn.menus.clear()
        reply = self._runner.run([command])[0]
        self.mark = Mark(self.mark, reply._records, self.mark.now)
        return reply

    def skip(self, seconds: float) -> None:
        self.mark = Mark(self.mark, [], self.mark.now + seconds)

    def go_to(self, target: Mark) -> None:
        """Undo back to where the two ways part, then redo. No script runs."""
        here, there, ahead = self.mark, target, []
        while here is not there:
            if here.depth >= there.depth and here.parent:
                self.turn.undo(here.log)
                here = here.parent
            elif there.parent:
                ahead.append(there.log)
                there = there.parent
            else:
                raise ValueError("the mark is from another rehearsal")
        for log in reversed(ahead):
            self.turn.undo([(owner, kind, key, new, old) for owner, kind, key, old, new in reversed(log)])
        self.mark = target

    def next_due(self) -> float | None:
        """When the first timer, deadline or instance run is due."""
        times = [timer.due for player in self.turn.players.values() for timer in player.timers.values()]
        runs = (run for (kind, _), run in self.turn.shared.items() if kind == INSTANCE and run)
        return min([*times, *(run.closes_at for run in runs if run.closes_at)], default=None)

    # The turn's Source. All the state there is lies in the turn already.

    def now(self) -> float:
        return float(self.mark.now)

    def random(self) -> Random:
        if not self.rolled:
            self.rolled = True
            self._random.seed(self._dice)
        return self._random

    def player(self, player_id: int) -> Player | None:
        return None

    def shared(self, kind: int, key: int | str) -> Any:
        return None

    def due(self, now: float) -> list[int]:
        return []
