import pytest
from rules.playing import (
    NPC,
    PELT,
    WOLF,
    goal,
    quest,
    said,
)

from questengine import (
    Abandon,
    Accept,
    Fail,
    GiveItem,
    Submit,
)

TRACE = "".join(
    f'function Quest_{prefix}{hook}(p, q) @Say(p, "{prefix}{hook} {{1}}", @GetState(p, q)) end\n'
    for prefix in ("1_", "")
    for hook in ("OnAccept", "OnReady", "OnSubmit", "OnFail", "OnAbandon")
)


@pytest.mark.parametrize(
    ("ending", "heard"), [(Submit, "OnSubmit done"), (Fail, "OnFail failed"), (Abandon, "OnAbandon failed")]
)
def test_hooks_run_after_the_change_and_the_general_one_first(start, ending, heard):
    game = start(quest(), objectives=[goal("kill", WOLF)], lua=TRACE)
    assert said(game.ok(Accept(1, 1))) == ["OnAccept active", "1_OnAccept active"]
    assert said(game.kill()) == ["OnReady ready", "1_OnReady ready"]
    assert said(game.ok(ending(1, 1))) == [heard, f"1_{heard}"]


def test_hooks_apply_to_scripted_quests(start):
    assert said(start(lua=TRACE).lua("@SetID(1, 9) @Done(1, 9)")) == ["OnAccept active", "OnSubmit done"]


def test_can_accept_forbids_only_by_returning_false(start):
    lua = 'function Quest_CanAccept(p, q) if q == 1 then return false, "Too young." end return nil, "x" end'
    game = start(quest(1), quest(2), lua=lua)
    assert "Too young." in game.refuses(Accept(1, 1), "not_available")
    assert game.engine.why(1, 1) == ["Too young."]
    assert game.ask("@CanAccept(1, 1), @SetID(1, 1), @CanAccept(1, 2)") == [False, False, True]


@pytest.mark.parametrize(
    "write",
    [
        '@SetVar(p, "a", 1)',
        '@SetVar(p, "a", nil)',
        '@SetWorldVar("a", 1)',
        "@GiveItem(p, 1)",
        '@Say(p, "x")',
        '@Effect(p, "x")',
        "@StartTimer(p, 1, 5)",
        "@SetID(p, 9)",
        '@Report(p, "use", 1)',
        "pcall(@GiveItem, p, 1)",
    ],
)
def test_can_accept_may_not_write(start, write):
    lua = f"function Quest_1_CanAccept(p) {write} end function Event_5_Request(p) @GiveItem(p, 1) end"
    game = start(quest(), lua=lua, triggers=[{"kind": "use", "event": 5}])
    assert "CanAccept" in game.refuses(Accept(1, 1), "script_error")
    assert game.engine.markers(1, [NPC]) == {NPC: ""}


def test_a_hook_that_refuses_undoes_the_command(start):
    game = start(quest(start_items=PELT), lua='function Quest_1_OnAccept(p) @SpendVar(p, "gold", 1) end')
    game.refuses(Accept(1, 1), "not_enough")


def test_on_ready_may_hand_the_quest_in(start):
    lua = "function Quest_OnReady(p, q) @Submit(p, q) end"
    rows = (quest(number, reward_vars="gold*1") for number in (1, 2))
    game = start(*rows, objectives=[goal("collect", PELT), goal("collect", PELT, quest=2)], lua=lua)
    game.ok(Accept(1, 1), Accept(1, 2), GiveItem(1, PELT))
    assert (game.state(1), game.state(2), game.me.vars) == ("done", "active", {"gold": 1})
    game.ok(GiveItem(1, PELT))
    assert game.state(2) == "done"
