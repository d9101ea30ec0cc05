import pytest
from rules.playing import (
    NPC,
    PELT,
    WOLF,
    goal,
    labels,
    quest,
    said,
)

from questengine import (
    Accept,
    Choose,
    Click,
    Close,
    CreatePlayer,
    DeletePlayer,
    Execute,
    GiveItem,
    SetVar,
    TakeItem,
)

SHOP = """
    function NPC_11_OnDefault(map, p)
        @Say(p, "Map {1}, NPC {2}.", map, @GetNpc(p))
        @Option(p, "Buy", "Buy", 400, {price = 5})
        @Ask(p, "Riddle", "Answer", "echo")
        @OfferQuests(p)
    end
    function Buy(map, p, item, terms)
        @GiveItem(p, item)
        @SpendVar(p, "gold", terms.price)
        @Say(p, "Map {1}, NPC {2}.", map, @GetNpc(p))
    end
    function Answer(map, p, text, right) @Say(p, "{1}: {2}", text, text == right) end
"""


def test_an_npc_with_no_script_leads_through_the_pages(start):
    row = quest(
        enders=11,
        accept_talk="Hello, {name}.|Will you?",
        accept_reply="Go on|I will",
        complete_talk="Well done.",
        complete_reply="Thanks",
        reward_choices="400|401*2",
    )
    game = start(row, npcs=[{"id": 10, "name": "Ann", "talk": "Fine day."}, {"id": 11, "name": "Bo"}])
    assert labels(game.click(11)) == []
    steps = [game.click(), game.pick("Quest 1"), game.pick("Go on")]
    assert game.state() is None
    steps += [game.pick("I will"), game.click(), game.click(11), game.pick("Hand in: Quest 1")]
    steps += [game.pick("Thanks"), game.pick("item 401 x2")]
    assert [(said(reply), labels(reply)) for reply in steps] == [
        (["Fine day."], ["Quest 1"]),
        (["Hello, Player 1."], ["Go on"]),
        (["Will you?"], ["I will"]),
        ([], []),
        (["Fine day."], []),
        ([], ["Hand in: Quest 1"]),
        (["Well done."], ["Thanks"]),
        (["Choose your reward."], ["item 400", "item 401 x2"]),
        ([], []),
    ]
    assert (game.state(), game.me.items) == ("done", {401: 2})


def test_the_menu_lists_only_what_can_be_taken_or_handed_in(start):
    rows = quest(1), quest(2, after=1), quest(3), quest(4), quest(5, givers="9|10")
    game = start(*rows, objectives=[goal("kill", WOLF)], lua="function Quest_4_CanAccept() return false end")
    game.ok(Accept(1, 1), Accept(1, 3))
    assert labels(game.click()) == ["Hand in: Quest 3", "Quest 5"]


def test_a_scripts_menu_outlives_a_restart_or_reload_and_a_refusal(start, edit):
    game = start(quest(givers=11), lua=SHOP)
    reply = game.ok(Click(1, 11, map=3))
    assert (said(reply), labels(reply)) == (["Map 3, NPC 11."], ["Buy", "Riddle", "Quest 1"])
    edit(game)
    buy = Choose(1, reply.options[0].id)
    game.refuses(buy, "not_enough")
    game.refuses(Click(1, 999), "unknown_npc")
    assert said(game.ok(SetVar(1, "gold", 20), buy)) == ["Map 3, NPC 11."]
    game.refuses(buy, "stale_option")
    assert (game.me.items, game.me.vars) == ({400: 1}, {"gold": 15})


def test_a_question_needs_a_text(start):
    game = start(lua=SHOP)
    game.click(11)
    game.refuses(game.choosing("Riddle"), "text_needed")
    assert said(game.pick("Riddle", "echo")) == ["echo: true"]


def test_an_options_id_never_recurs_or_works_for_another_player(start):
    game = start(quest(), players=(1, 2))
    seen = [game.click(), game.ok(Click(2, NPC)), game.click()]
    game.restart()
    seen += [game.click(), game.ok(DeletePlayer(1), CreatePlayer(1, "Bo"), Click(1, NPC))]
    ids = [reply.options[0].id for reply in seen]
    assert len(set(ids)) == 5
    for old in ids[:-1]:
        game.refuses(Choose(1, old), "stale_option")


@pytest.mark.parametrize("leave", [Close(1), Click(1, 12), Execute("Lua_Mession_Close(1)")])
def test_leaving_or_another_click_ends_the_menu(start, leave):
    game = start(quest(), lua="function NPC_12_OnDefault() end")
    option = game.click().options[0]
    game.ok(leave)
    game.refuses(Choose(1, option.id), "stale_option")


def test_a_player_never_names_a_function(start):
    game = start(lua=SHOP)
    game.click(11)
    game.refuses(Choose(1, "Buy"), "stale_option")
    assert "did you mean Buy" in game.refuses_lua('@Option(1, "x", "Buyy")', "script_error")


def test_every_rule_is_checked_again_when_an_option_is_picked(start):
    game = start(quest(requires="level == 0"), objectives=[goal("collect", PELT)])
    game.ok(GiveItem(1, PELT), Click(1, NPC), SetVar(1, "level", 1))
    game.refuses(game.choosing("Quest 1"), "not_available")
    game.ok(SetVar(1, "level", 0), game.choosing("Quest 1"), Click(1, NPC), TakeItem(1, PELT))
    game.refuses(game.choosing("Hand in: Quest 1"), "not_ready")


@pytest.mark.parametrize("quests", [[], [quest(givers=12)]])
def test_an_option_whose_target_is_gone_is_stale(start, edit, quests):
    game = start(quest(givers=11), lua=SHOP)
    game.click(11)
    edit(game, quests=quests, lua="")
    game.refuses(game.choosing("Buy"), "stale_option")
    game.refuses(game.choosing("Quest 1"), "stale_option")


def test_a_reward_that_is_no_longer_offered_is_stale(start, edit):
    game = start(quest(reward_choices="400|401"))
    game.ok(Accept(1, 1), Click(1, NPC))
    game.pick("Hand in: Quest 1")
    edit(game, quests=[quest(reward_choices="402|401")])
    game.refuses(game.choosing("item 400"), "stale_option")
    game.pick("item 401")
    assert game.me.items == {401: 1}


def test_scripts_read_the_tables_but_cannot_change_them(start):
    npcs = [{"id": 10, "name": "Ann", "talk": "A|B"}]
    game = start(quest(accept_talk="Go."), npcs=npcs, lua='NPC_10_NAME = "安"')
    assert game.ask("NPCQuest[10].accepts[1], NPCQuest[10].completes[1], QuestData[2]") == [1, 1, None]
    assert game.ask("QuestData[1].acceptTalk[1], NpcDefaultTalk[10].DefaultTalk[2]") == ["Go.", "B"]
    assert game.engine.npc_name(10) == "安"
    game.refuses_lua('QuestData[1].name = "x"', "script_error")
    assert {said(game.click())[0] for _ in range(20)} == {"A", "B"}


def test_an_endless_menu_is_a_script_error(start):
    endless = 'while true do @Option(1, "x", "Buy") end'
    assert "1,000 options" in start(lua=SHOP).refuses_lua(endless, "script_error")
