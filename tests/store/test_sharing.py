"""Several engines on one database: none answers from stale state."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from questengine import (
    CreatePlayer,
    DeletePlayer,
    Execute,
    GiveItem,
    NotFound,
    Registry,
    SetVar,
    StoreError,
    TakeItem,
    Tick,
)
from questengine.store import sqlite
from questengine.store.statements import COMMITS_KEPT


def test_reads_and_refusals_see_the_other_engine(world):
    first, second = world.start(), world.open()
    assert second.run(TakeItem(1, 5)).reason == "not_enough"
    assert second.run(GiveItem(2, 5)).reason == "unknown_player"
    first.run_all([GiveItem(1, 5), CreatePlayer(2, "Two")])
    assert second.player(1).items == {5: 1}
    assert [reply.ok for reply in second.run_all([TakeItem(1, 5), GiveItem(2, 5)])] == [True, True]
    assert first.run(TakeItem(1, 5)).reason == "not_enough"


def test_each_timer_fires_once_however_many_engines_tick(world, clock):
    everyone = range(1, 41)
    first = world.start("function Event_1_Request(p) Lua_Mession_GiveItem(p, 5) end", players=everyone)
    engines = [first, world.open(), world.open()]
    with ThreadPoolExecutor(3) as pool:
        for _ in range(5):
            first.run_all(Execute(f"Lua_Mession_StartTimer({player}, 10, 1)") for player in everyone)
            clock.advance(10)
            assert sum(pool.map(lambda engine: bool(engine.run(Tick()).changes), engines)) == 1
    assert all(first.player(player).items == {5: 5} for player in everyone)


def test_engines_that_start_at_once_on_an_empty_database_share_it(world):
    line_up = Barrier(4)

    def start(player):
        line_up.wait()
        return world.open().run(CreatePlayer(player, "Early")).ok

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(start, [1, 2, 3, 4]))
    assert list(world.open().players()) == [1, 2, 3, 4]


def test_a_player_deleted_and_made_again_is_not_the_old_one(world):
    first, second = world.start(), world.open()
    first.run(GiveItem(1, 5))
    assert second.player(1).items == {5: 1}
    first.run_all([SetVar(1, "old", 1), DeletePlayer(1), CreatePlayer(1, "New"), GiveItem(1, 6)])
    assert (second.player(1).name, second.player(1).items, second.player(1).vars) == ("New", {6: 1}, {})
    first.run(DeletePlayer(1))
    with pytest.raises(NotFound):
        second.player(1)


def interrupted(world, other_command):
    """An engine whose `Meanwhile()` has another engine commit, the first time that it is called."""
    other, registry, calls = world.start(players=[1, 2]), Registry.standard(), []

    @registry.function("Meanwhile")
    def meanwhile() -> None:
        calls.append(calls or other.run(other_command))

    return world.open(registry=registry), calls


@pytest.mark.parametrize(
    ("read", "other_command", "fresh"),
    [
        ("Lua_Mession_CountItem(2, 5)", GiveItem(2, 5), 1),
        ("Lua_Mession_GetWorldVar('n')", Execute("Lua_Mession_SetWorldVar('n', 4)"), 4),
        ("Lua_Mession_SetID(3, 1)", CreatePlayer(3, "Three"), True),
    ],
)
def test_a_batch_runs_again_if_what_it_read_has_changed(world, read, other_command, fresh):
    engine, calls = interrupted(world, other_command)
    reply = engine.run(
        Execute(f"local n = {read} Meanwhile() Lua_Mession_GiveItem(1, 9) return n, math.random()")
    )
    assert (len(calls), engine.player(1).items) == (2, {9: 1})
    assert reply.values == [fresh, *world.open().run(Execute("return math.random()")).values]


def test_a_commit_for_another_player_is_no_conflict(world):
    engine, calls = interrupted(world, GiveItem(2, 5))
    engine.player(2)
    engine.run(Execute("Lua_Mession_GiveItem(1, 9) Meanwhile()"))
    assert (len(calls), engine.player(2).items) == (1, {5: 1})


def test_an_engine_that_slept_through_many_commits_forgets_its_cache(world):
    busy, sleeper = world.start(players=[1, 2]), world.open()
    assert sleeper.player(1).items == {}
    busy.run(GiveItem(1, 5))
    for _ in range(COMMITS_KEPT + 64):
        busy.run(GiveItem(2, 5))
    assert sleeper.player(1).items == {5: 1}


def test_the_cache_is_bounded_and_loses_nothing(world):
    everyone = range(1, 601)
    engine = world.start(settings="[limits]\ncached_players = 10", players=everyone)
    for _ in range(2):
        engine.run_all(GiveItem(player, 5, player) for player in everyone)
    assert len(engine._session._cache) <= 10
    assert all(engine.player(player).items == {5: 2 * player} for player in everyone)


def test_a_batch_is_one_commit_and_one_that_changes_nothing_is_none(world):
    engine = world.start()
    before = engine.commits
    engine.run_all([GiveItem(1, 5)] * 50)
    engine.run_all([TakeItem(1, 6), Execute("Lua_Mession_Say(1, 'hello')")])
    engine.run_all([])
    assert engine.commits == before + 1


def test_what_is_not_a_command_stops_the_batch(world):
    engine = world.start()
    with pytest.raises(TypeError, match="not a command"):
        engine.run_all([GiveItem(1, 5), "click"])
    assert engine.player(1).items == {}


@pytest.mark.sqlite
def test_an_engine_gives_up_on_a_writer_that_never_ends(world, monkeypatch):
    stuck = world.start()
    monkeypatch.setattr(sqlite, "PATIENCE", 0.05)
    waiting = world.open()
    with stuck._session.store.database.writing(), pytest.raises(StoreError, match="kept it locked"):
        waiting.run(GiveItem(1, 5))
    assert waiting.run(GiveItem(1, 5)).changes[0].new == 1
