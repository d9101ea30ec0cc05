"""`db copy` and `db backup`, and one player at a time, between the two kinds of database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from clusters import execute

from questengine import CreatePlayer, GiveItem, StoreError
from questengine.store import schema
from questengine.tools.copying import copy_database

pytestmark = pytest.mark.sqlite

ADA = 76561198000000001


@pytest.fixture
def game(world):
    """A SQLite file with rows in every table."""
    world.db.parent.mkdir()
    with closing(sqlite3.connect(world.db)) as connection:
        connection.executescript((Path(__file__).parent / f"format_{schema.VERSION}.sql").read_text("utf-8"))
    world.open().run(CreatePlayer(2, "tab\t \\N back\\slash\n'"))
    world.close()
    return world.db


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        return {name: sorted(connection.execute(f"SELECT * FROM {name}")) for name in schema.metadata.tables}


def test_a_game_goes_to_postgresql_and_back_unchanged(cli, world, game, postgres):
    there = cli("db", "copy", game, postgres, "--json").json
    assert there["players"] == 2
    assert all(there["rows"].values())
    assert "Verified" in cli("db", "copy", postgres, "back/again.sqlite").out
    assert contents(world.path / "back" / "again.sqlite") == contents(game)
    assert [path.name for path in (world.path / "back").iterdir()] == ["again.sqlite"]
    moved = world.open(db=postgres)
    assert moved.player(ADA) == world.open().player(ADA)
    assert moved.run(GiveItem(ADA, 300, 2, request_id="r1")).changes[0].new == 2


def test_a_backup_of_postgresql_is_a_sqlite_file(cli, world, game, postgres):
    copy_database(game, postgres)
    backup = Path(cli("--db", postgres, "db", "backup", "--json").json["backup"])
    assert contents(backup) == contents(game)
    assert backup.resolve().parent == game.parent
    assert "already exists" in cli("--db", postgres, "db", "backup", backup).err
    assert "db copy" in cli("db", "backup", postgres).err


def test_a_target_may_have_been_started_but_not_played(cli, world, game, postgres, tmp_path):
    for target in (postgres, tmp_path / "started.sqlite"):
        early = world.open(db=target)
        assert cli("db", "copy", game, target).code == 0
        assert early.run(GiveItem(ADA, 300)).changes[0].new == 3
        again = cli("db", "copy", game, target)
        assert (again.code, "already holds a game" in again.err) == (2, True)
        assert early.player(ADA).items == {300: 3}


def test_what_cannot_be_copied_is_said_and_nothing_is_made(cli, world, game, postgres):
    world.write("notes.txt", "my notes " * 20)
    world.write("old.sqlite-wal", "left behind")
    before = set(world.path.iterdir())
    for source, target, cause in [
        ("absent.sqlite", postgres, "there is no database at absent.sqlite"),
        (postgres, "new.sqlite", "holds no game"),
        (game, "notes.txt", "notes.txt cannot be used: it is not a SQLite database"),
        (game, game, "already holds a game"),
        (game, ":memory:", "would be lost"),
        (game, "old.sqlite", "part of an earlier database"),
    ]:
        result = cli("db", "copy", source, target)
        assert (result.code, cause in result.err) == (2, True), result.err
    assert set(world.path.iterdir()) == before


def test_a_copy_that_fails_half_way_leaves_nothing(game, postgres):
    with closing(sqlite3.connect(game)) as connection, connection:
        connection.execute("UPDATE outbox SET player = 'nobody'")
    with pytest.raises(StoreError, match="nobody") as raised:
        copy_database(game, postgres)
    assert "the database postgresql:" in str(raised.value)
    assert execute(postgres, "SELECT to_regnamespace('questengine')") == [(None,)]


def test_rows_that_do_not_arrive_undo_the_copy(world, game, postgres):
    world.open(db=postgres)
    execute(postgres, "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'")
    execute(postgres, "CREATE TRIGGER lossy BEFORE INSERT ON timers FOR EACH ROW EXECUTE FUNCTION skip()")
    with pytest.raises(StoreError, match="timers has 2 rows, but 0 arrived"):
        copy_database(game, postgres)
    assert execute(postgres, "TABLE players") == []


def test_a_copy_is_one_moment_of_a_game_in_play(either, tmp_path):
    engine = either.start(players=range(1, 1201))
    copy_database(either.db, tmp_path / "copy.sqlite", lambda *_: engine.run(GiveItem(1, 5)))
    assert engine.player(1).items[5] > 1
    assert either.open(db=tmp_path / "copy.sqlite").player(1).items == {}


def test_an_interrupted_copy_leaves_no_file(either, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    either.start(players=range(1, 1201))
    with pytest.raises(KeyboardInterrupt):
        copy_database(either.db, tmp_path / "out" / "copy.sqlite", interrupt)
    assert list((tmp_path / "out").iterdir()) == []


def test_one_player_moves_to_postgresql_and_back(world, game, postgres):
    home, away = world.open(), world.open(db=postgres)
    assert away.import_player(home.export_player(ADA)).ok
    assert home.import_player(world.open(db=postgres).export_player(ADA), 7).ok
    first, last = home.player(ADA), world.restart().player(7)
    assert (last.vars, last.items, last.quests, last.timers) == (
        first.vars,
        first.items,
        first.quests,
        first.timers,
    )
