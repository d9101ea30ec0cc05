"""Real processes, really killed."""

import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from questengine import Execute, Fire, SetVar, StoreError

TRADE = """
    function Event_1_Request(p)
      Lua_Mession_AddVar(1, "gold", -1)
      Lua_Mession_GiveItem(2, 5)
      Lua_Mession_AddWorldVar("trades", 1)
    end
"""
TRADER = """
import sys
from questengine import Engine, Fire
with Engine(sys.argv[1], sys.argv[2]) as engine:
    for _ in range(int(sys.argv[3])):
        print(engine.run_all([Fire(1, 1)] * 3)[-1].changes[1].new, flush=True)
"""


def trader(world, batches):
    command = [sys.executable, "-c", TRADER, str(world.path), str(world.db), str(batches)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def trades(engine):
    code = """return -Lua_Mession_GetVar(1, 'gold'), Lua_Mession_CountItem(2, 5),
        Lua_Mession_GetWorldVar('trades')"""
    [count] = set(engine.run(Execute(code)).values)
    return count


def test_a_kill_loses_no_reply_and_tears_no_command(world):
    world.start(TRADE, players=[1, 2]).close()
    chance = random.Random(1)
    for _ in range(5):
        with trader(world, 10**9) as process:
            replies = [process.stdout.readline() for _ in range(chance.randint(1, 200))]
            process.kill()
            acknowledged = int(
                [line for line in replies + process.stdout.readlines() if line.endswith("\n")][-1]
            )
        with world.open() as engine:
            assert trades(engine) in (acknowledged, acknowledged + 3)


def test_three_processes_on_one_player_lose_no_update(world):
    engine = world.start(TRADE, players=[1, 2])
    processes = [trader(world, 150) for _ in range(3)]
    seen = [int(line) for process in processes for line in process.communicate()[0].split()]
    assert sorted(seen) == list(range(3, 1351, 3))
    assert trades(engine) == 1350


def test_threads_share_an_engine(world):
    engine = world.start(TRADE, players=[1, 2])
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda _: engine.run(Fire(1, 1)).ok and engine.player(2).items, range(120)))
    assert trades(engine) == 120


@pytest.mark.sqlite
def test_a_full_disk_fails_the_batch_and_memory_equals_the_database(world):
    engine = world.start(TRADE, players=[1, 2])
    cursor = engine._session.store.database.cursor
    cursor.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        engine.run_all([Fire(1, 1), SetVar(1, "essay", "x" * 60_000)])
    assert (trades(engine), engine.player(1).vars) == (0, {})
    cursor.execute("PRAGMA max_page_count = 100000")
    assert engine.run(Fire(1, 1)).ok
    assert trades(world.restart()) == 1


@pytest.mark.sqlite
def test_a_read_only_database_is_named(world):
    engine = world.start(TRADE, players=[1, 2])
    engine._session.store.database.cursor.execute("PRAGMA query_only = ON")
    with pytest.raises(StoreError, match="read-only"):
        engine.run(Fire(1, 1))
    assert trades(engine) == 0


@pytest.mark.sqlite
def test_commits_are_synced(world):
    cursor = world.start()._session.store.database.cursor
    assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
    with closing(sqlite3.connect(world.db)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
