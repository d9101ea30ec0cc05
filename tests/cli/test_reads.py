import pytest

from questengine import CreatePlayer
from questengine.cli import paging


def test_the_journal(starter):
    assert starter("journal", 1).out == "No quests in progress.\n"
    starter("accept", 1, 1)
    assert "[ ] Kill rats 0/3" in starter("journal", 1).out
    starter("report", 1, "kill", 101, 3)
    assert "[x] Kill rats 3/3\n  Hand in to Miller (1003)." in starter("journal", 1).out
    assert starter("journal", 1, "--json").json[0]["state"] == "ready"


def test_markers(starter):
    assert starter("markers", 1).out == "! Miller (1003) has a quest to give\n"
    assert starter("markers", 1, 1002, 1003, "--json").json == {"1002": "", "1003": "!"}


def test_why_shows_each_condition(cli, world):
    table = "[[quests]]\nid = 1\nname = 'Gate'\nrequires = 'level >= 1 and gold >= 5'"
    world.start(data=table, settings="[vars]\nlevel = 1\ngold = 0")
    title, *conditions = cli("why", 1, 1).out.splitlines()
    assert title == "Gate (1) cannot be accepted"
    assert any(line.startswith("  [x]") and "level" in line for line in conditions)
    assert any(line.startswith("  [ ]") and "gold" in line for line in conditions)
    cli("set-var", 1, "gold", 5)
    assert cli("why", 1, 1, "--json").json["unmet"] == []
    cli("accept", 1, 1)
    assert cli("why", 1, 1).out.startswith("Gate (1) can be handed in")
    assert "no table row" in cli("why", 1, 99).out


def test_lists_are_read_in_pages(cli, world, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 400)
    world.open().run_all(CreatePlayer(n, "P") for n in range(1, 1102))
    assert [row["id"] for row in cli("player", "list", "--json").json] == list(range(1, 1102))
    assert cli("player", "list", "--after", 7, "--limit", 2).out == "8  P\n9  P\n"


def test_deleting_a_player(starter):
    assert "player 1 deleted: Ada" in starter("player", "delete", 1).out
    assert starter("player", "list").out == "No players.\n"


def test_a_player_moves_to_another_database(starter, world):
    starter("give-item", 1, 302, 2)
    assert starter("player", "export", 1, "ada.json").code == 0
    assert starter("player", "export", 1, "ada.json").code == 2
    world.write("piped.json", starter("player", "export", 1).out.encode("utf-16"))
    for player, file in ((5, "ada.json"), (6, "piped.json")):
        assert starter("--db", "other.sqlite", "player", "import", file, "--as", player).code == 0
        assert "2 x Bread" in starter("--db", "other.sqlite", "player", "show", player).out


@pytest.mark.parametrize(
    ("words", "code"),
    [("player list", 0), ("outbox", 0), ("functions", 0), ("db backup", 2)]
    + [(f"{read} 1", 1) for read in ("player show", "player export", "journal", "markers", "menu", "why 1")],
)
def test_looking_creates_no_database(cli, world, words, code):
    for db in ([], ["--db", "new/x.sqlite"], ["--db", "sqlite:///x.sqlite"]):
        assert cli(*db, *words.split()).code == code
    assert [path.name for path in world.path.iterdir()] == ["lua"]


def test_broken_content_does_not_hide_the_database(starter, world):
    starter("click", 1, 1001)
    before = starter("player", "show", 1, "--json").json
    world.write("lua/npc/bad.lua", "function (")
    assert starter("player", "list").out == "1  Ada\n"
    shown = starter("player", "show", 1, "--json")
    assert shown.json == before
    assert "lua/npc/bad.lua:1" in shown.err
    assert starter("outbox").code == starter("functions").code == starter("db", "backup").code == 0


def test_a_backup_is_a_database_and_overwrites_nothing(starter, world):
    copy = starter("db", "backup", "--json").json["backup"]
    starter("player", "delete", 1)
    assert starter("db", "backup", copy).code == 2
    assert starter("--db", copy, "player", "list").out == "1  Ada\n"
