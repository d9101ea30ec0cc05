from rules.playing import HOUR, quest, said, undone

from questengine import Accept, Close, CreatePlayer, DeletePlayer, Fire, Tick

SPEAK = 'function Event_9_Request(p, ...) @Say(p, "{1}", ...) end\n'


def test_timers_fire_once_in_order_of_time_across_a_restart(start, clock):
    game = start(lua=SPEAK, players=(1, 2))
    game.lua('@StartTimer(1, 30, 9, "c") @StartTimer(2, 20, 9, "b") @StartTimer(1, 9.5, 9, "a")')
    clock.advance(9)
    assert said(game.ok(Tick())) == []
    game.restart()
    clock.advance(21)
    assert said(game.ok(Close(1))) == []
    assert [(line.player, line.text) for line in game.ok(Tick()).messages] == [(1, "a"), (2, "b"), (1, "c")]
    game.restart()
    assert said(game.ok(Tick())) == []


def test_a_timer_keeps_its_arguments(start):
    game = start(lua='function Event_9_Request(p, ...) @Effect(p, "got", ...) end')
    game.lua('@StartTimer(1, 0, 9, nil, {1, {a = true}}, "狼", 0.5, math.maxinteger)')
    game.restart()
    assert game.ok(Tick()).effects[0].args == [None, [1, {"a": True}], "狼", 0.5, 2**63 - 1]


def test_a_timer_is_cancelled_once_and_only_by_its_owner(start):
    game = start(lua=SPEAK, players=(1, 2))
    (handle,) = game.ask('@StartTimer(1, 0, 9, "x")')
    game.restart()
    assert game.ask(", ".join(f"@CancelTimer({p}, {handle})" for p in (2, 1, 1))) == [False, True, False]
    assert said(game.ok(Tick())) == []


def test_a_deadline_cannot_be_cancelled_as_a_timer(start):
    game = start(quest(time_limit="1m"))
    game.ok(Accept(1, 1))
    assert game.ask(f"@CancelTimer(1, {game.me.timers[0].handle})") == [False]


def test_tick_runs_only_what_was_due_when_it_started(start):
    game = start(lua='function Event_9_Request(p) @AddVar(p, "n", 1) @StartTimer(p, 0, 9) end')
    game.ok(Fire(1, 9), Tick(), Tick())
    assert game.me.vars == {"n": 3}


def test_a_due_timer_is_consumed_even_if_its_event_breaks(start):
    game = start(lua=SPEAK + 'function Event_8_Request(p) @GiveItem(p, 1) error("boom") end')
    game.lua('@StartTimer(1, 0, 8) @StartTimer(1, 0, 9, "fine")')
    reply = game.ok(Tick())
    assert (undone(reply), said(reply), game.me.items) == ([(1, "script_error")], ["fine"], {})
    game.restart()
    assert undone(game.ok(Tick())) == []


def test_a_timer_after_its_runs_deadline_never_fires(start, clock):
    lua = (
        SPEAK
        + 'function Quest_1_OnAccept(p) @StartTimer(p, 59, 9, "early") @StartTimer(p, 61, 9, "late") end'
    )
    game = start(quest(time_limit="1m"), lua=lua)
    game.ok(Accept(1, 1))
    clock.advance(HOUR)
    assert said(game.ok(Tick())) == ["early"]


def test_a_timer_started_on_hand_in_outlives_the_run(start):
    game = start(quest(), lua=SPEAK + 'function Quest_1_OnSubmit(p) @StartTimer(p, 0, 9, "thanks") end')
    game.finish()
    assert said(game.ok(Tick())) == ["thanks"]


def test_a_deleted_players_timers_do_not_reach_the_next_holder_of_the_id(start):
    game = start(lua=SPEAK)
    game.lua('@StartTimer(1, 0, 9, "x")')
    assert said(game.ok(DeletePlayer(1), CreatePlayer(1, "Bo"), Tick())) == []
    game.restart()
    assert said(game.ok(Tick())) == []


def test_a_wrong_timer_or_one_too_many_is_a_script_error(start):
    game = start(lua=SPEAK, settings="[limits]\ntimers = 2")
    for call in "@StartTimer(1, -1, 9)", "@StartTimer(1, 0/0, 9)", "@StartTimer(1, 1, 8)":
        game.refuses_lua(call, "script_error")
    game.lua("@StartTimer(1, 1, 9) @StartTimer(1, 1, 9)")
    assert "[limits] timers" in game.refuses_lua("@StartTimer(1, 1, 9)", "script_error")
