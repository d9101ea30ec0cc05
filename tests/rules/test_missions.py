import pytest
from rules.playing import (
    NPC,
    PELT,
    SWORD,
    goal,
    quest,
    said,
)

from questengine import (
    CallNpc,
    Click,
    Invoke,
)

EITHER = pytest.mark.parametrize("rows", [[], [quest(repeat="always")]], ids=["scripted", "table"])


@EITHER
def test_the_cycle_of_accept_event_and_hand_in(start, rows):
    lua = """
        function NPC_10_OnDefault(map, p)
            if not @IsHave(p) then
                @SetID(p, 1)
            elseif @GetItemID(p, @GetID(map, p)) == 300 then
                @Done(p, @GetID(p))
            end
        end
        function NPC_10_OnEvents(map, p) @Events(p, @GetID(map, p)) end
        function Event_1_Request(p) @SetItemID(p, 1, 300) end
    """
    game = start(*rows, lua=lua)
    game.ok(Click(1, NPC), Click(1, NPC), CallNpc(1, NPC, "OnEvents"))
    game.restart()
    assert (game.me.mission, game.me.items) == (1, {})
    game.ok(Click(1, NPC), Click(1, NPC), Click(1, NPC))
    assert (game.me.mission, game.me.quests[1].completions) == (1, 1)


@EITHER
def test_only_set_id_makes_a_quest_current(start, rows):
    game = start(*rows)
    assert game.ask("@Accept(1, 1), @IsHave(1), @GetID(1)") == [True, False, 0]
    assert game.ask("@SetID(1, 1), @SetID(1, 1), @SetID(1, 2), @GetID(1)") == [True, False, False, 1]
    assert list(game.me.quests) == [1]


@EITHER
@pytest.mark.parametrize("ending", ["Done", "Submit", "Abandon", "Fail"])
def test_any_ending_clears_the_mission_and_the_slot(start, rows, ending):
    game = start(*rows)
    game.lua(f"@SetID(1, 1) @SetItemID(1, 1, 300) @{ending}(1, 1)")
    assert game.ask("@IsHave(1), @SetItemID(1, 1, 5), @GetItemID(1, 1), @Done(1, 1)") == [
        False,
        False,
        0,
        False,
    ]
    assert game.ask("@SetID(1, 1), @GetItemID(1, 1)") == [True, 0]


def test_on_a_table_quest_they_obey_every_rule(start):
    rows = quest(reward_items=SWORD), quest(2, after=1, reward_choices="1|2")
    game = start(*rows, objectives=[goal("collect", PELT)], settings="bag_slots = 1")
    assert game.ask("@SetID(1, 2), @SetID(1, 1), @Done(1, 1)") == [False, True, False]
    assert game.ask("@GiveItem(1, 300, 2), @Done(1, 1), @CountItem(1, 300)") == [True, False, 2]
    assert game.ask("@TakeItem(1, 300), @Done(1, 1), @SetID(1, 1)") == [True, True, False]
    assert game.ask("@SetID(1, 2), @Done(1, 2)") == [True, False]
    assert game.me.items == {SWORD: 1}


def test_desc_and_error_store_and_send_the_text(start):
    game = start()
    reply = game.lua('@Desc(1, "土豆") @Desc(1, "土豆") @Error(1, "No.")')
    assert [(line.kind, line.text) for line in reply.messages] == [("desc", "土豆")] * 2 + [("error", "No.")]
    game.restart()
    assert game.me.desc == "No."


def test_an_event_runs_in_the_same_interaction(start):
    game = start(
        lua='function Event_1_Request(p) @GiveItem(p, 1) end function Event_2_Request() error("x") end'
    )
    game.refuses_lua("@Events(1, 1) @Events(1, 2)", "script_error")
    assert game.ask("@Events(1, 1), @CountItem(1, 1)") == [True, 1]


def test_an_unknown_player_or_event_answers_false_or_0_with_a_warning(start, caplog):
    calls = ["SetID(9, 1)", "IsHave(9)", "SetItemID(9, 1, 1)", "Done(9, 1)", "Events(9, 1)", "Events(1, 5)"]
    calls += ['Desc(9, "x")', 'Error(9, "x")', "GetID(9)", "GetID(0, 9)", "GetItemID(9, 1)"]
    game = start(lua="function F() return {\n" + ",\n".join(f"@{call}" for call in calls) + "} end")
    (answers,) = game.ok(Invoke("F")).values
    assert list(map(repr, answers)) == ["False"] * 8 + ["0"] * 3
    assert all(f"main.lua:{line}:" in caplog.text for line in range(2, 13))


def test_print_writes_to_the_log(start, caplog):
    caplog.set_level("INFO")
    assert said(start().lua('LuaFn_Mession_Print("完成了")')) == []
    assert "完成了" in caplog.text
