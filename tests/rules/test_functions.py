import pytest
from rules.playing import (
    PELT,
    SWORD,
    WOLF,
    goal,
    item,
    quest,
)

from questengine import (
    GiveItem,
    SetVar,
)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("TakeItem(1, 300, 2)", "not_enough"),
        ('SpendVar(1, "gold", 6)', "not_enough"),
        ('SpendVar(1, "debt", math.maxinteger)', "not_enough"),
        ("GiveItem(1, 400)", "bag_full"),
        ("Accept(1, 2)", "not_available"),
        ("Submit(1, 1)", "not_active"),
        ("Abandon(1, 1)", "not_active"),
        ("Fail(1, 1)", "not_active"),
        ('AddVar(1, "gold", math.maxinteger)', "overflow"),
        ('AddWorldVar("pot", math.maxinteger)', "overflow"),
        ('Refuse(1, "No.")', "refused"),
    ],
)
def test_a_verb_that_cannot_do_what_it_says_refuses_the_whole_interaction(start, call, reason):
    game = start(quest(), quest(2, after=1), settings="bag_slots = 1\n[vars]\ndebt = -5")
    game.refuses_lua(
        f'@GiveItem(1, 300) @AddVar(1, "gold", 5) @SetWorldVar("pot", 1) pcall(function() @{call} end)',
        reason,
    )
    assert game.ask('@GetWorldVar("pot")') == [0]


def test_a_wrong_id_type_or_count_is_a_script_error(start):
    game = start(quest(), items=[item(PELT)], settings='[vars]\nrace = "elf"')
    for call in (
        'Say(9, "x")',
        "GiveItem(1, 999)",
        "CountItem(1, 999)",
        "GiveItem(1, 300, -1)",
        "TakeItem(1, 300, 0)",
        "GiveItem(1, 300, 1.5)",
        "GiveItem(1)",
        "CountItem(1, 300, 1)",
        'GetState(1, "1")',
        'GetProgress(1, 1, "none")',
        'GetProgress(1, 2, "none")',
        'SpendVar(1, "gold", -1)',
        'AddVar(1, "race", 1)',
        'SetVar(1, "", 1)',
        'SetVar(1, "f", print)',
        "OfferQuests(1)",
    ):
        game.refuses_lua(f"@{call}", "script_error")


def test_the_quest_functions(start):
    game = start(quest(reward_choices="400|401"), objectives=[goal("kill", WOLF, 3)])
    assert game.ask("@GetState(1, 1), @CanAccept(1, 1), @CanSubmit(1, 1)") == ["none", True, False]
    game.lua('@Accept(1, 1) @Report(1, "kill", 101)')
    assert game.ask('@GetProgress(1, 1, "kill"), @CanAccept(1, 1), @CanSubmit(1, 1)') == [1, False, False]
    assert game.ask('@Report(1, "kill", 101, 4/2), @CanSubmit(1, 1), @Submit(1, 1, 401)')[1:] == [True, True]
    assert game.me.items == {401: 1}


def test_the_bag_holds_so_many_kinds_of_any_number(start):
    game = start(settings="bag_slots = 1")
    game.lua("@GiveItem(1, 300, 999)")
    assert game.ask("@CanGiveItem(1, 300, 999), @CanGiveItem(1, 400), @CountItem(1, 400)") == [True, False, 0]
    game.refuses(GiveItem(1, SWORD), "bag_full")


def test_variables_keep_their_type_across_a_restart(start):
    kept = {"big": 2**63 - 1, "half": 0.5, "no": False, "text": "狼", "table": {"a": [1, 2], 5: True}}
    game = start()
    game.ok(*(SetVar(1, name, value) for name, value in kept.items()))
    game.lua("".join(f'@SetWorldVar("{name}", @GetVar(1, "{name}")) ' for name in kept))
    game.restart()
    assert game.me.vars == kept and game.me.vars["no"] is False
    assert game.ask(", ".join(f'@GetWorldVar("{name}")' for name in kept)) == list(kept.values())


def test_an_unset_variable_reads_as_0_or_its_starting_value(start):
    game = start(settings="[vars]\nlevel = 3")
    game.lua('@SetVar(1, "a", 1) @SetVar(1, "a", nil) @SetVar(1, "level", nil)')
    assert game.ask('@GetVar(1, "a"), @GetVar(1, "level"), @GetWorldVar("a")') == [0, 3, 0]
    assert game.ask('@AddVar(1, "level", 2), @SpendVar(1, "level", 5), @AddWorldVar("a", -2)') == [5, 0, -2]


def test_variables_are_limited_but_can_still_be_changed(start):
    game = start(settings="[limits]\nvariables = 1")
    game.ok(SetVar(1, "a", 1), SetVar(1, "a", 2))
    game.refuses(SetVar(1, "b", 1), "limit")
    game.ok(SetVar(1, "a", None), SetVar(1, "b", 1))
