import os
import shlex
import subprocess
import sys

import pytest
import typer
from worlds import ROOT

from questengine.cli import declare, manual
from questengine.cli.app import build


def launch(*words, **options):
    command = [sys.executable, str(ROOT / "cli.py"), *map(str, words)]
    return subprocess.run(command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})


def test_help_imports_neither_the_database_nor_lua():
    code = "import sys; from questengine.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).decode(errors="replace").split()
    assert "questengine.cli.commands.stress" in words
    assert not {"sqlalchemy", "lupa"} & set(words)


def test_no_arguments_shows_the_help(cli):
    result = cli()
    assert result.code == 0
    assert all(panel in result.out for panel in declare.PANELS)


def test_version(cli):
    assert cli("--version").out.startswith("questengine 0.")


def test_each_command_has_json_and_an_example_in_its_help(cli):
    root = typer.main.get_command(build())
    for each in declare.declarations:
        command = root
        for word in each.name.split():
            command = command.commands[word]
        assert any("--json" in parameter.opts for parameter in command.params), each.name
        assert f"questengine {each.examples[0]}" in command.epilog
        for example in each.examples:
            words = shlex.split(example)
            after_verb = words[words.index(each.name.split()[-1]) + 1 :]
            command.make_parser(typer.Context(command, ignore_unknown_options="-5" in words)).parse_args(
                after_verb
            )
    assert "questengine click 1 1001" in cli("click", "--help").out


def test_the_manual_is_current():
    page = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    assert page == manual.refreshed(page), "run `make docs`"


@pytest.mark.parametrize("words", ["--json player list", "player --json list", "player list --json"])
def test_json_goes_anywhere(cli, words):
    assert cli(*words.split()).json == []


def test_a_world_is_found_from_its_own_folders(starter, world, monkeypatch):
    monkeypatch.chdir(world.path / "lua" / "npc")
    assert starter("player", "list").out == "1  Ada\n"
    assert starter("--world", ".", "player", "list").code == 2


def test_options_override_the_environment(cli, world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUESTENGINE_WORLD", str(world.path))
    monkeypatch.setenv("QUESTENGINE_DB", "one.sqlite")
    cli("player", "create", 1, "Ada")
    cli("--db", "two.sqlite", "player", "create", 2, "Bo")
    assert cli("player", "list").out == "1  Ada\n"
    assert cli("player", "list", "--db", "sqlite:///two.sqlite").out == "2  Bo\n"
    assert not world.db.exists()


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("clik 1 1", "Did you mean 'click'"),
        ("click 1", "as in `questengine click 1 1001`"),
        ("click 1.5 1001", "'player'"),
        ("player", "create, show, list, delete"),
        ("fire 1 1 -5 --requst-id a", "--request-id"),
        ("report 1,x kill 1", "1,2,3"),
    ],
)
def test_wrong_use_exits_with_2(cli, world, words, told):
    plain, as_json = cli(*words.split()), cli("--json", *words.split())
    assert (plain.code, plain.out, as_json.code, as_json.json["reason"]) == (2, "", 2, "usage")
    assert told in plain.err
    assert not world.db.exists()


@pytest.mark.parametrize(
    ("raised", "code", "reason"), [(KeyboardInterrupt, 130, "interrupted"), (MemoryError, 2, "out_of_memory")]
)
def test_an_interruption_is_a_message(cli, monkeypatch, raised, code, reason):
    def interrupt(*_):
        raise raised

    monkeypatch.setattr("questengine.engine.engine.Engine.run_all", interrupt)
    result = cli("tick", "--json")
    assert (result.code, result.json["reason"], result.err) == (code, reason, "")


def test_a_legacy_code_page_gets_escapes(world):
    legacy = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = launch("execute", 'print("自") return "é由"', cwd=world.path, env=legacy)
    assert (done.returncode, done.stdout.strip(), done.stderr.strip()) == (0, b'"\xe9\\u7531"', b"\\u81ea")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_silent_and_costs_no_command(cli, world):
    cli("player", "create", 1, "Ada")
    reader, writer = os.pipe()
    os.close(reader)
    code = "print('giving') Lua_Mession_GiveItem(1, 300)"
    both = launch("--trace", "execute", code, cwd=world.path, stdout=writer, stderr=writer)
    listing = launch("player", "list", cwd=world.path, stdout=writer)
    os.close(writer)
    assert (both.returncode, listing.returncode, listing.stderr) == (141, 141, b"")
    assert cli("player", "show", 1, "--json").json["items"] == {"300": 1}
