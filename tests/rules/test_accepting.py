import pytest
from rules.playing import (
    HOUR,
    PELT,
    SWORD,
    WOLF,
    goal,
    quest,
)

from questengine import (
    Abandon,
    Accept,
    Fail,
    GiveItem,
    SetVar,
    Submit,
    TakeItem,
)


def test_a_run_goes_from_active_through_ready_to_done(start):
    game = start(quest(), objectives=[goal("kill", WOLF)])
    assert game.me.quests == {}
    game.ok(Accept(1, 1))
    assert game.state() == "active"
    game.refuses(Accept(1, 1), "not_available")
    game.refuses(Submit(1, 1), "not_ready")
    game.kill()
    assert game.state() == "ready"
    game.ok(Submit(1, 1))
    assert (game.state(), game.me.quests[1].completions) == ("done", 1)
    game.refuses(Submit(1, 1), "not_active")
    game.refuses(Accept(1, 1), "not_available")


def test_accept_and_submit_take_table_quests_only(start):
    game = start(quest())
    game.refuses(Accept(1, 77), "unknown_quest")
    game.lua("@Accept(1, 77)")
    game.refuses(Submit(1, 77), "unknown_quest")
    game.ok(Abandon(1, 77))
    assert game.state(77) == "failed"


def test_after_needs_every_listed_quest_handed_in(start):
    game = start(quest(1), quest(2), quest(3, after="1|2"))
    game.finish(1)
    game.ok(Accept(1, 2))
    assert "quest 2" in game.refuses(Accept(1, 3), "not_available")
    game.ok(Submit(1, 2), Accept(1, 3))


def test_done_and_after_mean_handed_in_at_least_once(start):
    game = start(quest(1, repeat="always"), quest(2, after=1), quest(3, requires="done(1)"))
    game.finish()
    game.ok(Accept(1, 1), Accept(1, 2), Fail(1, 1), Accept(1, 3))
    assert (game.state(), game.me.quests[1].completions) == ("failed", 1)


@pytest.mark.parametrize(
    ("requires", "met"),
    [
        (
            '(done(2) or done(3)) and not active(2) and has(300, 2) and completions(2) < 3 and race == "elf"',
            True,
        ),
        ("done(3)", False),
        ("active(3) and not done(3)", True),
        ("has(300, 3)", False),
        ("has(300)", True),
        ("completions(2) == 1", True),
        ('race ~= "elf"', False),
        ("level >= 5 and level <= 5.0", True),
        ("level > 5", False),
        ("unset == 0 and unset < level", True),
        ("race > 3", False),
        ("flag == 1", False),
        ("flag == true", True),
        ("done(2) or done(3) and level > 9", True),
    ],
)
def test_requires_is_evaluated_as_lua_would(start, requires, met):
    game = start(quest(requires=requires), quest(2), quest(3), settings='[vars]\nrace = "elf"\nlevel = 1')
    game.ok(Accept(1, 2), Submit(1, 2), Accept(1, 3), GiveItem(1, PELT, 2))
    game.ok(SetVar(1, "level", 5), SetVar(1, "flag", True))
    assert (game.engine.why(1, 1) == []) is met
    assert game.engine.run(Accept(1, 1)).ok is met


def test_the_log_holds_25_quests_scripted_ones_included(start):
    game = start(*map(quest, range(1, 26)))
    game.lua("@Accept(1, 99)")
    game.ok(*(Accept(1, number) for number in range(1, 25)))
    game.refuses(Accept(1, 25), "quest_log_full")
    assert game.ask("@SetID(1, 98)") == [False]
    game.ok(Submit(1, 1), Accept(1, 25))


def test_start_items_must_fit_together(start):
    game = start(quest(start_items="300*2|301"), settings="bag_slots = 2")
    game.ok(GiveItem(1, SWORD))
    game.refuses(Accept(1, 1), "bag_full")
    game.ok(TakeItem(1, SWORD), Accept(1, 1))
    assert game.me.items == {300: 2, 301: 1}


def test_an_active_or_done_member_blocks_its_group(start):
    game = start(quest(1, group="side"), quest(2, group="side"), quest(3, group="other"))
    game.ok(Accept(1, 1), Accept(1, 3))
    game.refuses(Accept(1, 2), "not_available")
    game.ok(Abandon(1, 1))
    game.finish(2)
    game.refuses(Accept(1, 1), "not_available")


@pytest.mark.parametrize(("returns", "wait"), [({"cooldown": "1h"}, HOUR), ({"repeat": "daily"}, 18 * HOUR)])
def test_a_repeatable_member_blocks_only_until_it_returns(start, clock, returns, wait):
    game = start(quest(1, group="side", **returns), quest(2, group="side"))
    game.finish()
    clock.advance(wait - 1)
    game.refuses(Accept(1, 2), "not_available")
    clock.advance(1)
    game.ok(Accept(1, 2))
