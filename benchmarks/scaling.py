"""How cost grows with players, quests and history, and what one synced command costs.

python benchmarks/scaling.py [loading single tables growth players sql]
"""

import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

import peers
import psutil
from generate import FIRST_QUEST, TOP_LEVEL, generate
from timing import side_by_side

from questengine import Abandon, Accept, CallNpc, Click, Command, CreatePlayer, Engine, Report, SetVar, Submit
from questengine.content import load_catalogue
from questengine.store.sqlite_backlog import MOST_COMMITS

GROUP, CROWD = peers.GROUP, peers.PLAYERS
SCRIPTED = (lambda p: Click(p, 1001), lambda p: CallNpc(p, 1001, "OnEvents"), lambda p: Click(p, 1001))
TABLE = (lambda p: Accept(p, 1), *[lambda p: Report(p, "kill", 7)] * 3, lambda p: Submit(p, 1))


def cycle_world(folder: Path, players: int) -> Engine:
    (folder / "lua" / "npc").mkdir(parents=True)
    (folder / "data").mkdir()
    shutil.copy(peers.CYCLE, folder / "lua" / "npc")
    (folder / "data" / "quests.csv").write_text("id,name,repeat,reward_vars\n1,Wolves,always,gold*5", "utf-8")
    (folder / "data" / "objectives.csv").write_text(
        "quest,key,kind,targets,count\n1,wolves,kill,7,3", "utf-8"
    )
    engine = Engine(folder)
    for first in range(1, players + 1, CROWD):
        run(engine, [CreatePlayer(p, f"Player {p}") for p in range(first, min(first + CROWD, players + 1))])
    return engine


def run(engine: Engine, commands: Sequence[Command]) -> None:
    for reply in engine.run_all(commands):
        if not reply.ok:
            raise SystemExit(reply.detail)


def crowd(
    engine: Engine, steps: Sequence[Callable[[int], Command]], ids: Sequence[int]
) -> Callable[[], None]:
    """Plays the next thousand players through the steps, one commit a step."""
    groups = cycle(
        [[[step(p) for p in ids[at : at + GROUP]] for step in steps] for at in range(0, len(ids), GROUP)]
    )

    def play() -> None:
        for batch in next(groups):
            run(engine, batch)

    for _ in range(len(ids) // GROUP):
        play()
    return play


def single(folder: Path) -> Iterator[str]:
    bare = sqlite3.connect(folder / "bare.sqlite")
    bare.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t AS SELECT 0 AS n")

    def commit() -> None:
        bare.execute("UPDATE t SET n = n + 1")
        bare.commit()

    with cycle_world(folder / "world", 1) as engine:
        steps = cycle([step(1) for step in SCRIPTED])
        plain, ours = side_by_side(3000, commit, lambda: engine.run(next(steps)))
        [read] = side_by_side(3000, lambda: engine.journal(1))
    yield f"one run: {ours * 1e6:.0f} µs, {ours / plain:.2f}x a bare synced commit"
    yield f"one read: {read * 1e6:.0f} µs"


def tables(folder: Path) -> Iterator[str]:
    with cycle_world(folder, CROWD) as engine:
        ids = range(1, CROWD + 1)
        scripted, table = side_by_side(100, crowd(engine, SCRIPTED, ids), crowd(engine, TABLE, ids))
    rates = len(SCRIPTED) * GROUP / scripted, len(TABLE) * GROUP / table
    yield f"commands a second: scripted {rates[0]:,.0f}, table quests {rates[1]:,.0f}"


def growth(folder: Path) -> Iterator[str]:
    """A new player among 50 quests, beside one who has finished 5,000 of 50,000."""
    with Engine(generate(folder / "small", 50)) as small, Engine(generate(folder / "large", 50_000)) as large:
        quest = next(
            quest
            for quest in small.catalogue.quests.values()
            if not quest.after and quest.objectives and quest.objectives[0].kind == "kill"
        )
        run(small, [CreatePlayer(1, "New")])
        run(large, [CreatePlayer(1, "Old")])
        done = range(FIRST_QUEST + 1000, FIRST_QUEST + 6000)
        with sqlite3.connect(large.world / "db" / "game.sqlite") as db:
            history = "INSERT INTO folded_quests VALUES (1, ?, 'done', 1, 0, 0, 0, '{}', '{}')"
            db.executemany(history, [(number,) for number in done])
        large.reload()  # empties the cache, which has not seen those rows
        npcs = sorted(small.catalogue.given_by)[:8]
        kills = [
            Accept(1, quest.id),
            *[Report(1, "kill", quest.objectives[0].targets[0])] * 3,
            Abandon(1, quest.id),
        ]
        for engine in (small, large):
            run(engine, [SetVar(1, "level", TOP_LEVEL)])
        works: dict[str, Callable[[Engine], object]] = {
            "Report": lambda engine: run(engine, kills * 20),
            "Click": lambda engine: run(engine, [Click(1, npc) for npc in npcs] * 10),
            "markers": lambda engine: engine.markers(1, npcs),
        }
        for name, work in works.items():
            few, many = side_by_side(300, partial(work, small), partial(work, large))
            yield f"{name} in the large world: {many / few:.2f}x"


def loading(folder: Path) -> Iterator[str]:
    code = (
        "import time; started = time.perf_counter(); import sqlalchemy; print(time.perf_counter() - started)"
    )
    imports = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3)]
    yield f"import sqlalchemy: {min(imports):.2f} s"
    for quests in (1480, 14_800, 50_000):
        [took] = side_by_side(3, partial(load_catalogue, generate(folder / str(quests), quests)))
        yield f"loading {quests:,} quests: {took:.2f} s"


def players(folder: Path) -> Iterator[str]:
    """100,000 active players picked at random from a million, beside the crowd's 10,000."""
    with cycle_world(folder / "crowd", CROWD) as few, cycle_world(folder / "million", 1_000_000) as many:
        active = random.Random(1).sample(range(1, 1_000_001), 100_000)
        base, scaled = side_by_side(
            100, crowd(few, SCRIPTED, range(1, CROWD + 1)), crowd(many, SCRIPTED, active)
        )
        memory = psutil.Process().memory_info().rss / 2**20
    yield f"a million players: {base / scaled:.2f} of the crowd's throughput, in {memory:.0f} MB"
    small, large = side_by_side(
        9, *(lambda name=name: Engine(folder / name).close() for name in ("crowd", "million"))
    )
    yield f"opening: {small * 1e3:.0f} ms with 10,000 players, {large * 1e3:.0f} ms with a million"


def sql(folder: Path) -> Iterator[str]:
    """One player's quests through plain SQL, with the backlog nearly at its longest."""
    with cycle_world(folder, CROWD) as engine, closing(sqlite3.connect(folder / "db" / "game.sqlite")) as db:
        loads = {
            "single commands": lambda: [engine.run(step(1)) for step in SCRIPTED],
            "the crowd": crowd(engine, SCRIPTED, range(1, CROWD + 1)),
        }
        for name, play in loads.items():
            while db.execute("SELECT count(changes) FROM commits").fetchone()[0] > 3:
                play()
            while db.execute("SELECT count(changes) FROM commits").fetchone()[0] < MOST_COMMITS - 4:
                play()
            [took] = side_by_side(5, lambda: db.execute("SELECT * FROM quests WHERE player = 1").fetchall())
            yield f"a query of a view under {name}: {took * 1e3:.1f} ms"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (loading, single, tables, growth, players, sql)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for line in parts[name](Path(scratch)):
                print(line, flush=True)
