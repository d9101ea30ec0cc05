from runpy import run_path

from worlds import ROOT

generate = run_path(str(ROOT / "benchmarks" / "generate.py"))["generate"]
play = run_path(str(ROOT / "benchmarks" / "bot.py"))["play"]


def test_the_bot_finishes_a_generated_world_and_is_paid_what_the_tables_say(tmp_path):
    audit = play(generate(tmp_path, quests=50))
    assert (audit.finished, audit.differences) == (50, [])
    assert audit.player.vars["gold"] and audit.player.items
    assert not (tmp_path / "db").exists()


def test_the_bot_notices_a_wrong_payment_and_a_quest_out_of_reach(world):
    generate(world.path, quests=3)
    world.write("lua/npc/a.lua", 'function Quest_1001_OnSubmit(p) Lua_Mession_AddVar(p, "gold", 1) end')
    world.write("data/quests_extra.csv", "id,name,givers,requires\n9,Never,5,has(1)\n")
    assert [line.split()[:2] for line in play(world.path).differences] == [
        ["quest", "9"],
        ["variable", "gold:"],
    ]
