import pytest

from questengine.tools.scenarios.runner import run_scenario
from questengine.tools.scenarios.stage import Content

TABLES = """
npcs = [{ id = 1, name = "Old Miller" }, { id = 2, name = "Twin" }, { id = 3, name = "Twin" },
        { id = 4, name = "Seer" }, { id = 101, name = "Rat" }]
items = [{ id = 300, name = "Rat tail" }, { id = 301, name = "Mark 2" }, { id = 302, name = "Hat" }]
quests = [
  { id = 1, name = "<b>Rats</b>", givers = 1, reward_vars = "gold*10", reward_choices = "301|302" },
  { id = 2, name = "Hurry", givers = 1, time_limit = "10m", repeat = "daily" },
  { id = 3, name = "Tails", givers = 2 },
]
objectives = [
  { quest = 1, key = "rats", kind = "kill", targets = 101, count = 3 },
  { quest = 3, key = "t", kind = "collect", targets = 300, count = 999, drop_from = 101, drop_chance = 50 },
]
"""
SCRIPT = """
function NPC_4_OnDefault(map, p)
  Lua_Mession_Say(p, "It's map {1}.", map)
  Lua_Mession_Option(p, "Yes", "Tell", "first")
  Lua_Mession_Option(p, "Yes", "Tell", "second")
  Lua_Mession_Ask(p, "Give an answer now", "Tell")
  Lua_Mession_Option(p, "Break", "Break")
end
function NPC_4_OnPoke(map, p, what) Lua_Mession_Effect(p, "Poked", what, map) end
function Tell(map, p, what) Lua_Mession_Say(p, "You said {1}", what) end
function Break() error("oops") end
function Roll() return math.random(1000000) end
function Event_1_Request(p, every)
  Lua_Mession_AddVar(p, "beats", 1)
  Lua_Mession_StartTimer(p, every, 1, every)
end
function Event_2_Request(p) Lua_Mession_StartTimer(p, 5, 3) end
function Event_3_Request(p) Break() end
function Event_4_Request(p, ...)
  for _, label in ipairs({...}) do Lua_Mession_Option(p, "{1}", "Tell", label) end
end
"""


@pytest.fixture
def village(world):
    return world.write("data/tables.toml", TABLES).write("lua/npc/main.lua", SCRIPT)


@pytest.fixture
def run(village):
    """Runs a scenario's text, and gives where it failed, or None."""

    def run(text, restarts=False):
        village.write("scenarios/it.scenario", text)
        return run_scenario(Content(village.path), village.path / "scenarios/it.scenario", restarts).failure

    return run
