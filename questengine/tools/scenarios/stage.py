"""A real engine on a scratch database, with a clock and dice that repeat."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, Self

from questengine.content.text import read_bytes
from questengine.engine.commands import Command, CreatePlayer, DeletePlayer, Tick
from questengine.engine.engine import Engine
from questengine.engine.game import Game
from questengine.engine.replies import Failure, Option, Reply
from questengine.engine.session import LAST_SECOND
from questengine.problems import ContentError
from questengine.script.observer import Observer
from questengine.tools.scenarios import steps
from questengine.tools.scenarios.lines import StepError
from questengine.tools.scenarios.names import Names

MAX_TICKS: Final = 20_000


class Content:
    """A world, loaded once for any number of stages, one after the other. Raises ContentError."""

    def __init__(self, world: Path, observer: Observer | None = None) -> None:
        self.world, self.observer = world, observer
        with Engine(world, ":memory:", observer=observer) as engine:
            self.game: Game = engine.game
        self.names = Names(self.game)

    def open(self, db: Path | str, clock: Callable[[], float], afresh: bool = False) -> Engine:
        return Engine(self.world if afresh else self.game, db, clock=clock, observer=self.observer)


class Stage:
    def __init__(self, content: Content, read: Callable[[str], bytes] | None = None) -> None:
        """`read` gives the files that steps name."""
        self.content, self.names = content, content.names
        self.now: float = steps.START
        self.players: dict[int, str] = {}
        self.player = steps.FIRST_PLAYER
        self.replies: list[Reply] = []  # of the last step that ran anything
        self.unexpected: list[Failure] = []  # what went wrong in them, less what has been expected
        self.loosely = False  # as at the prompt: parts of names, and options by number
        self.reloads = True  # whether a restart reads the world's files again
        self.engine = content.open(":memory:", lambda: self.now)
        self._read = read or (lambda file: read_bytes(content.world / "scenarios" / file, file))
        self._folder: TemporaryDirectory[str] | None = None
        self._seed: int | str = 0
        self._just_seeded = False
        self._rolls: Counter[str] = Counter()

    def menu(self) -> list[Option]:
        return self.engine.menu(self.player) if self.player in self.players else []

    def perform(self, step: steps.Step) -> list[Reply]:
        """Take a step, and return the replies to the commands that it came to."""
        replies: list[Reply] = []
        match step:
            case steps.Switch(player, name):
                if player not in self.players:
                    replies.append(self._run(CreatePlayer(player, name or steps.default_name(player))))
                if player in self.players:
                    self.player = player
            case steps.LoadPlayer(file):
                replies.append(self._load(file))
            case steps.Wait(seconds):
                replies = self._wait(self._moment(self.now + seconds))
            case steps.Skip(seconds):
                self.now = self._moment(self.now + seconds)
            case steps.SetClock(now):
                self.now = self._moment(now)
            case steps.Seed(seed):
                self._seed, self._just_seeded, self._rolls = seed, True, Counter()
            case steps.Restart():
                self.restart()
            case _:
                replies.append(self._run(step, self._just_seeded))
                if is_slip(replies[0].reason):  # leaving it out must not change later chance
                    self._rolls[type(step).__name__] -= 1
                else:
                    self._just_seeded = False
        self._steady()
        if replies:
            self.replies, self.unexpected = replies, faults(replies)
        return replies

    def restart(self) -> None:
        """Close the engine, and open another on the same database."""
        in_memory = self._folder is None
        self._folder = self._folder or TemporaryDirectory(prefix="questengine-", ignore_cleanup_errors=True)
        db = Path(self._folder.name) / "scratch.sqlite"
        if in_memory:
            self.engine.backup(db)
        self.engine.close()
        self.engine = self.content.open(db, lambda: self.now, afresh=self.reloads)
        self._steady()

    def close(self) -> None:
        self.engine.close()
        if self._folder:
            self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, command: Command, exact: bool = False) -> Reply:
        self._roll(type(command).__name__)
        if exact:
            self.engine.reseed(self._seed)
        reply = self.engine.run(command)
        if reply.ok and isinstance(command, CreatePlayer):
            self.player = self.player if self.players else command.player
            self.players[command.player] = command.name
        elif reply.ok and isinstance(command, DeletePlayer):
            del self.players[command.player]
            if self.player == command.player:
                self.player = min(self.players, default=steps.FIRST_PLAYER)
        return reply

    def _wait(self, until: float) -> list[Reply]:
        replies = [self._run(Tick())]
        while self.now < until:
            if len(replies) > MAX_TICKS:
                advice = "wait for less, or pass over the time with `skip`"
                raise StepError(f"timers came due more than {MAX_TICKS:,} times in this wait", advice)
            # What a tick starts with no delay is left for the next one, a second later.
            busy = any(change.kind == "timer" and change.new == self.now for change in replies[-1].changes)
            self.now = min(self.engine.next_due(self.now) or until, self.now + 1 if busy else until, until)
            replies.append(self._run(Tick()))
        return replies

    def _load(self, file: str) -> Reply:
        try:
            document = self._read(file)
        except ContentError as error:
            raise StepError(f"{file}: {error.problems[0].message}") from None
        self._roll("ImportPlayer")
        reply, before = self.engine.import_player(document), self.players
        self.players = self.engine.players()
        self.player = min(self.players.keys() - before.keys(), default=self.player)
        return reply

    def _steady(self) -> None:
        """Reads can roll dice too, in a CanAccept hook."""
        self.engine.reseed(f"{self._seed}/read/{self._rolls.total()}")

    def _roll(self, kind: str) -> None:
        # Each kind of command has dice of its own, so adding a click does not change later drops.
        self._rolls[kind] += 1
        self.engine.reseed(f"{self._seed}/{kind}/{self._rolls[kind]}")

    @staticmethod
    def _moment(now: float) -> float:
        if not 0 <= now < LAST_SECOND:
            raise StepError("the clock runs from the year 1970 to 9892")
        return now


def is_slip(reason: str | None) -> bool:
    """Whether a refusal says that the step itself is mistyped."""
    return reason is not None and reason.startswith(("unknown_", "bad_argument"))


def faults(replies: list[Reply]) -> list[Failure]:
    """The engine's own steps that were undone, and refusals, which are those with no `step`."""
    refused = [Failure(0, "", reply.reason or "", reply.detail) for reply in replies if not reply.ok]
    return refused + [failure for reply in replies for failure in reply.failures]
