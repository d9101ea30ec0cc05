import io

import pytest

from questengine import Execute

ECHO = """
    function Echo(...) return ... end
    function NPC_7_OnDefault(map, p)
      Lua_Mession_Say(p, "<b>Map</b> {1}", map)
      Lua_Mession_Ask(p, "Password?", "Heard")
    end
    function Heard(map, p, text) Lua_Mession_SetVar(p, "heard", text) end
    function NPC_7_OnGift(map, p, item, n) Lua_Mession_GiveItem(p, item, n) end
    function Event_5_Request(p, to) Lua_Mession_Effect(p, "teleport", to) end
    function Event_6_Request(p) error("the bell broke") end
"""


@pytest.fixture
def scripted(starter, world):
    world.write("lua/npc/echo.lua", ECHO)
    return starter


def shown(cli, player=1):
    return cli("player", "show", player, "--json").json


def test_a_scripted_quest_from_accepting_to_handing_in(starter):
    assert "quest 200001: accepted" in starter("click", 1, 1001).out
    assert "its item is Potato (300)" in starter("call-npc", 1, 1001, "OnEvents").out
    assert "quest 200001: handed in" in starter("click", 1, 1001).out
    assert shown(starter)["quests"]["200001"]["completions"] == 1


def test_a_table_quest_through_menus_by_number_and_by_id(starter):
    assert starter("click", 1, 1003).out == "Miller: Mind the sacks.\n  1. Rats in the mill\n"
    (option,) = starter("choose", 1, 1, "--json").json["options"]
    assert f"1. Accept  [{option['id']}]" in starter("menu", 1).out
    assert starter("choose", 1, option["id"]).out == "* Rats in the mill (1): accepted\n"
    assert "rats 2/3" in starter("report", 1, "kill", 101, 2).out
    assert "ready to hand in" in starter("report", 1, "kill", 101).out
    assert "gold = 10 (was 0)" in starter("submit", 1, 1).out


@pytest.mark.parametrize("number", [0, 2, -1])
def test_a_number_outside_the_menu_leaves_it_open(starter, number):
    starter("click", 1, 1003)
    result = starter("choose", 1, number)
    assert result.code == 1
    assert "from 1 to 1" in result.err
    assert len(starter("menu", 1, "--json").json) == 1
    assert starter("close", 1).out == "ok\n"
    assert "no open menu" in starter("choose", 1, 1).err


def test_an_answer_stays_text(scripted):
    assert "Map 3" in scripted("click", 1, 7, "--map", 3).out
    assert scripted("choose", 1, 1, "12").code == 0
    assert shown(scripted)["vars"]["heard"] == "12"


@pytest.mark.parametrize(("verb", "told"), [("abandon", "abandoned"), ("fail", "failed")])
def test_ending_a_quest(starter, verb, told):
    starter("accept", 1, 1)
    assert f"Rats in the mill (1): {told}" in starter(verb, 1, 1).out


def test_a_report_for_a_party_says_whose_progress_it_is(starter):
    starter("player", "create", 76561198000000001, "Bo")
    starter("accept", 1, 1)
    starter("accept", 76561198000000001, 1)
    assert starter("report", "1,76561198000000001", "kill", 101).out.splitlines() == [
        "* player 1: Rats in the mill (1): rats 1/3",
        "* player 76561198000000001: Rats in the mill (1): rats 1/3",
    ]


def test_items(scripted):
    assert scripted("give-item", 1, 302).out == "* gained 1 x Bread (302), now 1\n"
    scripted("call-npc", 1, 7, "OnGift", 302, 4)
    assert scripted("take-item", 1, 302, 2).out == "* lost 2 x Bread (302), now 3\n"
    refused = scripted("take-item", 1, 302, 4)
    assert (refused.code, refused.out) == (1, "")
    assert refused.err.startswith("refused")


def test_a_request_id_makes_a_retry_safe(starter):
    first, again = (starter("give-item", 1, 302, "--request-id", "a") for _ in range(2))
    assert first == again
    assert shown(starter)["items"] == {"302": 1}
    assert starter("choose", 1, 1, "--request-id", "b").code == 2


def test_values_cross_both_ways(scripted):
    words = ["-5", "-1.5e3", "true", "nil", '{"300": [1]}', "007"]
    assert scripted("invoke", "Echo", *words).out == '-5, -1500, true, nil, {"300": [1]}, "007"\n'
    assert scripted("invoke", "Echo", "--json", "--", "-x").json["values"] == ["-x"]
    scripted("set-var", 1, "honour", -5, "--request-id", "-x")
    assert shown(scripted)["vars"]["honour"] == -5


def test_code_from_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO('return "自由"'.encode("utf-8-sig"))))
    assert cli("execute", "-", "--json").json["values"] == ["自由"]


def test_effects_wait_in_the_outbox_until_acknowledged(scripted):
    assert 'effect 1: teleport("mill")' in scripted("fire", 1, 5, "mill").out
    scripted("fire", 1, 5, 2)
    assert scripted("ack", 1).code == 0
    assert scripted("outbox").out == "2  player 1  teleport(2)\n"


def test_a_script_error_shows_once(scripted):
    result = scripted("fire", 1, 6)
    assert (result.code, result.out, result.err.count("the bell broke")) == (1, "", 1)
    assert "lua/npc/echo.lua:9" in result.err
    as_json = scripted("fire", 1, 6, "--json")
    assert (as_json.json["reason"], as_json.err) == ("script_error", "")


def test_a_broken_timer_shows_once(scripted, world):
    world.open().run(Execute("Lua_Mession_StartTimer(1, 5, 6)"))
    assert "event 6 at 2024-01-01 12:00:05 UTC" in scripted("player", "show", 1).out
    result = scripted("tick")
    assert (result.out + result.err).count("the bell broke") == 1


def test_print_warnings_and_the_trace_keep_out_of_json(cli):
    result = cli("execute", "print('hi') return Lua_Mession_IsHave(9)", "--json", "--trace")
    assert result.json["values"] == [False]
    assert {
        "hi",
        "warning: Execute:1: Lua_Mession_IsHave: there is no player 9",
        "Execute:1: Lua_Mession_IsHave(9) -> false",
    } <= set(result.err.splitlines())
