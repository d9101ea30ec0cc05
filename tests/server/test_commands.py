import json
import shutil
from random import Random

import pytest
from server.serving import answer_on, command
from worlds import ROOT

from questengine import Click, CreatePlayer, Report
from questengine.server import wire

BIG = 2**63 - 1


@pytest.fixture
def starter(world, serve):
    shutil.copytree(ROOT / "questengine" / "starter", world.path, dirs_exist_ok=True)
    return serve(world.start())


def test_replies_are_those_of_the_python_api(starter, world):
    twin = world.open(db=":memory:")
    twin.run(CreatePlayer(1, "Player 1"))
    expected = twin.run_all([Click(1, 1001), Click(7, 1001), Report([1], "kill", 101)])
    replies = starter.run(
        command("Click", player=1, npc=1001),
        command("Click", player=7, npc=1001),
        command("Report", players=[1], kind="kill", target=101),
    )
    assert [reply["ok"] for reply in replies] == [True, False, True]
    assert replies == json.loads(json.dumps([reply.to_dict() for reply in expected]))
    assert starter.run() == []


def test_each_read_follows_a_quest(starter):
    assert starter.get("/v1/players/1/markers?npcs=1002,1003") == {"1002": "", "1003": "!"}
    assert starter.get("/v1/players/1/markers?npcs=1002&npcs=1003") == {"1002": "", "1003": "!"}
    [clicked] = starter.run(command("Click", player=1, npc=1003))
    assert starter.get("/v1/players/1/menu") == clicked["options"] != []
    starter.run(command("Accept", player=1, quest=1))
    assert starter.get("/v1/players/1")["quests"]["1"]["state"] == "active"
    assert [entry["name"] for entry in starter.get("/v1/players/1/journal")] == ["Rats in the mill"]
    assert starter.get("/v1/players/1/quests/1/why") == ["Kill rats: 0/3"]
    assert starter.get("/v1/players/1/quests/1/conditions") == [{"met": False, "text": "Kill rats: 0/3"}]
    assert starter.get("/v1/players") == [{"id": 1, "name": "Player 1"}]
    assert starter.get("/v1/players?after=1") == []
    assert starter.get("/v1/npcs/1003") == {"id": 1003, "name": starter.engine.npc_name(1003)}
    assert starter.ask("GET", "/v1/players/2/journal").refusal == (404, "unknown_player")


def test_a_request_id_outlives_the_server_but_not_the_day(world, serve, clock):
    gift = command("GiveItem", player=1, item=5, request_id="mail-1")
    first = serve(world.start()).run(gift)
    other = serve(world.open())
    assert other.run({**gift, "player": "1"}) == first
    assert other.run({**gift, "item": 6})[0]["reason"] == "request_reused"
    assert other.get("/v1/players/1")["items"] == {"5": 1}
    clock.advance(86_401)
    other.run(gift)
    assert other.get("/v1/players/1")["items"] == {"5": 2}


def test_large_integers_come_back_as_strings_and_small_ones_as_numbers(world, serve):
    script = """
        function Event_1_Request(p, ...)
          Lua_Mession_SetVar(p, "seen", {[p] = -p, safe = (1 << 53) - 1, unsafe = 1 << 53})
          Lua_Mession_Effect(p, "Mail", p, 7, ...)
          Lua_Mession_Say(p, "You are {1},", p)
        end
    """
    server, big = serve(world.start(script), allow_code=True), str(BIG)
    seen = {big: f"-{big}", "safe": 2**53 - 1, "unsafe": str(2**53)}
    created, fired, asked, party = server.run(
        command("CreatePlayer", player=big, name="Ada"),
        command("Fire", player=BIG, event=1, args=[BIG - 1]),
        command("Invoke", function="Lua_Mession_GetName", args=[BIG]),
        command("Report", players=[1, big], kind="kill", target=big),
    )
    assert (created["changes"][0]["id"], fired["changes"][0]["player"]) == (big, big)
    assert fired["changes"][0]["new"] == server.get(f"/v1/players/{big}")["vars"]["seen"] == seen
    assert fired["messages"][0]["text"] == f"You are {big},"
    effect = {"id": 1, "player": big, "name": "Mail", "args": [big, 7, str(BIG - 1)]}
    assert fired["effects"] == server.get("/v1/outbox") == [effect]
    assert asked["values"] == ["Ada"] and party["ok"]
    [kept] = server.run(command("Execute", code="return 1 << 62"))
    assert kept["values"] == [str(2**62)]


