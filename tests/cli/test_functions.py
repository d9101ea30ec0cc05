import sys

import pytest
from worlds import ROOT

from questengine import Registry

PLUGIN = '''
    """The sky."""
    from questengine import Registry

    registry = Registry()

    @registry.function("Lua_Mession_Weather")
    def weather(map_id: int, hour: int = 12) -> str:
        """The weather on a map."""
        return ["rain"][map_id]
'''


@pytest.fixture
def plugin(world):
    world.write("sky_plugin.py", PLUGIN).write("questengine.toml", 'plugins = ["sky_plugin"]')
    yield
    sys.modules.pop("sky_plugin", None)


def test_the_reference_page_is_current(cli):
    page = (ROOT / "docs" / "functions.md").read_text(encoding="utf-8")
    assert cli("functions", "--markdown").out == page, "run `make docs`"


def test_every_function_is_listed(cli):
    listing = cli("functions").out
    assert all(function.signature in listing for function in Registry.standard())


@pytest.mark.parametrize(
    ("name", "count"),
    [("Lua_Mession_GiveItem", 1), ("giveitem", 1), ("LuaFn_Mession_Print", 1), ("items", 4)],
)
def test_one_function_or_family(cli, name, count):
    assert len(cli("functions", name, "--json").json) == count


def test_a_misspelt_name_gets_a_suggestion(cli):
    result = cli("functions", "GivItem")
    assert result.code == 1
    assert "did you mean GiveItem?" in result.err


def test_a_plugin_is_listed_and_stubbed(cli, world, plugin):
    assert cli("functions", "Weather").out.splitlines() == [
        "sky_plugin: The sky.",
        "  Lua_Mession_Weather(map_id, [hour]) -> string",
        "      The weather on a map.",
        "        map_id: integer",
        "        hour: integer = 12",
    ]
    assert cli("functions", "--stubs").code == 0
    assert "Lua_Mession_Weather" in (world.path / "types" / "questengine.lua").read_text(encoding="utf-8")


def test_a_plugin_that_raises_shows_no_python_traceback(cli, plugin):
    assert cli("execute", "return Lua_Mession_Weather(0)").out == '"rain"\n'
    result = cli("execute", "return Lua_Mession_Weather(1)")
    assert (result.code, result.err.count("IndexError")) == (1, 1)
    assert "most recent call" not in result.err
