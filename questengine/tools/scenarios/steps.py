"""The steps that are not commands of the engine."""

from typing import Final, TypeAlias

from msgspec import Struct

from questengine.engine.commands import Command

START: Final = 1_704_110_400  # Monday 2024-01-01, 12:00 UTC
FIRST_PLAYER: Final = 1


class Switch(Struct, frozen=True):
    """Act as this player from now on, creating them if need be."""

    player: int
    name: str = ""


class LoadPlayer(Struct, frozen=True):
    """Act as the exported player in a file."""

    file: str


class Wait(Struct, frozen=True):
    """Let time pass on a running server: each timer fires at its own moment."""

    seconds: int


class Skip(Struct, frozen=True):
    """Move the clock on and run nothing, as when the server is down."""

    seconds: int


class SetClock(Struct, frozen=True):
    now: float


class Seed(Struct, frozen=True):
    """The next command runs just after `engine.reseed(seed)`; later chance derives from it."""

    seed: int | str


class Restart(Struct, frozen=True):
    pass


Step: TypeAlias = Command | Switch | LoadPlayer | Wait | Skip | SetClock | Seed | Restart


def default_name(player: int) -> str:
    return f"Player {player}"
