import io

import pytest
from rich.text import Text

from questengine import Span
from questengine.cli.console import TextConsole, progress_bar
from questengine.cli.render import styled

HOSTILE = "[red]:smile:\x1b]0;title\x07\x9b2J\u202e"


@pytest.mark.parametrize(
    ("script", "code", "place"),
    [(b"\n\nfunction (", "syntax", "3:10"), (b"\n\n" + "-- 自由".encode("gbk"), "encoding", "3")],
)
def test_a_broken_script_is_named_with_its_line(cli, world, script, code, place):
    world.write("lua/npc/bad.lua", script)
    plain, as_json = cli("click", 1, 1), cli("click", 1, 1, "--json")
    assert plain.code == as_json.code == 2
    assert plain.err.startswith(f"lua/npc/bad.lua:{place}: error[{code}]")
    assert [(problem["code"], problem["line"]) for problem in as_json.json["problems"]] == [(code, 3)]
    assert not world.db.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_script_from_windows_runs(cli, world, encoding):
    world.write("questengine.toml", '[encoding]\nscripts = "gbk"')
    world.write("lua/npc/a.lua", 'function Word()\r\n  return "自由"\r\nend\r\n'.encode(encoding))
    assert cli("invoke", "Word").out == '"自由"\n'


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("click", 2, 1001), "unknown_player"),
        (("journal", 2), "unknown_player"),
        (("click", 1, 9), "unknown_npc"),
        (("player", "create", 1, "Bo"), "player_exists"),
        (("player", "create", 2**63, "Bo"), "bad_argument"),
        (("player", "create", -1, "Bo"), "bad_argument"),
        (("player", "create", 2, "\udcff"), "bad_argument"),
        (("execute", 'Lua_Mession_Desc(1, ("自由"):sub(1, 4))'), "script_error"),
    ],
)
def test_a_refusal_exits_with_1_and_loses_nothing(starter, words, reason):
    before = starter("player", "show", 1)
    plain, as_json = starter(*words), starter(*words, "--json")
    assert (plain.code, as_json.code, as_json.json["reason"]) == (1, 1, reason)
    assert as_json.json["detail"].splitlines()[0] in plain.err
    assert starter("player", "show", 1) == before


@pytest.mark.parametrize("words", ["tick", "player list", "journal 1", "db backup"])
def test_a_file_that_is_no_database_is_left_alone(cli, world, words):
    world.write("notes.txt", "my notes " * 20)
    result = cli("--db", "notes.txt", *words.split())
    assert result.code == 2
    assert "notes.txt cannot be used: it is not a SQLite database" in result.err
    assert (world.path / "notes.txt").read_text() == "my notes " * 20


@pytest.mark.parametrize("words", ["tick", "player list", "player show 1"])
def test_a_folder_that_is_no_world_says_how_to_make_one(cli, tmp_path, words):
    result = cli("--world", tmp_path, *words.split())
    assert result.code == 2
    assert "questengine init" in result.err


def test_names_speech_and_logs_stay_text(cli):
    code = "local n = Lua_Mession_GetName(1) print(n) Lua_Mession_Say(1, n) Lua_Mession_Effect(1, n, n)"
    for words in (
        ("player", "create", 1, HOSTILE),
        ("player", "list"),
        ("player", "show", 1),
        ("execute", code, "--trace"),
        ("execute", "error(Lua_Mession_GetName(1))"),
        ("outbox",),
        ("outbox", "--json"),
        (f"--{HOSTILE}",),
    ):
        _, out, err = cli(*words)
        assert "[red]:smile:" in out + err
        assert not set("\x1b\x07\x9b\u202e") & set(out + err)
    assert cli("player", "list", "--json").json[0]["name"] == HOSTILE


def test_a_terminal_gets_only_the_styles_of_spans():
    console = TextConsole(
        file=io.StringIO(), force_terminal=True, color_system="standard", legacy_windows=False
    )
    spans = [Span(1, 2, "b"), Span(2, 3, "color", "not a colour")]
    console.texts([styled("\rab\x1b[2J", spans), Text("[b]x")])
    assert console.file.getvalue() == " \x1b[1ma\x1b[0mb\\x1b[2J\n[b]x\n"


def test_only_a_terminal_gets_a_progress_bar():
    console = TextConsole(file=io.StringIO(), force_terminal=True)
    with progress_bar(console, "Cycles", 2) as show:
        show(1)
    assert console.file.getvalue() == ""
