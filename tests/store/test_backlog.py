"""SQLite's backlog: engines and plain SQL see the same, whatever has been folded."""

import random
import sqlite3
from contextlib import closing

import pytest
from worlds import AWKWARD

from questengine import CreatePlayer, DeletePlayer, Execute, GiveItem, SetVar, TakeItem
from questengine.store import sqlite_backlog
from questengine.store.rows import load
from questengine.store.sqlite_backlog import MOST_COMMITS
from questengine.store.statements import COMMITS_KEPT

pytestmark = pytest.mark.sqlite

VIEWS = ("players", "quests", "items", "variables")


def query(world, sql, *params):
    with closing(sqlite3.connect(world.db)) as connection, connection:
        return connection.execute(sql, params).fetchall()


def waiting(world):
    return query(world, "SELECT count(changes) FROM commits")[0][0]


def contents(world, prefix=""):
    return [query(world, f"SELECT * FROM {prefix}{view} ORDER BY 1, 2") for view in VIEWS]


def seen_in_sql(world):
    found = {player: (name, {}, {}, {}) for player, name in query(world, "SELECT id, name FROM players")}
    for player, item, count in query(world, "SELECT * FROM items"):
        found[player][1][item] = count
    for player, name, value in query(world, "SELECT * FROM variables"):
        found[player][2][name] = load(value)
    for player, quest, completions in query(world, "SELECT player, quest, completions FROM quests"):
        found[player][3][quest] = completions
    return found


def seen_by(engine):
    players = {number: engine.player(number) for number in engine.players()}
    return {
        number: (it.name, it.items, it.vars, {quest: run.completions for quest, run in it.quests.items()})
        for number, it in players.items()
    }


def any_command(chance):
    player, key = chance.choice([1, 2, 3, 2**63 - 1]), chance.randint(1, 3)
    return chance.choice(
        [
            CreatePlayer(player, chance.choice(AWKWARD)),
            CreatePlayer(player, "Again"),
            DeletePlayer(player),
            GiveItem(player, key),
            TakeItem(player, key),
            SetVar(player, f"名{key}", chance.choice([None, 2**62, *AWKWARD])),
            Execute(f"Lua_Mession_SetID({player}, {key}) Lua_Mession_Done({player}, {key})"),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_engines_that_take_turns_agree_with_sql_and_with_one_that_never_reads(world, monkeypatch, seed):
    monkeypatch.setattr(sqlite_backlog, "MOST_COMMITS", 8)
    chance, model = random.Random(seed), world.open(db=":memory:")
    world.write("questengine.toml", "[limits]\ncached_players = 2")
    engines = [world.open() for _ in range(3)]
    for _ in range(150):
        batch = [any_command(chance) for _ in range(chance.randint(1, 6))]
        assert chance.choice(engines).run_all(batch) == model.run_all(batch)
        if chance.random() < 0.1:
            engines.pop(chance.randrange(3)).close()
            engines.append(world.open())
        if chance.random() < 0.3:
            assert seen_by(chance.choice(engines)) == seen_in_sql(world) == seen_by(model)
        assert waiting(world) < 8


def test_closing_folds_and_changes_nothing_that_sql_sees(world):
    engine = world.start(players=[2**63 - 1])
    engine.run_all(SetVar(2**63 - 1, f"v{number}", text) for number, text in enumerate(AWKWARD))
    engine.run_all(CreatePlayer(number, text) for number, text in enumerate([*AWKWARD, "007"], 1))
    engine.run(Execute("Lua_Mession_SetID(1, 7) Lua_Mession_GiveItem(1, 5)"))
    before = contents(world)
    assert all(before) and not any(contents(world, "folded_"))
    assert query(world, "SELECT name FROM players WHERE id = ?", "1") == [(AWKWARD[0],)]
    engine.close()
    assert (waiting(world), contents(world), contents(world, "folded_")) == (0, before, before)


@pytest.mark.parametrize("limit", [0, 1, 2, 3, 50])
def test_pages_of_players_take_in_the_backlog(world, limit):
    world.start(players=range(2, 21, 2))
    engine = world.restart()
    engine.run_all([*map(DeletePlayer, (2, 4, 6, 8, 20)), *(CreatePlayer(n, "New") for n in (11, 13, 30))])
    everyone = [10, 11, 12, 13, 14, 16, 18, 30]
    for after in range(32):
        assert list(engine.players(after, limit)) == [n for n in everyone if n > after][:limit]


def test_an_engine_that_only_read_does_not_fold(world):
    world.start()
    with world.open() as reader:
        assert reader.player(1).name == "Player 1"
    assert waiting(world) == 1


def test_large_commits_are_folded_sooner(world, monkeypatch):
    monkeypatch.setattr(sqlite_backlog, "MOST_BYTES", 50_000)
    engine = world.start()
    for size in [900] * 70 + [4000] * 20 + [50_000]:
        assert engine.run(SetVar(1, "note", "x" * size)).ok
        assert query(world, "SELECT total(length(changes)) FROM commits")[0][0] < 50_000


def test_a_fold_that_fails_loses_nothing_and_is_tried_again(world, caplog):
    engine, commits = world.start(), COMMITS_KEPT + MOST_COMMITS
    query(world, "CREATE TRIGGER jam BEFORE INSERT ON folded_items BEGIN SELECT RAISE(ABORT, 'jammed'); END")
    for item in range(commits):
        assert engine.run(GiveItem(1, item + 1)).ok
    assert "could not be folded into the tables yet: jammed" in caplog.text
    assert len(world.open().player(1).items) == commits
    query(world, "DROP TRIGGER jam")
    engine.close()
    assert query(world, "SELECT count(*) FROM folded_items") == [(commits,)]
    assert query(world, "SELECT count(*) FROM commits") == [(COMMITS_KEPT,)]


def test_a_migration_keeps_the_backlog_and_the_games_own_views(world, next_format):
    running = world.start()
    running.run_all([GiveItem(1, 5), GiveItem(1, 6)])
    world.restart().run(TakeItem(1, 6))
    query(world, "CREATE VIEW bags AS SELECT name, item FROM players JOIN items ON player = id")
    assert waiting(world) == 1
    next_format()
    assert world.open().player(1).items == {5: 1}
    assert query(world, "SELECT * FROM bags") == [("Player 1", 5)]


def test_a_deleted_player_leaves_no_text_in_the_file(world):
    engine = world.start()
    engine.run(SetVar(1, "note", "a secret " * 5000))
    engine.run(DeletePlayer(1))
    engine.close()
    assert b"a secret" not in world.db.read_bytes()
