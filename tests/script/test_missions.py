"""The original ten, driven the way the first scripts drove them: globals for locals, and all."""

import logging

import pytest

from questengine import CallNpc, Click, CreatePlayer, Execute

STEAM_ID = 76561198000000001

NPC = """
    NPC_1001_NAME = "菜园看守"
    function NPC_1001_OnDefault(map, who)
        busy = Lua_Mession_IsHave(who)
        if busy == true then
            quest = Lua_Mession_GetID(map, who)
            if Lua_Mession_GetItemID(who, quest) == 300 then Lua_Mession_Done(who, quest) end
        else
            Lua_Mession_SetID(who, 200001)
            Lua_Mession_Desc(who, "去挖一个土豆。")
        end
    end
    function NPC_1001_OnEvents(map, who)
        Lua_Mession_Events(who, Lua_Mession_GetID(who))
    end
    function Event_200001_Request(who) Lua_Mession_SetItemID(who, 200001, 300) end
"""


@pytest.mark.parametrize("player", [1, STEAM_ID, 2**63 - 1])
def test_a_quest_is_accepted_found_and_handed_in_across_restarts(world, player):
    reply = world.start(NPC, players=[player]).run(Click(player, 1001))
    assert [(m.player, m.kind, m.text) for m in reply.messages] == [(player, "desc", "去挖一个土豆。")]
    engine = world.restart()
    assert (engine.player(player).mission, engine.player(player).desc) == (200001, "去挖一个土豆。")
    assert engine.run(Click(player, 1001)).changes == []
    engine.run(CallNpc(player, 1001, "OnEvents"))
    assert world.restart().run(Click(player, 1001)).ok
    after = world.restart().player(player)
    assert (after.mission, after.quests[200001].state, after.quests[200001].completions) == (0, "done", 1)


def test_one_item_cannot_be_handed_in_twice(world):
    engine = world.start(NPC)
    engine.run_all([Click(1, 1001), CallNpc(1, 1001, "OnEvents"), *[Click(1, 1001)] * 5])
    assert engine.player(1).quests[200001].completions == 1


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        ("SetID(9, 1)", False),
        ("IsHave(9)", False),
        ("IsHave(0)", False),
        ("GetID(9)", 0),
        ("GetID(1, 9)", 0),
        ("SetItemID(9, 1, 1)", False),
        ("GetItemID(9, 1)", 0),
        ("Done(9, 1)", False),
        ("Events(9, 200001)", False),
        ("Events(0, 200001)", False),
        ("Events(1, 404)", False),
        ("Desc(9, 'x')", False),
        ("Error(9, 'x')", False),
    ],
)
def test_an_unknown_player_or_event_gets_an_answer_and_a_warning(world, caplog, call, answer):
    engine = world.start(NPC)
    with caplog.at_level(logging.WARNING):
        reply = engine.run(Execute(f"\nreturn Lua_Mession_{call}"))
    assert reply.values == [answer] and type(reply.values[0]) is type(answer)
    assert "Execute:2" in caplog.text


@pytest.mark.parametrize(
    "call",
    [
        "IsHave()",
        "IsHave(nil)",
        "IsHave('1')",
        "IsHave(true)",
        "IsHave(1.5)",
        "IsHave(1, 2)",
        "GetID(1, nil)",
        "GetID(1, 1, 1)",
        "Events(1)",
    ],
)
def test_a_wrong_type_or_count_is_a_script_error(world, call):
    reply = world.start(NPC).run(Execute(f"Lua_Mession_{call}"))
    assert reply.reason == "script_error"
    assert reply.detail.startswith(f"Execute:1: Lua_Mession_{call.partition('(')[0]}: ")


def test_a_whole_float_counts_as_an_integer_unless_it_may_be_rounded(world):
    engine = world.start(NPC, players=[1, 2**60])
    assert engine.run(
        Execute("return Lua_Mession_SetID(2/2, 400002/2), Lua_Mession_Events(1.0, 200001.0)")
    ).ok
    assert engine.player(1).quests[200001].item == 300
    assert engine.run(Execute("Lua_Mession_IsHave(2^60)")).reason == "script_error"


@pytest.mark.parametrize(
    "player", [0, -1, 2**63, 10**5000, 1.5, True, "1", None, [1], float("nan")], ids=type
)
def test_an_impossible_id_is_refused_alone(world, player):
    replies = world.start(NPC).run_all([CreatePlayer(player, "X"), Click(player, 1001), Click(1, 1001)])
    assert [reply.reason for reply in replies] == ["bad_argument", "bad_argument", None]
    assert "a player ID" in replies[0].detail


def test_unknown_and_duplicate_things_are_named(world):
    commands = [Click(2, 1001), Click(1, 7), CallNpc(1, 1001, "OnEvent"), CreatePlayer(1, "Again")]
    engine = world.start(NPC)
    replies = engine.run_all(commands)
    assert [r.reason for r in replies] == ["unknown_player", "unknown_npc", "unknown_hook", "player_exists"]
    assert "did you mean NPC_1001_OnEvents?" in replies[2].detail
    assert engine.player(1).name == "Player 1"


def test_a_script_sees_its_own_changes_to_the_mission(world):
    script = """
        local function look(p)
          Lua_Mession_Say(p, "{1} {2} {3} {4}", Lua_Mession_IsHave(p), Lua_Mession_GetID(p),
            Lua_Mession_GetItemID(p, 7), Lua_Mession_GetID(2))
        end
        function NPC_1_OnDefault(map, p)
          look(p) Lua_Mession_SetID(p, 7) look(p)
        end
        function NPC_1_OnSlot(map, p)
          look(p) Lua_Mession_SetItemID(p, 7, 300) look(p)
        end
        function NPC_1_OnFail(map, p)
          look(p) Lua_Mession_Fail(p, 7) look(p)
        end
    """
    replies = world.start(script, players=[1, 2]).run_all(
        [Click(1, 1), CallNpc(1, 1, "OnSlot"), CallNpc(1, 1, "OnFail")]
    )
    assert [[message.text for message in reply.messages] for reply in replies] == [
        ["false 0 0 0", "true 7 0 0"],
        ["true 7 0 0", "true 7 300 0"],
        ["true 7 300 0", "false 0 0 0"],
    ]
