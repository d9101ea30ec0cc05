import pytest
from explore.planted import PLANTED

from questengine.tools.explore import explore

BREAKS = "function NPC_10_OnDefault(map, p)\n  error('boom')\nend"


def plant(world, name, mended=False):
    for file, text in zip(
        ("lua/npc/main.lua", "data/t.toml", "questengine.toml"), PLANTED[name].files(mended), strict=True
    ):
        world.write(file, text)


def test_json_lists_each_problem_with_a_scenario_that_test_replays(cli, world):
    world.write("lua/npc/main.lua", BREAKS)
    result = cli("explore", "--json")
    (problem,) = result.json["problems"]
    assert result.code == 1
    assert [problem[name] for name in ("code", "severity", "file", "line", "message")] == [
        *("script-error", "error", "lua/npc/main.lua", 2, "boom")
    ]
    replay = cli("test", problem["scenario"])
    assert replay.code == 1
    assert "lua/npc/main.lua:2: boom" in replay.out
    assert not world.db.exists()


def test_the_scenario_of_an_error_passes_once_it_is_mended(cli, world):
    plant(world, "error four choices deep")
    scenario = cli("explore", "--json").json["problems"][0]["scenario"]
    plant(world, "error four choices deep", mended=True)
    assert cli("test", scenario).code == 0


def test_a_quest_not_reached_is_a_warning_and_never_called_unreachable(cli, world):
    plant(world, "never offered")
    result = cli("explore")
    assert result.code == 0
    assert "quest 2 (B) was never offered" in result.out
    assert "Quests finished: 1 of 2" in result.out
    assert "unreachable" not in result.out
    assert cli("explore", "--strict").code == 1


def test_running_out_of_time_is_said_and_blames_no_quest(cli, world):
    plant(world, "never offered")
    assert "cut short: the time ran out" in cli("explore", "--seconds", 0).out
    report = cli("explore", "--seconds", 0, "--json").json
    assert (report["problems"], report["cut_short"], report["ended"]) == ([], True, "time")


def test_broken_content_is_a_problem(cli, world):
    world.write("lua/npc/main.lua", "function (")
    result = cli("explore", "--json")
    assert result.code == 1
    assert [each["code"] for each in result.json["problems"]] == ["syntax"]


@pytest.mark.parametrize("words", [("--seconds", -1), ("--seconds", "nan"), ("--world", "nowhere")])
def test_wrong_use_exits_with_2(cli, words):
    assert cli("explore", *words).code == 2


def test_only_its_own_unedited_files_are_replaced(cli, world):
    world.write("lua/npc/main.lua", BREAKS)
    own = world.write("findings/script-error-main-2.scenario", "click 10\n").path / "findings"
    cli("explore")
    edited = own / "script-error-main-2-2.scenario"
    edited.write_text(kept := edited.read_text("utf-8") + "# mine\n", "utf-8")
    cli("explore")
    assert len(list(own.iterdir())) == 3
    world.write("lua/npc/main.lua", "function NPC_10_OnDefault() end")
    cli("explore")
    assert sorted(path.read_text("utf-8") for path in own.iterdir()) == [kept, "click 10\n"]


def test_a_comment_silences_a_finding(found):
    assert found(BREAKS.replace("error('boom')", "error('boom') -- explore: ignore script-error")) == []


def test_an_endless_script_is_one_finding(found):
    (finding,) = found(
        "function NPC_10_OnDefault() while true do end end", settings="[limits]\ninstructions=9000"
    )
    assert (finding.problem.code, finding.problem.line) == ("script-error", 1)


def test_an_error_of_chance_names_its_dice_and_a_seed_repeats(found, world):
    (finding,) = found("function NPC_10_OnDefault(map, p) assert(math.random(40) > 1) end", seed=3)
    assert explore(world.path, 600, seed=3).findings == [finding]


def test_an_error_as_the_player_is_created_is_found(found):
    data = 'quests = [{id = 1, name = "Hi", auto_accept = true, givers = [10]}]'
    findings = found("function Quest_1_OnAccept() error('boom') end", data)
    assert [each.problem.code for each in findings] == ["script-error", "never-offered"]


def test_a_long_chain_is_finished_whatever_the_order_of_its_rows(world):
    rows = "".join(f"{n},Q{n},{n},{f'done({n - 1})' * (n > 1)}\n" for n in range(1100, 0, -1))
    result = explore(world.write("data/quests.csv", f"id,name,givers,requires\n{rows}").path, 600)
    assert (result.quests_finished, result.findings, result.ended) == (1100, [], "complete")
