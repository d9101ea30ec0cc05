from msgspec.structs import replace
from rules.playing import DAY, HOUR, PELT, SWORD, everything

from questengine import CreatePlayer, DeletePlayer, Fire, GiveItem, Report, TakeItem

PAY = """function Event_1_Request(p, terms)
    @AddVar(p, "gold", math.random(1000))
    @Say(p, "<b>Paid</b>")
    @Option(p, "More", "Event_1_Request")
    @Effect(p, "mail", terms)
end"""


def test_a_repeat_returns_the_first_reply_and_changes_nothing(start):
    game = start(lua=PAY)
    command = Fire(1, 1, [{"a": 1, 2: [3]}], request_id="r")
    first, in_batch = game.engine.run_all([command, command])
    after = everything(game.engine)
    game.restart()
    assert first == in_batch == game.ok(Fire(1, 1, ({2: (3,), "a": 1},), request_id="r"))
    assert first.options and first.effects and everything(game.engine) == after


def test_a_refusal_is_remembered_too(start):
    game = start()
    game.refuses(TakeItem(1, PELT, request_id="r"), "not_enough")
    game.ok(GiveItem(1, PELT))
    game.refuses(TakeItem(1, PELT, request_id="r"), "not_enough")


def test_reuse_with_another_command_is_refused(start):
    game = start(players=(1, 2))
    first = game.ok(GiveItem(1, PELT, request_id="r"))
    for other in GiveItem(2, PELT), GiveItem(1, PELT, 2), TakeItem(1, PELT):
        game.refuses(replace(other, request_id="r"), "request_reused")
    assert game.ok(GiveItem(1, PELT, request_id="r")) == first


def test_a_party_given_as_a_set_is_the_same_in_any_order(start):
    game = start(players=(1, 9))
    assert game.ok(Report({1, 9}, "kill", 1, request_id="r"), Report({9, 1}, "kill", 1, request_id="r")).ok


def test_a_request_is_kept_for_a_day(start, clock):
    game = start()
    for wait, held in (0, 1), (-HOUR, 1), (DAY + HOUR - 1, 1), (1, 2), (1, 2):
        clock.advance(wait)
        game.ok(GiveItem(1, SWORD, request_id=f"other {clock.now}"), GiveItem(1, PELT, request_id="r"))
        assert game.me.items[PELT] == held


def test_a_repeated_delete_spares_the_next_holder_of_the_id(start):
    game = start()
    game.ok(DeletePlayer(1, request_id="r"), CreatePlayer(1, "Bo"), DeletePlayer(1, request_id="r"))
    assert game.me.name == "Bo"
