import pytest
from worlds import ROOT

from questengine.tools.bots import load_test
from questengine.tools.bots.timing import Spread

HUNT = """
quests = [
    {id = 1, name = "Hunt", givers = [10], requires = "level >= 5"},
    {id = 2, name = "Pelts", givers = [10], enders = [11], after = [1], reward_choices = ["7", "8"]},
]
objectives = [
    {quest = 1, key = "k", kind = "kill", targets = [9], count = 3},
    {quest = 2, key = "c", kind = "collect", targets = [5], count = 2, drop_from = [9], drop_chance = 50},
]
"""


def counts(load):
    return {each.name: (each.count, each.refused) for each in load.commands}


def test_bots_finish_a_chain_and_each_command_is_counted(world):
    world.write("data/t.toml", HUNT).write("questengine.toml", "[vars]\nlevel = 1")
    load = load_test(world.path, players=10, seconds=600, commands=1005)
    assert (load.hand_ins, load.verified, load.cycles) == (20, True, 1005)
    assert sum(count for name, (count, _) in counts(load).items() if name != "Tick") == 1005
    assert not world.db.exists()


def test_bots_play_the_sample_world_and_a_seed_repeats():
    first, second = (load_test(ROOT, 20, 600, 4000, seed=5) for _ in range(2))
    assert counts(first) == counts(second)
    assert (first.verified, first.script_errors) == (True, {})
    handlers = {each.name: each.file for each in first.handlers}
    assert handlers["Pedlar_Buy"] == "lua/npc/pedlar.lua"
    assert {"Quest_7_OnAccept", "NPC_1001_OnDefault"} <= handlers.keys()
    assert {"Click", "Choose", "Report", "Tick", "Ack"} <= counts(first).keys()


def test_time_passes_so_that_timers_fire(world):
    lua = "function NPC_1_OnDefault(m, p) Lua_Mession_StartTimer(p, 9, 2) end function Event_2_Request() end"
    load = load_test(world.write("lua/npc/a.lua", lua).path, 2, 600, 40)
    assert {each.name for each in load.handlers} == {"NPC_1_OnDefault", "Event_2_Request"}


def test_percentiles_are_samples_by_rank():
    assert Spread.of([number / 1000 for number in range(200, 0, -1)]) == Spread(100, 190, 198, 200)
    assert Spread.of([0.004]) == Spread(4, 4, 4, 4)


@pytest.mark.parametrize("words", [("--bots", "--players", 7), ("--bots", 7)])
def test_the_command_reports_script_errors(cli, world, words):
    world.write("lua/npc/a.lua", "function NPC_1_OnDefault() error('boom') end")
    result = cli("stress", *words, "--cycles", 50, "--json")
    assert (result.code, result.json["players"], result.json["cycles"]) == (1, 7, 50)
    assert list(result.json["script_errors"]) == ["lua/npc/a.lua:1: boom"]
    assert "NPC_1_OnDefault" in cli("stress", *words, "--cycles", 50).out


@pytest.mark.parametrize(
    "words",
    [("--bots",), ("--seconds", 1), ("7",), ("--bots", "--workers", 2), ("--bots", 3, "--players", 4)],
)
def test_wrong_use_and_an_empty_world_exit_with_2(cli, words):
    assert cli("stress", *words).code == 2
