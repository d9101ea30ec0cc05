"""What the engine remembers. Everything that a player holds is immutable, and replaced to change it."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias

from msgspec import Struct

from questengine.state.entry import QuestEntry

# None, a boolean, a number, text, or a list or dict of these.
Value: TypeAlias = Any

NONE: Final = "none"
ACTIVE: Final = "active"
READY: Final = "ready"
DONE: Final = "done"
FAILED: Final = "failed"

REQUEST_LIFETIME: Final = 86_400

NOTHING: Final[Mapping[Any, int]] = {}


NEVER_TAKEN: Final = QuestEntry(NONE, 0, False, False, 0, 0.0, NOTHING, 0, False, NOTHING, NOTHING)


class Timer(Struct, frozen=True, gc=False):
    due: float
    event: int  # 0 for the deadline of `quest`
    args: tuple[Value, ...] = ()
    quest: int = 0  # the run that it ends with


class Span(Struct, frozen=True, omit_defaults=True):
    """The style of `text[start:end]`, counted in characters."""

    start: int
    end: int
    style: str
    value: str = ""


class Filling(Struct, frozen=True, gc=False):
    """What goes in a message's placeholders."""

    name: str
    args: Sequence[Value]


class MenuOption(Struct, frozen=True):
    label: str
    spans: tuple[Span, ...]
    action: str  # "call" or "ask" for a script's function, "accept" or "submit" for a quest's page
    function: str = ""
    args: tuple[Value, ...] = ()
    quest: int = 0
    page: int = 0
    choice: int = 0


class Menu(Struct, frozen=True):
    id: str  # an option's ID is this and its position
    npc: int
    map: int
    options: tuple[MenuOption, ...]


class InstanceRun(Struct, frozen=True):
    instance: int
    closes_at: float  # 0 for never
    players: tuple[int, ...] = ()
    vars: Mapping[str, Value] = {}
    closing: bool = False


class Effect(Struct, frozen=True):
    """Something that the game itself must do."""

    id: int
    player: int
    name: str
    args: list[Value]


class Request(Struct, frozen=True):
    """The remembered outcome of a command with a `request_id`."""

    fingerprint: bytes
    reply: bytes
    expires_at: float
