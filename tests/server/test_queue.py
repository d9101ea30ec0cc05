"""Requests that share a commit, and the limits on what may wait."""

import gc
import json
import socket
import sqlite3
import tracemalloc
from contextlib import closing

import pytest
from server.serving import HOST, PATIENCE, answer_on, command, until

from questengine import Fire, StoreError

HOLD = "function Event_1_Request(p) Hold() end"


def gift(player, **more):
    return command("GiveItem", player=player, item=5, **more)


@pytest.fixture
def held(world, serve, gate, stops):
    """Starts a server, and gives it a command that keeps its engine busy until the gate opens."""

    def start(before=lambda: None, **options):
        world.start(HOLD, players=range(1, 9), registry=gate.registry)
        before()
        server = serve(world.restart(registry=gate.registry), **options)
        stops.callback(gate.opened.set)
        stops.enter_context(server.begin_commands(command("Fire", player=1, event=1)))
        assert gate.reached.wait(PATIENCE)
        return server

    return start


def together(server, gate, requests):
    """The answers to requests that all wait for the same batch."""
    connections = [server.begin_commands(*request) for request in requests]
    until(lambda: server.metric("queued") == sum(map(len, requests)))
    gate.opened.set()
    answers = list(map(answer_on, connections))
    for connection in connections:
        connection.close()
    return answers


def test_concurrent_requests_share_one_commit(held, gate):
    server = held()
    answers = together(server, gate, [[gift(player)] * player for player in range(1, 9)])
    assert server.engine.commits == 1
    for player, answer in enumerate(answers, 1):
        changes = [(change["player"], change["new"]) for reply in answer.json for change in reply["changes"]]
        assert changes == [(player, count + 1) for count in range(player)]


def test_a_fault_fails_only_the_request_that_met_it(held, gate, monkeypatch):
    server = held()
    runner = server.engine.game.runner
    run = runner.run

    class Faulty:
        def run(self, commands):
            replies = run(commands)
            return 1 / 0 if Fire(3, 99) in commands else replies

    monkeypatch.setattr(server.engine.game, "runner", Faulty())
    answers = together(server, gate, [[gift(2)], [gift(3), command("Fire", player=3, event=99)], [gift(4)]])
    assert [answer.status for answer in answers] == [200, 500, 200]
    assert [server.engine.player(player).items for player in (2, 3, 4)] == [{5: 1}, {}, {5: 1}]


def test_a_damaged_row_fails_only_its_own_player(held, gate, world):
    def damage():
        with closing(sqlite3.connect(world.db)) as db, db:
            db.execute("INSERT INTO folded_variables VALUES (3, 'gold', '{')")

    answers = together(held(damage), gate, [[gift(2)], [gift(3)], [gift(4)]])
    assert [answer.status for answer in answers] == [200, 503, 200]


def test_a_commit_that_fails_after_landing_is_not_run_again(held, gate, monkeypatch):
    server = held()
    run_all = server.engine.run_all

    def lose_the_connection(commands):
        monkeypatch.undo()
        run_all(commands)
        raise StoreError("the connection was lost")

    monkeypatch.setattr(server.engine, "run_all", lose_the_connection)
    answers = together(server, gate, [[gift(2)], [gift(3, request_id="r")]])
    assert [answer.refusal for answer in answers] == [(503, "store_error")] * 2
    assert answers[0].headers["retry-after"] == "1"
    assert server.run(gift(3, request_id="r"))[0]["ok"]
    assert [server.engine.player(player).items for player in (2, 3)] == [{5: 1}, {5: 1}]


