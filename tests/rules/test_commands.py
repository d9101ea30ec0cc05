import pytest
from msgspec.structs import replace
from rules.playing import (
    NPC,
    PELT,
    SWORD,
    WOLF,
    everything,
    goal,
    quest,
    said,
)

from questengine import (
    Abandon,
    Accept,
    Ack,
    CallNpc,
    Change,
    Choose,
    Click,
    Close,
    CreatePlayer,
    DeletePlayer,
    Execute,
    Fail,
    Fire,
    GiveItem,
    Invoke,
    NotFound,
    Report,
    SetVar,
    Submit,
    TakeItem,
)


def test_player_ids_are_exact_up_to_64_bits(start):
    top = 2**63 - 1
    game = start(lua="function Event_1_Request(p) @Say(p, p) end", players=(top, top - 1))
    game.restart()
    assert said(game.ok(Fire(top - 1, 1))) == [str(top - 1)]
    game.refuses(CreatePlayer(top, "Again"), "player_exists")
    for wrong in 0, -1, top + 1, True, "1", 1.5:
        game.refuses(CreatePlayer(wrong, "Ada"), "bad_argument")


def test_a_deleted_player_leaves_nothing_behind(start):
    game = start(quest(reward_items=SWORD, reward_vars="gold*1"))
    new = game.me
    game.finish()
    game.ok(DeletePlayer(1))
    game.refuses(DeletePlayer(1), "unknown_player")
    with pytest.raises(NotFound):
        game.engine.player(1)
    game.ok(CreatePlayer(1, new.name))
    game.restart()
    assert game.me == new


def test_arguments_reach_hooks_and_results_come_back(start):
    lua = """
        function NPC_10_OnGift(map, p, ...) @Effect(p, "gift", map, ...) end
        function Event_5_Request(p, ...) @Effect(p, "event", ...) end
        function Swap(a, b) return b, a end
    """
    game = start(lua=lua)
    assert game.ok(CallNpc(1, NPC, "OnGift", ["a", [1]], map=3)).effects[0].args == [3, "a", [1]]
    assert game.ok(Fire(1, 5, (None, 2))).effects[0].args == [None, 2]
    assert game.ok(Invoke("Swap", [None, {"a": 1}])).values == [{"a": 1}, None]
    game.refuses(CallNpc(1, NPC, "OnGif"), "unknown_hook")
    game.refuses(Fire(1, 6), "unknown_event")
    game.refuses(Invoke("Swop"), "unknown_function")


@pytest.mark.parametrize("request_id", [None, "once"])
def test_a_bad_value_in_any_field_is_refused_alone(start, request_id):
    game = start(quest(), quest(2, auto_accept=True), lua="function NPC_10_OnGift() end")
    commands = [Click(1, NPC), Choose(1, "x"), Close(1), CallNpc(1, NPC, "OnGift"), Fire(1, 5), Ack([1])]
    commands += [Accept(1, 1), Submit(1, 1), Abandon(1, 1), Fail(1, 1), Report(1, "kill", 1), Invoke("F")]
    commands += [GiveItem(1, 1), TakeItem(1, 1), SetVar(1, "a", 1), CreatePlayer(2, "Bo"), DeletePlayer(1)]
    spoiled = [
        replace(command, **{"request_id": request_id and f"{command}{field}{number}", field: wrong})
        for command in commands
        for field in command.__struct_fields__
        for number, wrong in enumerate((object(), float("nan"), 2**70, [[b"x"]], "\ud800"))
    ]
    before = everything(game.engine)
    replies = game.engine.run_all(spoiled)
    assert [command for command, reply in zip(spoiled, replies, strict=True) if reply.ok] == []
    assert everything(game.engine) == before


def test_a_batch_is_one_commit_and_a_refusal_in_it_stands_alone(start):
    game = start()
    commits = game.engine.commits
    replies = game.engine.run_all([GiveItem(1, PELT), TakeItem(1, PELT, 2), GiveItem(1, PELT)])
    assert [reply.ok for reply in replies] == [True, False, True]
    assert (game.engine.commits - commits, game.me.items) == (1, {PELT: 2})


def test_a_reply_lists_the_changes(start):
    game = start(quest(reward_vars="gold*5"), objectives=[goal("collect", PELT)])
    assert game.ok(Accept(1, 1), GiveItem(1, PELT)).changes == [
        Change(1, "item", PELT, None, 0, 1),
        Change(1, "progress", 1, "collect", 0, 1),
        Change(1, "quest", 1, None, "active", "ready"),
    ]
    assert Change(1, "var", None, "gold", None, 5) in game.ok(Submit(1, 1)).changes


def test_the_clock_is_read_once_a_command(world):
    ticks = iter(range(100, 200))
    engine = world.start("", clock=lambda: next(ticks))
    first, second = engine.run_all([Execute("return Lua_Mession_Now(), Lua_Mession_Now()")] * 2)
    assert first.values == [first.values[0]] * 2 and second.values == [first.values[0] + 1] * 2


def test_chance_comes_only_from_the_seed(start, world):
    start(quest(), objectives=[goal("collect", PELT, 999, drop_from=WOLF, drop_chance=50)])
    commands = [CreatePlayer(1, "Ada"), Accept(1, 1), Execute("return math.random(1000000)")]
    commands += [Report(1, "kill", WOLF)] * 30
    first, again, other = (world.open(db=":memory:", seed=seed).run_all(commands) for seed in (5, 5, 6))
    assert first == again != other
