"""The server's own ticks, and the outbox that carries their results."""

from server.serving import answer_on, command, until

from questengine import Accept, Ack, Fire
from questengine.engine.relay import RelayedTick

SCRIPT = """
    function Event_1_Request(p, event) Lua_Mession_StartTimer(p, 60, event) end
    function Event_2_Request(p)
      Lua_Mession_GiveItem(p, 5)
      Lua_Mession_Say(p, "Time is <b>up</b>.")
      Lua_Mession_Option(p, "Again", "Again")
      Lua_Mession_AddWorldVar("rung", 1)
    end
    function Event_3_Request(p) Lua_Mession_Effect(p, "Bell") end
    function Event_4_Request(p) error("broken") end
    function Again(map, p) Lua_Mession_Say(p, "Once more.") end
"""
TIMED = '[[quests]]\nid = 1\nname = "Hurry"\ntime_limit = "1m"\n'


def test_what_a_timer_says_and_changes_reaches_the_outbox_in_its_commit(world, serve, clock):
    server = serve(world.start(SCRIPT))
    server.run(command("Fire", player=1, event=1, args=[2]))
    commits = server.engine.commits
    clock.advance(60)
    shared, own = server.get("/v1/outbox?wait=60")
    assert server.engine.commits == commits + 1
    assert [(effect["player"], effect["name"]) for effect in (shared, own)] == [
        (0, "TickResult"),
        (1, "TickResult"),
    ]
    assert [change["key"] for change in shared["args"][0]["changes"]] == ["rung"]
    [result] = own["args"]
    assert [(message["text"], len(message["spans"])) for message in result["messages"]] == [
        ("Time is up.", 1)
    ]
    assert [(change["kind"], change["id"], change["new"]) for change in result["changes"]] == [("item", 5, 1)]
    [chosen] = server.run(command("Choose", player=1, option=result["menu"][0]["id"]))
    assert chosen["messages"][0]["text"] == "Once more."
    until(lambda: server.metric("outbox") == 2)
    server.run(command("Ack", ids=[shared["id"], own["id"]]))
    assert server.get("/v1/outbox") == []


def test_deadlines_failures_and_automatic_steps_are_relayed(world, clock):
    follow_up = '[[quests]]\nid = 2\nname = "Next"\nauto_accept = true\nrequires = "has(5)"\n'
    engine = world.start(SCRIPT, TIMED + follow_up, players=(1, 2, 3, 4))
    engine.run_all([Accept(1, 1), Fire(2, 1, [2]), Fire(3, 1, [4]), Fire(4, 1, [3])])
    clock.advance(60)
    engine.run(RelayedTick())
    results = {effect.player: effect.args[0] for effect in engine.outbox() if effect.name == "TickResult"}
    assert [change["new"] for change in results[1]["changes"]] == ["failed"]
    assert ("quest", 2) in [(change["kind"], change["id"]) for change in results[2]["changes"]]
    assert [failure["reason"] for failure in results[3]["failures"]] == ["script_error"]
    assert [effect.name for effect in engine.outbox() if effect.player == 4] == ["Bell"]


def test_timers_wait_while_the_outbox_is_full(world, clock):
    engine = world.start(SCRIPT, settings="[limits]\noutbox = 1")
    engine.run_all([Fire(1, 3), Fire(1, 1, [2])])
    clock.advance(60)
    assert engine.run(RelayedTick()).reason == "outbox_full"
    assert engine.player(1).items == {}
    engine.run_all([Ack([1]), RelayedTick()])
    assert engine.player(1).items == {5: 1}


def test_nothing_is_run_or_written_while_nothing_is_due(world, serve):
    server = serve(world.start(SCRIPT))
    server.run(command("Fire", player=1, event=1, args=[2]))
    commits = server.engine.commits
    server.pulses(10)
    assert (server.engine.commits, server.metric("ticks_total")) == (commits, 0)


def test_a_dormant_timer_neither_spins_nor_delays_others_and_fires_when_it_wakes(world, serve, clock):
    world.start(SCRIPT, TIMED).run(Accept(1, 1))
    world.write("data/tables.toml", "")
    clock.advance(60)
    server = serve(world.restart())
    server.pulses(10)
    assert (server.engine.commits, server.metric("ticks_total")) == (0, 1)
    server.run(command("Fire", player=1, event=1, args=[3]))
    clock.advance(60)
    assert [effect["name"] for effect in server.get("/v1/outbox?wait=60")] == ["Bell"]
    world.write("data/tables.toml", TIMED)
    assert server.ask("POST", "/v1/reload").status == 200
    clock.advance(60)
    [effect] = server.get("/v1/outbox?after=1&wait=60")
    assert effect["args"][0]["changes"][0]["new"] == "failed"


def test_each_timer_fires_once_between_two_servers(world, serve, clock):
    players = range(1, 51)
    one, other = serve(world.start(SCRIPT, players=players)), serve(world.open())
    for player in players:
        one.run(command("Fire", player=player, event=1, args=[3]))
        clock.advance(5)
    clock.advance(60)
    other.get("/v1/outbox?after=49&wait=60")
    one.pulses(2)
    assert [effect["player"] for effect in one.get("/v1/outbox")] == list(players)


def test_a_long_poll_wakes_at_once_for_this_servers_commit(world, serve):
    server = serve(world.start(SCRIPT), pulse_seconds=3600)
    with server.begin("GET /v1/outbox?wait=60") as poll:
        until(lambda: server.metric("long_polls") == 1)
        server.run(command("Fire", player=1, event=3))
        assert [effect["name"] for effect in answer_on(poll).json] == ["Bell"]


def test_a_long_poll_notices_another_engines_commit(world, serve):
    server, other = serve(world.start(SCRIPT)), world.open()
    with (
        server.begin("GET /v1/outbox?wait=60") as first,
        server.begin("GET /v1/outbox?wait=60&after=1") as later,
    ):
        until(lambda: server.metric("long_polls") == 2)
        other.run(Fire(1, 3))
        assert [effect["id"] for effect in answer_on(first).json] == [1]
        other.run(Fire(1, 3))
        assert [effect["id"] for effect in answer_on(later).json] == [2]


def test_long_polls_are_limited_and_one_that_hangs_up_frees_its_place(world, serve, monkeypatch):
    monkeypatch.setattr("questengine.server.outbox.MAX_POLLS", 1)
    server = serve(world.start())
    with server.begin("GET /v1/outbox?wait=60"):
        until(lambda: server.metric("long_polls") == 1)
        assert server.ask("GET", "/v1/outbox?wait=60").refusal == (503, "busy")
    until(lambda: server.metric("long_polls") == 0)
    assert server.get("/v1/outbox?wait=0.01") == []
