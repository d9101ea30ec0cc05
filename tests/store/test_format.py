"""The database as a file: its tables, its versions and its backups."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from worlds import ROOT

from questengine import Execute, GiveItem, SetVar, StoreError
from questengine.store import schema, versions
from questengine.store.sqlite import Sqlite

pytestmark = pytest.mark.sqlite


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_the_migrations_build_the_schema():
    with closing(Sqlite(None)) as database:
        versions.upgrade(database, "head")
        context = MigrationContext.configure(
            database.connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert context.get_current_revision() == schema.VERSION
        assert compare_metadata(context, schema.metadata) == []


def test_an_older_database_is_backed_up_and_then_migrated(world, next_format):
    running, current = world.start(), schema.VERSION
    running.run(GiveItem(1, 5))
    with pytest.MonkeyPatch.context() as patch:
        next_format()
        assert world.open().player(1).items == {5: 1}
        patch.setattr(schema, "VERSION", current)
        with pytest.raises(StoreError, match="newer"):
            running.run(GiveItem(1, 5))
    assert query(world.db, "SELECT id, title FROM players") == [(1, None)]
    [backup] = world.db.parent.glob("*.backup")
    assert query(backup, f"SELECT * FROM {schema.VERSION_TABLE}, items") == [(current, 1, 5, 1)]


def test_a_failed_migration_changes_nothing(world, next_format):
    world.start().close()
    before = query(world.db, "SELECT * FROM sqlite_master, players")
    next_format("raise RuntimeError('half way')")
    with pytest.raises(StoreError, match="half way"):
        world.open()
    assert query(world.db, "SELECT * FROM sqlite_master, players") == before


def test_a_newer_database_is_refused(world):
    world.start().close()
    query(world.db, f"UPDATE {schema.VERSION_TABLE} SET version_num = '9000'")
    with pytest.raises(StoreError, match="upgrade questengine"):
        world.open()


@pytest.mark.parametrize("kind", ["text", "foreign", "folder"])
def test_what_is_not_our_database_is_refused_and_untouched(world, tmp_path, kind):
    path = tmp_path / "other" / "thing"
    path.parent.mkdir()
    if kind == "text":
        path.write_text("These are someone's notes. " * 20)
    elif kind == "foreign":
        query(path, "CREATE TABLE accounts (id)")
    else:
        path.mkdir()
    before = {file: file.is_dir() or file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(StoreError, match=re.escape(str(path))):
        world.open(db=path)
    assert {file: file.is_dir() or file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_path_is_only_a_path(world, tmp_path):
    path = tmp_path / "玩家 100% #1" / "game.sqlite"
    world.start(db=path).close()
    assert world.open(db=f"sqlite:///{tmp_path}/plain.sqlite").players() == {}
    assert query(path, "SELECT name FROM players") == [("Player 1",)]


def test_a_closed_engine_leaves_the_whole_game_in_one_file(world, tmp_path):
    engine = world.start()
    engine.close()
    (tmp_path / "copy.sqlite").write_bytes(world.db.read_bytes())
    assert query(tmp_path / "copy.sqlite", "SELECT name FROM players") == [("Player 1",)]


def test_a_backup_is_whole_and_overwrites_nothing(world, tmp_path):
    engine = world.start()
    engine.run(GiveItem(1, 5))
    engine.backup(tmp_path / "copy.sqlite")
    engine.run(GiveItem(1, 5))
    with pytest.raises(StoreError, match="already exists"):
        engine.backup(tmp_path / "copy.sqlite")
    assert world.open(db=tmp_path / "copy.sqlite").player(1).items == {5: 1}


def test_a_backup_restored_under_an_engine_is_not_answered_from_its_cache(world, tmp_path):
    engine = world.start()
    engine.backup(tmp_path / "copy.sqlite")
    engine.run(GiveItem(1, 5))
    with (
        closing(sqlite3.connect(tmp_path / "copy.sqlite")) as old,
        closing(sqlite3.connect(world.db)) as live,
    ):
        old.backup(live)
    assert engine.player(1).items == {}


def test_a_write_costs_what_changed(world):
    engine = world.start()
    engine.run(Execute("for q = 1, 2000 do Lua_Mession_SetID(1, q) Lua_Mession_Done(1, q) end"))
    engine = world.restart()
    driver = engine._session.store.database.cursor.connection
    engine.run(Execute("Lua_Mession_SetID(1, 7)"))
    engine._session.store.database.statements.fold()
    assert driver.total_changes == 3  # the commit's row; then the quest, and that row again


def test_the_documented_schema_is_current_and_its_queries_run(world):
    page = (ROOT / "db" / "README.md").read_text("utf-8")
    for table in schema.metadata.tables.values():
        section = page.partition(f"### `{table.name}`")[2].partition("\n#")[0]
        assert all(f"`{column.name}`" in section for column in table.c), table.name
    world.start().run_all([Execute("Lua_Mession_SetID(1, 200001)"), SetVar(1, "gold", 120)])
    results = [query(world.db, sql) for sql in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)]
    assert results == [[(1, "Player 1", 200001)], [(200001, 0)], [(1, 120)]]


@pytest.mark.parametrize(
    "dump", sorted(Path(__file__).parent.glob("format_*.sql")), ids=lambda path: path.stem
)
def test_a_database_of_each_released_format_opens_whole(world, dump):
    world.db.parent.mkdir()
    with closing(sqlite3.connect(world.db)) as connection:
        connection.executescript(dump.read_text("utf-8"))
    engine = world.start(data="[[quests]]\nid = 1\nname = 'Wolves'", players=[])
    player = engine.player(76561198000000001)
    assert (player.name, player.desc, player.mission, player.items) == (
        "阿达",
        "Find a potato.",
        200001,
        {300: 2},
    )
    assert (player.vars, player.instance) == ({"gold": 90, "notes": {1: "a", "b": [True]}}, 1)
    assert (player.quests[1].progress, player.quests[200001].item) == ({"wolves": 2}, 300)
    assert [(timer.event, timer.quest) for timer in player.timers] == [(0, 1), (9, 0)]
    assert [option.label for option in engine.menu(player.id)] == ["Buy 3"]
    assert [(effect.name, effect.args) for effect in engine.outbox()] == [("mail", ["hello"])]
    shared = "return Lua_Mession_GetWorldVar('season'), Lua_Mession_GetInstanceVar(1, 'boss')"
    assert engine.run(Execute(shared)).values == ["winter", 5]
    assert engine.run(GiveItem(player.id, 300, 2, request_id="r1")).changes[0].new == 2
