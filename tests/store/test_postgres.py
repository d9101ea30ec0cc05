"""Opening a PostgreSQL database: where the tables go, what is refused, and what is never said."""

import re
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from clusters import execute
from worlds import ROOT

from questengine import Execute, GiveItem, SetVar, StoreError
from questengine.store import schema, versions
from questengine.store.database import open_database


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg"])
def test_each_spelling_of_the_url_is_one_game(world, postgres, scheme):
    world.start(db=postgres)
    assert world.open(db=postgres.replace("postgresql", scheme, 1)).players() == {1: "Player 1"}


def test_a_missing_driver_says_how_to_install_it(world, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r'pip install "\.\[postgres\]"'):
        world.open(db=f"postgresql:///game?host={world.path}")


def test_the_games_own_tables_are_left_alone(world, postgres):
    execute(postgres, "CREATE TABLE public.players AS SELECT 'theirs' AS name")
    world.start(db=postgres)
    assert execute(postgres, "TABLE public.players") == [("theirs",)]
    assert execute(postgres, "SELECT name FROM questengine.players") == [("Player 1",)]
    with pytest.raises(StoreError, match="not made by questengine"):
        world.open(db=f"{postgres}&options=-csearch_path%3Dpublic")


def test_a_role_that_cannot_create_a_schema_is_told_what_to_ask_for(world, postgres):
    url = postgres.replace("tests@", "modest@")
    execute(postgres, "CREATE ROLE modest LOGIN")
    with pytest.raises(StoreError, match="permission denied") as raised:
        world.open(db=url)
    execute(postgres, str(raised.value).partition("run: ")[2])
    assert world.start(db=url).players() == {1: "Player 1"}


def test_an_encoding_that_cannot_hold_every_name_is_refused(world, cluster):
    with pytest.raises(StoreError, match=r"LATIN1.*createdb --encoding UTF8"):
        world.open(db=cluster.new_database("ENCODING LATIN1 TEMPLATE template0"))
    world.db = cluster.new_database("ENCODING SQL_ASCII TEMPLATE template0")
    world.start().run(SetVar(1, "名", "阿达\x01🥔"))
    assert world.restart().player(1).vars == {"名": "阿达\x01🥔"}


def test_the_servers_defaults_weaken_nothing(world, postgres, clock):
    [(name,)] = execute(postgres, "SELECT current_database()")
    for setting in (
        "synchronous_commit = off",
        "extra_float_digits = -5",
        "standard_conforming_strings = off",
        "default_transaction_isolation = serializable",
        "bytea_output = escape",
    ):
        execute(postgres, f"ALTER DATABASE {name} SET {setting}")
    world.db = postgres
    engine = world.start("function Event_1_Request(p) end")
    commands = [Execute("Lua_Mession_StartTimer(1, 0.25, 1)", request_id="\\'"), SetVar(1, "a\\'", "\\")]
    engine.run_all(commands)
    engine = world.restart()
    engine.run_all(commands)
    assert [timer.due for timer in engine.player(1).timers] == [clock.now + 0.25]
    assert engine.player(1).vars == {"a\\'": "\\"}
    assert (
        engine._session.store.database.connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"
    )


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://tests:hunter2@/absent?{place}",
        "postgresql://tests@/absent?password=hunter2&{place}",
        "postgresql://tests:hunter2@/absent?{place}&nonsense=1",
        "postgresql://tests:hunter2%zz@/absent?{place}",
        "postgresql://tests:x@hunter2@/absent?{place}",
        "postgresql://tests:hunter2/hunter2@/absent?{place}",
        "postgresql:/tests:hunter2@/absent?{place}",
        "dbname=absent password=hunter2",
        "mysql://tests:hunter2@/absent",
    ],
)
def test_a_password_is_never_shown(cli, world, cluster, url):
    url = url.format(place=cluster.url().partition("?")[2])
    for words in (["--db", url, "tick"], ["db", "copy", url, "new.sqlite"], ["--db", url, "db", "backup"]):
        for result in (cli(*words), cli("--json", *words)):
            assert result.code == 2
            assert "database" in result.out + result.err
            assert "hunter2" not in result.out + result.err
    assert [path.name for path in world.path.iterdir()] == ["lua"]


def test_a_server_that_does_not_sync_is_warned_of(world, postgres, caplog):
    world.open(db=postgres)
    assert "fsync=off" in caplog.text


def test_looking_creates_no_tables(cli, postgres):
    listed = cli("--db", postgres, "player", "list", "--json")
    assert (listed.json, "there is no game" in listed.err) == ([], True)
    assert (
        cli("--db", postgres, "db", "backup").code == cli("--db", postgres, "check", "--against-db").code == 2
    )
    assert execute(postgres, "SELECT to_regnamespace('questengine')") == [(None,)]


def test_the_documented_queries_run(world, postgres):
    page = (ROOT / "db" / "README.md").read_text("utf-8")
    world.start(db=postgres).run_all([Execute("Lua_Mession_SetID(1, 200001)"), SetVar(1, "gold", 2**40)])
    results = [execute(postgres, sql) for sql in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)]
    assert results == [[(1, "Player 1", 200001)], [(200001, 0)], [(1, 2**40)]]


def test_the_migrations_build_the_schema(postgres):
    with closing(open_database(postgres)) as database, database.writing():
        database.make_room()
        versions.upgrade(database, "head")
        context = MigrationContext.configure(
            database.connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []


def test_an_older_database_is_copied_aside_and_then_migrated(world, postgres, next_format, cli, caplog):
    running, current = world.start(db=postgres), schema.VERSION
    running.run(GiveItem(1, 5))
    next_format()
    backup = cli("--db", postgres, "db", "backup", "--json").json["backup"]
    assert "never migrates" in cli("--db", postgres, "check", "--against-db").err
    assert world.open(db=postgres).player(1).items == {5: 1}
    assert execute(postgres, "SELECT id, title FROM players") == [(1, None)]
    kept = caplog.text.partition("the schema ")[2].split()[0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "VERSION", current)
        for old in (backup, f"{postgres}&options=-csearch_path%3D{kept}"):
            assert world.open(db=old).player(1).items == {5: 1}
        for _ in range(2):
            with pytest.raises(StoreError, match="newer"):
                running.run(GiveItem(1, 5))


def test_a_failed_migration_changes_nothing(world, postgres, next_format):
    world.start(db=postgres).close()
    columns = "SELECT table_schema, table_name, column_name FROM information_schema.columns ORDER BY 1, 2, 3"
    before = execute(postgres, columns)
    next_format("raise RuntimeError('half way')")
    with pytest.raises(StoreError, match="half way"):
        world.open(db=postgres)
    assert execute(postgres, columns) == before
