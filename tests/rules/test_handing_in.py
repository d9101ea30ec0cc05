import pytest
from rules.playing import (
    PELT,
    SWORD,
    goal,
    quest,
)

from questengine import (
    Accept,
    GiveItem,
    SetVar,
    Submit,
    TakeItem,
)

LARGEST = 2**63 - 1


def test_a_hand_in_pays_items_and_variables(start):
    game = start(
        quest(reward_items="300*2|301", reward_vars="gold*90|honour*-5"), settings="[vars]\ngold = 10"
    )
    game.finish()
    assert (game.me.items, game.me.vars) == ({300: 2, 301: 1}, {"gold": 100, "honour": -5})


def test_space_freed_by_the_hand_in_counts(start):
    game = start(quest(reward_items=SWORD), objectives=[goal("collect", PELT)], settings="bag_slots = 1")
    game.ok(GiveItem(1, PELT, 2), Accept(1, 1))
    game.refuses(Submit(1, 1), "bag_full")
    game.ok(TakeItem(1, PELT), Submit(1, 1))
    assert game.me.items == {SWORD: 1}


def test_rewards_must_fit_together(start):
    game = start(quest(reward_items=1, reward_choices="1|2", reward_vars="gold*1"), settings="bag_slots = 1")
    game.ok(Accept(1, 1))
    game.refuses(Submit(1, 1, 2), "bag_full")
    game.ok(Submit(1, 1, 1))
    assert game.me.items == {1: 2}


def test_a_missing_or_foreign_choice_is_refused(start):
    game = start(quest(reward_choices="400*3|401"), quest(2))
    game.ok(Accept(1, 1), Accept(1, 2))
    for command in Submit(1, 1), Submit(1, 1, 402), Submit(1, 1, 1), Submit(1, 2, 400):
        game.refuses(command, "bad_choice")
    game.ok(Submit(1, 1, 400))
    assert game.me.items == {400: 3}


@pytest.mark.parametrize(
    "brim", [SetVar(1, "gold", LARGEST), SetVar(1, "honour", -LARGEST), GiveItem(1, SWORD, LARGEST)]
)
def test_overflow_of_64_bits_is_refused(start, brim):
    game = start(
        quest(reward_items=SWORD, reward_vars="gold*1|honour*-2"), objectives=[goal("collect", PELT)]
    )
    game.ok(brim, GiveItem(1, PELT), Accept(1, 1))
    game.refuses(Submit(1, 1), "overflow")


def test_a_broken_on_submit_pays_nothing(start):
    game = start(quest(reward_items=SWORD), lua='function Quest_1_OnSubmit() error("boom") end')
    game.ok(Accept(1, 1))
    assert "main.lua:1" in game.refuses(Submit(1, 1), "script_error")


def test_a_hook_cannot_hand_the_same_run_in_again(start):
    game = start(quest(reward_vars="gold*5"), lua="function Quest_1_OnSubmit(p, q) @Done(p, q) end")
    game.finish()
    assert game.me.vars == {"gold": 5}


def test_a_reward_counts_for_another_quest(start):
    game = start(quest(reward_items=PELT), quest(2), objectives=[goal("collect", PELT, quest=2)])
    game.ok(Accept(1, 2))
    game.finish()
    assert game.state(2) == "ready"


def test_an_optional_collection_is_taken_only_when_it_is_complete(start):
    goals = [goal("collect", PELT, 2, key="extra", optional=True), goal("collect", PELT)]
    game = start(quest(repeat="always"), objectives=goals)
    game.ok(GiveItem(1, PELT, 5))
    game.finish()
    assert game.me.items == {PELT: 2}
    game.finish()
    assert game.me.items == {PELT: 1}
