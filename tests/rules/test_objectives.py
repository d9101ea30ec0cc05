from rules.playing import PELT, WOLF, goal, quest, said

from questengine import Abandon, Accept, Click, GiveItem, Report, Submit, TakeItem


def test_reports_count_for_any_target_and_stop_at_the_goal(start):
    game = start(quest(), objectives=[goal("kill", "101|102", 3)])
    game.kill()
    game.ok(Accept(1, 1), Report(1, "kill", 103), Report(1, "visit", 101), Report(1, "kill", 102))
    assert game.progress() == {"kill": 1}
    game.kill(2**63 - 1)
    assert game.progress() == {"kill": 3}
    assert game.kill().changes == []


def test_one_report_advances_every_matching_objective_of_every_quest(start):
    goals = [goal("kill", WOLF, 2, key="a"), goal("kill", WOLF, 5, key="b"), goal("kill", WOLF, 4, quest=2)]
    game = start(quest(1), quest(2), objectives=goals)
    game.ok(Accept(1, 1), Accept(1, 2))
    game.kill(3)
    assert (game.progress(1), game.progress(2)) == ({"a": 2, "b": 3}, {"kill": 3})


def test_a_report_counts_only_in_a_stage_that_was_open_before_it(start):
    goals = [goal("visit", 5), goal("kill", WOLF, key="a", stage=2), goal("kill", WOLF, key="b", stage=7)]
    game = start(quest(), objectives=goals)
    game.ok(Accept(1, 1), Report(1, "kill", WOLF), Report(1, "visit", 5))
    assert game.progress() == {"visit": 1, "a": 0, "b": 0}
    game.kill(9)
    assert game.progress() == {"visit": 1, "a": 1, "b": 0}
    game.kill()
    assert game.state() == "ready"


def test_a_stage_stays_open(start):
    game = start(quest(), objectives=[goal("collect", PELT), goal("kill", WOLF, stage=2)])
    game.ok(Accept(1, 1), GiveItem(1, PELT), TakeItem(1, PELT))
    game.restart()
    game.kill()
    assert (game.state(), game.progress()) == ("active", {"collect": 0, "kill": 1})


def test_an_optional_objective_holds_nothing_up_and_still_counts(start):
    game = start(quest(), objectives=[goal("use", 7, 2, optional=True), goal("kill", WOLF, stage=2)])
    game.ok(Accept(1, 1), Report(1, "kill", WOLF), Report(1, "use", 7))
    assert (game.state(), game.progress()) == ("ready", {"use": 1, "kill": 1})


def test_a_player_named_twice_counts_once(start):
    game = start(quest(), objectives=[goal("kill", WOLF, 5)], players=(1, 2))
    game.ok(Accept(1, 1), Accept(2, 1), Report([1, 2, 1, 1.0], "kill", WOLF))
    assert game.progress() == game.progress(player=2) == {"kill": 1}
    game.refuses(Report([1, 2, 3], "kill", WOLF), "unknown_player")


def test_a_new_run_starts_from_nothing(start):
    game = start(quest(repeat="always"), objectives=[goal("kill", WOLF, 2), goal("use", 7, stage=2)])
    game.ok(Accept(1, 1), Report(1, "kill", WOLF, 2), Abandon(1, 1), Accept(1, 1), Report(1, "use", 7))
    assert game.progress() == {"kill": 0, "use": 0}


def test_collect_is_what_the_bag_holds_now(start):
    game = start(quest(), objectives=[goal("collect", PELT, 2)])
    game.ok(GiveItem(1, PELT, 3), Accept(1, 1))
    assert (game.state(), game.progress()) == ("ready", {"collect": 2})
    game.ok(TakeItem(1, PELT))
    assert game.state() == "ready"
    game.ok(TakeItem(1, PELT), Report(1, "collect", PELT))
    assert (game.state(), game.progress()) == ("active", {"collect": 1})
    game.ok(GiveItem(1, PELT, 4), Submit(1, 1))
    assert game.me.items == {PELT: 3}


def test_two_objectives_on_one_item_need_the_sum(start):
    game = start(quest(), objectives=[goal("collect", PELT, 2, key="a"), goal("collect", PELT, 3, key="b")])
    game.ok(Accept(1, 1), GiveItem(1, PELT, 4))
    game.refuses(Submit(1, 1), "not_ready")
    game.ok(GiveItem(1, PELT), Submit(1, 1))
    assert game.me.items == {}


def test_an_objective_with_a_choice_leaves_the_item_that_another_needs(start):
    game = start(quest(), objectives=[goal("collect", "300|301", key="any"), goal("collect", 300)])
    game.ok(GiveItem(1, 300), GiveItem(1, 301))
    game.finish()
    assert game.me.items == {}


def test_one_item_cannot_be_handed_in_to_two_quests(start):
    game = start(quest(1), quest(2), objectives=[goal("collect", PELT), goal("collect", PELT, quest=2)])
    game.ok(GiveItem(1, PELT), Accept(1, 1), Accept(1, 2), Submit(1, 1))
    assert game.state(2) == "active"
    game.refuses(Submit(1, 2), "not_ready")


def test_on_ready_runs_once_a_run(start):
    lua = 'function Quest_1_OnReady(p) @AddVar(p, "ready", 1) end'
    game = start(quest(repeat="always"), objectives=[goal("collect", PELT)], lua=lua)
    game.ok(Accept(1, 1), GiveItem(1, PELT), TakeItem(1, PELT))
    game.restart()
    game.ok(GiveItem(1, PELT, 2))
    assert game.me.vars == {"ready": 1}
    game.ok(Submit(1, 1), Accept(1, 1))
    assert game.me.vars == {"ready": 2}


def test_talk_is_met_before_the_npcs_script_runs(start):
    lua = "function NPC_11_OnDefault(map, p) @Say(p, @GetState(p, 1)) end"
    game = start(quest(), objectives=[goal("talk", 11)], lua=lua)
    game.ok(Accept(1, 1))
    assert said(game.click(11)) == ["ready"]


def test_talk_is_undone_with_a_click_that_is_refused(start):
    lua = 'function NPC_11_OnDefault(map, p) @Refuse(p, "Busy.") end'
    game = start(quest(), objectives=[goal("talk", 11)], lua=lua)
    game.ok(Accept(1, 1))
    assert game.refuses(Click(1, 11), "refused") == "Busy."
