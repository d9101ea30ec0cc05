"""What a player or the game can do next, and the places that it leads to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias

from msgspec import Struct

from questengine.engine.commands import CallNpc, Click, Close, Command, Tick
from questengine.engine.rehearsal import Mark
from questengine.engine.replies import Reply
from questengine.state.changes import Record
from questengine.state.model import Menu, MenuOption
from questengine.tools.scenarios.steps import FIRST_PLAYER, Skip

PLAYER: Final = FIRST_PLAYER
HOUR: Final = 3600
DAY: Final = 24 * HOUR

# A piece of state, such as ("item", 300), or a way into the scripts, such as ("npc", 1001).
# A quest and a timer are both.
Part: TypeAlias = tuple[str, Any]
MISSION: Final[Part] = ("mission", 0)
BAG: Final[Part] = ("bag", 0)
CLOCK: Final[Part] = ("clock", 0)
INSIDE: Final[Part] = ("instance", 0)


class Pick(Struct, frozen=True):
    """A Choose that still means the same in another run, where the option has another ID."""

    option: MenuOption
    text: str | None = None


class Move(Struct, frozen=True):
    part: Part | None  # what it goes through; None to go on with the conversation
    steps: tuple[Command | Pick | Skip, ...]
    free: bool = False  # a player can do it at will: it takes no time, and nothing from the game
    guessed: bool = False  # it has a value that the game may never send
    dice: int = 0


class Taken(Struct, frozen=True):
    """A step as it ran."""

    step: Command | Skip
    menu: Menu | None = None  # the one that was open before
    reply: Reply | None = None
    log: Sequence[Record] = ()
    rolled: bool = False


class Spot:
    """A state of the game, and the moves that led there."""

    __slots__ = ("depth", "mark", "menu", "move", "parent", "part", "taken")

    def __init__(
        self, parent: Spot | None, move: Move, part: Part, taken: list[Taken], mark: Mark, menu: Menu | None
    ) -> None:
        self.parent, self.move, self.part, self.taken = parent, move, part, taken
        self.mark, self.menu = mark, menu
        self.depth: int = parent.depth + 1 if parent else 0

    def backwards(self) -> Iterator[Spot]:
        """This spot and those before it, but for the first of all."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    def log(self) -> list[Record]:
        """What the last move changed."""
        return [record for each in self.taken for record in each.log]

    def moves(self) -> list[Move]:
        return [spot.move for spot in self.backwards()][::-1]


CLOSE: Final = Move(None, (Close(PLAYER),), free=True)


def one(part: Part, command: Command, free: bool = False, guessed: bool = False) -> Move:
    return Move(part, (command,), free, guessed)


def click(npc: int, map_id: int) -> Move:
    return one(("npc", npc), Click(PLAYER, npc, map=map_id), free=True)


def call_npc(npc: int, hook: str, map_id: int, args: tuple[Any, ...]) -> Move:
    command = CallNpc(PLAYER, npc, hook, args, map=map_id)
    return one(("hook", (npc, hook)), command, free=not args, guessed=bool(args))


def pick(option: MenuOption, text: str | None = None) -> Move:
    return Move(None if option.function else ("quest", option.quest), (Pick(option, text),), free=True)


def wait(seconds: int) -> Move:
    return Move(CLOCK, (Skip(seconds), Tick()) if seconds else (Tick(),))