def test_the_server_recovers_from_a_failing_database(world, serve, caplog):
    server = serve(world.start())
    with closing(sqlite3.connect(world.db, isolation_level=None)) as db:
        db.execute("ALTER TABLE commits RENAME TO elsewhere")
        db.execute("ALTER TABLE timers RENAME TO away")
        for _ in range(2):
            assert server.post(gift(1, request_id="r")).refusal == (503, "store_error")
        server.pulses(3)
        assert server.ask("GET", "/health").refusal == (503, "store_error")
        db.execute("ALTER TABLE elsewhere RENAME TO commits")
        db.execute("ALTER TABLE away RENAME TO timers")
    until(lambda: server.ask("GET", "/health").status == 200)
    assert server.run(gift(1, request_id="r"))[0]["changes"][0]["new"] == 1
    assert caplog.text.count("requests are getting 503") == 1
    assert 1 <= caplog.text.count("will keep trying") <= 2


def test_a_full_queue_is_refused_while_the_engine_is_still_busy(held, gate, monkeypatch):
    server = held(max_queue=3)
    with server.begin_commands(gift(2), gift(2)) as waiting:
        until(lambda: server.metric("queued") == 2)
        assert server.post(gift(3), gift(3)).refusal == (503, "busy")
        monkeypatch.setattr("questengine.server.service.STALLED_SECONDS", 0)
        assert server.ask("GET", "/health").refusal == (503, "stalled")
        gate.opened.set()
        assert answer_on(waiting).status == 200
    assert server.get("/v1/players/3")["items"] == {}


def test_size_limits_are_met_without_waiting_for_the_rest(world, serve):
    server = serve(world.start(), max_body=1000, max_batch=2)
    assert server.post(gift(1), gift(1), gift(1)).refusal == (413, "batch_too_long")
    assert server.ask("POST", "/v1/commands", "[]".ljust(1000)).status == 200
    with server.begin("POST /v1/commands", f"Content-Length: {10**12}") as declared:
        assert answer_on(declared).refusal == (413, "body_too_large")
    chunks = b"1f4\r\n%s\r\n" % (b" " * 500) * 3
    with server.begin("POST /v1/commands", "Transfer-Encoding: chunked", body=chunks) as endless:
        assert answer_on(endless).refusal == (413, "body_too_large")
    with socket.create_connection((HOST, server.port), PATIENCE) as wordy:
        wordy.sendall(b"GET /health HTTP/1.1\r\nCookie: ".ljust(65_537, b"a"))
        assert answer_on(wordy).refusal == (431, "head_too_large")


def test_a_refused_body_is_freed_without_the_collector(world, serve):
    server, body = serve(world.start()), json.dumps([gift(1, request_id="x" * 900_000), {}])
    gc.disable()
    tracemalloc.start()
    try:
        assert {server.ask("POST", "/v1/commands", body).status for _ in range(10)} == {400}
        assert tracemalloc.get_traced_memory()[0] < 3 * len(body)
    finally:
        tracemalloc.stop()
        gc.enable()


def test_unfinished_bodies_hold_a_bounded_amount_until_they_go(world, serve):
    server = serve(world.start(), max_body=1000)
    app = server.server.config.app
    slow = [server.begin("POST /v1/commands", "Content-Length: 1000", body=b" " * 999) for _ in range(32)]
    until(lambda: server.get("/health") and app.bytes_held == 32 * 999)
    assert server.post(gift(1)).refusal == (503, "busy")
    for connection in slow:
        connection.close()
    until(lambda: server.get("/health") and app.bytes_held == 0)
    assert server.run(gift(1))[0]["ok"]


def test_a_request_that_never_ends_is_cut_off(world, serve):
    server = serve(world.start(), arrival_seconds=0.05)
    with server.begin("POST /v1/commands", "Content-Length: 10", body=b"[") as slow_body:
        assert answer_on(slow_body).refusal == (408, "too_slow")
        assert slow_body.recv(1) == b""
    with socket.create_connection((HOST, server.port), PATIENCE) as slow_head:
        slow_head.sendall(b"GET /hea")
        assert answer_on(slow_head).refusal == (408, "too_slow")
    assert server.get("/v1/outbox?wait=0.15") == []  # waiting for the answer is not arriving
