import json

import pytest

from questengine.cli import main

ERROR = "function Event_5_Request(p)\n\tprint('你好', Lua_Mission_Now())\nend"
WARNING = "function Event_5_Request(p) a = 1 end"


@pytest.fixture
def run(world, capsys):
    def command(lua, *words):
        world.write("lua/events/a.lua", lua)
        code = main(["--world", str(world.path), "check", *words])
        return code, "".join(capsys.readouterr())

    return command


def test_a_problem_shows_its_place_source_and_fix(run):
    code, output = run(ERROR)
    assert code == 1
    assert output.splitlines()[:4] == [
        "lua/events/a.lua:2:14: error[unknown-function] Lua_Mission_Now is not defined",
        "    2 |     print('你好', Lua_Mission_Now())",
        "      |                   ^",
        "  help: did you mean Lua_Mession_Now?",
    ]


def test_json(run):
    code, output = run("print('loading')\n" + ERROR, "--json")
    [problem] = json.loads(output)["problems"]
    assert code == 1
    assert (
        problem.items()
        >= {"code": "unknown-function", "severity": "error", "file": "lua/events/a.lua", "line": 3}.items()
    )
    assert run("", "--json") == (0, '{"problems": []}\n')


def test_exit_codes(run):
    assert run("") == (0, "No problems in 1 script and 0 quests.\n")
    assert run(WARNING)[0] == 0
    assert run(WARNING, "--strict")[0] == 1
    assert run(WARNING, "--strict", "--ignore", "no-giver,handler-global")[0] == 0
    assert run("x = = 1")[0] == 1
    assert run("", "--ignore", "syntax")[0] == 2


def test_a_folder_that_is_no_world_is_wrong_use(tmp_path, capsys):
    assert main(["--world", str(tmp_path), "check"]) == 2
    assert "not a world" in capsys.readouterr().err


def test_it_leaves_the_world_as_it_was(run, world):
    run(WARNING)
    assert [path.name for path in world.path.rglob("*") if path.is_file()] == ["a.lua"]


def test_explain(run):
    code, output = run("", "--explain", "typed-local")
    assert code == 0 and "local boolean ready = true" in output and "local ready = true" in output
    code, output = run("", "--explain", "typed-locl")
    assert code == 2 and "did you mean typed-local?" in output
    assert "typed-local" in [each["code"] for each in json.loads(run("", "--codes", "--json")[1])["codes"]]


def test_source_reaches_the_terminal_as_text_and_long_lines_are_cut(run):
    _, output = run(f"function F() print('{'a' * 5000}\x1b[2J[red]', nothing, '{'b' * 5000}') end")
    heading, source, mark, *_ = output.splitlines()
    assert "\x1b" not in output and "[red]" in source and len(source) < 140
    assert heading.startswith("lua/events/a.lua:1:") and source[mark.index("^") :].startswith("nothing")
