import pytest
from rules.playing import (
    PELT,
    SWORD,
    WOLF,
    goal,
    labels,
    quest,
    said,
    undone,
)

from questengine import (
    Accept,
    Close,
    GiveItem,
    Report,
    SetVar,
    TakeItem,
)


def test_an_item_drops_only_while_it_is_needed(start):
    game = start(quest(), objectives=[goal("collect", PELT, 3, drop_from="101|102")])
    game.kill()
    game.ok(Accept(1, 1), Report(1, "kill", 102), Report(1, "kill", 103), Report(1, "use", WOLF))
    assert game.me.items == {PELT: 1}
    game.kill(50)
    game.kill()
    assert (game.me.items, game.state()) == ({PELT: 3}, "ready")
    game.ok(TakeItem(1, PELT), Report(1, "kill", WOLF))
    assert game.me.items == {PELT: 3}


def test_nothing_drops_for_a_stage_that_the_kill_has_just_opened(start):
    game = start(quest(), objectives=[goal("kill", WOLF), goal("collect", PELT, stage=2, drop_from=WOLF)])
    game.ok(Accept(1, 1))
    game.kill()
    assert game.me.items == {}
    game.kill()
    assert game.me.items == {PELT: 1}


@pytest.mark.parametrize(("reports", "kills"), [(2000, 1), (1, 2000)])
def test_drop_chance_is_a_percentage_of_kills(start, reports, kills):
    game = start(quest(), objectives=[goal("collect", PELT, 9999, drop_from=WOLF, drop_chance=25)])
    game.ok(Accept(1, 1), *[Report(1, "kill", WOLF, kills)] * reports)
    assert 430 < game.me.items[PELT] < 570


def test_one_full_bag_costs_nobody_a_kill(start):
    goals = [goal("kill", WOLF, 2), goal("collect", PELT, drop_from=WOLF)]
    game = start(quest(), objectives=goals, settings="bag_slots = 1", players=(1, 2))
    game.ok(Accept(1, 1), Accept(2, 1), GiveItem(1, SWORD))
    assert undone(game.kill(players=[1, 2])) == [(1, "bag_full")]
    assert game.progress() == {"kill": 1, "collect": 0}
    assert game.progress(player=2) == {"kill": 1, "collect": 1}


def test_a_report_moves_objectives_then_drops_then_triggers(start):
    game = start(
        quest(),
        objectives=[goal("kill", WOLF, 9), goal("collect", PELT, 9, drop_from=WOLF)],
        triggers=[{"kind": "kill", "event": 5}],
        lua="""function Event_5_Request(p, target, count)
            @Say(p, "{1} {2} {3} {4}", target, count, @GetProgress(p, 1, "kill"), @CountItem(p, 300))
        end""",
    )
    game.ok(Accept(1, 1))
    assert said(game.kill(2)) == ["101 2 2 2"]


def test_a_trigger_is_filtered_by_kind_targets_and_requires(start):
    game = start(
        triggers=[{"kind": "use", "event": 5, "targets": "7|8", "requires": "level > 1"}],
        lua='function Event_5_Request(p, target) @Say(p, "{1}", target) end',
    )
    assert said(game.ok(Report(1, "use", 7))) == []
    game.ok(SetVar(1, "level", 2))
    reports = [Report(1, "use", 8), Report(1, "use", 9), Report(1, "kill", 8)]
    assert [said(game.ok(report)) for report in reports] == [["8"], [], []]


def test_a_broken_trigger_is_undone_for_that_member_alone_and_logged(start, caplog):
    game = start(
        quest(),
        objectives=[goal("kill", WOLF)],
        triggers=[{"kind": "kill", "event": 5}],
        lua='function Event_5_Request(p) @AddVar(p, "gold", 1) assert(p ~= 1, "boom") end',
        players=(1, 2),
    )
    game.ok(Accept(1, 1))
    reply = game.kill(players=[1, 2])
    assert undone(reply) == [(1, "script_error")]
    assert "main.lua:1" in reply.failures[0].detail and "boom" in caplog.text
    assert (game.state(), game.me.vars, game.engine.player(2).vars) == ("ready", {}, {"gold": 1})


def test_a_trigger_that_sets_itself_off_is_stopped(start):
    lua = 'function Event_5_Request(p) @Report(p, "use", 7) @Report(p, "use", 7) end'
    game = start(triggers=[{"kind": "use", "event": 5}], lua=lua)
    assert undone(game.ok(Report(1, "use", 7))) == [(1, "limit")]


def test_a_refused_script_sets_off_no_trigger(start):
    game = start(
        triggers=[{"kind": "use", "event": 5}], lua="function Event_5_Request(p) @GiveItem(p, 1) end"
    )
    game.refuses_lua('@Report(1, "use", 7) @Refuse(1, "no")', "refused")
    game.ok(Close(1))
    assert game.me.items == {}


def test_a_talk_trigger_follows_a_click(start):
    lua = "function Event_5_Request(p, npc) @Say(p, npc) end"
    game = start(quest(), triggers=[{"kind": "talk", "event": 5}], lua=lua)
    reply = game.click()
    assert (said(reply), labels(reply)) == (["10"], ["Quest 1"])


def test_a_script_cannot_queue_triggers_without_bound(start):
    triggers = [{"kind": "use", "event": 5}]
    game = start(triggers=triggers, lua="function Event_5_Request() end", settings="[limits]\nchanges = 20")
    assert "[limits] changes" in game.refuses_lua('for _ = 1, 21 do @Report(1, "use", 7) end', "script_error")


def test_an_on_ready_gift_that_does_not_fit_costs_nobody_a_kill_and_is_given_later(start):
    lua = "function Quest_1_OnReady(p) @GiveItem(p, 300) end"
    game = start(quest(), objectives=[goal("kill", WOLF)], lua=lua, settings="bag_slots = 1", players=(1, 2))
    game.ok(Accept(1, 1), Accept(2, 1), GiveItem(1, SWORD))
    assert undone(game.kill(players=[1, 2])) == [(1, "bag_full")]
    assert (game.state(), game.engine.player(2).items) == ("ready", {PELT: 1})
    game.ok(TakeItem(1, SWORD), Report([1, 2], "kill", WOLF), Report([1, 2], "kill", WOLF))
    assert game.me.items == game.engine.player(2).items == {PELT: 1}


def test_a_broken_on_ready_fails_the_whole_report(start):
    lua = 'function Quest_1_OnReady(p) assert(p == 1, "boom") end'
    game = start(quest(), objectives=[goal("kill", WOLF)], lua=lua, players=(1, 2))
    game.ok(Accept(1, 1), Accept(2, 1))
    game.refuses(Report([1, 2], "kill", WOLF), "script_error")
