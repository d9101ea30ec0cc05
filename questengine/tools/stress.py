"""Many quest cycles through `run_all` on a synced scratch file, timed, then counted from that file."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Set
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Final, TypeAlias

import psutil
from msgspec import Struct

from questengine import CreatePlayer, Engine
from questengine.store.store import Store
from questengine.tools.stress_cycle import GROUP, StressFailed, Tally, cycles_of, play, rehearse, shares
from questengine.tools.stress_workers import Workers, spawned

# Takes a stage's name and size, and gives a function that hears how much of it is done.
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]

IN_MEMORY: Final = ("tmpfs", "ramfs")
MOST_WORKERS: Final = 60  # Windows can wait on no more pipes at once
MEGABYTE: Final = 2**20


class Result(Struct, frozen=True):
    cycles: int
    seconds: float
    players: int
    workers: int
    commits: int
    verified: bool  # the reopened file shows each player with just the cycles that they played
    completions: int
    cycles_per_second: int
    peak_memory_mb: float  # of all the workers together
    folder: str  # where the scratch file was
    on_disk: bool


def stress(
    world: Path,
    cycles: int = 1_000_000,
    players: int = 1,
    workers: int | None = None,
    folder: Path | None = None,
    progress: Progress = lambda *_: nullcontext(lambda _: None),
) -> Result:
    """This process is the first worker. Only the cycles are timed, not starting up or counting."""
    workers = workers or max(min(_cores(), MOST_WORKERS, min(players, cycles) // GROUP), 1)
    folder = folder or disk_folder(world)
    mine, *others = shares(cycles, players, workers)
    with tempfile.TemporaryDirectory(prefix="questengine-stress-", dir=folder) as scratch:
        db = Path(scratch, "stress.sqlite")
        with Engine(world, db) as engine:
            quests = rehearse(engine)
            _create_players(engine, players, progress)
            with spawned(world, db, others) as helpers, progress("Cycles", cycles) as show:
                started = time.perf_counter()
                tallies = _together(lambda advance: play(engine, mine, advance), helpers, show)
                seconds = time.perf_counter() - started
        completions, verified = count(db, quests, cycles, players, progress)
    return Result(
        cycles=cycles,
        seconds=seconds,
        players=players,
        workers=workers,
        commits=sum(tally.commits for tally in tallies),
        verified=verified,
        completions=completions,
        cycles_per_second=round(cycles / seconds),
        peak_memory_mb=round(sum(tally.peak_memory for tally in tallies) / MEGABYTE, 1),
        folder=str(folder),
        on_disk=is_on_disk(folder),
    )


def count(db: Path, quests: Set[int], cycles: int, players: int, progress: Progress) -> tuple[int, bool]:
    """The hand-ins that the file holds, and whether each player has the right number."""
    total = right = 0
    with closing(Store(db)) as store:
        for group in groups(players, "Counting", progress):
            for player in store.load_players(list(group)).values():
                found = sum(run.completions for quest, run in player.quests.items() if quest in quests)
                total += found
                right += found == cycles_of(player.id, cycles, players)
    return total, right == players


def _create_players(engine: Engine, players: int, progress: Progress) -> None:
    for group in groups(players, "Players", progress):
        for reply in engine.run_all(CreatePlayer(player, f"Player {player}") for player in group):
            if not reply.ok:
                raise StressFailed(f"a player could not be created: {reply.detail}")


def _together(
    play_own: Callable[[Callable[[int], None]], Tally], helpers: Workers, show: Callable[[int], None]
) -> list[Tally]:
    done = 0

    def advance(cycles: int, timeout: float | None = 0) -> None:
        nonlocal done
        done += cycles
        helpers.listen(timeout)
        show(done + helpers.cycles)

    helpers.start()
    own = play_own(advance)
    while helpers.busy:
        advance(0, timeout=None)
    return [own, *helpers.tallies]


def groups(players: int, stage: str, progress: Progress) -> Iterator[range]:
    with progress(stage, players) as show:
        for before in range(0, players, GROUP):
            show(before)
            yield range(before + 1, min(before + GROUP, players) + 1)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def disk_folder(world: Path) -> Path:
    """Many systems keep the temporary folder in memory, where a sync costs nothing and proves nothing."""
    places = [Path(tempfile.gettempdir()), Path("/var/tmp"), world.absolute()]
    return next((place for place in places if os.access(place, os.W_OK) and is_on_disk(place)), places[0])


def is_on_disk(folder: Path) -> bool:
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    folder = folder.resolve()
    return next((kinds[path] for path in (folder, *folder.parents) if path in kinds), "") not in IN_MEMORY
