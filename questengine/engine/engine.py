"""The Engine."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self, TypeVar

from questengine.content import Catalogue
from questengine.engine import reads, transfer
from questengine.engine.commands import Command
from questengine.engine.game import Game
from questengine.engine.replies import Option, Reply, options_of
from questengine.engine.session import Session
from questengine.errors import NotFound, StoreError
from questengine.rules import dialogue, settling, values
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.script.observer import Observer
from questengine.script.registry import Registry
from questengine.script.sources import Sources
from questengine.state.changes import COUNTER
from questengine.state.model import Effect
from questengine.state.player import Player
from questengine.store.store import Store

Result = TypeVar("Result")


class Engine:
    """Runs a world's quests on a database. It may be called from any thread; calls take turns."""

    def __init__(
        self,
        world: str | Path | Game = ".",
        db: str | Path | None = None,
        *,
        clock: Callable[[], float] | None = None,
        seed: int | str | None = None,
        registry: Registry | None = None,
        scripts: Sources | None = None,
        observer: Observer | None = None,
    ) -> None:
        """`db` is a path, a URL or ":memory:". `scripts`, by path in the world, replaces `lua/`.

        `world` may be the `game` of an engine that is closed, to save loading it again.
        """
        self._game = (
            world if isinstance(world, Game) else Game(Path(world).absolute(), registry, scripts, observer)
        )
        self.world = self._game.world
        self._session = Session(Store(self.world / "db" / "game.sqlite" if db is None else db), clock, seed)
        self._session.attach(self._game.turn)
        self._lock = threading.RLock()
        self._reloading = threading.Lock()
        self._busy = self._closed = False

    def run(self, command: Command) -> Reply:
        """Run one command, and return once its changes are on disk."""
        return self.run_all([command])[0]

    def run_all(self, commands: Iterable[Command]) -> list[Reply]:
        """Run commands in order, each whole or not at all, in one commit."""
        batch = list(commands)
        return self._alone(lambda: self._session.run(batch, self._game.runner.run))

    def player(self, player: int) -> reads.Snapshot:
        """A copy of all that the player has. Like each read, it raises NotFound for an unknown player."""
        return self._read(player, reads.snapshot)

    def journal(self, player: int) -> list[reads.JournalEntry]:
        """The player's active and ready quests, as a quest tracker shows them."""
        return self._read(player, reads.journal)

    def markers(self, player: int, npcs: Iterable[int]) -> dict[int, str]:
        """For each NPC: "?" for a quest to hand in or talk about, "!" for one to take, or else ""."""
        asked = list(npcs)
        return self._read(player, lambda turn, found: reads.markers(turn, found, asked))

    def conditions(self, player: int, quest: int) -> list[reads.Verdict]:
        """Each condition for the next step of a quest (accepting, or handing in), met or not."""
        return self._read(
            player, lambda turn, found: reads.verdicts(turn, found, values.whole(quest, "a quest ID"))
        )

    def why(self, player: int, quest: int) -> list[str]:
        """The conditions that are not met."""
        return [verdict.text for verdict in self.conditions(player, quest) if not verdict.met]

    def menu(self, player: int) -> list[Option]:
        """The player's open menu."""
        return self._read(player, lambda _, found: options_of(found.menu))

    def outbox(self, after: int = 0, limit: int | None = None) -> list[Effect]:
        """The effects not yet acknowledged whose IDs are above `after`, oldest first."""
        return self._alone(
            lambda: self._session.store.outbox(after, values.LARGEST if limit is None else limit)
        )

    def outbox_size(self) -> int:
        """How many effects are waiting."""
        counters = self._alone(lambda: self._session.store.load_shared(COUNTER, ["outbox"]))
        return int(counters.get("outbox", 0))

    def players(self, after: int = 0, limit: int | None = None) -> dict[int, str]:
        """The names of the players whose IDs are above `after`, in order of ID."""
        store = self._session.store
        return self._alone(lambda: store.player_names(after, values.LARGEST if limit is None else limit))

    def next_due(self, after: float = 0) -> float | None:
        """The first time later than `after` at which a timer, a deadline or an instance run is due."""
        return self._alone(lambda: self._session.store.next_due(after))

    def npc_name(self, npc: int) -> str:
        """From `NPC_<id>_NAME` or the npcs table; "" if neither has one."""
        return dialogue.npc_name(self._game.turn, npc)

    def export_player(self, player: int) -> bytes:
        """The player as stored, in JSON."""
        return self._read(player, lambda _, found: transfer.export(found), Turn.player)

    def import_player(self, document: bytes, player: int | None = None) -> Reply:
        """Create a player from `export_player`'s result. It is refused if the ID is taken."""
        return self.run(transfer.ImportPlayer(document, player or 0))

    def reseed(self, seed: int | str | None) -> None:
        """Start chance afresh, as if the engine had been opened with this seed."""
        self._alone(lambda: self._session.reseed(seed))

    @property
    def game(self) -> Game:
        """The content in use, for tools to look at."""
        return self._game

    @property
    def catalogue(self) -> Catalogue:
        return self._game.catalogue

    @property
    def commits(self) -> int:
        """How many commits this engine has made."""
        return self._session.commits

    def reload(self) -> None:
        """Swap in the content afresh between two batches, or raise ContentError and keep the old."""
        with self._reloading:
            game = self._game.load_again()

            def swap() -> None:
                self._game = game
                self._session.attach(game.turn)

            self._alone(swap)

    def backup(self, target: str | Path) -> None:
        """Copy the database to a new file. Other engines can go on writing meanwhile."""
        self._alone(lambda: self._session.store.backup(Path(target)))

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._alone(self._session.store.close)
                self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(
        self,
        player: int,
        look: Callable[[Turn, Player], Result],
        find: Callable[[Turn, object], Player] = settling.actor,
    ) -> Result:
        def work() -> Result | Misuse:
            turn = self._game.turn
            try:
                return look(turn, find(turn, player))
            except Misuse as misuse:  # returned, so that it too is checked for staleness
                return misuse

        result = self._alone(lambda: self._session.read(work))
        if isinstance(result, Misuse):
            raise NotFound(result.reason, result.detail)
        return result

    def _alone(self, work: Callable[[], Result]) -> Result:
        with self._lock:
            if self._closed:
                raise StoreError("the engine is closed")
            if self._busy:
                raise RuntimeError("a registered function cannot call the engine; take a Turn instead")
            try:
                self._busy = True
                return work()
            finally:
                self._busy = False
