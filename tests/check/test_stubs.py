import json
import shutil
import subprocess

import pytest
from lupa.lua54 import LuaRuntime
from worlds import ROOT

from questengine import ContentError, Registry
from questengine.tools.check import check_world, sandbox
from questengine.tools.stubs import WANTED, definitions, write_editor_files

LANGUAGE_SERVER = shutil.which("lua-language-server")


def settings_after(world, own):
    world.write(".luarc.json", own.encode())
    return write_editor_files(world.path, Registry.standard())[1].read_bytes().decode()


def test_the_definitions_are_lua_and_add_just_what_the_engine_adds():
    registry, lua = Registry.standard(), LuaRuntime()

    @registry.function("Game_Wait")
    def wait(until: int, end: str = "soon") -> bool:
        """Wait.

        Its parameters are Lua's keywords.
        """

    standard = set(lua.globals())
    lua.execute(definitions(registry))
    assert set(lua.globals()) - standard == {f.name for f in registry} | set(sandbox.provided()) - standard
    assert '---@param end_? string # "soon" if left out\n---@return boolean' in definitions(registry)


def test_the_engine_does_not_take_them_for_a_script(world):
    stubs, settings = write_editor_files(world.path, Registry.standard())
    assert stubs.is_file() and json.loads(settings.read_text(encoding="utf-8")) == WANTED
    assert check_world(world.path) == []


@pytest.mark.parametrize(
    "own",
    [
        '{"runtime.version": "LuaJIT"}',
        '{"runtime": {"version": "LuaJIT"}}',
        '{"Lua.runtime.version": "LuaJIT"}',
    ],
)
def test_a_designers_setting_wins_however_it_is_written(world, own):
    merged = json.loads(settings_after(world, own))
    assert merged == {key: WANTED[key] for key in WANTED if key != "runtime.version"} | json.loads(own)


def test_comments_survive_and_a_second_run_changes_nothing(world):
    own = '\r\n  // mine {\r\n  "diagnostics.globals": ["a//b",], /* too */\r\n}\r\n'
    merged = settings_after(world, "\ufeff// top {\r\n{" + own)
    assert merged.startswith("\ufeff// top {\r\n{\r\n") and merged.endswith(own) and "Lua 5.4" in merged
    assert settings_after(world, merged) == merged


def test_settings_that_are_not_json_are_left_alone(world):
    with pytest.raises(ContentError, match=r"\.luarc\.json:2"):
        settings_after(world, "{\n  oops\n}")
    assert (world.path / ".luarc.json").read_text(encoding="utf-8") == "{\n  oops\n}"


@pytest.mark.skipif(not LANGUAGE_SERVER, reason="lua-language-server is not installed")
def test_the_real_language_server_finds_mistakes_and_none_in_the_sample_world(world, tmp_path):
    shutil.copytree(ROOT / "lua", world.path / "lua", dirs_exist_ok=True)
    lua = """
        Lua_Mission_Done(1, 1)
        Lua_Mession_GiveItem(1, "300")
        Lua_Mession_GiveItem(1)
        print(os.time(), Lua_Mession_GetID(0, 1), Lua_Mession_GiveItem(1, 4 / 2))
    """
    write_editor_files(world.write("lua/npc/bad.lua", lua).path, Registry.standard())
    report = tmp_path / "report.json"
    options = {
        "check": world.path,
        "check_format": "json",
        "check_out_path": report,
        "logpath": tmp_path,
        "metapath": tmp_path,
    }
    subprocess.run(
        [LANGUAGE_SERVER, *(f"--{key}={value}" for key, value in options.items())], capture_output=True
    )
    [(file, problems)] = json.loads(report.read_text(encoding="utf-8")).items()
    assert file.endswith("bad.lua")
    assert sorted((problem["range"]["start"]["line"] + 1, problem["code"]) for problem in problems) == [
        (1, "undefined-global"),
        (2, "param-type-mismatch"),
        (3, "missing-parameter"),
        (4, "undefined-global"),
    ]
