import pytest
from rules.playing import (
    NPC,
    SWORD,
    WOLF,
    quest,
    said,
    undone,
)

from questengine import (
    Abandon,
    Accept,
    Close,
    Report,
    Submit,
    Tick,
)

ON_FAIL = 'function Quest_1_OnFail(p) @AddVar(p, "fails", 1) @Say(p, "Too late.") end\n'


def test_a_deadline_counts_offline_and_fails_a_ready_quest(start, clock):
    game = start(quest(time_limit="10m", reward_items=SWORD), lua=ON_FAIL)
    game.ok(Accept(1, 1))
    clock.advance(599)
    game.restart()
    assert (game.state(), game.engine.journal(1)[0].deadline) == ("ready", clock.now + 1)
    clock.advance(1)
    game.restart()
    reply = game.engine.run(Submit(1, 1))
    assert (reply.reason, said(reply)) == ("not_active", ["Too late."])
    game.restart()
    assert said(game.ok(Tick())) == []
    assert (game.state(), game.me.items, game.me.vars) == ("failed", {}, {"fails": 1})


def test_reads_show_an_overdue_deadline_and_store_nothing(start, clock):
    game = start(quest(time_limit="10m"), lua=ON_FAIL)
    game.ok(Accept(1, 1))
    clock.advance(600)
    assert (game.state(), game.engine.journal(1), game.engine.markers(1, [NPC])) == ("failed", [], {NPC: "!"})
    assert said(game.ok(Tick())) == ["Too late."]
    assert game.me.vars == {"fails": 1}


@pytest.mark.parametrize("command", [Tick(), Close(1), Report([1], "kill", WOLF)])
def test_the_quest_fails_even_if_on_fail_breaks(start, clock, command):
    game = start(quest(time_limit="1m"), lua='function Quest_OnFail(p) @GiveItem(p, 1) error("boom") end')
    game.ok(Accept(1, 1))
    clock.advance(60)
    assert undone(game.ok(command)) == [(1, "script_error")]
    clock.advance(-60)
    assert (game.state(), game.me.items) == ("failed", {})


def test_a_script_cannot_hand_in_anothers_overdue_quest(start, clock):
    game = start(quest(time_limit="1m"))
    game.ok(Accept(1, 1))
    clock.advance(60)
    assert game.ask("@CanSubmit(1, 1), @Done(1, 1), @GetState(1, 1)") == [False, False, "failed"]


def test_each_run_has_its_own_deadline(start, clock):
    game = start(quest(time_limit="1m"))
    game.ok(Accept(1, 1))
    clock.advance(50)
    game.ok(Abandon(1, 1), Accept(1, 1))
    clock.advance(59)
    game.ok(Tick(), Submit(1, 1))
    clock.advance(1)
    assert game.ok(Tick()).changes == []
