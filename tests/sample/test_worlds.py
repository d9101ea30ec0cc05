"""The sample world and the starter are for copying from, so they must be faultless."""

import json

import pytest
from worlds import ROOT

from questengine import CallNpc, Click, CreatePlayer, Engine, Observer
from questengine.cli import main

each_world = pytest.mark.parametrize(
    "folder", [ROOT, ROOT / "questengine" / "starter"], ids=["sample", "starter"]
)


@pytest.fixture
def printed(capsys):
    def run(folder, *words):
        code = main(["--world", str(folder), *words, "--json"])
        out = capsys.readouterr().out
        assert code == 0, out
        return json.loads(out)

    return run


@each_world
def test_the_scenarios_reach_every_line_and_finish_every_quest(folder, printed):
    coverage = printed(folder, "test", "--coverage")["coverage"]
    assert {script["file"]: script["missed"] for script in coverage["scripts"] if script["missed"]} == {}
    assert coverage["missed_quests"] == []
    assert coverage["lines"] and coverage["quests"]


@each_world
def test_the_scenarios_pass_with_a_restart_after_each_step(folder, printed):
    assert printed(folder, "test", "--restart")["passed"] == len(list(folder.glob("scenarios/*.scenario")))


@each_world
def test_check_finds_nothing(folder, printed):
    assert printed(folder, "check")["problems"] == []


@each_world
def test_the_cycle_that_stress_times_makes_no_extra_calls(folder):
    calls = []
    with Engine(folder, ":memory:", observer=Observer(on_call=calls.append)) as engine:
        engine.run_all([CreatePlayer(1, "Ada"), Click(1, 1001), CallNpc(1, 1001, "OnEvents"), Click(1, 1001)])
        assert {quest: entry.completions for quest, entry in engine.player(1).quests.items()} == {200001: 1}
    assert [call.function.removeprefix("Lua_Mession_") for call in calls] == [
        *("IsHave", "SetID", "Desc"),
        *("GetID", "Events", "SetItemID"),
        *("IsHave", "GetID", "GetItemID", "Done"),
    ]
