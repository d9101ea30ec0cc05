import pytest
from rules.playing import (
    HOUR,
    PELT,
    SWORD,
    WOLF,
    goal,
    quest,
    said,
)

from questengine import (
    Accept,
    Close,
    ContentError,
    GiveItem,
    Report,
    Submit,
    Tick,
)


def test_progress_follows_its_key_and_readiness_is_recomputed(start, edit):
    game = start(quest(), objectives=[goal("kill", WOLF, 5), goal("use", 7)])
    game.ok(Accept(1, 1), Report(1, "kill", WOLF, 3), Report(1, "use", 7))
    edit(game, objectives=[goal("use", 7), goal("kill", 102, 2)])
    assert (game.state(), game.ask("@GetState(1, 1)")) == ("ready", ["ready"])
    game.kill(target=102)
    edit(game, objectives=[goal("use", 7), goal("kill", WOLF, 4)])
    assert (game.state(), game.progress()) == ("active", {"kill": 3, "use": 1})
    game.refuses_lua("@Submit(1, 1)", "not_ready")
    game.refuses(Submit(1, 1), "not_ready")


def test_a_changed_collection_is_counted_afresh(start, edit):
    game = start(quest(), objectives=[goal("collect", PELT)])
    game.ok(GiveItem(1, PELT), GiveItem(1, SWORD), Accept(1, 1))
    edit(game, objectives=[goal("collect", SWORD, 2)])
    assert game.ask('@GetProgress(1, 1, "collect"), @GetState(1, 1)') == [1, "active"]
    game.ok(GiveItem(1, SWORD), Submit(1, 1))
    assert game.me.items == {PELT: 1}


def test_the_progress_of_a_vanished_key_is_whole_when_it_returns(start, edit):
    goals = [goal("kill", WOLF, 5), goal("use", 7, 2)]
    game = start(quest(), objectives=goals)
    game.ok(Accept(1, 1), Report(1, "kill", WOLF, 3))
    edit(game, objectives=goals[1:])
    game.ok(Report(1, "use", 7), Report(1, "kill", WOLF))
    edit(game, objectives=goals)
    assert game.progress() == {"kill": 3, "use": 1}


def test_a_run_without_its_row_has_no_slot_deadline_or_hand_in(start, clock, edit):
    row = quest(time_limit="1m", reward_items=SWORD)
    game = start(row, quest(2), settings="max_active = 1")
    game.lua("@SetID(1, 1)")
    edit(game, quests=[quest(2)])
    clock.advance(HOUR)
    assert game.ok(Tick()).changes == []
    assert (game.engine.journal(1), game.me.mission) == ([], 0)
    assert game.ask("@Done(1, 1), @SetID(1, 1), @CanAccept(1, 1)") == [False] * 3
    game.refuses(Submit(1, 1), "unknown_quest")
    game.finish(2)
    assert game.state() == "ready"


def test_a_dormant_run_is_whole_when_its_row_returns(start, edit):
    lua = (
        'function Event_9_Request(p) @Say(p, "ring") end function Quest_OnAccept(p) @StartTimer(p, 0, 9) end'
    )
    tables = {"quests": [quest(start_items=PELT)], "objectives": [goal("kill", WOLF, 5)]}
    game = start(lua=lua, **tables)
    game.lua('@SetID(1, 1) @SetItemID(1, 1, 8) @Report(1, "kill", 101, 3)')
    before = game.me
    edit(game, quests=[], objectives=[])
    assert said(game.ok(Report(1, "kill", WOLF), Tick())) == []
    edit(game, **tables)
    assert game.me == before
    assert said(game.ok(Tick())) == ["ring"]


def test_a_mission_taken_while_another_lay_dormant_stays_current(start, edit):
    game = start(quest())
    game.lua("@SetID(1, 1)")
    edit(game, quests=[])
    game.lua("@SetID(1, 50)")
    edit(game, quests=[quest()])
    game.ok(Submit(1, 1))
    assert game.me.mission == 50


def test_hand_ins_are_remembered_while_the_row_is_gone(start, edit):
    game = start(quest())
    game.finish()
    edit(game, quests=[])
    game.lua("@Accept(1, 1) @Submit(1, 1)")
    edit(game, quests=[quest()])
    game.refuses(Accept(1, 1), "not_available")


def test_an_edit_can_set_off_the_automatic_rules(start, edit):
    game = start(quest(), objectives=[goal("kill", WOLF)])
    game.ok(Accept(1, 1))
    edit(game, quests=[quest(auto_submit=True), quest(2, auto_accept=True, after=1)], objectives=[])
    game.ok(Close(1))
    assert (game.state(1), game.state(2)) == ("done", "ready")


def test_a_timer_waits_for_its_event_to_return(start, edit):
    lua = 'function Event_9_Request(p) @Say(p, "ring") end'
    game = start(lua=lua)
    game.lua("@StartTimer(1, 0, 9)")
    edit(game, lua="")
    game.ok(Tick())
    edit(game, lua=lua)
    assert said(game.ok(Tick())) == ["ring"]


def test_a_broken_reload_keeps_all_of_the_old_content(start):
    game = start(quest(reward_vars="gold*1"))
    game.rewrite(quests=[quest(reward_vars="gold*2")], lua="function (")
    with pytest.raises(ContentError, match=r"main\.lua"):
        game.reload()
    game.finish()
    assert game.me.vars == {"gold": 1}
