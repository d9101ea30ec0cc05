import pytest
from rules.playing import (
    PELT,
    goal,
    item,
    quest,
    said,
    undone,
)

from questengine import (
    Abandon,
    Accept,
    Fail,
    GiveItem,
    Report,
    Submit,
    TakeItem,
    Tick,
)

ENDINGS = pytest.mark.parametrize("ending", [Submit, Abandon, Fail])


@ENDINGS
def test_any_ending_removes_the_timers_started_in_the_runs_hooks(start, clock, ending):
    lua = """
        function Quest_1_OnAccept(p) @StartTimer(p, 5, 9, "accept") end
        function Quest_1_OnReady(p) @StartTimer(p, 5, 9, "ready") end
        function Event_9_Request(p, word) @Say(p, word) end
    """
    game = start(quest(), lua=lua)
    game.ok(Accept(1, 1))
    game.lua('@StartTimer(1, 5, 9, "other")')
    game.restart()
    game.ok(ending(1, 1))
    clock.advance(5)
    assert said(game.ok(Tick())) == ["other"]


@ENDINGS
def test_any_ending_removes_flagged_targets_and_start_items(start, ending):
    game = start(
        quest(start_items=301),
        objectives=[goal("collect", PELT), goal("kill", 302, optional=True)],
        items=[item(300, True), item(301, True), item(302, True)],
    )
    game.ok(Accept(1, 1), GiveItem(1, 300, 5), GiveItem(1, 301), GiveItem(1, 302), ending(1, 1))
    assert game.me.items == {302: 1}


@ENDINGS
def test_a_flagged_item_stays_while_another_active_quest_needs_it(start, ending):
    goals = [goal("collect", PELT), goal("collect", PELT, quest=2)]
    game = start(quest(1), quest(2), objectives=goals, items=[item(PELT, True)])
    game.ok(Accept(1, 1), Accept(1, 2), GiveItem(1, PELT, 3), ending(1, 1))
    assert game.me.items == {PELT: 2 if ending is Submit else 3}
    game.ok(ending(1, 2))
    assert game.me.items == {}


@pytest.mark.parametrize(("ending", "left"), [(Submit, 7), (Abandon, 5), (Fail, 5)])
def test_giving_up_takes_back_the_start_items_and_never_more(start, ending, left):
    game = start(quest(start_items="300*2"))
    game.ok(GiveItem(1, PELT, 5), Accept(1, 1), ending(1, 1))
    assert game.me.items == {PELT: left}


def test_start_items_cannot_be_farmed(start):
    game = start(quest(start_items="300*3"))
    game.ok(Accept(1, 1), TakeItem(1, PELT, 2), Abandon(1, 1))
    game.restart()
    game.ok(Accept(1, 1), Fail(1, 1), Accept(1, 1))
    assert game.me.items == {PELT: 1}
    game.ok(TakeItem(1, PELT), Abandon(1, 1), Accept(1, 1))
    assert game.me.items == {}


def test_taking_start_items_back_unreadies_another_quest(start):
    game = start(quest(start_items=PELT), quest(2), objectives=[goal("collect", PELT, quest=2)])
    game.ok(Accept(1, 2), Accept(1, 1))
    assert game.state(2) == "ready"
    game.ok(Abandon(1, 1))
    assert game.state(2) == "active"


def test_can_abandon_forbids_abandoning_but_not_failing(start):
    game = start(quest(can_abandon=False))
    game.refuses(Abandon(1, 1), "not_active")
    game.refuses(Fail(1, 1), "not_active")
    game.ok(Accept(1, 1))
    game.refuses(Abandon(1, 1), "cannot_abandon")
    game.ok(Fail(1, 1))
    assert game.state() == "failed"


def test_fail_on_matches_a_kind_and_target_even_if_on_fail_breaks(start):
    lua = 'function Quest_OnFail() error("boom") end'
    game = start(quest(1, fail_on="died*5"), quest(2, fail_on="died"), lua=lua)
    game.ok(Accept(1, 1), Accept(1, 2), Report(1, "kill", 5), Report(1, "died", 6))
    assert (game.state(1), game.state(2)) == ("ready", "failed")
    assert undone(game.ok(Accept(1, 2), Report(1, "died", 5))) == [(1, "script_error")] * 2
    assert (game.state(1), game.state(2)) == ("failed", "failed")
