"""Many bots on one engine and a synced scratch file, with every command and handler timed."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from itertools import cycle, islice
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Final, cast

from msgspec import Struct

from questengine.engine.commands import Ack, Command, CreatePlayer, Tick
from questengine.engine.engine import Engine
from questengine.engine.replies import Reply
from questengine.engine.runner import Runner
from questengine.store.store import Store
from questengine.tools.bots.bot import Bot, Habits
from questengine.tools.bots.timing import Spread, TimedRunner, TimedScripts, samples
from questengine.tools.check import World
from questengine.tools.explore.survey import Survey
from questengine.tools.scenarios.stage import faults
from questengine.tools.scenarios.steps import START
from questengine.tools.stress import Progress, disk_folder, groups, is_on_disk
from questengine.tools.stress_cycle import UnfitWorld

BATCH: Final = 100  # commands in one commit
THINKING: Final = 2  # seconds of the game's clock between two commands of one bot


class CommandLoad(Struct, frozen=True):
    name: str
    count: int
    refused: int
    latency_ms: Spread  # until the reply: the whole batch, and its commit
    work_ms: Spread  # of the command alone


class HandlerLoad(Struct, frozen=True):
    name: str
    file: str
    line: int
    calls: int
    total_ms: float
    work_ms: Spread


class Load(Struct, frozen=True):
    players: int
    cycles: int  # the bots' commands
    seconds: float  # inside the engine, without the bots' own thinking
    commands_per_second: int
    commits: int
    hand_ins: int
    verified: bool  # the reopened file holds just the hand-ins that each bot was told of
    commands: list[CommandLoad]
    handlers: list[HandlerLoad]  # the slowest first
    script_errors: dict[str, int]
    folder: str
    on_disk: bool
    workers: int = 1


class _Crowd:
    def __init__(self, world: Path, db: Path, seed: int) -> None:
        self.now = float(START)
        self.engine = Engine(world, db, clock=lambda: self.now, seed=seed)
        self.bots: dict[int, Bot] = {}
        self.latencies, self.seconds = samples(), 0.0
        self.refused: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.effects: list[int] = []

    def run(self, commands: Sequence[Command]) -> list[Reply]:
        started = perf_counter()
        replies = self.engine.run_all(commands)
        self.seconds += (spent := perf_counter() - started)
        for command, reply in zip(commands, replies, strict=True):
            self.latencies[name := type(command).__name__].append(spent)
            self.refused[name] += not reply.ok
            self.effects += (effect.id for effect in reply.effects)
            broken = (fault.detail for fault in faults([reply]) if fault.reason == "script_error")
            self.errors.update(detail.partition("\n")[0] for detail in broken)
            for change in reply.changes:
                if bot := self.bots.get(change.player):
                    bot.hear(change.kind, change.id or 0, change.key, change.new)
        return replies

    def play(self, most: float, seconds: float, show: Callable[[int], None]) -> int:
        """The bots take turns. Each batch starts as a server's loop would, with a Tick and an Ack."""
        plays = [bot.play() for bot in self.bots.values()]
        upcoming, turns = [next(play) for play in plays], cycle(range(len(plays)))
        played, started = 0, perf_counter()
        while not played or (played < most and perf_counter() - started < seconds):
            batch = list(islice(turns, int(min(BATCH, len(plays), most - played))))
            chores: list[Command] = [Tick(), *[Ack(self.effects)] * bool(self.effects)]
            self.now, self.effects = self.now + THINKING * len(batch) / len(plays), []
            replies = self.run([*chores, *(upcoming[each] for each in batch)])
            for each, reply in zip(batch, replies[len(chores) :], strict=True):
                upcoming[each] = plays[each].send(reply)
            played += len(batch)
            show(int(100 * min(max(played / most, (perf_counter() - started) / seconds), 1)))
        return played


def load_test(
    world: Path,
    players: int = 1000,
    seconds: float = 10,
    commands: float = float("inf"),
    seed: int = 0,
    folder: Path | None = None,
    progress: Progress = lambda *_: nullcontext(lambda _: None),
) -> Load:
    """Ends after `seconds` or `commands`, whichever is first. Raises ContentError and UnfitWorld."""
    folder = folder or disk_folder(world)
    with tempfile.TemporaryDirectory(prefix="questengine-stress-", dir=folder) as scratch:
        db = Path(scratch, "stress.sqlite")
        crowd = _Crowd(world, db, seed)
        with crowd.engine as engine:
            game, random = engine.game, Random(seed)
            habits = Habits(Survey(World(world), game))
            if not (habits.quests or habits.doors or habits.rows):
                raise UnfitWorld("the bots have nothing to do: the world has no quest, NPC or event")
            crowd.bots = {player: Bot(player, habits, random) for player in range(1, players + 1)}
            for group in groups(players, "Players", progress):
                crowd.run([CreatePlayer(player, f"Bot {player}") for player in group])
            crowd.latencies, crowd.seconds, before = samples(), 0.0, engine.commits
            runner, scripts = TimedRunner(game.runner), TimedScripts(game.turn.scripts)
            game.runner, game.turn.scripts = cast(Runner, runner), scripts
            with progress("Percent", 100) as show:
                played = crowd.play(commands, seconds, show)
            commits = engine.commits - before
        verified = _is_stored(db, crowd.bots, progress)
    by_command = [
        CommandLoad(name, len(waits), crowd.refused[name], Spread.of(waits), Spread.of(runner.seconds[name]))
        for name, waits in sorted(crowd.latencies.items(), key=lambda pair: -len(pair[1]))
    ]
    handlers = [
        HandlerLoad(
            name, *game.host.globals[name][1:], len(spent), round(1000 * sum(spent), 1), Spread.of(spent)
        )
        for name, handler in game.turn.hooks.functions.items()
        if (spent := scripts.seconds.get(handler))
    ]
    return Load(
        players=players,
        cycles=played,
        seconds=crowd.seconds,
        commands_per_second=round(played / crowd.seconds),
        commits=commits,
        hand_ins=sum(bot.hand_ins for bot in crowd.bots.values()),
        verified=verified,
        commands=by_command,
        handlers=sorted(handlers, key=lambda each: -each.total_ms / each.calls),
        script_errors=dict(crowd.errors.most_common()),
        folder=str(folder),
        on_disk=is_on_disk(folder),
    )


def _is_stored(db: Path, bots: dict[int, Bot], progress: Progress) -> bool:
    with closing(Store(db)) as store:
        stored = (
            each
            for group in groups(len(bots), "Counting", progress)
            for each in store.load_players(list(group)).values()
        )
        counts = {player.id: sum(run.completions for run in player.quests.values()) for player in stored}
    return counts == {player: bot.hand_ins for player, bot in bots.items()}