def test_text_that_looks_like_an_id_stays_text(world, serve):
    server = serve(world.start("function Event_1_Request(p, code) Lua_Mession_Say(p, type(code)) end"))
    [reply] = server.run(command("Fire", player=1, event=1, args=[str(BIG)]))
    assert reply["messages"][0]["text"] == "string"


def test_only_integers_are_quoted_whatever_surrounds_them():
    random = Random(1)
    numbers = [0, 2**53 - 1, 2**53, -(2**53), 1 - 2**53, BIG, -BIG - 1, 0.1 + 0.2, 9.1e15, -9.9e15, 1e300]
    pieces = ['"', "\\", ",", ":", "[", "]", "-", "é", str(BIG)]

    def text():
        return "".join(random.choices(pieces, k=random.randrange(5)))

    def value(depth):
        match random.randrange(4 if depth else 2):
            case 0:
                return random.choice(numbers)
            case 1:
                return text()
            case 2:
                return [value(depth - 1) for _ in range(3)]
        return {key: value(depth - 1) for key in (text(), BIG - 1)}

    def as_javascript_needs(digits):
        return digits if abs(int(digits)) >= 2**53 else int(digits)

    for _ in range(3000):
        data = [value(3)]
        assert json.loads(wire.write(data)) == json.loads(json.dumps(data), parse_int=as_javascript_needs)


def test_malformed_json_names_the_field_and_runs_nothing(world, serve):
    server, good = serve(world.start()), '{"type": "GiveItem", "player": 1, "item": 5}'
    for bad, field, words in [
        ('{"type": "Click", "player": "Ada", "npc": 1}', "$[1].player", "Expected `int`"),
        ('{"type": "Click", "player": 1.5, "npc": 1}', "$[1].player", "Expected `int`"),
        ('{"type": "Click", "player": 1}', "$[1].npc", "missing"),
        ('{"type": "Close", "player": 1, "npcs": 1}', "$[1].npcs", "unknown"),
        ('{"type": "Clik"}', "$[1].type", "did you mean Click?"),
        ('{"type": "RelayedTick"}', "$[1].type", "Invalid value"),
        ('{"player": 1}', "$[1].type", "missing"),
        ('{"type": "Ack", "ids": [1, null]}', "$[1].ids[1]", "got `null`"),
    ]:
        answer = server.ask("POST", "/v1/commands", f"[{good}, {bad}]")
        assert (*answer.refusal, answer.json["field"]) == (400, "bad_request", field)
        assert words in answer.json["detail"]
    assert "even for one" in server.ask("POST", "/v1/commands", good).json["detail"]
    deep = b'[{"type": "SetVar", "player": 1, "name": "a", "value": ' + b"[" * 100_000
    not_utf8, half = b'[{"type": "CreatePlayer", "player": 2, "name": "\xe9"}]', b'[{"type": "\\ud800"}]'
    for body in (b"", b"[{", f"[{good}]x", deep, not_utf8, half):
        assert server.ask("POST", "/v1/commands", body).refusal == (400, "bad_json")
    assert server.get("/v1/players/1")["items"] == {}


def test_a_wrong_url_says_what_is_wrong(world, serve):
    server = serve(world.start())
    for path, field in [
        ("/v1/players/0", "$.player"),
        (f"/v1/players/{2**63}", "$.player"),
        ("/v1/players/1/markers", "$.npcs"),
        ("/v1/outbox?wait=nan", "$.wait"),
        ("/v1/outbox?timeout=5", "$.timeout"),
    ]:
        answer = server.ask("GET", path)
        assert (*answer.refusal, answer.json["field"]) == (400, "bad_request", field)
    assert server.ask("GET", "/v1/nothing").refusal == (404, "unknown_path")
    assert server.ask("GET", "/v1/commands").headers["allow"] == "POST"


def test_an_offer_of_http_2_is_ignored_and_the_body_is_kept(world, serve):
    server, body = serve(world.start()), b'[{"type": "GiveItem", "player": 1, "item": 5}]'
    offer = ["Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", f"Content-Length: {len(body)}"]
    with server.begin("POST /v1/commands", *offer, body=body[:9]) as connection:
        server.pulses(1)
        connection.sendall(body[9:])
        assert answer_on(connection).json[0]["ok"]
    for line in ("CONNECT 127.0.0.1:1", "NOT HTTP"):
        with server.begin(line) as connection:
            assert answer_on(connection).status == 400


def test_metrics_count_commands_and_requests(starter):
    starter.run(command("Click", player=1, npc=1001), *[command("Click", player=9, npc=1001)] * 2)
    assert starter.metric("commands_total", type="Click", result="ok") == 1
    assert starter.metric("commands_total", type="Click", result="unknown_player") == 2
    assert starter.metric("request_seconds_count", endpoint="commands", status="200") == 1
