"""The command in hand: its state, its content, its moment, and the steps that it is made of."""

import logging
import sys
from collections.abc import Callable
from typing import Any, Final, Protocol, TypeAlias

from questengine.content.catalogue import Catalogue
from questengine.rules import values
from questengine.rules.calendar import Calendar
from questengine.rules.index import Index
from questengine.rules.refusal import Misuse, Refusal, ScriptError
from questengine.rules.scripts import Hooks, Scripts
from questengine.state.changes import COUNTER, FAILURE, RECORD_SIZE
from questengine.state.player import Player
from questengine.state.workspace import Source, Workspace

logger = logging.getLogger("questengine")

# What the step is called, whose it is, its action and the action's arguments after the turn.
Step: TypeAlias = tuple[str, int, Callable[..., object], tuple[Any, ...]]
MAX_CHAIN: Final = 100
MAX_PRINTS: Final = 1000


class Scene(Protocol):
    """Where a conversation takes place."""

    @property
    def npc(self) -> int: ...

    @property
    def map(self) -> int: ...


class Turn(Workspace):
    """Handed to the rules, and to any registered function that asks for it."""

    scripts: Scripts

    def __init__(self, catalogue: Catalogue, source: Source) -> None:
        super().__init__(source)
        self.catalogue = catalogue
        self.quests = catalogue.quests
        self.settings = catalogue.settings
        self.limits = catalogue.settings.limits
        self.index = Index(catalogue)
        self.calendar = Calendar(catalogue.settings)
        self.hooks = Hooks({}, {})
        self.interaction = 0  # counts the steps; a script's globals last while it stays the same
        self.start = 0  # where the command's part of the log begins
        self.floor = 0  # the log before this position stands even if the command is refused
        self.later: list[Step] = []
        self.scene: Scene | None = None
        self.run: tuple[int, int] | None = None  # the player and quest whose hook is running
        self.menus: dict[int, int] = {}  # by player, the interaction that is adding options
        self.read_only = False
        self._printed = (0, 0)
        self._now: float | None = None
        self._max_changes = min(self.limits.changes, sys.maxsize // (2 * RECORD_SIZE))
        self.allow(self._max_changes)
        self.max_active = min(self.settings.max_active, sys.maxsize)

    def log_is_full(self) -> Exception:
        if self.read_only:
            return Misuse("read_only", "a CanAccept hook may only read; it cannot change or say anything")
        limit = self.limits.changes
        return Misuse("limit", f"over {limit:,} changes and messages in one interaction ([limits] changes)")

    def clear(self) -> None:
        super().clear()
        self.later.clear()
        self.menus.clear()

    def begin_command(self) -> None:
        self.start = self.floor = len(self.log)
        self.scene = self._now = None
        self._begin_interaction()

    def now(self) -> float:
        """The command's moment, in Unix seconds."""
        if self._now is None:
            self._now = self.source.now()
        return self._now

    def player(self, player_id: object) -> Player:
        player = self.find(values.whole(player_id, "a player ID"))
        if player is None:
            raise Misuse("unknown_player", f"there is no player {player_id}")
        return player

    def count(self, counter: str, amount: int = 1) -> int:
        total: int = (self.get_shared(COUNTER, counter) or 0) + amount
        self.put_shared(COUNTER, counter, total)
        return total

    def next_serial(self, player: Player) -> int:
        self.put_field(player, "serial", player.serial + 1)
        return player.serial

    def may_print(self) -> bool:
        """Keeps a script that prints in an endless loop from flooding the log."""
        printed = self._printed[1] if self._printed[0] == self.interaction else 0
        self._printed = (self.interaction, printed + 1)
        if printed == MAX_PRINTS:
            logger.warning(
                "%s: over %d lines printed; the rest are left out", self.scripts.place(), MAX_PRINTS
            )
        return printed < MAX_PRINTS

    def step(self, name: str, player_id: int, action: Callable[..., object], *args: object) -> bool:
        """Run something that the engine does on its own. If it fails, it alone is undone."""
        mark, queued = len(self.log), len(self.later)
        self._begin_interaction()
        try:
            action(self, *args)
        except Refusal as refusal:
            self.undo_step(name, player_id, refusal, mark, queued)
            return False
        finally:
            self._begin_interaction()
        return True

    def undo_step(self, name: str, player_id: int, refusal: Refusal, mark: int, queued: int) -> None:
        self.rewind(mark)
        del self.later[queued:]
        self.report_failure(name, player_id, refusal)

    def run_later_steps(self) -> None:
        """Run the queued steps, each followed by those that it queues."""
        roots, self.later = self.later, []
        for root in roots:
            chain = [root]
            for number, (name, player_id, action, args) in enumerate(chain):
                if number == MAX_CHAIN:
                    detail = f"it is one of over {MAX_CHAIN} steps that set each other off"
                    self.report_failure(name, player_id, Misuse("limit", detail))
                    break
                self.step(name, player_id, action, *args)
                chain += self.later
                self.later.clear()

    def report_failure(self, name: str, player_id: int, refusal: Refusal) -> None:
        level = logging.ERROR if isinstance(refusal, ScriptError) else logging.WARNING
        logger.log(level, "%s, for player %s, was undone: %s", name, player_id, refusal.detail)
        self.log.extend((player_id, FAILURE, name, refusal.reason, refusal.detail))

    def _begin_interaction(self) -> None:
        self.interaction += 1
        self.allow(self._max_changes)
