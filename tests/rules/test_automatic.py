import pytest
from rules.playing import (
    DAY,
    PELT,
    SWORD,
    WOLF,
    goal,
    quest,
    undone,
)

from questengine import (
    Abandon,
    Accept,
    Close,
    ContentError,
    Fail,
    GiveItem,
    Report,
    SetVar,
    Submit,
    TakeItem,
    Tick,
)


def test_a_chain_of_automatic_quests_runs_after_the_command(start):
    game = start(
        quest(3, auto_accept=True, requires="level >= 2", auto_submit=True, reward_items=PELT),
        quest(2, auto_accept=True, requires="has(300)", auto_submit=True),
        quest(1, auto_accept=True, after=2),
    )
    assert game.me.quests == {}
    game.ok(SetVar(1, "level", 2))
    assert [game.state(number) for number in (3, 2, 1)] == ["done", "done", "ready"]


def test_a_new_player_gets_the_opening_quest(start):
    assert start(quest(auto_accept=True)).state() == "ready"


def test_each_is_tried_at_most_once_a_command(start):
    game = start(quest(auto_accept=True, auto_submit=True, repeat="always", reward_vars="gold*1"))
    game.ok(Close(1), Close(1))
    assert game.me.vars == {"gold": 3}
    game.refuses(TakeItem(1, PELT), "not_enough")


@pytest.mark.parametrize("ending", [Abandon, Fail])
def test_an_abandoned_or_failed_quest_is_not_accepted_again(start, ending):
    game = start(quest(auto_accept=True, repeat="always"))
    game.ok(ending(1, 1))
    game.restart()
    game.ok(Close(1))
    assert game.state() == "failed"
    game.ok(Accept(1, 1))


def test_a_refused_auto_submit_leaves_the_command_standing_and_is_tried_again(start):
    row = quest(auto_submit=True, reward_items=SWORD)
    game = start(row, objectives=[goal("kill", WOLF)], settings="bag_slots = 1")
    game.ok(GiveItem(1, PELT), Accept(1, 1))
    assert (undone(game.kill()), game.state()) == ([(1, "bag_full")], "ready")
    game.ok(TakeItem(1, PELT))
    assert (game.state(), game.me.items) == ("done", {SWORD: 1})


def test_a_broken_auto_accept_is_undone_alone(start):
    rows = (quest(number, auto_accept=True, requires="has(300)", start_items=number) for number in (1, 2))
    game = start(*rows, lua='function Quest_1_OnAccept() error("boom") end')
    assert undone(game.ok(GiveItem(1, PELT))) == [(1, "script_error")]
    assert (game.state(1), game.state(2), game.me.items) == (None, "ready", {2: 1, PELT: 1})


def test_a_broken_can_accept_is_reported_once(start):
    rows = (quest(number, auto_accept=True, requires="has(300)") for number in (1, 2))
    game = start(*rows, lua='function Quest_1_CanAccept() error("boom") end')
    assert undone(game.ok(GiveItem(1, PELT))) == [(1, "script_error")]


def test_a_daily_is_accepted_on_the_first_command_after_the_reset(start, clock):
    game = start(quest(auto_accept=True, repeat="daily"))
    game.ok(Submit(1, 1))
    clock.advance(DAY)
    assert game.state() == "done"
    game.kill()
    assert game.state() == "ready"


def test_it_waits_for_room_in_the_log_and_for_its_hook(start):
    lua = 'function Quest_2_CanAccept() return @GetWorldVar("open") == 1 end'
    game = start(quest(1, auto_accept=True), quest(2, auto_accept=True), settings="max_active = 1", lua=lua)
    game.ok(Submit(1, 1))
    assert game.state(2) is None
    game.lua('@SetWorldVar("open", 1)')
    game.ok(Close(1))
    assert game.state(2) == "ready"


def test_a_player_whom_a_script_or_timer_touches_is_tried_too(start):
    lua = "function Event_9_Request(p) @GiveItem(p, 300) end"
    game = start(quest(auto_accept=True, requires="has(300)"), lua=lua, players=(1, 2))
    game.lua("@GiveItem(1, 300) @StartTimer(2, 0, 9)")
    game.ok(Tick())
    assert game.state() == game.state(player=2) == "ready"


def test_a_huge_party_with_an_unknown_player_is_refused_at_once(start):
    game = start(quest(auto_accept=True))
    game.refuses(Report(range(1, 10**15), "kill", WOLF), "unknown_player")
    game.refuses(Report(range(1, 10**15), "kill", WOLF, request_id="a"), "bad_argument")


def test_auto_submit_with_reward_choices_is_a_content_error(start):
    with pytest.raises(ContentError, match="reward_choices"):
        start(quest(auto_submit=True, reward_choices="1|2"))


def test_giving_up_one_member_of_a_group_opens_the_next(start):
    game = start(quest(1, auto_accept=True, group="side"), quest(2, auto_accept=True, group="side"))
    game.ok(Close(1))
    assert (game.state(1), game.state(2)) == ("ready", None)
    game.ok(Abandon(1, 1))
    assert game.state(2) == "ready"
