import pytest
from rules.playing import (
    PELT,
    SWORD,
    WOLF,
    goal,
    quest,
)

from questengine import (
    Abandon,
    Accept,
    Ack,
    DeletePlayer,
    GiveItem,
    Report,
    SetVar,
    Submit,
    TakeItem,
)

HOST = 'bag = "host"\nbag_slots = 2\n[vars]\ngold = 10'


def orders(effects):
    return [(effect.player, effect.name, *effect.args) for effect in effects]


def test_effects_stay_in_order_until_acknowledged(start):
    game = start()
    sent = game.lua('@Effect(1, "teleport", 3, {x = 1}) @Effect(0, "news") @Effect(1, "mail", "狼")').effects
    assert orders(sent) == [(1, "teleport", 3, {"x": 1}), (0, "news"), (1, "mail", "狼")]
    game.restart()
    assert game.engine.outbox() == sent
    game.ok(Ack([sent[1].id, sent[1].id, 999]), DeletePlayer(1))
    game.restart()
    assert game.engine.outbox() == [sent[0], sent[2]]


def test_an_effects_id_is_never_used_again(start):
    game = start()
    (first,) = game.lua('@Effect(1, "mail")').effects
    game.ok(Ack([first.id]))
    game.restart()
    assert game.lua('@Effect(1, "mail")').effects[0].id > first.id


def test_a_failed_interaction_sends_nothing(start):
    game = start()
    game.refuses_lua('@Effect(1, "mail") @TakeItem(1, 5)', "not_enough")
    game.refuses_lua('@Effect(2, "mail")', "script_error")


def test_a_full_outbox_refuses_until_it_is_acknowledged(start):
    game = start(settings="[limits]\noutbox = 2")
    sent = game.lua('@Effect(1, "a") @Effect(1, "b")').effects
    game.restart()
    game.refuses_lua('@Effect(1, "c")', "outbox_full")
    game.ok(Ack([sent[0].id]), Ack([sent[0].id]))
    game.lua('@Effect(1, "c")')
    game.refuses_lua('@Effect(1, "d")', "outbox_full")


def test_what_the_host_mirrors_in_is_not_sent_back_and_always_fits(start):
    game = start(settings=HOST)
    game.ok(GiveItem(1, 1), GiveItem(1, 2), GiveItem(1, 3), TakeItem(1, 1), SetVar(1, "gold", 3))
    assert (game.engine.outbox(), game.me.items, game.me.vars) == ([], {2: 1, 3: 1}, {"gold": 3})


def test_each_change_that_a_rule_makes_to_the_hosts_bag_is_an_effect(start):
    row = quest(start_items=301, reward_items=SWORD, reward_vars="gold*5|own*1")
    game = start(row, objectives=[goal("collect", PELT, 2, drop_from=WOLF)], settings=HOST)
    game.ok(Accept(1, 1), Abandon(1, 1), Accept(1, 1), Report(1, "kill", WOLF, 2), Submit(1, 1))
    game.restart()
    assert [order[1:] for order in orders(game.engine.outbox())] == [
        ("GiveItem", 301, 1),
        ("TakeItem", 301, 1),
        ("GiveItem", 301, 1),
        ("GiveItem", PELT, 2),
        ("TakeItem", PELT, 2),
        ("GiveItem", SWORD, 1),
        ("AddVar", "gold", 5),
    ]


@pytest.mark.parametrize("settings", [HOST, "[vars]\ngold = 10"])
def test_a_scripts_changes_are_effects_only_when_the_host_owns_them(start, settings):
    reply = start(settings=settings).lua(
        '@GiveItem(1, 5, 2) @TakeItem(1, 5) @SpendVar(1, "gold", 4) @SetVar(1, "gold", 1) @SetVar(1, "x", 1)'
    )
    expected = [
        (1, "GiveItem", 5, 2),
        (1, "TakeItem", 5, 1),
        (1, "AddVar", "gold", -4),
        (1, "SetVar", "gold", 1),
    ]
    assert orders(reply.effects) == (expected if settings == HOST else [])
