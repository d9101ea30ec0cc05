"""The commands. Values are checked when one runs, so a bad one is refused alone."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Struct


class Command(Struct, frozen=True, kw_only=True, gc=False, tag=True, forbid_unknown_fields=True):
    request_id: str | None = None


class _NoPlayer(Command, frozen=True):
    player: ClassVar[int] = 0


class CreatePlayer(Command, frozen=True):
    """Add a player, with the starting values of `[vars]`."""

    player: int
    name: str


class DeletePlayer(Command, frozen=True):
    """Remove a player and all that they have. Their effects stay in the outbox."""

    player: int


class _OnMap(Command, frozen=True, kw_only=True):
    map: int = 0


class Click(_OnMap, frozen=True):
    """Run `NPC_<npc>_OnDefault(map, player)`, or else the NPC's default talk and quest menu."""

    player: int
    npc: int


class Choose(Command, frozen=True):
    """Pick an option of the player's open menu by its ID. `text` answers a question."""

    player: int
    option: str
    text: str | None = None


class Close(Command, frozen=True):
    """Leave the player's open menu."""

    player: int


class CallNpc(_OnMap, frozen=True):
    """Run `NPC_<npc>_<hook>(map, player, ...)`, for a hook such as "OnEvents"."""

    player: int
    npc: int
    hook: str
    args: Sequence[Any] = ()


class Fire(Command, frozen=True):
    """Run `Event_<event>_Request(player, ...)`."""

    player: int
    event: int
    args: Sequence[Any] = ()


class Accept(Command, frozen=True):
    """Accept a table quest. Every rule applies but standing at its giver."""

    player: int
    quest: int


class Submit(Command, frozen=True):
    """Hand in a table quest. `choice` is an item of its `reward_choices`."""

    player: int
    quest: int
    choice: int | None = None


class Abandon(Command, frozen=True):
    """Give up an active quest."""

    player: int
    quest: int


class Fail(Command, frozen=True):
    """Fail an active quest."""

    player: int
    quest: int


class Report(Command, frozen=True):
    """Say that something happened to a player or a party: objectives, drops, then triggers."""

    players: int | Sequence[int]
    kind: str
    target: int
    count: int = 1

    @property
    def player(self) -> int:
        return self.players if type(self.players) is int else 0


class GiveItem(Command, frozen=True):
    """Put items in a player's bag."""

    player: int
    item: int
    count: int = 1


class TakeItem(Command, frozen=True):
    """Take items from a player's bag."""

    player: int
    item: int
    count: int = 1


class SetVar(Command, frozen=True):
    """Set a player's variable; None unsets it."""

    player: int
    name: str
    value: Any


class Tick(_NoPlayer, frozen=True):
    """Run the timers and deadlines that are due."""


class Ack(_NoPlayer, frozen=True):
    """Remove effects from the outbox. IDs that are not there are ignored."""

    ids: Sequence[int]


class Invoke(_NoPlayer, frozen=True):
    """Call any global function. Its results are in `reply.values`."""

    function: str
    args: Sequence[Any] = ()


class Execute(_NoPlayer, frozen=True):
    """Run Lua code in the sandbox. What it returns is in `reply.values`."""

    code: str
