import pytest
from rules.playing import (
    undone,
)

from questengine import (
    DeletePlayer,
    Tick,
)

CAVE = [{"id": 7, "name": "Cave", "map": 3, "max_players": 2, "time_limit": "10m"}]
HOOKS = """
    local function note(p, ...)
        @Effect(p, ...)
        assert(@GetWorldVar("broken") == 0, "boom")
    end
    function Instance_7_OnEnter(p, run) note(p, "enter", @GetInstance(p) == run) end
    function Instance_7_OnLeave(p, run) note(p, "leave", @GetInstance(p)) end
    function Instance_7_OnClose(run, reason) note(0, reason, #@GetInstancePlayers(run)) end
"""


@pytest.fixture
def game(start):
    """Players 1 and 2 are in run 1."""
    game = start(instances=CAVE, lua=HOOKS, players=(1, 2, 3), settings="[limits]\ninstances = 2")
    reply = game.lua(
        "local run = @CreateInstance(7) @EnterInstance(1, run) @EnterInstance(2, run) return run"
    )
    assert (reply.values, notes(reply)) == ([1], [(1, "enter", True), (2, "enter", True)])
    game.restart()
    return game


def notes(reply):
    return [(effect.player, effect.name, *effect.args) for effect in reply.effects]


def test_a_run_keeps_its_players_and_its_own_variables(game):
    game.lua('@SetInstanceVar(1, "boss", "up") @AddInstanceVar(1, "n", 2) @AddInstanceVar(1, "n", 3)')
    game.restart()
    assert game.ask("@GetInstancePlayers(1), @GetInstance(2), @GetInstance(3)") == [[1, 2], 1, 0]
    assert game.ask('@GetInstanceVar(1, "boss"), @GetInstanceVar(1, "n")') == ["up", 5]
    assert game.ask('@GetInstanceVar(@CreateInstance(7), "n")') == [0]


def test_entering_where_one_cannot_refuses_the_interaction(game):
    game.refuses_lua("@GiveItem(3, 1) @EnterInstance(3, 1)", "instance_full")
    game.refuses_lua("@EnterInstance(1, @CreateInstance(7))", "in_instance")
    game.refuses_lua("@EnterInstance(3, 2)", "instance_closed")
    game.refuses_lua("@CreateInstance(8)", "script_error")


def test_a_run_closes_when_it_is_emptied(game):
    assert notes(game.lua("@LeaveInstance(1)")) == [(1, "leave", 0)]
    assert notes(game.lua("@LeaveInstance(2)")) == [(2, "leave", 0), (0, "empty", 0)]
    assert game.ask("@LeaveInstance(2), @CloseInstance(1), @CreateInstance(7)") == [False, False, 2]
    game.refuses_lua('@GetInstanceVar(1, "n")', "script_error")


def test_on_close_runs_before_the_players_leave(game):
    assert notes(game.lua("@CloseInstance(1)")) == [(0, "closed", 2), (1, "leave", 0), (2, "leave", 0)]


def test_a_run_times_out(game, clock):
    clock.advance(599)
    assert notes(game.ok(Tick())) == []
    clock.advance(1)
    game.refuses_lua("@EnterInstance(3, 1)", "instance_closed")
    assert notes(game.ok(Tick())) == [(0, "timeout", 2), (1, "leave", 0), (2, "leave", 0)]
    assert notes(game.ok(Tick())) == []


def test_broken_hooks_cannot_keep_a_run_open(game, clock):
    game.lua('@SetWorldVar("broken", 1)')
    clock.advance(600)
    assert undone(game.ok(Tick())) == [(0, "script_error"), (1, "script_error"), (2, "script_error")]
    assert game.ask("@GetInstance(1), @GetInstance(2), @CloseInstance(1)") == [0, 0, False]


def test_deleting_the_last_player_closes_the_run(game):
    assert notes(game.ok(DeletePlayer(1), DeletePlayer(2))) == [(2, "leave", 0), (0, "empty", 0)]


def test_closing_a_run_makes_room_under_the_limit(game):
    game.lua("@CreateInstance(7)")
    game.refuses_lua("@CreateInstance(7)", "limit")
    game.lua("@CloseInstance(1) @CreateInstance(7)")


def test_players_can_leave_a_run_whose_row_is_gone(game, edit):
    edit(game, instances=[], lua="")
    assert game.ask("@LeaveInstance(1), @GetInstancePlayers(1)") == [True, [2]]
    game.refuses_lua("@EnterInstance(1, 1)", "instance_closed")


def test_a_run_out_of_time_closes_before_the_next_command_of_a_player_inside(game, clock):
    clock.advance(600)
    waiting = game.engine.outbox()
    assert (game.me.instance, game.engine.outbox()) == (0, waiting)
    assert notes(game.kill()) == [(0, "timeout", 2), (1, "leave", 0), (2, "leave", 0)]
    game.restart()
    assert notes(game.ok(Tick())) == []


def test_a_run_with_no_time_limit_closes_only_if_nobody_enters(start, clock):
    game = start(instances=[{"id": 7, "name": "Cave"}], lua=HOOKS)
    game.lua("@CreateInstance(7) @EnterInstance(1, @CreateInstance(7))")
    clock.advance(2 * 86_400)
    assert notes(game.ok(Tick())) == [(0, "timeout", 0)]
    assert game.ask("@GetInstancePlayers(2)") == [[1]]
