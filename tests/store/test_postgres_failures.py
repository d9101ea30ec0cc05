"""PostgreSQL goes away or goes back in time, and an engine freezes: nothing is lost, doubled or stale."""

import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from clusters import Cluster, execute

from questengine import Execute, GiveItem, Registry, StoreError, TakeItem
from questengine.store.database import open_database
from questengine.store.versions import prepare
from questengine.tools.copying import copy_database

DROP_OTHERS = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""
LOCK_HOLDER = """
import sys
from questengine.store import postgres_link
from questengine.store.database import open_database
postgres_link.SILENCE = 0.5
database = open_database(sys.argv[1])
with database.writing():
    database.connection.exec_driver_sql("UPDATE items SET count = 99")
    print("locked", flush=True)
    input()
"""


@pytest.fixture
def world(world, postgres):
    world.db = postgres
    return world


def test_a_connection_dropped_while_idle_is_not_noticed(world):
    engine = world.start()
    for call in (lambda: engine.run(GiveItem(1, 5)), engine.outbox, engine.players, lambda: engine.player(1)):
        execute(world.db, DROP_OTHERS)
        call()
    assert engine.player(1).items == {5: 1}


def test_a_connection_dropped_while_a_batch_runs_makes_it_run_again(world):
    registry, drops = Registry.standard(), [DROP_OTHERS]

    @registry.function("Drop")
    def drop() -> None:
        while drops:
            execute(world.db, drops.pop())

    engine = world.start(registry=registry)
    assert engine.run(Execute("Lua_Mession_GiveItem(1, 5) Drop()")).ok
    assert execute(world.db, "TABLE items") == [(1, 5, 1)]


def test_an_engine_outlives_a_crash_of_postgresql(world, cluster):
    engine = world.start()
    engine.run(GiveItem(1, 5))
    cluster.stop("immediate")
    try:
        for _ in range(2):
            with pytest.raises(StoreError, match="cannot be used"):
                engine.run(GiveItem(1, 5))
    finally:
        cluster.start()
    assert engine.run(GiveItem(1, 5)).changes[0].new == 2


@pytest.mark.parametrize("has_landed", [False, True])
def test_a_commit_in_doubt_is_an_error_and_its_retry_pays_once(world, monkeypatch, has_landed):
    engine = world.start()
    link = engine._session.store.database._link
    exchange = link._exchange

    def lose_the_connection(message):
        if message.endswith(b"COMMIT"):
            monkeypatch.undo()
            if has_landed:
                exchange(message)
            execute(world.db, DROP_OTHERS)
        return exchange(message)

    monkeypatch.setattr(link, "_exchange", lose_the_connection)
    with pytest.raises(StoreError, match="may or may not"):
        engine.run(GiveItem(1, 5, request_id="pay"))
    assert engine.player(1).items == ({5: 1} if has_landed else {})
    assert engine.run(GiveItem(1, 5, request_id="pay")).ok
    assert execute(world.db, "TABLE items") == [(1, 5, 1)]


def test_a_commit_that_postgresql_refuses_leaves_memory_equal_to_the_database(world):
    engine = world.start()
    execute(world.db, "ALTER TABLE items ADD CONSTRAINT few CHECK (count < 3)")
    with pytest.raises(StoreError, match="few"):
        engine.run_all([GiveItem(1, 6), GiveItem(1, 5, 3)])
    assert engine.player(1).items == {}
    assert engine.run(GiveItem(1, 5)).ok


def test_a_failover_to_an_earlier_state_is_not_answered_from_the_cache(world):
    with closing(Cluster(fsync="off")) as own:
        world.db = own.url()
        sleeper = world.start(players=[1, 2])
        own.run(
            "pg_basebackup", "-d", own.url(), "-D", own.folder / "standby", "--checkpoint=fast", "--no-sync"
        )
        sleeper.run(GiveItem(1, 5))
        own.stop()
        shutil.rmtree(own.data)
        (own.folder / "standby").rename(own.data)
        own.start()
        world.open().run(GiveItem(2, 5))  # takes the very version that the sleeper saw last
        assert sleeper.run(TakeItem(1, 5)).reason == "not_enough"


def test_a_restore_under_an_open_connection_is_not_answered_from_the_cache(world, tmp_path):
    sleeper = world.start(players=[1, 2])
    sleeper.backup(tmp_path / "backup.sqlite")
    sleeper.run(GiveItem(1, 5))
    execute(world.db, "DROP SCHEMA questengine CASCADE")
    with pytest.raises(StoreError, match="tables are missing"):
        sleeper.player(2)
    copy_database(tmp_path / "backup.sqlite", world.db)
    world.open().run(GiveItem(2, 5))
    assert sleeper.run(TakeItem(1, 5)).reason == "not_enough"


def lock_holder(world):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    holder = subprocess.Popen([sys.executable, "-c", LOCK_HOLDER, world.db], text=True, **pipes)
    assert holder.stdout.readline() == "locked\n"
    return holder


@pytest.mark.parametrize("mishap", ["SIGSTOP", "SIGKILL"])
def test_a_frozen_or_dead_engine_loses_the_lock_and_its_batch(world, mishap):
    engine = world.start()
    engine.run(GiveItem(1, 5))
    with lock_holder(world) as holder:
        holder.send_signal(getattr(signal, mishap))
        try:
            assert engine.run(GiveItem(1, 5)).ok
        finally:
            holder.send_signal(signal.SIGCONT)
        holder.communicate("\n")
    assert holder.returncode != 0
    assert execute(world.db, "TABLE items") == [(1, 5, 2)]


def test_an_engine_that_freezes_while_it_is_being_answered_loses_the_lock(world, monkeypatch):
    monkeypatch.setattr("questengine.store.postgres.PATIENCE", 1.0)
    engine = world.start()
    with closing(open_database(world.db)) as frozen, pytest.raises(frozen.errors), frozen.writing():
        frozen.statements.latest_version()
        frozen._link.driver.pgconn.send_query(b"SELECT repeat('x', 1000) FROM generate_series(1, 10000)")
        with pytest.raises(StoreError, match="kept it locked"):
            engine.run(GiveItem(1, 5))
        assert engine.run(GiveItem(1, 5)).ok
    assert execute(world.db, "TABLE items") == [(1, 5, 1)]


def test_a_slow_engine_keeps_the_lock_and_others_give_up_in_time(world, monkeypatch):
    monkeypatch.setattr("questengine.store.postgres.PATIENCE", 1.0)
    engine = world.start()
    engine.run(GiveItem(1, 5))
    with lock_holder(world) as holder:
        with pytest.raises(StoreError, match="kept it locked"):
            engine.run(GiveItem(1, 5))
        assert engine.player(1).items == {5: 1}
        holder.communicate("\n")
    assert execute(world.db, "TABLE items") == [(1, 5, 99)]


def test_reading_sees_one_moment(world):
    engine = world.start()
    with closing(open_database(world.db)) as database:
        prepare(database)
        with database.reading():
            before = database.statements.latest_version()
            engine.run(GiveItem(1, 5))
            assert database.statements.latest_version() == before
        assert database.statements.latest_version() == before + 1


def test_a_commit_takes_three_round_trips_however_much_it_holds(world, monkeypatch):
    everyone = range(1, 301)
    engine = world.start(players=everyone)
    link, sent = engine._session.store.database._link, []
    exchange = link._exchange
    monkeypatch.setattr(link, "_exchange", lambda message: sent.append(message) or exchange(message))
    engine.run_all(GiveItem(player, 5) for player in everyone)
    assert len(sent) <= 3
